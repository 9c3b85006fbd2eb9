/* What the planners of a GPU's robust statistics share. */
#pragma once

#include "clsrc/robust/gpu/parameters.h"
#include "lib/plan/robust/gpu/kernels.h"

/* The arguments of the pass that is added next. */
typedef struct clrs_robust_planning {
    const clrs_task *task;
    const clrs_profile *profile;
    clrs_plan *plan;
    struct {
        job_buffers job;
        GPU_ROBUST_BUFFERS
    } buffers;
    gpu_robust_numbers numbers;
} clrs_robust_planning;

/* Does nothing while planning ahead. */
void clrs_add_robust_pass(const clrs_robust_planning *now, unsigned variant, size_t groups);

void clrs_add_each_key_pass(clrs_robust_planning now);

/* The work-groups of this size that the device runs at a time. */
size_t clrs_groups_at_once(const clrs_profile *profile, unsigned group);

/* The keys in the task's arrays, on average and at most. */
size_t clrs_mean_length(const clrs_task *task);
