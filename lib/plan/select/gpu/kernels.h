/* The constants of the GPUs' selection kernels. They depend on neither a task's count, nor its buffers, nor its
 * offsets. */
#pragma once

#include "clsrc/common/choices.h"
#include "clsrc/select/gpu/parameters.h"
#include "lib/plan/job.h"

/* The last rank that a top-k finds in one read. The wanted keys may half fill its candidate list. */
enum { CLRS_MOST_TOP_RANKS = 1024 };

/* Of clrs_choose_few_long. Only NVIDIA's compiler is known to fit the kernel into so large a group. */
enum { CLRS_GROUP_FOR_FEW = 1024 };

typedef struct clrs_select_constants {
    clrs_base_constants base;
    clrs_job_constants job;
#define CONSTANT CLRS_CONSTANT_FIELD
#include "clsrc/select/gpu/constants.inc"
} clrs_select_constants;

extern const clrs_constant clrs_select_table[];

static inline size_t clrs_tile_keys(const clrs_select_constants *constants)
{
    return (size_t)constants->team * constants->vectors * constants->vector_keys;
}

/* How many keys a median or quantile writes for each array. A select counts as having one. */
size_t clrs_count_statistics(const clrs_task *task);

/* The longest array that the resident kernel is the best for, if local memory allows. */
size_t clrs_longest_resident(const clrs_task *task, const clrs_profile *profile);

/* For arrays of up to `length` keys, at most clrs_longest_resident. On a small device the tile may come out shorter. */
clrs_status clrs_choose_resident(const clrs_task *task, const clrs_profile *profile, size_t length,
                                 clrs_select_constants *constants);

/* For arrays of any length. */
clrs_status clrs_choose_long(const clrs_task *task, const clrs_profile *profile, clrs_select_constants *constants);

/* For a select of so few arrays that each has a compute unit to itself: a search by digits. */
clrs_status clrs_choose_few_long(const clrs_task *task, const clrs_profile *profile, clrs_select_constants *constants);

/* Adds the kernel that the constants are for to the plan, and returns its index. */
unsigned clrs_add_select_variant(clrs_plan *plan, const clrs_select_constants *constants);
