/* A planner may have other families do part of its task, with scratch memory between their passes and its own. */
#pragma once

#include "lib/job/task.h"
#include "lib/plan/plan.h"

/* Appends the passes of a task that a planner has made itself. It adds no table, and leaves `plan->keys` as it is. */
static inline clrs_status clrs_plan_subtask(const clrs_task *task, const clrs_profile *profile, clrs_plan *plan)
{
    return plan->choose_family(task, profile, plan);
}

/* The type of a subtask's keys where only their size matters. */
static inline clrs_type clrs_unsigned_type(size_t size)
{
    return size == 1 ? CLRS_U8 : size == 2 ? CLRS_U16 : size == 4 ? CLRS_U32 : CLRS_U64;
}

/* The items in a buffer that has a slot for every key of the task. */
size_t clrs_count_slots(const clrs_task *task);

/* Adds such a buffer, as a packed operand. An array lies there at its offset, or without offsets at its number times
 * the job's length. */
clrs_status clrs_add_scratch_operand(const clrs_task *task, const clrs_profile *profile, size_t item_size,
                                     clrs_plan *plan, clrs_operand *operand);

/* The same for a task of one length, with each row padded to whole cache lines. Rows that began in the middle of a
 * sector would take twice as long to write. */
clrs_status clrs_add_scratch_rows(const clrs_task *task, const clrs_profile *profile, size_t item_size, clrs_plan *plan,
                                  clrs_operand *rows);

/* Appends a copy between two operands that have equally many items for each of the task's arrays. */
clrs_status clrs_plan_copy(const clrs_task *task, const clrs_operand *from, const clrs_operand *to,
                           const clrs_profile *profile, clrs_plan *plan);

/* Appends an ascending sort of all the task's keys, absent ones too, and describes it in `sort`, whose CLRS_KEYS_OUT is
 * a scratch operand. With an `index_type` the sort is stable, and its CLRS_INDICES_OUT is another. Without one, keys
 * that are a scratch operand already are sorted in place.
 *
 * The sort counts the arrays that are skipped, so later passes must not. Arrays that overlap by their offsets get
 * undefined contents, as in any sort. */
clrs_status clrs_plan_sorted_copy(const clrs_task *task, const clrs_profile *profile, clrs_type index_type,
                                  clrs_plan *plan, clrs_task *sort);
