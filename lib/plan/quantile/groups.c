/* The keys are gathered into scratch by their labels. There the groups are the arrays of a ragged batch, which another
 * family then takes. */
#include "lib/plan/quantile/groups.h"

#include "clsrc/common/choices.h"
#include "clsrc/quantile/parameters.h"
#include "gen/common/key_type.h"
#include "lib/base/error.h"
#include "lib/plan/quantile/items.h"
#include "lib/plan/quantile/sorted.h"
#include "lib/plan/sort/access.h"
#include "lib/plan/subtask.h"

enum { SECTOR = 32, CACHE_LINE = 64, GATHERED_EACH = 4 };

static const clrs_kernel kernel = {"clsrc/quantile/groups.cl", {clrs_base_table, clrs_job_table}, NULL};

typedef struct group_buffers {
    job_buffers job;
    GROUP_BUFFERS
} group_buffers;

bool clrs_takes_groups(const clrs_task *task, const clrs_profile *profile)
{
    (void)profile;
    return task->job.groups > 0;
}

/* A packed batch of `count` arrays of `length` items, with no operands yet. */
static clrs_task packed_task(clrs_operation operation, clrs_type type, size_t length, size_t count, size_t group_size)
{
    return (clrs_task){.operation = operation,
                       .job = {.type = type, .length = length, .count = count, .group_size = group_size}};
}

/* Adds scratch for `length` items of each of the task's arrays. */
static clrs_status add_rows(const clrs_task *task, size_t length, size_t item_size, const clrs_profile *profile,
                            clrs_plan *plan, clrs_operand *rows)
{
    const clrs_task shape = packed_task(CLRS_SORT, CLRS_U8, length, task->job.count, task->job.group_size);
    return clrs_add_scratch_operand(&shape, profile, item_size, plan, rows);
}

/* ---- Gathering ---- */

static clrs_type bound_type(const clrs_profile *profile)
{
    return clrs_index_size(profile) == 8 ? CLRS_U64 : CLRS_U32;
}

/* Only the keys' size matters, so types share their programs. */
static unsigned add_variant(const clrs_task *task, const clrs_profile *profile, clrs_plan *plan)
{
    clrs_item_constants constants = {
        .base = clrs_base_constants_for(task->job.type, profile),
        .job = {.operation = OPERATION_REARRANGE, .offset_size = clrs_index_size(profile), .has_mask = true},
    };
    constants.base.is_unsigned = constants.base.fraction_bits = constants.base.is_time = 0;
    constants.base.group = clrs_item_group(profile);
    return clrs_add_variant(plan, &kernel, &constants, sizeof constants);
}

static group_numbers numbers_of(const clrs_task *gather, const clrs_profile *profile)
{
    const clrs_job *const job = &gather->job;
    const clrs_operand *const labels = &gather->operands[CLRS_LABELS];
    const clrs_key_type *const label = clrs_key_type_of(job->label_type);
    const uint64_t greatest_label = UINT64_MAX >> (64 - 8 * label->size + (label->kind != CLRS_KEY_UNSIGNED));
    const size_t line = (profile->target == CLRS_GPU ? SECTOR : 4 * CACHE_LINE) / clrs_item_size(job, CLRS_KEYS);
    const bool are_adjacent = clrs_has_closer_arrays(&gather->operands[CLRS_KEYS]) || job->length < line;
    return (group_numbers){
        .job = clrs_job_numbers(gather, &(clrs_job_constants){0}),
        .first_label = labels->offset,
        .label_stride = (uint64_t)labels->axes[CLRS_ELEMENT_AXIS].stride,
        .label_size = label->size,
        .label_bound = greatest_label < job->groups ? greatest_label + 1 : job->groups,
        .groups = job->groups,
        .abreast = are_adjacent ? clrs_power_of_two_within(clrs_smaller(job->count, line)) : 1,
    };
}

/* Gives `gather` a narrow copy of its labels, in order, and their positions as its indices. */
static clrs_status sort_labels(clrs_task *gather, unsigned variant, const clrs_profile *profile, clrs_plan *plan)
{
    const size_t length = gather->job.length, size = NARROW_LABEL_SIZE(gather->job.groups);
    clrs_task sort, labels = packed_task(CLRS_SORT, clrs_unsigned_type(size), length, 1, 0);
    clrs_operand *const narrow = &labels.operands[CLRS_KEYS];
    clrs_status status = clrs_add_scratch_operand(&labels, profile, size, plan, narrow);
    if (status != CLRS_OK)
        return status;
    if (!plan->is_ahead) {
        const group_buffers buffers = {
            clrs_job_buffers(gather), gather->operands[CLRS_LABELS].memory, {0}, narrow->memory};
        group_numbers numbers = numbers_of(gather, profile);
        numbers.step = STEP_NARROW_LABELS;
        CLRS_ADD_PASS(plan, variant, clrs_item_groups(profile, length, 0), buffers, numbers);
    }
    status = clrs_plan_sorted_copy(&labels, profile, CLRS_U32, plan, &sort);
    gather->job.label_type = labels.job.type;
    gather->operands[CLRS_LABELS] = sort.operands[CLRS_KEYS_OUT];
    gather->operands[CLRS_INDICES_OUT] = sort.operands[CLRS_INDICES_OUT];
    return status;
}

