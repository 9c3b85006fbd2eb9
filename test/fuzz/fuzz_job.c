/* Any job on any device is either planned or refused with a reason, and never let out of bounds. */
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "test/fuzz/oracle.h"
#include "test/fuzz/reader.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* `usual` says whether the job wants this view, and `own` is its buffer unless the input says otherwise. */
static clrs_view read_view(reader *in, struct _cl_mem buffers[BUFFERS], bool usual, size_t own, const clrs_view *twin)
{
    const unsigned choice = byte(in);
    clrs_view view = {0};
    if (usual == (choice == 255))
        return view;
    if (twin && choice & 8)
        view = *twin;
    view.buffer = &buffers[(own + choice) % BUFFERS];
    if (choice & 16)
        view.offset = number(in, 240);
    if (choice & 32)
        view.layout = (clrs_layout)number(in, 3);
    if (choice & 64) {
        view.layout = choice & 32 ? view.layout : CLRS_STRIDED;
        view.element_stride = stride(in);
        view.array_stride = stride(in);
        view.group_stride = stride(in);
    }
    view.cuda_bytes = choice == 254;
    return view;
}

enum { MOST_QUANTILES = CLRS_MAX_QUANTILES + 9 };

/* The first is sometimes no quantile. */
static const double *read_quantiles(reader *in)
{
    static const double firsts[] = {0, 1, 0.5, 0x1p-1074, 1 - 0x1p-53, -0.0, -0x1p-1074, 1.5, NAN, INFINITY};
    static double quantiles[MOST_QUANTILES] = {0, 0.3, 1, 0.999};
    quantiles[0] = firsts[byte(in) % (sizeof firsts / sizeof *firsts)];
    return quantiles;
}

/* Usually `usual`, and otherwise a number that few fields allow. */
static double read_factor(reader *in, double usual)
{
    static const double others[] = {0, 0.5, -1, 0x1p-1074, 1e20, 1e300, NAN, INFINITY};
    const unsigned choice = byte(in);
    return choice < 192 ? usual : others[choice % (sizeof others / sizeof *others)];
}

static void read_robust_fields(reader *in, clrs_operation operation, struct _cl_mem buffers[BUFFERS], clrs_job *job)
{
    const unsigned wants = byte(in);
    job->scale = read_factor(in, 0);
    job->proportion = read_factor(in, operation == CLRS_TRIMMED_MEAN ? 0.2 : 0);
    job->tuning = read_factor(in, operation == CLRS_BIWEIGHT ? 6 : 0);
    job->centers = read_view(in, buffers, operation == CLRS_BIWEIGHT && wants & 1, 4, NULL);
    if (operation != CLRS_SIGMA_CLIP)
        return;
    job->sigma_lower = read_factor(in, 3);
    job->sigma_upper = read_factor(in, 3);
    job->statistics = wants / 4 ^ CLRS_CLIP_MEAN;
    job->rounds = number(in, 6);
    job->ddof = number(in, 2);
    job->center = (clrs_center)number(in, 2);
    job->deviation = (clrs_deviation)number(in, 2);
    job->mask_out = read_view(in, buffers, wants & 1, 4, &job->keys);
    job->clipped_out = read_view(in, buffers, wants & 2, 0, &job->keys);
}

