/* Robust statistics of arrays that are too long for a team. */
#pragma once

#include "lib/plan/robust/gpu/passes.h"

/* Whether the task's arrays are so few and so long that several work-groups should share each. Not for planning ahead.
 */
bool clrs_splits_arrays(const clrs_robust_planning *now);

/* Takes the arrays of `taken_data`, or without that all. */
clrs_status clrs_plan_long_robust(clrs_robust_planning *now);
