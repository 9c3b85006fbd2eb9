/* For both C and OpenCL C: the parameters of a GPU's kernels of robust statistics, and the memory that they use. */
#pragma once

#include "clsrc/robust/parameters.h"
#include "clsrc/sort/gpu/long/parameters.h"

/* These follow JOB_BUFFERS, and each is NULL if it is not used.
 * - `taken_data` lists the arrays of a ragged batch that an earlier kernel has left to this one.
 * - `ranges_data` has the least and the greatest number that survive in each array, for each_key.cl.
 * - `state_data` is where the short and the team kernel list the arrays that are too long for them. The other kernels
 *   describe it, and `copy_data`. */
#define GPU_ROBUST_BUFFERS BUFFER(taken_data) BUFFER(ranges_data) BUFFER(copy_data) BUFFER(state_data)

/* It starts as zeros, and the arrays' numbers follow it. */
typedef struct list_header {
    unsigned count, longest;
} list_header;

typedef struct gpu_robust_numbers {
    robust_numbers robust;
    number_t parts; /* into which each array is split, for as many teams or work-groups */
    number_t step;  /* which of the kernel's launches this is, from 0, plus LAST_STEP in the last */
    number_t size;  /* of a team, or of something else that the kernel describes */
} gpu_robust_numbers;

#define LAST_STEP 0x100U

/* The bytes of so many counts at the start of `state_data`, which keep what follows aligned. */
#define COUNTS_BYTES(counts) (((counts) + 3) / 4 * 16)

/* ---- Sizes that the planner needs, which the kernels assert. `size` is the bytes in a number. ---- */

/* A node of tree.cl. */
#define NODE_BYTES(size) (4 * (size))

/* The team kernel has the sort's local tile, and for each work-item a count and so many bytes of nodes. */
#define TEAM_KERNEL_LOCAL_BYTES(group, slice_vectors, nodes)                                                           \
    (16 * TILE_VECTORS(group, slice_vectors) + (group) * (4 + (nodes)) + 96)

/* Keys that each work-item of the resident kernel passes on at a time, and a bound of the local memory for that. */
#define PASSED_KEYS 8
#define PASSING_BYTES(group, size) (PASSED_KEYS * ((group) + 32) * (size))

/* Keys in a leaf of a tree in global memory. */
#define LEAF_KEYS 128

/* A search has this many bins and entries of its list for each work-item. */
#define ENTRIES_EACH 8

/* Upper bounds, for a `search` and a `tally`, and for all the local memory of their kernel. */
#define SEARCH_STATE_BYTES(size) (96 + 88 * (size))
#define TALLY_BYTES(size) (16 + 4 * (size))
#define SEARCH_LOCAL_BYTES(group, size)                                                                                \
    (SEARCH_STATE_BYTES(size) + (group) * (ENTRIES_EACH * (4 + (size)) + TALLY_BYTES(size) + 4) +                      \
     4 * ((group) < 16 ? (group) : 16) + 64)

/* What the parts of one array hand from launch to launch, in `state_data`: twice a search, a list and their tallies. */
#define HANDOVER_BYTES(group, parts, size)                                                                             \
    (SEARCH_STATE_BYTES(size) + (group)*ENTRIES_EACH * (size) + (parts)*TALLY_BYTES(size))

/* The parts add up their bins in one of three histograms, while the one before is read and the next is cleared. */
#define HISTOGRAMS 3