static clrs_job read_job(reader *in, clrs_operation operation, struct _cl_mem buffers[BUFFERS])
{
    const unsigned wants = byte(in), form = byte(in) % 4;
    const bool sorts = operation == CLRS_SORT, selects = operation == CLRS_SELECT, median = operation == CLRS_MEDIAN;
    const bool quantile = operation == CLRS_QUANTILE, robust = operation >= CLRS_SIGMA_CLIP && operation <= CLRS_MODE;
    const bool statistic = median || quantile || robust || operation == CLRS_RANK;
    const bool values = wants & 1, out = wants & 2 || statistic || operation == CLRS_REARRANGE;
    const bool indices = wants & 4 || operation == CLRS_ARGSORT;
    const bool stray = wants >= 248; /* fields that the operation has no use for */

    clrs_job job = clrs_job_init();
    job.type = (clrs_type)number(in, 12) + 1;
    job.length = number(in, 80);
    job.count = number(in, 12) + 1;
    job.group_size = number(in, 5);
    job.value_size = values || stray ? number(in, 64) + 1 : 0;
    job.rank = selects || stray ? number(in, 8) : 0;
    job.k = selects || quantile || stray ? number(in, 8) : 0;
    job.descending = (cl_bool)number(in, 2);
    job.network = (clrs_network)number(in, 5);
    job.median = median || stray ? (clrs_median)number(in, 3) : 0;
    job.skip_nan = statistic || selects || stray ? (cl_bool)number(in, 2) : 0;
    job.offset_type = form || stray ? CLRS_I32 + (clrs_type)number(in, 4) : 0;

    job.longest = form >= 2 || stray ? number(in, 240) : 0;
    job.quantiles = quantile || stray ? read_quantiles(in) : NULL;
    job.method = quantile || stray ? (clrs_method)number(in, CLRS_METHOD_NORMAL_UNBIASED + 1) : 0;
    job.result_type = (statistic && wants & 16) || stray ? CLRS_F32 + (clrs_type)number(in, 2) : 0;
    if (operation == CLRS_RANK)
        job.result_type = CLRS_F64 - (clrs_type)number(in, 7);
    job.ties = operation == CLRS_RANK || stray ? (clrs_ties)number(in, CLRS_TIES_ORDINAL + 1) : 0;
    job.index_type = (indices && wants & 32) || stray ? CLRS_U32 + (clrs_type)number(in, 2) : 0;

    job.keys = read_view(in, buffers, true, 0, NULL);
    job.keys_out = read_view(in, buffers, out, 1, &job.keys);
    job.values = read_view(in, buffers, values, 2, &job.keys);
    job.values_out = read_view(in, buffers, values && (out || !sorts), 3, &job.values);
    job.indices_out = read_view(in, buffers, indices, 4, &job.keys_out);
    job.lengths = read_view(in, buffers, form == 1, 5, NULL);
    job.offsets = read_view(in, buffers, form >= 2, 5, NULL);
    job.ends = read_view(in, buffers, form == 3, 5, NULL);
    job.skipped = read_view(in, buffers, form && wants & 8, 4, NULL);
    if ((statistic && wants & 64) || stray) {
        static uint64_t nodata;
        const unsigned absence = byte(in);
        nodata = absence & 8 ? UINT64_MAX : absence / 16;
        job.nodata = absence & 1 ? &nodata : NULL;
        job.mask = read_view(in, buffers, absence & 2, 2, &job.keys);
        job.counts_out = read_view(in, buffers, absence & 4, 3, &job.keys_out);
    }
    if (robust || stray)
        read_robust_fields(in, operation, buffers, &job);
    if (quantile && job.method == CLRS_METHOD_INVERTED_CDF) {
        job.weight_type = (clrs_type)number(in, 13);
        job.weights = read_view(in, buffers, job.weight_type, 2, &job.keys);
    }
    if (statistic && wants & 128) {
        job.groups = number(in, 8);
        job.label_type = (clrs_type)number(in, 9);
        job.labels = read_view(in, buffers, true, 5, NULL);
    }
    if (job.quantiles && job.k > MOST_QUANTILES && job.k <= INT32_MAX) /* The library would read so many. */
        job.k = MOST_QUANTILES;
    return job;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static __typeof__(clrs_sort_small) *const calls[] = {NULL,
                                                         clrs_sort_small,
                                                         clrs_argsort_small,
                                                         clrs_select_small,
                                                         clrs_median_small,
                                                         clrs_rearrange,
                                                         clrs_quantile_small,
                                                         clrs_sigma_clip_small,
                                                         clrs_mad_small,
                                                         clrs_trimmed_mean_small,
                                                         clrs_biweight_small,
                                                         clrs_mode_small,
                                                         clrs_rank_small};
    reader in = {data, size};
    const clrs_operation operation = CLRS_SORT + byte(&in) % (sizeof calls / sizeof *calls - 1);
    struct _cl_mem buffers[BUFFERS];
    const clrs_job job = read_job(&in, operation, buffers);
    read_buffers(&in, buffers);
    clrs_handle *const handle = read_handle(&in);

    cl_event event = NULL;
    const clrs_status status = calls[operation](handle, (cl_command_queue)mock_context, &job, 0, NULL, &event);
    require_verdict_matches(status, event);
    if (status == CLRS_OK)
        require(clrs_prepare(handle, operation, &job, NULL) == CLRS_OK || !job.keys.buffer || !job.count,
                "a job that runs cannot be prepared");
    oracle_judge(operation, &job, reach_of(handle), status);
    require_clean_end(handle);
    return 0;
}
