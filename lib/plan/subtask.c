#include "lib/plan/subtask.h"

#include "lib/base/arithmetic.h"

size_t clrs_count_slots(const clrs_task *task)
{
    const size_t limit = clrs_limit_of(task);
    return task->ragged == CLRS_BY_OFFSETS ? limit : clrs_saturated_product(task->job.count, limit);
}

clrs_status clrs_add_scratch_operand(const clrs_task *task, const clrs_profile *profile, size_t item_size,
                                     clrs_plan *plan, clrs_operand *operand)
{
    const size_t slots = plan->is_ahead ? 0 : clrs_count_slots(task);
    const size_t bytes = clrs_saturated_product(clrs_larger(slots, 1), item_size);
    clrs_memory memory = {.temporary = 1}; /* Planning ahead asks only whether an operand is there. */
    const clrs_status status = plan->is_ahead ? CLRS_OK : clrs_add_large_scratch(plan, profile, bytes, 0, &memory);
    if (status != CLRS_OK)
        return status;
    *operand = (clrs_operand){
        .name = "scratch",
        .memory = memory,
        .item_size = item_size,
        .alignment = item_size,
        .layout = CLRS_PACKED,
        .axis_count = CLRS_BATCH_AXES,
        .axes = {{slots, 1}, {1, 0}, {1, 0}},
        .is_written = true,
        .at_offsets = task->ragged == CLRS_BY_OFFSETS,
        .buffer_size = bytes,
    };
    if (!operand->at_offsets) {
        const size_t length = task->job.length, arrays = task->job.group_size ? task->job.group_size : task->job.count;
        operand->axes[CLRS_ELEMENT_AXIS].count = length;
        operand->axes[CLRS_ARRAY_AXIS] = (clrs_axis){arrays, (ptrdiff_t)length};
        operand->axes[CLRS_GROUP_AXIS] =
            (clrs_axis){arrays ? task->job.count / arrays : 0, (ptrdiff_t)(arrays * length)};
    }
    return CLRS_OK;
}

clrs_status clrs_add_scratch_rows(const clrs_task *task, const clrs_profile *profile, size_t item_size, clrs_plan *plan,
                                  clrs_operand *rows)
{
    enum { LINE_ITEMS = 32 };
    clrs_task padded = *task;
    padded.job.length = clrs_round_up(task->job.length, LINE_ITEMS);
    const clrs_status status = clrs_add_scratch_operand(&padded, profile, item_size, plan, rows);
    rows->layout = CLRS_STRIDED;
    rows->axes[CLRS_ELEMENT_AXIS].count = task->job.length;
    return status;
}

clrs_status clrs_plan_copy(const clrs_task *task, const clrs_operand *from, const clrs_operand *to,
                           const clrs_profile *profile, clrs_plan *plan)
{
    const clrs_task copy = {
        .operation = CLRS_REARRANGE,
        .job = {.type = clrs_unsigned_type(to->item_size),
                .length = to->axes[CLRS_ELEMENT_AXIS].count,
                .count = task->job.count,
                .group_size = task->job.group_size},
        .operands = {[CLRS_KEYS] = *from, [CLRS_KEYS_OUT] = *to},
    };
    return clrs_plan_subtask(&copy, profile, plan);
}

clrs_status clrs_plan_sorted_copy(const clrs_task *task, const clrs_profile *profile, clrs_type index_type,
                                  clrs_plan *plan, clrs_task *sort)
{
    static const clrs_role kept[] = {CLRS_KEYS, CLRS_LENGTHS, CLRS_OFFSETS, CLRS_ENDS, CLRS_SKIPPED};
    const clrs_job *const job = &task->job;
    *sort = (clrs_task){
        .operation = CLRS_SORT,
        .job = {.length = job->length,
                .count = job->count,
                .group_size = job->group_size,
                .type = job->type,
                .offset_type = job->offset_type,
                .longest = job->longest,
                .index_type = index_type},
        .ragged = task->ragged,
    };
    for (size_t i = 0; i < sizeof kept / sizeof *kept; i++)
        sort->operands[kept[i]] = task->operands[kept[i]];
    clrs_operand *const sorted = &sort->operands[CLRS_KEYS_OUT];
    clrs_status status = CLRS_OK;
    if (task->operands[CLRS_KEYS].memory.temporary && !index_type)
        *sorted = task->operands[CLRS_KEYS];
    else
        status = clrs_add_scratch_operand(task, profile, clrs_item_size(job, CLRS_KEYS), plan, sorted);
    if (status == CLRS_OK && index_type)
        status = clrs_add_scratch_operand(task, profile, clrs_item_size(&sort->job, CLRS_INDICES_OUT), plan,
                                          &sort->operands[CLRS_INDICES_OUT]);
    return status == CLRS_OK ? clrs_plan_subtask(sort, profile, plan) : status;
}
