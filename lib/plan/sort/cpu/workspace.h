/* What the planners of the rowwise shape share: its constants, and the rooms in which its kernels sort. */
#ifndef CLRS_LIB_PLAN_SORT_CPU_WORKSPACE_H
#define CLRS_LIB_PLAN_SORT_CPU_WORKSPACE_H

#include "lib/plan/job.h"

typedef struct clrs_rowwise_constants {
    clrs_base_constants base;
    clrs_job_constants job;
#define CONSTANT CLRS_CONSTANT_FIELD
#include "clsrc/sort/cpu/long/constants.inc"
#undef CONSTANT
} clrs_rowwise_constants;

extern const clrs_constant clrs_rowwise_table[];
unsigned clrs_generate_rowwise(clrs_text *text, const char *name, const void *constants);

#define CLRS_ROWWISE_KERNEL(file)                                                                                      \
    {                                                                                                                  \
        file, {clrs_base_table, clrs_job_table, clrs_rowwise_table}, clrs_generate_rowwise                             \
    }

/* Whether a CPU runs the task with vectors along each array, rather than with an array in each lane. */
bool clrs_is_rowwise(const clrs_task *task, const clrs_profile *profile);

/* Rooms are in local memory if no array can be longer than `most_rooms` of them, and none is packed. */
clrs_rowwise_constants clrs_rowwise_constants_for(const clrs_task *task, const clrs_profile *profile,
                                                  unsigned most_rooms);

size_t clrs_rowwise_word_size(const clrs_rowwise_constants *constants);

/* The work-groups of every launch of a variant. */
size_t clrs_rowwise_groups(const clrs_rowwise_constants *constants, const clrs_profile *profile);

/* Adds a scratch buffer, or refuses the job if the device has none so large. */
clrs_status clrs_add_rowwise_scratch(clrs_plan *plan, const clrs_profile *profile, size_t bytes, clrs_memory *scratch);

/* Adds scratch for `count` rooms of at least `*capacity` words, and rounds that up to what the rooms hold. */
clrs_status clrs_add_rooms(clrs_plan *plan, const clrs_profile *profile, const clrs_rowwise_constants *constants,
                           size_t count, size_t *capacity, clrs_memory *rooms);

/* Adds scratch for the packs of pack.cl, which together hold at most `most_arrays`. Returns the arrays in each: 1 if
 * nothing is packed. */
size_t clrs_add_packs(clrs_plan *plan, const clrs_task *task, const clrs_profile *profile,
                      const clrs_rowwise_constants *constants, size_t most_arrays, clrs_memory *packs);

#endif
