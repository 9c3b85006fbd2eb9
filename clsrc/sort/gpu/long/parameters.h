/* For both C and OpenCL C: the team kernels' choices and parameters, and how they lay out their memory. */
#pragma once

#include "clsrc/sort/parameters.h"

/* Memory is written fastest in whole cache lines. These choices see to that for teams of any size. */
#define STORE_BY_TEAM 0  /* a team writes its own array: for large teams, and for interleaved arrays */
#define STORE_BY_SPAN 1  /* the work-group writes its arrays as one, because they lie back to back */
#define STORE_BY_PIECE 2 /* PIECE neighbouring work-items write each of their pieces together, wherever it lies */

/* ---- Local memory. The stage is counted in chunks of 16 bytes. ---- */

/* Chunks that lie a multiple of this apart share their banks. */
#define BANK_CHUNKS 8

/* From one piece to the next. It is odd, so that neighbouring work-items use different banks. */
#define PITCH_FOR(piece_chunks) ((piece_chunks) | 1)

/* The stage holds a piece for each work-item, and two walls. */
#define WALL_CHUNKS(piece_chunks) (((piece_chunks) + 2 * BANK_CHUNKS - 1) / BANK_CHUNKS * BANK_CHUNKS)
#define STAGE_CHUNKS(group, piece_chunks) ((group)*PITCH_FOR(piece_chunks) + 2 * WALL_CHUNKS(piece_chunks))

/* Beside it lie an index and a count for each piece, and a few numbers. A merge kernel needs less than this. */
#define TEAMS_LOCAL_BYTES(group, piece_chunks) (16 * STAGE_CHUNKS(group, piece_chunks) + 9 * (group) + 64)

/* ---- Parameters ---- */

/* The buffers beside the job's, of every kernel but that for fixed lengths.
 *
 * `lists_data` is NULL unless one kernel has to list arrays for another. It holds a tally, a long_tally and the tiles'
 * claims, which all start as zeros, and then the claims that were made and the short kernel's list. See claims.cl.
 *
 * The others are the two sides of scratch memory between which merges go back and forth. Where an even side is NULL,
 * the job's own output serves. */
#define TEAM_BUFFERS                                                                                                   \
    BUFFER(lists_data)                                                                                                 \
    BUFFER(keys_even) BUFFER(values_even) BUFFER(indices_even) BUFFER(keys_odd) BUFFER(values_odd) BUFFER(indices_odd)

enum { MOST_STEPS = 32 };

typedef struct long_tally {
    unsigned longest;                             /* the length of the longest array that has tiles */
    unsigned tiles;                               /* that have been listed in `made` */
    unsigned taken[MOST_STEPS], done[MOST_STEPS]; /* blocks, counted by the launch that begins with each step */
} long_tally;

#define CLAIMS_AT (sizeof(sort_counters) + sizeof(long_tally))
#define CLAIM_BYTES(stretches) (2 * sizeof(unsigned) * (stretches))
#define MEDIUM_LIST_AT(stretches) (CLAIMS_AT + 2 * CLAIM_BYTES(stretches))

#define TAKES_ALL_ARRAYS 1U    /* of up to TILE keys. Longer ones claim their tiles, for another launch. */
#define TAKES_LISTED_ARRAYS 2U /* that the short kernel has left */
#define TAKES_TILES 4U         /* that have been claimed */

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
