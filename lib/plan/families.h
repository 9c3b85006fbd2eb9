/* Chooses the family of kernels that runs a clrs_task. */
#pragma once

#include "lib/plan/plan.h"

/* `task` is a clrs_task that is not empty. */
clrs_planner clrs_plan_task;
