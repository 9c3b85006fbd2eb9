/* For both C and OpenCL C: the team kernels' choices and parameters, and how they lay out their memory. */
#pragma once

#include "clsrc/sort/parameters.h"

/* Memory is written fastest in whole cache lines. These choices see to that for teams of any size. */
#define STORE_BY_TEAM 0  /* a team writes its own array: for large teams, and for interleaved arrays */
#define STORE_BY_GROUP 1 /* the work-group writes its arrays as one, because they lie back to back */
#define STORE_BY_SLICE 2 /* SLICE neighbouring work-items write each of their slices together, wherever it lies */

/* ---- Local memory. It is counted in vectors of 16 bytes. ---- */

/* Vectors that lie a multiple of this apart share their banks. */
#define BANK_VECTORS 8

/* From one slice to the next. It is odd, so that neighbouring work-items use different banks. */
#define PITCH_FOR(slice_vectors) ((slice_vectors) | 1)

/* The local tile holds a slice for each work-item, and two sentinels. */
#define SENTINEL_VECTORS(slice_vectors) (((slice_vectors) + 2 * BANK_VECTORS - 1) / BANK_VECTORS * BANK_VECTORS)
#define TILE_VECTORS(group, slice_vectors) ((group)*PITCH_FOR(slice_vectors) + 2 * SENTINEL_VECTORS(slice_vectors))

/* Beside it lie an index and a count for each slice, and a few numbers. A merge kernel needs less than this. */
#define TEAMS_LOCAL_BYTES(group, slice_vectors) (16 * TILE_VECTORS(group, slice_vectors) + 9 * (group) + 64)

/* ---- Parameters ---- */

/* The buffers between which a sort goes back and forth. Where an even one is NULL, the job's own output serves. */
#define PING_PONG_BUFFERS                                                                                              \
    BUFFER(keys_even) BUFFER(values_even) BUFFER(indices_even) BUFFER(keys_odd) BUFFER(values_odd) BUFFER(indices_odd)

/* The buffers beside the job's, of every kernel but that for fixed lengths.
 *
 * `lists_data` is NULL unless one kernel has to list arrays for another. It holds sort_counters, long_counters and the
 * tiles' slots, which all start as zeros, and then the list of the used slots and the short kernel's list. See
 * owners.cl. */
#define TEAM_BUFFERS BUFFER(lists_data) PING_PONG_BUFFERS

enum { MOST_STEPS = 32 };

typedef struct long_counters {
    unsigned longest;                             /* the length of the longest array that has tiles */
    unsigned tiles;                               /* that have been listed in `used` */
    unsigned taken[MOST_STEPS], done[MOST_STEPS]; /* ranges, counted by the launch that begins with each step */
} long_counters;

#define SLOTS_AT (sizeof(sort_counters) + sizeof(long_counters))
#define SLOT_BYTES(intervals) (2 * sizeof(unsigned) * (intervals))
#define MEDIUM_LIST_AT(intervals) (SLOTS_AT + 2 * SLOT_BYTES(intervals))

#define TAKES_ALL_ARRAYS 1U    /* of up to TILE keys. Longer ones enter their tiles in the slots, for another launch. */
#define TAKES_LISTED_ARRAYS 2U /* that the short kernel has left */
#define TAKES_TILES 4U         /* that are in the slots */

typedef struct ragged_numbers {
    job_numbers job;
    number_t takes;   /* a set of TAKES_ */
    number_t list_at; /* the byte of `lists_data` at which the short kernel's list starts */
} ragged_numbers;

typedef struct tile_numbers {
    job_numbers job;
    number_t first_array; /* that the launch takes, and with which scratch memory starts */
} tile_numbers;

/* Step n merges runs of 2^(n - 1) tiles in pairs. Only a job with offsets has several steps in one launch. */
typedef struct merge_numbers {
    job_numbers job;
    number_t first_array;
    number_t first_step, last_step;
} merge_numbers;
