/* For a kernel whose work-items hold scalars: an array's center, and the outputs of its outcome. */
#pragma once

#include "clsrc/robust/statistics.cl"

INLINE double_bits center_of(const robust_job *job, array of)
{
    const view *const in = &job->centers;
    return READS_CENTERS(job) && of.present ? ITEMS_OF(double_bits, in)[origin(&job->common, in, of.number)] : 0;
}

/* The array must be present. */
INLINE void store_outcome(const robust_job *job, array of, const outcome *found)
{
    const view *const out = &job->common.keys_out;
    index_t at = origin(&job->common, out, of.number);
#if FINDS_MODE
    ITEMS_OF(KEY, out)[at] = found->mode;
#else
    UNROLLED
    for (uint place = 0; place < OUTCOME_PLACES; place++) {
        if (!WANTS(job, place))
            continue;
#if OUT_SIZE == 8
        ITEMS_OF(long, out)[at] = double_bits_of(found->results[place]);
#elif OUT_SIZE == 4
        ITEMS_OF(int, out)[at] = float_bits_of(found->results[place]);
#else
        ITEMS_OF(short, out)[at] = short_bits_of(job, found->results[place]);
#endif
        at += out->element_stride;
    }
#endif
    store_count(&job->common, of, (uint)found->count);
}

#if !FINDS_MODE
/* Writes the element of `mask_out` or `clipped_out` for the key at a position of the array. */
INLINE void store_mark(const robust_job *job, array of, uint position, KEY key, bool is_absent, NUMBER least,
                       NUMBER greatest)
{
    const bool is_kept = !is_absent && survives(job, key, least, greatest);
    const view *const out = &job->marks;
    const index_t at = input_origin(&job->common, out, of) + position * out->element_stride;
    if (HAS_MASK_OUT)
        ITEMS_OF(uchar, out)[at] = !is_kept;
    else if (IS_FLOAT)
        ITEMS_OF(KEY, out)[at] = key_or_nan(job, key, is_kept);
    else
        ITEMS_OF(int, out)[at] = float_or_nan(job, key, is_kept);
}
#endif
