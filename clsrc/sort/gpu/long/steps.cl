/* The steps of an array of more than TILE keys. Step 0 sorts each tile, and each later step merges pairs of runs. */
#pragma once

#include "clsrc/sort/gpu/long/ping_pong.cl"

/* 0 for an array that needs no tiles. */
INLINE uint merge_steps(uint length)
{
    return 32 - clz(sub_sat(length, 1U) / TILE);
}

INLINE rows rows_after(uint step, const job_t *job, const ping_pong *scratch, array of)
{
    return rows_with_steps_left(merge_steps(of.length) - step, job, scratch, of);
}

/* Without offsets, a launch has a work-group for every `part_length` slots of every array. Returns this group's array,
 * and in `start` the position at which its part starts. */
INLINE array array_of_group(const job_t *job, const ping_pong *scratch, uint part_length, uint *start)
{
    const uint parts = (job->length + part_length - 1) / part_length, group = (uint)get_group_id(0);
    *start = group % parts * part_length;
    return find_array(job, scratch->first_array + group / parts);
}
