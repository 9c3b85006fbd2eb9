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
