/* For both C and OpenCL C: the parameters of the GPUs' selection kernels, and the layout of the memory that they use.
 */
#pragma once

#include "clsrc/common/job_parameters.h"

/* ---- The kernel for arrays that fit a tile ---- */

/* `list_data` is the short kernel's list of the arrays that it left, and begins with their count. Each is NULL if
 * unused.
 */
#define RESIDENT_BUFFERS BUFFER(list_data) BUFFER(state_data)

typedef struct resident_numbers {
    job_numbers job;
    number_t list_at; /* where the arrays' numbers start in list_data, in uints */
    number_t left_at; /* the same in the state, for the arrays that this kernel leaves */
} resident_numbers;

/* ---- The kernels for longer arrays ---- */

/* The state is described below. Each work-group or part has `survivors_capacity` entries of `survivors_data`. The
 * chosen keys and positions are the first ranks of each part in a top-k, and otherwise what a select wants of each
 * array. */
#define LONG_SELECT_BUFFERS                                                                                            \
    BUFFER(state_data) BUFFER(survivors_data) BUFFER(chosen_keys_data) BUFFER(chosen_positions_data)

typedef struct long_select_numbers {
    job_numbers job;
    number_t phase;      /* a PHASE_ choice */
    number_t step;       /* of a search by digits, for a split array */
    number_t part_keys;  /* in each part of a split array but its last; a multiple of a tile. If ragged, the least. */
    number_t most_parts; /* of all arrays together. With one fixed length, there are exactly so many. */
    number_t survivors_capacity; /* even, which keeps each one's codes aligned */
    number_t chosen_capacity;    /* keys from one array's chosen ones to the next's */
    number_t counts_at;          /* where in the state each array's count of chosen keys is, in uints */
    number_t left_at;            /* and where the numbers of the arrays to take are, in a ragged batch */
} long_select_numbers;

/* What a launch gives each work-group. */
#define PHASE_WHOLE 0 /* an array */
#define PHASE_PARTS 1 /* a part of a split array */
#define PHASE_JOIN 2  /* what the parts of one array have found */
#define PHASE_WRITE 3 /* some chosen keys, which have been sorted, to write to the job's outputs */

/* An array of a ragged batch is split only into this many parts or more, so that there are fewer searches than parts.
 */
#define FEWEST_PARTS 4

#define KEYS_IN_UNIT 1024

/* The state starts as zeros. It holds this header, a record for each part, a search for each split array, the counts of
 * chosen keys, and last the numbers of the long arrays, which alone need not be zeroed. */
typedef struct state_header {
    unsigned left_arrays;    /* that were too long for a tile */
    unsigned left_units;     /* their keys, in units of KEYS_IN_UNIT, since they may be more than 2^32 */
    unsigned reserved_parts; /* which may come to more than there are records */
    unsigned padding;
} state_header;

typedef struct part_record {
    unsigned entry_plus_1; /* in a ragged batch, the array's index in the list; 0 if the record is unused */
    unsigned first_part;   /* of that array */
    unsigned survivors_plus_1;
    unsigned padding;
    unsigned kinds[4]; /* see choose.cl */
} part_record;

/* ---- Sizes that the planner needs, which the kernels assert ---- */

/* A candidate list of up to this many keys is ranked by comparing each with all others. A longer one is sorted by a
 * network.
 */
#define COUNTED_RANKS(capacity) ((capacity) < 256 ? (capacity) : 256)

/* Of an entry in survivors.cl. */
#define SURVIVOR_BYTES(is_select, code_size) ((code_size) + ((is_select) ? 4U : 0))

/* Of a `search` in digits.cl, exactly. */
#define SEARCH_BYTES(bins, ranks, code_size) (4 * (bins) + (ranks) * ((code_size) + 8) + 16)

/* Upper bounds of local memory: for a team that searches by digits, and for one with a candidate list. */
#define DIGITS_LOCAL_BYTES(team, bins, ranks, code_size)                                                               \
    (SEARCH_BYTES(bins, ranks, code_size) + 8 * (team) + 4 * (ranks) + 160)
#define TEAM_LOCAL_BYTES(team, bins, capacity, ranks, code_size)                                                       \
    (4 * (bins) + (team) * (2 * (code_size) + 4) + (capacity) * ((code_size) + 4) + COUNTED_RANKS(capacity) +          \
     (ranks) * ((code_size) + ((ranks) > 2 ? 20 : 4)) + 4 * ((team) < 16 ? (team) : 16) + 176)
