/* Where neighbouring arrays lie side by side, one array has a single key in each cache line, and often in each page. So
 * a work-group transposes several such arrays into scratch at once, works there, and copies back what a sort has
 * written. */
#pragma once

#include "clsrc/sort/cpu/long/load.cl"

/* A work-group's scratch for `size` arrays, and the job as it is seen there. With a size of 1, nothing is copied. */
typedef struct {
    job_t job;
    global uchar *memory;
    uint size;
} transposed_arrays;

#define COPIES_OUT_KEYS(job) (OPERATION == OPERATION_SORT && WRITES_KEYS(job))
#define COPIES_OUT_INDICES(job) (OPERATION == OPERATION_SORT && WRITES_INDICES(job))

/* The job's keys come first in that scratch, and a sort replaces them in place. Its indices or its mask follow. */
INLINE transposed_arrays open_transposed(const job_t *job, global uchar *transposed, uint size)
{
    const size_t item_size = KEY_SIZE + (COPIES_OUT_INDICES(job) ? OUT_INDEX_SIZE_IN(job) : MASKS_KEYS(job));
    const transposed_arrays opened = {
        *job, transposed + get_group_id(0) * size * TRANSPOSED_PITCH((size_t)job->length) * item_size,
        TRANSPOSES ? size : 1};
    return opened;
}

/* The view in which array `first` starts at `data`. */
INLINE view transposed_view(const job_t *job, global uchar *data, index_t first)
{
    const index_t pitch = TRANSPOSED_PITCH(job->length);
    const view copy = {data, -first * pitch, 1, pitch, job->group_size * pitch};
    return copy;
}

/* Runs `MOVE(copy, outside)` on every element of the copied arrays, in the order that suits the job's own view. */
#define TRANSPOSE(type, copy, outside, MOVE)                                                                           \
    do {                                                                                                               \
        index_t origins[MOST_TRANSPOSED];                                                                              \
        KEPT_SMALL                                                                                                     \
        for (uint i = 0; i < count; i++)                                                                               \
            origins[i] = origin(job, outside, first + i);                                                              \
        global type *const inner = ITEMS_OF(type, copy), *const outer = ITEMS_OF(type, outside);                       \
        const index_t pitch = (copy)->array_stride, stride = (outside)->element_stride;                                \
        for (index_t e = 0; e < job->length; e++) {                                                                    \
            FETCH_AHEAD(outer + (index_t)(origins[0] + (e + 16) * stride), 0);                                         \
            FETCH_AHEAD(outer + (index_t)(origins[count - 1] + (e + 16) * stride), 0);                                 \
            KEPT_SMALL                                                                                                 \
            for (uint i = 0; i < count; i++)                                                                           \
                MOVE(inner[i * pitch + e], outer[(index_t)(origins[i] + e * stride)]);                                 \
        }                                                                                                              \
    } while (0)
#define MOVE_IN(inner, outer) (inner) = (outer)
#define MOVE_OUT(inner, outer) (outer) = (inner)

/* To be called before the work on each array, which then uses the job in `to`. */
INLINE void copy_in_if_first(transposed_arrays *to, const job_t *job, index_t first)
{
    if (to->size == 1 || first % to->size != 0)
        return;
    const uint count = (uint)min(job->count - first, (index_t)to->size);
    to->job.keys = transposed_view(job, to->memory, first);
    if (COPIES_OUT_KEYS(job))
        to->job.keys_out = to->job.keys;
    const view second =
        transposed_view(job, to->memory + (size_t)to->size * to->job.keys.array_stride * KEY_SIZE, first);
    if (COPIES_OUT_INDICES(job))
        to->job.indices_out = second;
    TRANSPOSE(KEY, &to->job.keys, &job->keys, MOVE_IN);
    if (MASKS_KEYS(job)) {
        to->job.mask = second;
        TRANSPOSE(uchar, &second, &job->mask, MOVE_IN);
    }
}

/* To be called after the sort of each array. */
INLINE void copy_out_if_last(const transposed_arrays *from, const job_t *job, index_t last)
{
    if (from->size == 1 || ((last + 1) % from->size != 0 && last + 1 != job->count))
        return;
    const uint count = (uint)(last % from->size) + 1;
    const index_t first = last + 1 - count;
    if (COPIES_OUT_KEYS(job))
        TRANSPOSE(KEY, &from->job.keys_out, &job->keys_out, MOVE_OUT);
    if (COPIES_OUT_INDICES(job) && OUT_INDEX_SIZE_IN(job) == OUT_INDEX_SIZE)
        TRANSPOSE(OUT_INDEX, &from->job.indices_out, &job->indices_out, MOVE_OUT);
    else if (COPIES_OUT_INDICES(job))
        TRANSPOSE(uint, &from->job.indices_out, &job->indices_out, MOVE_OUT);
}
