/* Plans CLRS_RANK, for a GPU or a CPU. */
#pragma once

#include "lib/plan/job.h"

clrs_status clrs_plan_ranking(const clrs_task *task, const clrs_profile *profile, clrs_plan *plan);
