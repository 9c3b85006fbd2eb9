/* Writes `mask_out` or `clipped_out`. */
#pragma once

#include "clsrc/robust/gpu/batch.cl"
#include "clsrc/robust/marks.cl"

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

/* Marks the keys at the positions `first`, `first + step` and so on. A few keys are read at a time,
 * since the compiler may move no read past a write. */
INLINE void mark_keys(const robust_job *job, array of, uint first, uint step, NUMBER least, NUMBER greatest)
{
    enum { AT_ONCE = 8 };
    ROLLED
    for (uint start = first; start < of.length; start += AT_ONCE * step) {
        KEY key[AT_ONCE];
        uint absent = 0;
        UNROLLED
        for (uint i = 0; i < AT_ONCE; i++) {
            const uint position = start + i * step < of.length ? start + i * step : start;
            key[i] = key_at(&job->common, of, position);
            absent |= (uint)is_absent(&job->common, of, position, key[i]) << i;
        }
        UNROLLED
        for (uint i = 0; i < AT_ONCE; i++)
            if (start + i * step < of.length)
                store_mark(job, of, start + i * step, key[i], absent >> i & 1, least, greatest);
    }
}
#endif
