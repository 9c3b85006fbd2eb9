/* The planner of the sort family, whose kernels are in clsrc/sort. They order whole arrays with sorting networks and
 * merges, and then store all of each array or the ranks that the job wants. */
#ifndef CLRS_LIB_PLAN_SORT_SORT_H
#define CLRS_LIB_PLAN_SORT_SORT_H

#include "lib/job/task.h"
#include "lib/plan/plan.h"
#include "lib/plan/sort/constants.h"

/* Takes what the other families leave: any task that a GPU's short kernel can do alone. */
clrs_status clrs_plan_sort(const clrs_task *task, const clrs_profile *profile, clrs_plan *plan);

/* Appends a kernel's pass. A GPU's short kernel counts the arrays that are too long for it in the counters at the start
 * of `lists`, and writes their numbers from byte `list_at` on. If `tile` is not 0, arrays beyond that go to the table
 * of tile owners instead. */
void clrs_add_sort_pass(const clrs_task *task, const clrs_sort_constants *kernel, clrs_plan *plan, clrs_memory lists,
                        size_t list_at, size_t tile);

#endif