static clrs_status gather_on_gpu(clrs_task *gather, unsigned variant, clrs_memory bounds, const clrs_profile *profile,
                                 clrs_plan *plan)
{
    const clrs_status status = gather->job.length ? sort_labels(gather, variant, profile, plan) : CLRS_OK;
    if (status != CLRS_OK || plan->is_ahead)
        return status;
    const group_buffers buffers = {clrs_job_buffers(gather), gather->operands[CLRS_LABELS].memory, bounds, {0}};
    group_numbers numbers = numbers_of(gather, profile);
    numbers.step = STEP_GATHER_KEYS;
    const size_t items = clrs_larger(plan->keys / GATHERED_EACH, gather->job.groups);
    CLRS_ADD_PASS(plan, variant, clrs_item_groups(profile, items, 0), buffers, numbers);
    return CLRS_OK;
}

/* A part of the labels repays its own counts only if it is longer than those. */
static clrs_status gather_on_cpu(clrs_task *gather, unsigned variant, clrs_memory bounds, const clrs_profile *profile,
                                 clrs_plan *plan)
{
    if (plan->is_ahead)
        return CLRS_OK;
    const clrs_job *const job = &gather->job;
    const size_t cores = clrs_cpu_groups(profile, job->length / 2, 1);
    const size_t parts = clrs_smaller(cores, clrs_larger(job->length / job->groups, 1));
    const size_t count_bytes = clrs_saturated_product(parts * COUNTS_PITCH(job->groups), sizeof(uint32_t));
    group_buffers buffers = {.labels_data = gather->operands[CLRS_LABELS].memory, .bounds_data = bounds};
    clrs_status status = clrs_add_large_scratch(plan, profile, count_bytes, count_bytes, &buffers.work_data);
    if (status == CLRS_OK && job->count > 1)
        status = clrs_add_large_scratch(plan, profile, job->length * sizeof(uint32_t), 0,
                                        &gather->operands[CLRS_INDICES_OUT].memory);
    if (status != CLRS_OK)
        return status;

    buffers.job = clrs_job_buffers(gather);
    group_numbers numbers = numbers_of(gather, profile);
    numbers.parts = parts;
    const size_t groups[] = {
        [STEP_COUNT_LABELS] = cores,
        [STEP_SUM_COUNTS] = clrs_cpu_groups(profile, 0, 1),
        [STEP_PLACE_KEYS] = cores,
        [STEP_GATHER_KEYS] = clrs_item_groups(profile, 0, job->count > 1 ? plan->keys / 2 : job->groups / 4),
    };
    for (; numbers.step <= STEP_GATHER_KEYS; numbers.step++)
        CLRS_ADD_PASS(plan, variant, groups[numbers.step], buffers, numbers);
    return CLRS_OK;
}

/* The operand as one long axis, from item number `first` on. */
static clrs_operand as_one_axis(clrs_operand rows, size_t first, size_t count, bool at_offsets)
{
    rows.offset = first;
    rows.axes[CLRS_ELEMENT_AXIS] = (clrs_axis){count, 1};
    rows.axes[CLRS_ARRAY_AXIS] = rows.axes[CLRS_GROUP_AXIS] = (clrs_axis){1, 0};
    rows.at_offsets = at_offsets;
    rows.is_read = true;
    rows.is_written = false;
    return rows;
}

/* Gives `ragged` its keys, mask, offsets and ends. */
static clrs_status add_gathering(const clrs_task *task, const clrs_profile *profile, clrs_plan *plan, clrs_task *ragged)
{
    const clrs_job *const job = &task->job;
    clrs_task gather = *task;
    clrs_operand bounds, *const keys = &gather.operands[CLRS_KEYS_OUT], *const mask = &gather.operands[CLRS_VALUES_OUT];
    gather.operands[CLRS_COUNTS_OUT] = (clrs_operand){0};
    clrs_status status = add_rows(task, job->length, clrs_item_size(job, CLRS_KEYS), profile, plan, keys);
    if (status == CLRS_OK && clrs_has(task, CLRS_MASK))
        status = add_rows(task, job->length, 1, profile, plan, mask);
    if (status == CLRS_OK)
        status = add_rows(task, 2 * job->groups, clrs_index_size(profile), profile, plan, &bounds);
    if (status != CLRS_OK)
        return status;

    const size_t slots = job->count * job->length, arrays = ragged->job.count;
    ragged->operands[CLRS_KEYS] = as_one_axis(*keys, 0, slots, true);
    if (clrs_has(task, CLRS_MASK))
        ragged->operands[CLRS_MASK] = as_one_axis(*mask, 0, slots, true);
    ragged->operands[CLRS_OFFSETS] = as_one_axis(bounds, 0, arrays, false);
    ragged->operands[CLRS_ENDS] = as_one_axis(bounds, arrays, arrays, false);
    return (profile->target == CLRS_GPU ? gather_on_gpu : gather_on_cpu)(&gather, add_variant(task, profile, plan),
                                                                         bounds.memory, profile, plan);
}

