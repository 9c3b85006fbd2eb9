#include "test/support/draw_robust.h"

#include <math.h>

#define PICK(r, choices) ((choices)[rng_below((r), COUNT_OF(choices))])

static void draw_clipping(rng *r, recipe *what)
{
    clrs_job *job = &what->job;
    job->center = rng_one_in(r, 3) ? CLRS_CENTER_MEAN : CLRS_CENTER_MEDIAN;
    job->deviation = rng_one_in(r, 2) ? CLRS_DEVIATION_MAD_STD : CLRS_DEVIATION_STD;
    job->sigma_lower = job->sigma_upper = 3;
    if (rng_one_in(r, 2))
        what->views[rng_one_in(r, 2) ? MASK_OUT : CLIPPED_OUT] = PACKED;
    const bool has_other_output = what->views[MASK_OUT] || what->views[CLIPPED_OUT] || what->views[COUNTS_OUT];
    job->statistics = has_other_output && rng_one_in(r, 3) ? 0 : (uint32_t)rng_between(r, 1, 2 * CLRS_CLIP_HIGH - 1);
    what->views[KEYS_OUT] = job->statistics ? PACKED : ABSENT;
}

void draw_robust_fields(rng *r, recipe *what)
{
    clrs_job *job = &what->job;
    draw_absence(r, what);
    if (what->operation == CLRS_SIGMA_CLIP)
        draw_clipping(r, what);
    else
        job->skip_nan = key_is_float(job->type) && rng_one_in(r, 2);
    if (what->operation == CLRS_BIWEIGHT) {
        job->tuning = 6;
        what->views[CENTERS] = rng_one_in(r, 2) ? PACKED : ABSENT;
    }
    if (what->operation != CLRS_MODE && what->views[KEYS_OUT] && (!key_is_float(job->type) || rng_one_in(r, 3)))
        job->result_type = rng_one_in(r, 2) ? CLRS_F32 : CLRS_F64;
}

void draw_robust_numbers(rng *r, host_job *h)
{
    static const double sigmas[] = {3, 3, 2.5, 2, 1.5, 1, 0.6, 100, INFINITY};
    static const double scales[] = {0, 0, 1.482602218505602, -3, 0.01};
    static const double proportions[] = {0, 0.1, 0.2, 0.25, 0.29, 0.3, 1.0 / 3, 0.49, 0.5, 1e-300};
    static const double tunings[] = {6, 6, 9, 2.5, 1, 0.7, 1000};
    static const size_t rounds[] = {0, 0, 1, 2, 5, 5};
    clrs_job *job = &h->job;
    if (h->operation == CLRS_SIGMA_CLIP) {
        job->sigma_lower = job->sigma_upper = PICK(r, sigmas);
        if (rng_one_in(r, 3))
            *(rng_one_in(r, 2) ? &job->sigma_lower : &job->sigma_upper) = rng_one_in(r, 6) ? 0 : PICK(r, sigmas);
        job->rounds = PICK(r, rounds);
        job->ddof = rng_one_in(r, 2) ? 0 : rng_between(r, 1, 3);
    }
    job->scale = h->operation == CLRS_MAD ? PICK(r, scales) : 0;
    job->proportion = h->operation == CLRS_TRIMMED_MEAN ? PICK(r, proportions) : 0;
    job->tuning = h->operation == CLRS_BIWEIGHT ? PICK(r, tunings) : 0;
}

/* Keys whose bits are near each other have values that are. */
static void draw_crowd(rng *r, clrs_type type, uint64_t *keys, size_t count)
{
    const size_t bits = 8 * key_size(type), outliers = (size_t)4 << rng_below(r, 6);
    const uint64_t level = rng_next(r), width = (uint64_t)1 << rng_between(r, 1, bits * 2 / 3);
    for (size_t i = 0; i < count; i++) {
        const uint64_t near = level + rng_next(r) % width + rng_next(r) % width + rng_next(r) % width;
        const uint64_t far = rng_one_in(r, 4) ? keys[i] : near + (rng_next(r) % width - width / 2) * 8;
        keys[i] = (rng_one_in(r, outliers) ? far : near) & UINT64_MAX >> (64 - bits);
    }
}

void draw_robust_keys(rng *r, const recipe *what, uint64_t *keys, size_t count)
{
    const clrs_type type = what->job.type;
    if (rng_one_in(r, 2))
        draw_crowd(r, type, keys, count);
    const bool may_be_flushed = what->operation != CLRS_MODE && (type == CLRS_F32 || type == CLRS_BF16);
    for (size_t i = 0; may_be_flushed && !what->has_denormals && i < count; i++)
        if (key_value(type, keys[i]) != 0 && fabs(key_value(type, keys[i])) < 0x1p-80)
            keys[i] += key_from(type, 0x1p-79);
}

void draw_centers(rng *r, host_job *h, const uint64_t *keys, size_t count)
{
    static const double factors[] = {1, 1, 1 + 1e-9, 1.001, 0.9, 0};
    const double factor = PICK(r, factors);
    for (size_t a = 0; a < h->job.count; a++) {
        const uint64_t key = count ? keys[(a * count / h->job.count + rng_below(r, 2)) % count] : 0;
        key_store(CLRS_F64, h->buffers[h->buffer_of[CENTERS]].before + host_job_locate(h, CENTERS, a, 0),
                  key_from(CLRS_F64, key_value(h->job.type, key) * factor));
    }
}
