/* The arrays that a kernel takes: all of the job's, or those that the kernel before it has listed. */
#pragma once

#include "clsrc/common/job.cl"
#include "clsrc/select/gpu/parameters.h"

typedef struct {
    index_t count;
    global const uint *numbers; /* of the listed arrays */
} batch;

/* `list` begins with its count, and has its numbers from `first` on. */
INLINE batch open_batch(const job_t *job, global const uchar *list, index_t first)
{
    const batch opened = {LISTED ? *(global const uint *)list : job->count, (global const uint *)list + first};
    return opened;
}

/* An entry past the end gives an array that is not present. */
INLINE array array_of_batch(const job_t *job, const batch *arrays, index_t entry)
{
    return find_array(job, !LISTED ? entry : entry < arrays->count ? arrays->numbers[entry] : job->count);
}
