/* The planner of selection on GPUs, whose kernels are in clsrc/select/gpu. They find the wanted ranks of an array
 * without sorting the rest of it. */
#pragma once

#include "lib/job/task.h"
#include "lib/plan/plan.h"

/* True for a select, median or quantile on a GPU that may have arrays too long for the sort's short kernel.
 */
bool clrs_takes_gpu_select(const clrs_task *task, const clrs_profile *profile);

clrs_status clrs_plan_gpu_select(const clrs_task *task, const clrs_profile *profile, clrs_plan *plan);
