/* For both C and OpenCL C: the parameters of a CPU's long sort. */
#pragma once

#include "clsrc/common/job_parameters.h"

/* Words past the capacity of each buffer of a workspace, which whole tiles and steps may read and write. The odd number
 * of cache lines keeps the two buffers out of each other's cache sets. */
#define WORKSPACE_MARGIN (336 + WAITING_WORDS)

/* The last of those, which nothing overruns, are for the arrays that wait in tiny.cl. */
#define WAITING_WORDS 256

/* The most arrays that are transposed at once, and how far apart they then lie. That is an odd multiple of 16 items, so
 * that they compete little for the cache's sets. */
#define MOST_TRANSPOSED 32
#define TRANSPOSED_PITCH(length) ((((length) + 15) / 16 | 1) * 16)

/* The most runs that one array is split into. */
#define MOST_RUNS 256

/* The launches of a sort. All but the first are only for arrays that are longer than a workspace. */
#define STEP_WHOLE_ARRAYS 0  /* sorts the arrays that fit a workspace, and lists the others */
#define STEP_FIND_DISORDER 1 /* in place of that, where all arrays are equally long: tells which need sorting */
#define STEP_SORT_RUNS 2     /* sorts each run of a longer array into scratch */
#define STEP_MERGE_RUNS 3    /* merges all the runs of such an array at once, into the output */

/* In a ragged job, `long_list` holds how many arrays are listed, and then their numbers. In any other it has a word for
 * each array, which stays 0 if that is in order already. In the three buffers of runs, an array lies at its offset, or
 * without offsets at its number times the job's length. */
#define CPU_SORT_BUFFERS                                                                                               \
    BUFFER(workspaces) BUFFER(transposed) BUFFER(long_list) BUFFER(run_keys) BUFFER(run_values) BUFFER(run_indices)

typedef struct cpu_sort_numbers {
    job_numbers job;
    number_t options;          /* see clsrc/common/options.h */
    number_t capacity;         /* of a workspace, in words */
    number_t transposed_count; /* in arrays, a power of two */
    number_t step;
} cpu_sort_numbers;
