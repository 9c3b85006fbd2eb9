/* For both C and OpenCL C: the parameters of the rowwise sort. */
#pragma once

#include "clsrc/common/job_parameters.h"

/* Words past the capacity of each side of a room, which whole blocks and steps may read and write. The odd number of
 * cache lines keeps the two sides out of each other's cache sets. */
#define ROOM_MARGIN (336 + WAITING_WORDS)

/* The last of those, which nothing overruns, are for the arrays that wait in tiny.cl. */
#define WAITING_WORDS 256

/* The most arrays in a pack, and how far apart they lie there. That is an odd multiple of 16 items, so that they
 * compete little for the cache's sets. */
#define MOST_PACKED 32
#define PACKED_PITCH(length) ((((length) + 15) / 16 | 1) * 16)

/* The most runs that one array is split into. */
#define MOST_RUNS 256

/* The launches of a sort. The last two are only for arrays that are longer than a room. */
#define STEP_WHOLE_ARRAYS 0 /* sorts the arrays that fit a room, and lists the others */
#define STEP_SORT_RUNS 1    /* sorts each run of a longer array into scratch */
#define STEP_MERGE_RUNS 2   /* merges all the runs of such an array at once, into the output */

/* `long_list` holds how many arrays are listed, and then their numbers. In the three buffers of runs, an array lies at
 * its offset, or without offsets at its number times the job's length. */
#define ROWWISE_SORT_BUFFERS                                                                                           \
    BUFFER(rooms) BUFFER(packs) BUFFER(long_list) BUFFER(run_keys) BUFFER(run_values) BUFFER(run_indices)

typedef struct rowwise_sort_numbers {
    job_numbers job;
    number_t capacity;  /* of a room, in words */
    number_t pack_size; /* in arrays, a power of two */
    number_t step;
} rowwise_sort_numbers;
