/* For both C and OpenCL C: the parameters of a CPU's long selection. */
#pragma once

#include "clsrc/common/job_parameters.h"

/* Where the words of a row lie, relative to the two bounds of a partition. */
typedef struct partition_counts {
    unsigned below;     /* less than the low bound */
    unsigned above_low; /* greater than it */
    unsigned inside;    /* between the bounds */
    unsigned above;     /* greater than the high bound */
    unsigned nans;      /* whose keys are NaNs, wherever they lie */
    unsigned absent;    /* whose keys are absent, likewise */
} partition_counts;

/* Where in a row a draw of a sample looks, as a fraction of 32 bits. It is the same on every run, but follows no
 * pattern that data is likely to have. */
#define SAMPLE_SEED(draw, round) ((draw)*0x9E3779B9u + ((round) + 1) * 0x7F4A7C15u)
#define SAMPLE_FRACTION(draw, round) ((SAMPLE_SEED(draw, round) ^ SAMPLE_SEED(draw, round) >> 15) * 0x85EBCA6Bu)

/* Where rows are few, work-groups share the first partition of each. One that is shorter than this is not worth
 * sharing. */
#define SHORTEST_SHARED_ROW 32768

/* A shared partition has SHARED_BOUNDS words for its two bounds, and then the words that lie inside. */
#define SHARED_BOUNDS 16

/* For each subtask, `shared_counts` holds a partition_counts that starts as zeros, and `shared_words` the rest of its
 * shared partition. */
#define CPU_SELECT_BUFFERS BUFFER(workspaces) BUFFER(transposed) BUFFER(shared_counts) BUFFER(shared_words)

/* A subtask makes some of the k outputs of one array. */
typedef struct cpu_select_numbers {
    job_numbers job;
    number_t options;          /* see clsrc/common/options.h */
    number_t capacity;         /* of a workspace and of a shared partition, in words */
    number_t transposed_count; /* in arrays, a power of two: see clsrc/sort/cpu/long/transpose.cl */
    number_t subtasks_each;    /* for one array */
    number_t outputs_each;     /* of one subtask, except perhaps an array's last */
    number_t parts;            /* the work-groups that share a subtask's first partition; 1 if it is not shared */
    number_t partitions_parts; /* whether this launch makes the shared partitions, and not the outputs */
} cpu_select_numbers;
