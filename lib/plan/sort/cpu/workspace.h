/* What the planners of the long kernels share: their constants, and the workspaces in which they sort. */
#pragma once

#include "lib/plan/job.h"

typedef struct clrs_cpu_long_constants {
    clrs_base_constants base;
    clrs_job_constants job;
#define CONSTANT CLRS_CONSTANT_FIELD
#include "clsrc/sort/cpu/long/constants.inc"
} clrs_cpu_long_constants;

extern const clrs_constant clrs_cpu_long_table[];
unsigned clrs_generate_cpu_long(clrs_text *text, const char *name, const void *constants);

#define CLRS_CPU_LONG_KERNEL(file)                                                                                     \
    {                                                                                                                  \
        file, {clrs_base_table, clrs_job_table, clrs_cpu_long_table}, clrs_generate_cpu_long                           \
    }

/* Workspaces are in local memory if no array can be longer than `most_workspaces` of them, and none is transposed. */
clrs_cpu_long_constants clrs_cpu_long_constants_for(const clrs_task *task, const clrs_profile *profile,
                                                    unsigned most_workspaces);

/* For a kernel that has no workspace, and keeps no position in a word. */
clrs_cpu_long_constants clrs_cpu_code_constants_for(const clrs_task *task, const clrs_profile *profile);

size_t clrs_cpu_long_word_size(const clrs_cpu_long_constants *constants);

/* The work-groups of every launch of a task that has so many keys. */
size_t clrs_cpu_long_groups(const clrs_cpu_long_constants *constants, const clrs_profile *profile, size_t keys);

/* Adds scratch for `count` workspaces of at least `*capacity` words, and rounds that up to what the workspaces hold. */
clrs_status clrs_add_workspaces(clrs_plan *plan, const clrs_profile *profile, const clrs_cpu_long_constants *constants,
                                size_t count, size_t *capacity, clrs_memory *workspaces);

/* Adds scratch for the copies of transpose.cl, which together hold at most `most_arrays`. Returns the arrays in each: 1
 * if nothing is transposed. */
size_t clrs_add_transposed(clrs_plan *plan, const clrs_task *task, const clrs_profile *profile, size_t groups,
                           size_t most_arrays, clrs_memory *transposed);
