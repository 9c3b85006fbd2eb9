#include "lib/job/task.h"

#include <stdint.h>
#include <string.h>

#include "lib/base/arithmetic.h"
#include "lib/base/error.h"
#include "lib/job/fields.h"
#include "lib/job/robust.h"

/* Gives the operand the counts and strides of a view whose arrays have `columns` items each. */
static clrs_status spell_out(const clrs_job *job, const clrs_view *view, size_t columns, clrs_operand *operand)
{
    const size_t arrays = job->group_size ? job->group_size : job->count;
    ptrdiff_t group_items = 0;
    if (__builtin_mul_overflow(arrays, columns, &group_items) && view->layout != CLRS_STRIDED)
        return clrs_fail(CLRS_OUT_OF_BOUNDS, "%s: count %zu times %zu elements is more than any buffer holds",
                         operand->name, job->count, columns);
    const ptrdiff_t strides[][CLRS_BATCH_AXES] = {
        [CLRS_PACKED] = {1, (ptrdiff_t)columns, group_items},
        [CLRS_INTERLEAVED] = {(ptrdiff_t)arrays, 1, group_items},
        [CLRS_STRIDED] = {view->element_stride, view->array_stride, view->group_stride},
    };
    const size_t counts[CLRS_BATCH_AXES] = {columns, arrays, arrays ? job->count / arrays : 0};
    for (unsigned axis = 0; axis < CLRS_BATCH_AXES; axis++)
        operand->axes[axis] = (clrs_axis){counts[axis], strides[view->layout][axis]};
    return CLRS_OK;
}

static size_t output_columns(const clrs_task *task)
{
    if (task->operation == CLRS_SIGMA_CLIP)
        return (size_t)__builtin_popcount(task->job.statistics);
    return task->job.k ? task->job.k : clrs_gives_statistics(task->operation) ? 1 : task->job.length;
}

/* Sigma clipping reads its keys again after it has written its results. */
static unsigned count_back_to_input(const clrs_task *task, clrs_role role)
{
    if (task->operation == CLRS_SIGMA_CLIP)
        return role == CLRS_CLIPPED_OUT ? CLRS_CLIPPED_OUT - CLRS_KEYS : 0;
    return role == CLRS_KEYS_OUT || role == CLRS_VALUES_OUT;
}

static size_t columns_of(const clrs_task *task, clrs_shape shape)
{
    const size_t each_group = shape == CLRS_FOR_EACH_ARRAY ? 1 : output_columns(task);
    return shape == CLRS_FOR_EACH_KEY ? task->job.length
                                      : clrs_saturated_product(each_group, clrs_larger(task->job.groups, 1));
}

static bool follows_keys(const clrs_task *task, clrs_shape shape)
{
    return shape == CLRS_FOR_EACH_KEY || (shape == CLRS_FOR_EACH_RESULT && clrs_keeps_shape(task->operation));
}

static clrs_status make_operand(clrs_task *task, clrs_role role)
{
    const clrs_job *const job = &task->job;
    const clrs_view *const view = clrs_view_of(job, role);
    const clrs_role_facts *const facts = &clrs_roles[role];
    clrs_operand *const operand = &task->operands[role];
    if (!clrs_is_given(view) && !view->cuda_bytes)
        return CLRS_OK;
    clrs_memory memory;
    const clrs_status status = CLRS_FIND_MEMORY(facts->name, view, &memory);
    if (status != CLRS_OK)
        return status;

    const size_t item_size = clrs_item_size(job, role);
    const bool holds_arrays = role < CLRS_DATA_ROLES;
    *operand = (clrs_operand){
        .name = facts->name,
        .memory = memory,
        .buffer_size = view->cuda_bytes,
        .offset = view->offset,
        .item_size = item_size,
        .alignment = facts->item == CLRS_ITEM_VALUE && item_size > 4 ? 4 : item_size,
        .layout = view->layout,
        .axis_count = CLRS_BATCH_AXES,
        .axes = {{1, 1}, {1, 0}, {1, 0}},
        .is_read = facts->is_read,
        .is_written = facts->is_written,
        .back_to_input = count_back_to_input(task, role),
        .at_offsets = task->ragged == CLRS_BY_OFFSETS && follows_keys(task, facts->shape),
    };
    if (operand->at_offsets && view->layout != CLRS_PACKED)
        return clrs_fail(CLRS_INVALID_ARGUMENT, "%s must be packed, since offsets is given", operand->name);
    if (facts->item == CLRS_ITEM_OFFSET)
        operand->axes[CLRS_ELEMENT_AXIS].count = job->count + (role == CLRS_OFFSETS && !clrs_is_given(&job->ends));
    if (operand->at_offsets || !holds_arrays)
        return CLRS_OK;
    if (role == CLRS_LABELS && view->layout == CLRS_PACKED) { /* Every array has the same. */
        operand->layout = CLRS_STRIDED;
        return spell_out(job, &(clrs_view){.layout = CLRS_STRIDED, .element_stride = 1}, job->length, operand);
    }
    return spell_out(job, view, columns_of(task, facts->shape), operand);
}

