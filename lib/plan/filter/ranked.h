/* Plans the kernels of clsrc/filter/ranked/, which take any window, and are the fast ones for large windows. */
#pragma once

#include "lib/plan/filter/grid.h"

clrs_status clrs_plan_ranked(const clrs_filter_task *task, const clrs_filter_axes *axes, const clrs_profile *profile,
                             clrs_plan *plan);
