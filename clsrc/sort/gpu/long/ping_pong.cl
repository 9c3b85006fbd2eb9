/* An array of more than TILE keys is sorted in steps. Step 0 sorts each tile, and each later step merges pairs of runs.
 * The last step writes the job's outputs. Those before it write to two sets of scratch buffers by turns. */
#pragma once

#include "clsrc/sort/gpu/long/parameters.h"
#include "clsrc/sort/gpu/long/row.cl"

typedef struct {
    global uchar *keys, *values, *indices;
} buffer_set;

typedef struct {
    buffer_set even, odd; /* by the number of steps that follow the one that writes it */
    index_t first_array;
} ping_pong;

// clang-format off
#define PING_PONG_FROM(first_array) {{keys_even, values_even, indices_even}, {keys_odd, values_odd, indices_odd}, first_array}
// clang-format on

/* 0 for an array that needs no tiles. */
INLINE uint merge_steps(uint length)
{
    return 32 - clz(sub_sat(length, 1U) / TILE);
}

INLINE row row_after(row out, global uchar *even, global uchar *odd, index_t first, uint parts, uint steps_left)
{
    const bool in_scratch = steps_left % 2 || (steps_left > 0 && even);
    const row chosen = {!in_scratch      ? out.data
                        : steps_left % 2 ? odd
                                         : even,
                        in_scratch ? first * parts : out.first, in_scratch ? parts : out.stride};
    return chosen;
}

/* Where an array lies after one of its steps. By offsets, it has the same offset in scratch memory as in its buffer. */
INLINE rows rows_after(uint step, const job_t *job, const ping_pong *scratch, array of)
{
    const uint steps_left = merge_steps(of.length) - step;
    const index_t first =
        RAGGED == RAGGED_OFFSETS ? (index_t)of.begin : (of.number - scratch->first_array) * job->length;
    const rows out = output_rows(job, of);
    const rows found = {
        row_after(out.keys, scratch->even.keys, scratch->odd.keys, first, 1, steps_left),
        row_after(out.values, scratch->even.values, scratch->odd.values, first, VALUE_PARTS, steps_left),
        row_after(out.indices, scratch->even.indices, scratch->odd.indices, first, 1, steps_left)};
    return found;
}

/* Without offsets, a launch has a work-group for every `part_length` slots of every array. Returns this group's array,
 * and in `start` the position at which its part starts. */
INLINE array array_of_group(const job_t *job, const ping_pong *scratch, uint part_length, uint *start)
{
    const uint parts = (job->length + part_length - 1) / part_length, group = (uint)get_group_id(0);
    *start = group % parts * part_length;
    return find_array(job, scratch->first_array + group / parts);
}
