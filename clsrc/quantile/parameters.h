/* For both C and OpenCL C: the parameters of the kernels that work before and after another family's sort or selection.
 * Each kernel has several steps, and a launch runs one. */
#pragma once

#include "clsrc/common/job_parameters.h"

/* ---- pick.cl and weigh.cl ---- */

#define STEP_LIST_PIECES 0
#define STEP_COPY_KEYS 1
#define STEP_PICK_KEYS 2
#define STEP_SUM_WEIGHTS 3
#define STEP_FIND_RANKS 4
#define STEP_FINISH_SMALL_GROUPS 5

#define SMALL_GROUP 16 /* keys, at most */

/* `tallies_data` holds 32-bit numbers: how many pieces are listed, two tallies for each array, and two numbers for each
 * listed piece. `slots_data` has an item for each key, and `ranks_data` one for each result. */
#define SORTED_BUFFERS                                                                                                 \
    BUFFER(tallies_data)                                                                                               \
    BUFFER(slots_data)                                                                                                 \
    BUFFER(ranks_data)
#define TALLIES_AT(array) (1 + 2 * (array))

typedef struct sorted_numbers {
    job_numbers job;
    number_t options; /* of a general variant */
    number_t step;
    number_t piece_bits;                        /* a piece has up to 2^piece_bits keys */
    number_t most_pieces;                       /* of each array, or with offsets in the list */
    number_t team;                              /* the work-items that share a piece, or an array's results */
    number_t abreast;                           /* GPU: the arrays that neighbouring work-items take */
    number_t level_bits;                        /* each term of a sum is the weight of 2^level_bits keys */
    number_t weight_size, weight_fraction_bits; /* the latter is WEIGHTS_UNSIGNED for unsigned integers */
} sorted_numbers;

#define WEIGHTS_UNSIGNED 1

/* The table of a job with weights has one of these for each quantile. A share of the whole weight, rounded as a double,
 * reaches the quantile if it is above digits / 2^scale. The digits have 64 bits, with the top one set unless all are 0.
 */
typedef struct least_share {
    unsigned digits_low, digits_high;
    unsigned scale;
} least_share;

/* ---- groups.cl ---- */

#define STEP_COUNT_LABELS 0
#define STEP_SUM_COUNTS 1
#define STEP_PLACE_KEYS 2
#define STEP_GATHER_KEYS 3
#define STEP_NARROW_LABELS 4

/* The bytes that hold the number of any group, and one more for none. */
#define NARROW_LABEL_SIZE(groups) ((groups) < 1 << 8 ? 1U : (groups) < 1 << 16 ? 2U : 4U)

/* The kernel's job has the gathered keys as its output, and as its indices the labels' positions in sorted order.
 * `bounds_data` gets the begin of every group of every array, and then the ends. `work_data` has a CPU's counts, or
 * gets a GPU's narrowed labels. */
#define GROUP_BUFFERS                                                                                                  \
    BUFFER(labels_data)                                                                                                \
    BUFFER(bounds_data)                                                                                                \
    BUFFER(work_data)

/* The counts of one part, which share no cache line with the next. */
#define COUNTS_PITCH(groups) ((groups) + 32)

typedef struct group_numbers {
    job_numbers job;
    number_t step;
    number_t first_label, label_stride, label_size;
    number_t label_bound; /* of those that name a group, read as unsigned */
    number_t groups;
    number_t parts;   /* CPU: of the labels, each with counts of its own */
    number_t abreast; /* the arrays whose keys are gathered together */
} group_numbers;
