/* One array in one view. */
#pragma once

#include "clsrc/common/job.cl"

/* Values count in parts. */
typedef struct {
    global uchar *data; /* the whole buffer */
    index_t first;
    index_t stride;
} row;

/* An array's keys, with their values and indices. */
typedef struct {
    row keys, values, indices;
} rows;

/* `parts` is how many items make an element. */
INLINE row row_in(const view *of, index_t first, uint parts)
{
    const row found = {of->data, first, ADJACENT ? parts : of->element_stride};
    return found;
}

/* The rest of a row, from element `start` on. */
INLINE row row_from(row whole, uint start)
{
    whole.first += start * whole.stride;
    return whole;
}

INLINE rows rows_from(rows whole, uint start)
{
    const rows rest = {row_from(whole.keys, start), row_from(whole.values, start), row_from(whole.indices, start)};
    return rest;
}

/* The address of element `i`, where items are of this type. */
#define ELEMENT(type, of, i) ((global type *)(of).data + (of).first + (distance_t)((i) * (of).stride))

/* The inputs have no indices. */
INLINE rows input_rows(const job_t *job, array of)
{
    const rows found = {row_in(&job->keys, input_origin(job, &job->keys, of), 1),
                        row_in(&job->values, input_origin(job, &job->values, of), VALUE_PARTS)};
    return found;
}

INLINE rows output_rows(const job_t *job, array of)
{
    const rows found = {row_in(&job->keys_out, output_origin(job, &job->keys_out, of), 1),
                        row_in(&job->values_out, output_origin(job, &job->values_out, of), VALUE_PARTS),
                        row_in(&job->indices_out, output_origin(job, &job->indices_out, of), 1)};
    return found;
}
