/* Quantiles from a sorted copy of the keys: many of each array, or weighted ones. */
#pragma once

#include "lib/job/task.h"
#include "lib/plan/plan.h"

bool clrs_takes_sorted_quantiles(const clrs_task *task, const clrs_profile *profile);
clrs_status clrs_plan_sorted_quantiles(const clrs_task *task, const clrs_profile *profile, clrs_plan *plan);

/* Where most arrays are small and the device gains by it, adds a pass that does those and gives them bad offsets. The
 * task is a planner's own ragged batch, of arrays of up to `longest` keys. Returns whether that pass does them all. */
bool clrs_finish_small_groups(const clrs_task *task, size_t longest, const clrs_profile *profile, clrs_plan *plan);
