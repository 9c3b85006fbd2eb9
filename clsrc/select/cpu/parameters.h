/* For both C and OpenCL C: the parameters of the rowwise selection. */
#pragma once

#include "clsrc/common/job_parameters.h"

/* Where the words of a row lie, relative to the two bounds of a cut. */
typedef struct cut_counts {
    unsigned below;     /* less than the low bound */
    unsigned above_low; /* greater than it */
    unsigned inside;    /* between the bounds */
    unsigned above;     /* greater than the high bound */
    unsigned nans;      /* whose keys are NaNs, wherever they lie */
} cut_counts;

/* Where rows are few, work-groups share the first cut of each. One that is shorter than this is not worth sharing. */
#define SHORTEST_SHARED_ROW 32768

/* A shared cut has SHARED_BOUNDS words for its two bounds, and then the words that lie inside. */
#define SHARED_BOUNDS 16

/* For each task, `shared_counts` holds a cut_counts that starts as zeros, and `shared_words` the rest of its shared
 * cut. */
#define ROWWISE_SELECT_BUFFERS BUFFER(rooms) BUFFER(packs) BUFFER(shared_counts) BUFFER(shared_words)

/* A task makes some of the k outputs of one array. */
typedef struct rowwise_select_numbers {
    job_numbers job;
    number_t capacity;     /* of a room and of a shared cut, in words */
    number_t pack_size;    /* in arrays, a power of two: see clsrc/sort/cpu/long/pack.cl */
    number_t tasks_each;   /* for one array */
    number_t outputs_each; /* of one task, except perhaps an array's last */
    number_t parts;        /* the work-groups that share a task's first cut; 1 if it is not shared */
    number_t cuts_parts;   /* whether this launch makes the shared cuts, and not the outputs */
} rowwise_select_numbers;
