/* Selections, medians and quantiles on a CPU, by the kernel of clsrc/select/cpu/. */
#pragma once

#include "lib/job/task.h"
#include "lib/plan/plan.h"

bool clrs_takes_cpu_select(const clrs_task *task, const clrs_profile *profile);
clrs_status clrs_plan_cpu_select(const clrs_task *task, const clrs_profile *profile, clrs_plan *plan);
