/* Quantiles from a sorted copy of the keys: many of each array, or weighted ones. */
#pragma once

#include "lib/job/task.h"
#include "lib/plan/plan.h"

bool clrs_takes_sorted_quantiles(const clrs_task *task, const clrs_profile *profile);
clrs_status clrs_plan_sorted_quantiles(const clrs_task *task, const clrs_profile *profile, clrs_plan *plan);
