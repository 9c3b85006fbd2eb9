/* Which of a tile's items do not count. */
#pragma once

#include "clsrc/robust/gpu/batch.cl"
#include "clsrc/select/gpu/tile.cl"

/* Not 0 if item `i` is marked. */
INLINE uint mark_of(marks in, uint i)
{
    return i < LOOSE ? in.loose & 1U << i : in.in_vectors[(i - LOOSE) / 32] & 1U << (i - LOOSE) % 32;
}

INLINE bool is_marked(marks in, uint i)
{
    return mark_of(in, i) != 0;
}

/* Those that the job's mask leaves out. */
INLINE marks mark_masked(const robust_job *job, array of, const tile *keys)
{
    marks masked = {0};
    if (HAS_MASK) {
        const uint first = first_vector_position(keys);
        FOR_EACH_ITEM(keys, i)
            mark_if(is_masked(&job->common, of, position_of_item(keys, first, i)), &masked, i);
    }
    return masked;
}

INLINE bool counts_in_tile(const robust_job *job, marks masked, uint i, KEY key)
{
    return !is_marked(masked, i) & !is_nodata(&job->common, key) & !is_left_out(job, key);
}
