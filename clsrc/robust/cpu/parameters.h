/* For both C and OpenCL C: the parameters of a CPU's robust statistics. */
#pragma once

#include "clsrc/robust/parameters.h"

/* The short kernel sorts slices of so many keys in registers. */
#define WIRES 16

/* Its local memory holds the keys, a slice more for padding, and the gaps of a row of up to MOST_GAPS. */
#define MOST_GAPS (2 * WIRES)
#define SHORT_WORDS(capacity) ((capacity) + WIRES + MOST_GAPS)

/* The long kernel's launches. The last three are for arrays that all work-groups share, and a sort of `sorted` comes
 * between the first two of those. */
#define STEP_OWN_ARRAYS 0   /* a work-group does all for one array at a time, in its workspace */
#define STEP_SIDE_BY_SIDE 1 /* the same, but it reads a tile of arrays at a time into its part of `sorted` */
#define STEP_GATHER 2       /* writes the code of every key to `sorted` */
#define STEP_DESCRIBE 3
#define STEP_MARK 4

/* The long kernel's buffers, after JOB_BUFFERS. `tallies` has one for each shared array, and starts as zeros. */
#define CPU_ROBUST_BUFFERS BUFFER(workspaces) BUFFER(sorted) BUFFER(tallies)
#define TALLY_BYTES 24

typedef struct cpu_robust_numbers {
    robust_numbers robust;
    number_t job_options, robust_options; /* see clsrc/common/options.h */
    number_t least, most;                 /* the lengths that this launch takes. One from 0 counts what is skipped. */
    number_t step;
} cpu_robust_numbers;
