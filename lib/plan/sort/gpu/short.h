/* The planner of a GPU's short kernel, in clsrc/sort/gpu/short: each work-item sorts an array with a network. */
#pragma once

#include "lib/plan/sort/constants.h"

/* Takes what the other families leave: any task that a GPU's short kernel can do alone. */
clrs_status clrs_plan_gpu_short(const clrs_task *task, const clrs_profile *profile, clrs_plan *plan);

/* Appends its pass. It counts the arrays that are too long for it in the counters at the start
 * of `lists`, and writes their numbers from byte `list_at` on. If `tile` is not 0, arrays beyond that go to the table
 * of tile owners instead. */
void clrs_add_short_pass(const clrs_task *task, const clrs_sort_constants *kernel, clrs_plan *plan, clrs_memory lists,
                         size_t list_at, size_t tile);
