/* A GPU's jobs on long arrays whose elements lie far apart, as those of columns do. A work-group has room for only a
 * few such arrays, so each pass would use only a few bytes of every sector that it reads or writes. It is quicker to
 * copy them to rows first, and a sort's outputs back. */
#pragma once

#include "lib/plan/job.h"

/* Whether the task would be copied for some count. Planning ahead then needs the variants of both ways. */
bool clrs_has_long_columns(const clrs_task *task, const clrs_profile *profile);

/* Whether it is for its own count. */
bool clrs_prefers_rows(const clrs_task *task, const clrs_profile *profile);

/* Appends the copies of the task's inputs, and makes it read those. */
clrs_status clrs_read_from_rows(clrs_task *task, const clrs_profile *profile, clrs_plan *plan);

/* Plans a sort or a selection that has long columns. */
clrs_status clrs_plan_long_columns(const clrs_task *task, const clrs_profile *profile, clrs_plan *plan);
