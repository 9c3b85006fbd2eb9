/* Medians and quantiles of the groups that labels divide each array into. */
#pragma once

#include "lib/job/task.h"
#include "lib/plan/plan.h"

bool clrs_takes_groups(const clrs_task *task, const clrs_profile *profile);
clrs_status clrs_plan_groups(const clrs_task *task, const clrs_profile *profile, clrs_plan *plan);
