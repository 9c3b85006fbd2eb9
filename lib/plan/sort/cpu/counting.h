/* A CPU's counting sort: see clsrc/sort/cpu/long/counting.cl. */
#pragma once

#include "lib/job/task.h"
#include "lib/plan/plan.h"

bool clrs_takes_cpu_counting_sort(const clrs_task *task, const clrs_profile *profile);
clrs_status clrs_plan_cpu_counting_sort(const clrs_task *task, const clrs_profile *profile, clrs_plan *plan);
