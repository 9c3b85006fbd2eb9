/* The planner of a GPU's sorts, whose kernels are in clsrc/sort/gpu. */
#pragma once

#include "lib/plan/sort/constants.h"

/* Takes any sort, any task that the short kernel can do alone, and a select that skips no NaNs, of one length up to
 * clrs_usual_tile. Where the short kernel suits the usual length, the plan begins with that. */
clrs_status clrs_plan_gpu_sort(const clrs_task *task, const clrs_profile *profile, clrs_plan *plan);

/* Appends the short kernel's pass. It counts the arrays that are too long for it in the counters at the start
 * of `lists`, and writes their numbers from byte `list_at` on. If `tile` is not 0, arrays beyond that go to the table
 * of tile owners instead. */
void clrs_add_short_pass(const clrs_task *task, const clrs_sort_constants *kernel, clrs_plan *plan, clrs_memory lists,
                         size_t list_at, size_t tile);
