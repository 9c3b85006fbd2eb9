/* Any operation on a CPU with an array in each lane of a vector, by the kernels of clsrc/sort/cpu/short/. */
#pragma once

#include "lib/job/task.h"
#include "lib/plan/plan.h"

bool clrs_takes_short_on_cpu(const clrs_task *task, const clrs_profile *profile);
clrs_status clrs_plan_short_on_cpu(const clrs_task *task, const clrs_profile *profile, clrs_plan *plan);
