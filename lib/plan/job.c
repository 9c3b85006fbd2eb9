#include "lib/plan/job.h"

#include "clsrc/common/choices.h"
#include "lib/job/fields.h"

_Static_assert(OPERATION_SORT == CLRS_SORT && OPERATION_SELECT == CLRS_SELECT && OPERATION_MEDIAN == CLRS_MEDIAN &&
                   OPERATION_REARRANGE == CLRS_REARRANGE && OPERATION_QUANTILE == CLRS_QUANTILE,
               "kernels number the operations as clrs.h does");
_Static_assert(RAGGED_NOT == CLRS_FIXED && RAGGED_LENGTHS == CLRS_BY_LENGTHS && RAGGED_OFFSETS == CLRS_BY_OFFSETS,
               "kernels number the kinds of batch as a task does");

const clrs_constant clrs_job_table[] = {
#define CONSTANT CLRS_CONSTANT_ENTRY
#include "clsrc/common/job_constants.inc"
    {NULL, NULL},
};

clrs_base_constants clrs_task_base_constants(const clrs_task *task, const clrs_profile *profile)
{
    const clrs_job *const job = &task->job;
    clrs_base_constants constants = clrs_base_constants_for(job->type, profile);
    if (task->operation == CLRS_REARRANGE) { /* only the size matters, so types share their programs */
        constants.is_unsigned = true;
        constants.fraction_bits = constants.is_time = 0;
    }
    constants.descending = job->descending;
    constants.median = job->median;
    constants.converted_size = clrs_converted_size(job->type, job->result_type);
    constants.skip_nan = job->skip_nan && !task->finds_middle && (constants.fraction_bits || constants.is_time);
    clrs_choose_word(&constants, clrs_has(task, CLRS_VALUES_OUT) || clrs_has(task, CLRS_INDICES_OUT));
    return constants;
}

clrs_job_constants clrs_task_job_constants(const clrs_task *task)
{
    const bool has_values = clrs_has(task, CLRS_VALUES_OUT);
    return (clrs_job_constants){
        .operation = task->operation,
        .ragged = task->ragged,
        .offset_size = task->ragged ? (uint32_t)clrs_item_size(&task->job, CLRS_OFFSETS) : 4,
        .has_keys_out = clrs_has(task, CLRS_KEYS_OUT),
        .has_indices = clrs_has(task, CLRS_INDICES_OUT),
        .out_index_size = (uint32_t)clrs_item_size(&task->job, CLRS_INDICES_OUT),
        .value_parts = has_values,
        .part_size = has_values ? (uint32_t)task->job.value_size : 0,
        .finds_middle = !task->finds_middle  ? MIDDLE_NOT
                        : task->job.skip_nan ? MIDDLE_OF_NUMBERS
                                             : MIDDLE_OR_NAN,
        .has_mask = clrs_has(task, CLRS_MASK),
        .has_nodata = task->job.nodata != NULL,
        .has_counts = clrs_has(task, CLRS_COUNTS_OUT),
        .weight_size = clrs_has(task, CLRS_WEIGHTS) ? (uint32_t)clrs_item_size(&task->job, CLRS_WEIGHTS) : 0,
    };
}

void clrs_choose_value_parts(clrs_job_constants *constants, unsigned most_bytes)
{
    const unsigned value_size = constants->value_parts * constants->part_size;
    unsigned size = value_size;
    while (size > 4 && (size > most_bytes || value_size % size))
        size -= 4;
    constants->part_size = size;
    constants->value_parts = size ? value_size / size : 0;
}

/* Without `ends`, an array ends where the next begins. Lengths are the ends of arrays that begin at 0. */
static clrs_role role_of_ends(const clrs_task *task)
{
    return clrs_has(task, CLRS_ENDS) ? CLRS_ENDS : clrs_has(task, CLRS_OFFSETS) ? CLRS_OFFSETS : CLRS_LENGTHS;
}

/* The operand that a parameter carries: see job_parameters.h. */
static const clrs_operand *either(const clrs_task *task, clrs_role of_statistic, clrs_role of_sort)
{
    return &task->operands[clrs_has(task, of_statistic) ? of_statistic : of_sort];
}

static const clrs_operand *as_indices_out(const clrs_task *task)
{
    static const clrs_role others[] = {CLRS_WEIGHTS, CLRS_CENTERS, CLRS_MASK_OUT, CLRS_CLIPPED_OUT};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        if (clrs_has(task, others[i]))
            return &task->operands[others[i]];
    return &task->operands[CLRS_INDICES_OUT];
}

job_buffers clrs_job_buffers(const clrs_task *task)
{
    const clrs_operand *const operands = task->operands;
    return (job_buffers){
        .keys_data = operands[CLRS_KEYS].memory,
        .keys_out_data = operands[CLRS_KEYS_OUT].memory,
        .values_data = either(task, CLRS_MASK, CLRS_VALUES)->memory,
        .values_out_data = either(task, CLRS_COUNTS_OUT, CLRS_VALUES_OUT)->memory,
        .indices_out_data = as_indices_out(task)->memory,
        .begins_data = operands[CLRS_OFFSETS].memory,
        .ends_data = operands[role_of_ends(task)].memory,
        .skipped_data = operands[CLRS_SKIPPED].memory,
        .table_data = task->operation == CLRS_QUANTILE ? CLRS_TABLE_MEMORY : (clrs_memory){0},
    };
}

/* Kernels count the operand in parts of which `parts` make an item. */
static view_numbers numbers_of(const clrs_operand *operand, uint64_t parts)
{
    return (view_numbers){
        .offset = parts * operand->offset,
        .element_stride = parts * (uint64_t)operand->axes[CLRS_ELEMENT_AXIS].stride,
        .array_stride = parts * (uint64_t)operand->axes[CLRS_ARRAY_AXIS].stride,
        .group_stride = parts * (uint64_t)operand->axes[CLRS_GROUP_AXIS].stride,
    };
}

job_numbers clrs_job_numbers(const clrs_task *task, const clrs_job_constants *constants)
{
    const clrs_job *const job = &task->job;
    const clrs_operand *const operands = task->operands;
    const clrs_role ends = role_of_ends(task);
    const uint64_t parts = constants->value_parts ? constants->value_parts : 1;
    job_numbers numbers = {
        .keys = numbers_of(&operands[CLRS_KEYS], 1),
        .keys_out = numbers_of(&operands[CLRS_KEYS_OUT], 1),
        .values = numbers_of(either(task, CLRS_MASK, CLRS_VALUES), parts),
        .values_out = numbers_of(either(task, CLRS_COUNTS_OUT, CLRS_VALUES_OUT), parts),
        .indices_out = numbers_of(as_indices_out(task), 1),
        .count = job->count,
        .group_size = job->group_size ? job->group_size : job->count,
        .length = clrs_length_bound(task),
        .rank = job->rank,
        .k = job->k,
        .first_begin = operands[CLRS_OFFSETS].offset,
        .first_end = operands[ends].offset + (ends == CLRS_OFFSETS),
        .skipped_at = operands[CLRS_SKIPPED].offset,
        .limit = clrs_limit_of(task),
    };
    if (job->nodata) {
        const uint64_t bits = clrs_key_bits(job->type, job->nodata);
        NODATA_LOW(numbers) = bits & UINT32_MAX;
        NODATA_HIGH(numbers) = bits >> 32;
    }
    return numbers;
}
