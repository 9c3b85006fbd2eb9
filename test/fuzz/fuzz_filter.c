/* Any filter on any device is either planned or refused with a reason, and never let out of bounds. */
#include <string.h>

#include "test/fuzz/oracle.h"
#include "test/fuzz/reader.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static clrs_grid read_grid(reader *in, struct _cl_mem buffers[BUFFERS], size_t own, size_t axes)
{
    const unsigned choice = byte(in);
    clrs_grid grid = {.buffer = choice == 255 ? NULL : &buffers[(own + choice) % BUFFERS], .cuda_bytes = choice == 254};
    if (choice & 16)
        grid.offset = number(in, 240);
    if (choice & 64) {
        grid.layout = choice == 253 ? CLRS_INTERLEAVED : CLRS_STRIDED;
        for (size_t axis = 0; axis < axes; axis++)
            grid.strides[axis] = stride(in);
    }
    return grid;
}

/* Room for the largest window, which leaves out some of its first keys. */
static const unsigned char *read_footprint(reader *in)
{
    static unsigned char footprint[1 << 20];
    if (!footprint[sizeof footprint - 1])
        memset(footprint, 1, sizeof footprint);
    const unsigned left_out = byte(in);
    for (unsigned i = 0; i < 32; i++)
        footprint[i] = !(left_out >> i % 8 & 1);
    return footprint;
}

static clrs_filter_job read_job(reader *in, struct _cl_mem buffers[BUFFERS])
{
    static const cl_ulong fill = 0x7FF8000000000001;
    const unsigned wants = byte(in);
    const bool stray = wants >= 248; /* fields that the job has no use for */

    clrs_filter_job job = clrs_filter_job_init();
    job.axes = number(in, CLRS_MAX_AXES) + 1;
    job.type = (clrs_type)number(in, 12) + 1;
    job.border = (clrs_border)number(in, 6);
    job.has_rank = wants & 1;
    const size_t axes = job.axes < CLRS_MAX_AXES && !stray ? job.axes : CLRS_MAX_AXES;
    for (size_t axis = 0; axis < axes; axis++) {
        job.shape[axis] = number(in, axes == 1 ? 240 : 12) + 1;
        job.window[axis] = number(in, axes == 1 ? 240 : 16) + 1;
        job.origin[axis] = wants & 2 ? stride(in) / 8 : 0;
    }
    if (job.has_rank || stray)
        job.rank = number(in, 30);
    if (!job.has_rank || stray) {
        job.median = (clrs_median)number(in, 3);
        job.skip_nan = (cl_bool)number(in, 2);
        job.min_count = number(in, 8);
        job.result_type = wants & 4 ? CLRS_F32 + (clrs_type)number(in, 2) : 0;
    }
    job.footprint = wants & 8 ? read_footprint(in) : NULL;
    job.fill = (job.border == CLRS_BORDER_CONSTANT && wants & 16) || stray ? &fill : NULL;
    job.keys = read_grid(in, buffers, 0, axes);
    job.keys_out = read_grid(in, buffers, 1, axes);
    if (wants & 32 && (!job.has_rank || stray)) {
        const unsigned more = byte(in);
        job.has_quantile = more & 1;
        if (job.has_quantile || stray) {
            job.median = stray ? job.median : 0;
            job.quantile = (double)byte(in) / 250;
            job.method = (clrs_method)number(in, CLRS_METHOD_NORMAL_UNBIASED + 1);
        }
        job.nodata = more & 2 ? &fill : NULL;
        if (more & 4)
            job.mask = read_grid(in, buffers, 2, axes);
        if (more & 8)
            job.mask_out = read_grid(in, buffers, 3, axes);
    }
    return job;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    reader in = {data, size};
    struct _cl_mem buffers[BUFFERS];
    const clrs_filter_job job = read_job(&in, buffers);
    read_buffers(&in, buffers);
    clrs_handle *const handle = read_handle(&in);

    cl_event event = NULL;
    const clrs_status status = clrs_filter(handle, (cl_command_queue)mock_context, &job, 0, NULL, &event);
    require_verdict_matches(status, event);
    if (status == CLRS_OK)
        require(clrs_prepare_filter(handle, &job, NULL) == CLRS_OK, "a filter that runs cannot be prepared");
    oracle_judge_filter(&job, reach_of(handle), status);
    require_clean_end(handle);
    return 0;
}