/* ---- The ragged batch ---- */

/* Its hint and its bound choose the kernels, so both are coarse: jobs that are alike should share theirs. */
static clrs_task ragged_task(const clrs_task *task, const clrs_profile *profile)
{
    enum { LEAST_HINT = 8, LEAST_BOUND = 64, BOUND_STEP = 8 };
    const clrs_job *const job = &task->job;
    size_t bound = LEAST_BOUND;
    while (bound < job->length)
        bound = clrs_saturated_product(bound, BOUND_STEP);
    const size_t usual = job->length / job->groups;
    return (clrs_task){
        .operation = task->operation,
        .ragged = CLRS_BY_OFFSETS,
        .job = {.length = clrs_larger(clrs_power_of_two_within(clrs_smaller(3 * usual, CLRS_MAX_LENGTH)), LEAST_HINT),
                .longest = bound,
                .count = job->count * job->groups,
                .group_size = job->groups,
                .offset_type = bound_type(profile),
                .type = job->type,
                .k = job->k,
                .median = job->median,
                .skip_nan = job->skip_nan,
                .nodata = job->nodata,
                .quantiles = job->quantiles,
                .method = job->method,
                .result_type = job->result_type,
                .index_type = job->index_type},
    };
}

/* Whether one stride leads through all the output's arrays, which leaves a batch's other for their groups. */
static bool has_even_arrays(const clrs_operand *output)
{
    const clrs_axis arrays = output->axes[CLRS_ARRAY_AXIS], groups = output->axes[CLRS_GROUP_AXIS];
    return groups.count <= 1 || arrays.count == 1 || (size_t)groups.stride == arrays.count * (size_t)arrays.stride;
}

/* Such an output as that of the ragged batch. */
static clrs_operand by_group(const clrs_job *job, clrs_operand output)
{
    const clrs_axis elements = output.axes[CLRS_ELEMENT_AXIS], arrays = output.axes[CLRS_ARRAY_AXIS];
    const size_t each = elements.count / job->groups;
    output.layout = CLRS_STRIDED;
    output.axes[CLRS_GROUP_AXIS] =
        (clrs_axis){job->count, arrays.count == 1 ? output.axes[CLRS_GROUP_AXIS].stride : arrays.stride};
    output.axes[CLRS_ARRAY_AXIS] = (clrs_axis){job->groups, (ptrdiff_t)each * elements.stride};
    output.axes[CLRS_ELEMENT_AXIS].count = each;
    return output;
}

clrs_status clrs_plan_groups(const clrs_task *task, const clrs_profile *profile, clrs_plan *plan)
{
    static const clrs_role outputs[] = {CLRS_KEYS_OUT, CLRS_COUNTS_OUT};
    const clrs_job *const job = &task->job;
    if (clrs_item_size(job, CLRS_LABELS) == 8 && !profile->has_int64)
        return clrs_fail(CLRS_UNSUPPORTED, "label_type needs 64-bit integers, which the device lacks");
    if (!plan->is_ahead && clrs_saturated_product(job->count, job->groups) > UINT32_MAX)
        return clrs_fail(CLRS_UNSUPPORTED, "count %zu times groups %zu must be below 2^32", job->count, job->groups);

    clrs_task ragged = ragged_task(task, profile);
    clrs_status status = add_gathering(task, profile, plan, &ragged);
    clrs_operand packed[2] = {0}; /* stand in for outputs that have no even arrays */
    for (unsigned i = 0; i < 2 && status == CLRS_OK; i++) {
        const clrs_operand *const output = &task->operands[outputs[i]];
        if (!clrs_is_present(output))
            continue;
        if (!has_even_arrays(output) || (plan->is_ahead && job->group_size))
            status =
                add_rows(task, output->axes[CLRS_ELEMENT_AXIS].count, output->item_size, profile, plan, &packed[i]);
        ragged.operands[outputs[i]] = by_group(job, clrs_is_present(&packed[i]) ? packed[i] : *output);
    }
    if (status == CLRS_OK && !clrs_finish_small_groups(&ragged, job->length, profile, plan))
        status = clrs_plan_subtask(&ragged, profile, plan);
    for (unsigned i = 0; i < 2 && status == CLRS_OK; i++)
        if (clrs_is_present(&packed[i]))
            status = clrs_plan_copy(task, &packed[i], &task->operands[outputs[i]], profile, plan);
    return status;
}
