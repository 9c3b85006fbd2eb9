/* Selections, medians and quantiles on a CPU, by the kernel of clsrc/select/cpu/. */
#ifndef CLRS_LIB_PLAN_SELECT_CPU_SELECT_H
#define CLRS_LIB_PLAN_SELECT_CPU_SELECT_H

#include "lib/job/task.h"
#include "lib/plan/plan.h"

bool clrs_takes_cpu_select(const clrs_task *task, const clrs_profile *profile);
clrs_status clrs_plan_cpu_select(const clrs_task *task, const clrs_profile *profile, clrs_plan *plan);

#endif
