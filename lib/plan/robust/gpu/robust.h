/* The planner of a GPU's robust statistics, whose kernels are in clsrc/robust/gpu. */
#pragma once

#include "lib/job/task.h"
#include "lib/plan/plan.h"

/* Takes any task of those. */
clrs_status clrs_plan_gpu_robust(const clrs_task *task, const clrs_profile *profile, clrs_plan *plan);
