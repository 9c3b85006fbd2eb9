/* Plans the kernels of clsrc/filter/tile/, for small windows. */
#pragma once

#include "lib/plan/filter/grid.h"

/* Returns false, and leaves the plan as it was, if the window is too large for a graph on this device. */
bool clrs_plan_tiles(const clrs_filter_task *task, const clrs_filter_axes *axes, const clrs_profile *profile,
                     clrs_plan *plan);
