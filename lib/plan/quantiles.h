/* The table of a quantile job, as clsrc/common/quantile.h lays it out. */
#pragma once

#include "clsrc/common/quantile.h"
#include "lib/job/task.h"
#include "lib/plan/plan.h"

/* `q` is in [0, 1]. */
quantile clrs_take_apart(double q, clrs_method method);

clrs_status clrs_add_quantile_table(const clrs_task *task, clrs_plan *plan);
