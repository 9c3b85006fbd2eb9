/* For both C and OpenCL C: the parameters of the kernels for CLRS_RANK. They are built as for a stable sort, whose
 * order and shape of output they share. */
#pragma once

#include "clsrc/common/job_parameters.h"

#define TIES_AVERAGE 0
#define TIES_MIN 1
#define TIES_MAX 2
#define TIES_DENSE 3
#define TIES_ORDINAL 4

#define RANKS_AS_U32 0
#define RANKS_AS_I64 1
#define RANKS_AS_F32 2
#define RANKS_AS_F64 3

/* The longest array that short.cl takes. */
#define MOST_COMPARED 64

/* The launches of long.cl, and but for the scan of counting.cl. The last three are only for arrays that are longer than
 * a part. */
#define RANK_WHOLE_ARRAYS 0 /* ranks the arrays that are one part, and lists the parts of the others */
#define TALLY_PARTS 1       /* gives each listed part its tally */
#define SCAN_PARTS 2        /* tells each what lies before and after it */
#define RANK_PARTS 3

/* What ranks depend on, of a stretch of sorted keys. A run is all the keys that tie, and only keys that are neither
 * absent nor NaN are counted. Zeros describe an empty stretch. */
typedef struct tally {
    unsigned keys;
    unsigned head;   /* the keys before the first run that starts here, or all if none does */
    unsigned tail;   /* the keys from the last run that starts here, or all if none does */
    unsigned runs;   /* that lie between those, and have keys */
    unsigned starts; /* 1 if a run starts here */
    unsigned nans;   /* that are neither absent nor skipped */
} tally;

/* What a stretch needs to know of the rest of its array. */
typedef struct surroundings {
    tally before;       /* whose `nans` are those of the whole array */
    unsigned following; /* the keys after the stretch that tie with its last */
} surroundings;

/* `parts_data` holds slots of these, which start as zeros. */
typedef struct listed_part {
    unsigned array_after; /* the number of its array, plus 1 */
    tally own;
    surroundings around;
} listed_part;

/* An array's parts take the slots from this one on, given where it starts in scratch. It has at least one whole part
 * for every two slots, so arrays that share no key share no slot. */
#define FIRST_SLOT(start, part_length) (2 * ((start) / (part_length)))

#define RANKING_BUFFERS BUFFER(sorted_keys) BUFFER(sorted_positions) BUFFER(parts_data)

typedef struct ranking_numbers {
    job_numbers job;
    number_t options; /* see clsrc/common/options.h */
    number_t ties, ranks_as;
    number_t step, part_length, slots; /* for long arrays */
} ranking_numbers;
