/* The planner of a GPU's longest sorts, whose kernels are in clsrc/sort/gpu/radix. */
#pragma once

#include "lib/plan/job.h"

/* Whether sorting a task's arrays by their digits is quicker than `merge_steps` steps of merges, and the device can. */
bool clrs_suits_radix_sort(const clrs_task *task, const clrs_profile *profile, unsigned merge_steps);

clrs_status clrs_plan_radix_sort(const clrs_task *task, const clrs_profile *profile, clrs_plan *plan);
