/* Robust statistics on a CPU. */
#pragma once

#include "lib/plan/job.h"

bool clrs_takes_cpu_robust(const clrs_task *task, const clrs_profile *profile);
clrs_status clrs_plan_cpu_robust(const clrs_task *task, const clrs_profile *profile, clrs_plan *plan);
