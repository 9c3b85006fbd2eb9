/* Which arrays a kernel takes, which of their keys count, and where their outcomes go. */
#pragma once

#include "clsrc/robust/gpu/parameters.h"
#include "clsrc/robust/number.cl"

#define GPU_ROBUST_PARAMETERS JOB_BUFFERS GPU_ROBUST_BUFFERS gpu_robust_numbers given

/* `taken_data` is a list, or NULL for all the job's arrays. */
INLINE index_t count_taken(const job_t *job, global const uchar *taken_data)
{
    return RAGGED && taken_data ? ((global const list_header *)taken_data)->count : job->count;
}

/* An entry past the end gives an array that is not present. */
INLINE array array_taken(const job_t *job, global const uchar *taken_data, index_t entry)
{
    if (!RAGGED || !taken_data)
        return find_array(job, entry);
    global const uint *const listed = (global const uint *)(taken_data + sizeof(list_header));
    return find_array(job, entry < count_taken(job, taken_data) ? listed[entry] : job->count);
}

/* Returns the array, or none if it has more than `most_keys`. One work-item `is_leader` for each array, and then lists
 * it for the next kernel. That one also counts a bad array, unless an earlier kernel has. */
INLINE array take_or_leave(const job_t *job, array found, uint most_keys, bool is_leader,
                           global const uchar *taken_data, global uchar *left_data)
{
    if (is_leader && !taken_data)
        count_if_skipped(job, found);
    if (!RAGGED || found.length <= most_keys)
        return found;
    if (is_leader) {
        global list_header *const left = (global list_header *)left_data;
        ((global uint *)(left + 1))[atomic_inc(&left->count)] = (uint)found.number;
        atomic_max(&left->longest, found.length);
    }
    return without_keys(found);
}

INLINE KEY key_at(const job_t *job, array of, uint position)
{
    const view *const in = &job->keys;
    return ITEMS_OF(KEY, in)[(index_t)(input_origin(job, in, of) + position * in->element_stride)];
}

INLINE bool is_counted(const robust_job *job, array of, uint position, KEY key)
{
    return !is_absent(&job->common, of, position, key) && !is_left_out(job, key);
}

/* What stands for a key that does not count, in a copy that is to be sorted. */
INLINE KEY last_key(void)
{
    return decode(PADDING);
}
