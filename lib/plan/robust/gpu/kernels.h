/* The kernels of clsrc/robust/gpu, and the constants with which each suits a task. Those depend on neither the task's
 * count, nor its buffers, nor its offsets. */
#pragma once

#include "lib/plan/robust/robust.h"
#include "lib/plan/select/gpu/kernels.h"
#include "lib/plan/sort/constants.h"

typedef struct clrs_short_robust_constants {
    clrs_sort_constants sort;
    clrs_robust_constants robust;
} clrs_short_robust_constants;

typedef struct clrs_resident_mad_constants {
    clrs_select_constants select;
    clrs_robust_constants robust;
} clrs_resident_mad_constants;

/* Of any other kernel. */
typedef struct clrs_gpu_robust_constants {
    clrs_base_constants base;
    clrs_job_constants job;
    clrs_robust_constants robust;
#define CONSTANT CLRS_CONSTANT_FIELD
#include "clsrc/robust/gpu/constants.inc"
} clrs_gpu_robust_constants;

typedef enum clrs_gpu_robust_kernel {
    CLRS_ROBUST_TEAM,
    CLRS_ROBUST_SEARCH,
    CLRS_ROBUST_SORTED_COPY,
    CLRS_ROBUST_SORTED_MODE,
    CLRS_ROBUST_EACH_KEY,
} clrs_gpu_robust_kernel;

/* The bytes in a number of clsrc/robust/number.cl. */
size_t clrs_number_size(const clrs_task *task);

/* These are for arrays of up to `length` keys, and return false if the device cannot hold such. */
bool clrs_choose_short_robust(const clrs_task *task, const clrs_profile *profile, size_t length,
                              clrs_short_robust_constants *constants);
bool clrs_choose_robust_team(const clrs_task *task, const clrs_profile *profile, size_t length,
                             clrs_gpu_robust_constants *constants);
bool clrs_choose_resident_mad(const clrs_task *task, const clrs_profile *profile, size_t length,
                              clrs_resident_mad_constants *constants);

/* For arrays of about `length` keys. */
clrs_status clrs_choose_search(const clrs_task *task, const clrs_profile *profile, size_t length,
                               clrs_gpu_robust_constants *constants);

/* For the kernels that have no choice but of their work-group. */
clrs_gpu_robust_constants clrs_plain_robust_constants(const clrs_task *task, const clrs_profile *profile);

unsigned clrs_add_short_robust_variant(clrs_plan *plan, const clrs_short_robust_constants *constants);
unsigned clrs_add_resident_mad_variant(clrs_plan *plan, const clrs_resident_mad_constants *constants);
unsigned clrs_add_gpu_robust_variant(clrs_plan *plan, clrs_gpu_robust_kernel kernel,
                                     const clrs_gpu_robust_constants *constants);
