/* A long array is sorted in steps. The last writes the job's outputs, and those before it write to two sets of scratch
 * buffers by turns. */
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

INLINE row row_after(row out, global uchar *even, global uchar *odd, index_t first, uint parts, uint steps_left)
{
    const bool in_scratch = steps_left % 2 || (steps_left > 0 && even);
    const row chosen = {!in_scratch      ? out.data
                        : steps_left % 2 ? odd
                                         : even,
                        in_scratch ? first * parts : out.first, in_scratch ? parts : out.stride};
    return chosen;
}

/* Where an array lies while so many steps are left. By offsets, it has the same offset in scratch memory as in its
 * buffer. */
INLINE rows rows_with_steps_left(uint steps_left, const job_t *job, const ping_pong *scratch, array of)
{
    const index_t first =
        RAGGED == RAGGED_OFFSETS ? (index_t)of.begin : (of.number - scratch->first_array) * job->length;
    const rows out = output_rows(job, of);
    const rows found = {
        row_after(out.keys, scratch->even.keys, scratch->odd.keys, first, 1, steps_left),
        row_after(out.values, scratch->even.values, scratch->odd.values, first, VALUE_PARTS, steps_left),
        row_after(out.indices, scratch->even.indices, scratch->odd.indices, first, 1, steps_left)};
    return found;
}