static void write_in_place(clrs_task *task, clrs_role input, clrs_role output)
{
    task->operands[output] = task->operands[input];
    task->operands[output].is_written = true;
    task->operands[output].back_to_input = output - input;
}

clrs_status clrs_make_task(clrs_operation operation, const clrs_job *job, bool for_any_count, clrs_task *task)
{
    clrs_status status = clrs_check_struct(job, sizeof *job, "clrs_job", "CLRS_JOB or clrs_job_init");
    if (status == CLRS_OK)
        status = clrs_check_fields(operation, job);
    if (status == CLRS_OK)
        status = clrs_check_robust_fields(operation, job);
    if (status != CLRS_OK)
        return status;

    /* Field by field, since an initializer would copy the job twice. */
    task->finds_middle = operation == CLRS_MEDIAN && clrs_is_given(&job->indices_out);
    task->operation = operation == CLRS_ARGSORT ? CLRS_SORT : task->finds_middle ? CLRS_SELECT : operation;
    task->job = *job;
    task->job.k += task->finds_middle;
    if (job->nodata && clrs_is_nan_key(job->type, job->nodata)) {
        task->job.nodata = NULL;
        task->job.skip_nan = true;
    }
    memset(task->operands, 0, sizeof task->operands);
    task->ragged = clrs_is_given(&job->offsets)   ? CLRS_BY_OFFSETS
                   : clrs_is_given(&job->lengths) ? CLRS_BY_LENGTHS
                                                  : CLRS_FIXED;
    const bool no_arrays = job->count == 0 && !for_any_count;
    task->is_empty =
        ((operation == CLRS_SELECT || operation == CLRS_QUANTILE) && job->k == 0) || no_arrays ||
        (job->length == 0 && !task->ragged && !clrs_gives_statistics(operation) && !clrs_is_given(&job->counts_out));
    status = clrs_check_lengths(job, task->ragged, no_arrays);
    if (status != CLRS_OK || task->is_empty)
        return status;
    status = clrs_check_presence(operation, job, task->ragged);
    if (status == CLRS_OK && operation == CLRS_SIGMA_CLIP)
        status = clrs_check_clipping_outputs(job);
    for (clrs_role role = 0; status == CLRS_OK && role < CLRS_ROLES; role++)
        status = make_operand(task, role);
    if (operation == CLRS_SORT && !clrs_is_given(&job->keys_out)) {
        write_in_place(task, CLRS_KEYS, CLRS_KEYS_OUT);
        write_in_place(task, CLRS_VALUES, CLRS_VALUES_OUT);
    }
    return status;
}

size_t clrs_limit_of(const clrs_task *task)
{
    if (task->ragged != CLRS_BY_OFFSETS)
        return task->job.length;
    /* Kernels read offsets as unsigned, which puts the negative ones above this. */
    size_t limit = task->job.offset_type == CLRS_I32   ? INT32_MAX
                   : task->job.offset_type == CLRS_U32 ? UINT32_MAX
                                                       : PTRDIFF_MAX;
    for (clrs_role role = 0; role < CLRS_DATA_ROLES; role++)
        if (task->operands[role].at_offsets)
            limit = clrs_smaller(limit, task->operands[role].axes[CLRS_ELEMENT_AXIS].count);
    return limit;
}

size_t clrs_length_bound(const clrs_task *task)
{
    const bool length_is_hint = task->ragged == CLRS_BY_OFFSETS && task->operation != CLRS_REARRANGE;
    const size_t bound = length_is_hint ? CLRS_MAX_LENGTH : task->job.length;
    return task->job.longest ? clrs_smaller(task->job.longest, bound) : bound;
}

size_t clrs_longest_array(const clrs_task *task)
{
    return clrs_smaller(clrs_limit_of(task), clrs_length_bound(task));
}
