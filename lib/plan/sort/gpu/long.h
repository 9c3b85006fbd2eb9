/* The planner of a GPU's sorts beyond the short kernel, whose kernels are in clsrc/sort/gpu/long. */
#pragma once

#include "lib/job/task.h"
#include "lib/plan/plan.h"

/* True for any sort on a GPU. */
bool clrs_takes_gpu_sort(const clrs_task *task, const clrs_profile *profile);

/* Where the short kernel suits its usual length, the plan begins with that.
 * It also takes a select that skips no NaNs, of one length up to clrs_usual_tile. */
clrs_status clrs_plan_gpu_sort(const clrs_task *task, const clrs_profile *profile, clrs_plan *plan);
