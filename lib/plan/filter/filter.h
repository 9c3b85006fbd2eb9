/* Plans filters. Small windows run a min/max graph for each tile of outputs (tile.c), and large ones go to kernels
 * that take their window with the job (ranked.c). */
#pragma once

#include "lib/job/filter.h"
#include "lib/plan/plan.h"

/* `task` is a clrs_filter_task that is not empty. */
clrs_planner clrs_plan_filter;

/* The family that runs a median over a sliding view as a filter. */
bool clrs_takes_running_median(const clrs_task *task, const clrs_profile *profile);
clrs_status clrs_plan_running_median(const clrs_task *task, const clrs_profile *profile, clrs_plan *plan);
