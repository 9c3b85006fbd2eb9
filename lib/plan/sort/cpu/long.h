/* Sorts, argsorts and selections of all ranks on a CPU, by the kernel of clsrc/sort/cpu/long/. */
#pragma once

#include "lib/job/task.h"
#include "lib/plan/plan.h"

bool clrs_takes_long_cpu_sort(const clrs_task *task, const clrs_profile *profile);
clrs_status clrs_plan_long_cpu_sort(const clrs_task *task, const clrs_profile *profile, clrs_plan *plan);
