#include "lib/plan/sort/access.h"

static bool is_back_to_back(const clrs_task *task, const clrs_operand *operand)
{
    const size_t columns = operand->axes[CLRS_ELEMENT_AXIS].count;
    if (operand->layout != CLRS_STRIDED)
        return operand->layout == CLRS_PACKED || columns == 1;
    return (columns == 1 || operand->axes[CLRS_ELEMENT_AXIS].stride == 1) &&
           operand->axes[CLRS_ARRAY_AXIS].stride == (ptrdiff_t)columns &&
           (!task->job.group_size || (size_t)operand->axes[CLRS_GROUP_AXIS].stride == task->job.group_size * columns);
}

bool clrs_has_closer_arrays(const clrs_operand *operand)
{
    if (operand->layout != CLRS_STRIDED)
        return operand->layout == CLRS_INTERLEAVED;
    return clrs_stride_size(operand->axes[CLRS_ARRAY_AXIS].stride) <
           clrs_stride_size(operand->axes[CLRS_ELEMENT_AXIS].stride);
}

bool clrs_has_adjacent_items(const clrs_operand *operand)
{
    return operand->layout != CLRS_INTERLEAVED && operand->axes[CLRS_ELEMENT_AXIS].stride == 1;
}

bool clrs_has_interleaved_keys(const clrs_task *task)
{
    const clrs_operand *const keys = &task->operands[CLRS_KEYS];
    return !keys->at_offsets && !clrs_has_adjacent_items(keys) && clrs_has_closer_arrays(keys);
}

static unsigned choose_access(const clrs_task *task, const clrs_profile *profile, const clrs_sort_constants *constants,
                              clrs_role role)
{
    const clrs_operand *const operand = &task->operands[role];
    const bool is_gpu = clrs_is_for_gpu(constants), is_output = clrs_roles[role].is_written;
    const bool is_exact = constants->job.exact_length > 0;
    const bool is_value = clrs_roles[role].item == CLRS_ITEM_VALUE;
    const bool moves_whole_items = !is_value || constants->job.value_parts == 1;
    if (is_value ? !constants->job.value_parts : !clrs_is_present(operand) && role != CLRS_KEYS)
        return ACCESS_NONE;
    if (!clrs_is_present(operand)) /* arrays with no keys need no view of them */
        return ACCESS_ROWS;
    if (is_output && task->operation == CLRS_QUANTILE) /* one quantile at a time */
        return ACCESS_DIRECT;
    if (is_output && task->operation == CLRS_SELECT &&
        clrs_is_shared(task, profile)) /* its ranks may begin on any wire */
        return ACCESS_DIRECT;
    if (is_gpu && !profile->has_local_memory)
        return ACCESS_DIRECT;
    if (operand->at_offsets) {
        const bool may_span = is_gpu && !constants->in_slices && moves_whole_items;
        return may_span ? ACCESS_RAGGED : ACCESS_ROWS;
    }
    if (is_exact && moves_whole_items && is_back_to_back(task, operand))
        return is_gpu && clrs_columns_of(constants, role) == 1 ? ACCESS_DIRECT : ACCESS_PACKED;
    if (operand->axes[CLRS_ELEMENT_AXIS].count == 1)
        return ACCESS_DIRECT;
    if (!clrs_has_closer_arrays(operand))
        return ACCESS_ROWS;
    const bool is_adjacent = operand->axes[CLRS_ARRAY_AXIS].stride == 1 && !task->job.group_size && moves_whole_items;
    return is_gpu && is_exact && is_output && is_adjacent ? ACCESS_COLUMNS : ACCESS_DIRECT;
}

void clrs_choose_accesses(const clrs_task *task, const clrs_profile *profile, clrs_sort_constants *constants)
{
    constants->keys_access = choose_access(task, profile, constants, CLRS_KEYS);
    constants->keys_out_access = choose_access(task, profile, constants, CLRS_KEYS_OUT);
    constants->values_access = choose_access(task, profile, constants, CLRS_VALUES);
    constants->values_out_access = choose_access(task, profile, constants, CLRS_VALUES_OUT);
    constants->indices_out_access = choose_access(task, profile, constants, CLRS_INDICES_OUT);
    constants->mask_access = choose_access(task, profile, constants, CLRS_MASK);

    constants->job.all_packed = !clrs_has(task, CLRS_COUNTS_OUT);
    for (clrs_role role = 0; role < CLRS_SORTED_ROLES; role++)
        if (clrs_access_of(constants, role) != ACCESS_NONE && clrs_access_of(constants, role) != ACCESS_PACKED)
            constants->job.all_packed = false;
}

bool clrs_is_all_back_to_back(const clrs_task *task)
{
    for (clrs_role role = 0; role < CLRS_SORTED_ROLES; role++)
        if (clrs_has(task, role) && !is_back_to_back(task, &task->operands[role]))
            return false;
    return true;
}
