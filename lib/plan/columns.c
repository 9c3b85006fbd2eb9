#include "lib/plan/columns.h"

#include "lib/base/arithmetic.h"
#include "lib/job/region.h"
#include "lib/plan/select/gpu/select.h"
#include "lib/plan/sort/access.h"
#include "lib/plan/sort/gpu/sort.h"
#include "lib/plan/subtask.h"

/* The numbers come from an H200. */
enum {
    LEAST_STRIDE = 4,
    SHARE_OF_BUFFER = 4, /* the job's views are at most this part of the device's largest buffer */
};

/* Beyond this length the copies pay. */
static size_t longest_column(const clrs_task *task)
{
    const size_t key_size = clrs_item_size(&task->job, CLRS_KEYS);
    const bool is_stable = clrs_has(task, CLRS_VALUES_OUT) || clrs_has(task, CLRS_INDICES_OUT);
    if (task->operation == CLRS_SORT)
        return key_size == 8 ? 384 : is_stable ? 160 : 256;
    const bool is_robust = CLRS_IN_ROBUST >> task->operation & 1;
    return key_size < 4 || (key_size == 8 && is_robust) ? 2048 : 4096;
}

/* A sort has all its views copied. Other jobs write little, and read few values. A copy moves each item as one key,
 * which a wide value is not. */
static bool is_copied(const clrs_task *task, clrs_role role)
{
    const clrs_operand *const operand = &task->operands[role];
    const bool is_searched = (role == CLRS_KEYS || role == CLRS_MASK) && clrs_has_closer_arrays(operand);
    return (task->operation == CLRS_SORT || is_searched) && clrs_is_present(operand) &&
           !clrs_has_adjacent_items(operand) && operand->alignment == operand->item_size;
}

bool clrs_has_long_columns(const clrs_task *task, const clrs_profile *profile)
{
    if (profile->target != CLRS_GPU || !profile->has_local_memory || profile->shares_programs || task->ragged ||
        task->job.length <= longest_column(task))
        return false;
    bool has_any = false;
    for (clrs_role role = 0; role < CLRS_SORTED_ROLES; role++)
        has_any |= is_copied(task, role);
    return has_any;
}

/* Whether its arrays overlap, as sliding windows do. A copy could then be far larger than the keys. */
static bool shares_keys(const clrs_task *task)
{
    clrs_region keys;
    return clrs_region_of(&task->operands[CLRS_KEYS], 0, SIZE_MAX, &keys) != CLRS_OK || clrs_region_repeats(&keys);
}

/* A small job stays in the cache, and a very large one must not run out of memory for its copies. */
bool clrs_prefers_rows(const clrs_task *task, const clrs_profile *profile)
{
    size_t stride = 0, item_bytes = 0;
    for (clrs_role role = 0; role < CLRS_SORTED_ROLES; role++) {
        const clrs_operand *const operand = &task->operands[role];
        if (is_copied(task, role))
            stride = clrs_larger(stride, clrs_stride_size(operand->axes[CLRS_ELEMENT_AXIS].stride));
        if (is_copied(task, role) || task->operation == CLRS_SORT)
            item_bytes += operand->item_size;
    }
    const size_t keys = clrs_count_slots(task);
    return stride >= LEAST_STRIDE && keys > profile->small_job_keys && !shares_keys(task) &&
           clrs_saturated_product(keys, item_bytes) <= profile->buffer_bytes / SHARE_OF_BUFFER;
}

/* A sort works in place where it can: in an output that is scratch already, or else in the copy of its input. */
clrs_status clrs_read_from_rows(clrs_task *task, const clrs_profile *profile, clrs_plan *plan)
{
    clrs_status status = CLRS_OK;
    for (clrs_role role = 0; role < CLRS_SORTED_ROLES && status == CLRS_OK; role++) {
        if (!is_copied(task, role))
            continue;
        clrs_operand *const operand = &task->operands[role];
        const bool is_input = !clrs_roles[role].is_written, is_sorted = is_input && task->operation == CLRS_SORT;
        const bool replaces_output = is_sorted && is_copied(task, role + 1);
        clrs_operand rows;
        if (is_sorted && !replaces_output && operand[1].memory.temporary)
            rows = operand[1];
        else
            status = clrs_add_scratch_rows(task, profile, operand->item_size, plan, &rows);
        if (status == CLRS_OK && is_input)
            status = clrs_plan_copy(task, operand, &rows, profile, plan);
        *operand = rows;
        if (replaces_output)
            operand[1] = rows;
    }
    return status;
}

static clrs_status plan_as_they_lie(const clrs_task *task, const clrs_profile *profile, clrs_plan *plan)
{
    return (task->operation == CLRS_SORT ? clrs_plan_gpu_sort : clrs_plan_gpu_select)(task, profile, plan);
}

static clrs_status plan_as_rows(const clrs_task *task, const clrs_profile *profile, clrs_plan *plan)
{
    clrs_task on_rows = *task;
    clrs_status status = clrs_read_from_rows(&on_rows, profile, plan);
    if (status == CLRS_OK)
        status = plan_as_they_lie(&on_rows, profile, plan);
    for (clrs_role role = 0; role < CLRS_SORTED_ROLES && status == CLRS_OK; role++)
        if (clrs_roles[role].is_written && is_copied(task, role))
            status = clrs_plan_copy(task, &on_rows.operands[role], &task->operands[role], profile, plan);
    return status;
}

clrs_status clrs_plan_long_columns(const clrs_task *task, const clrs_profile *profile, clrs_plan *plan)
{
    if (!plan->is_ahead)
        return (clrs_prefers_rows(task, profile) ? plan_as_rows : plan_as_they_lie)(task, profile, plan);
    const clrs_status status = plan_as_they_lie(task, profile, plan);
    return status == CLRS_OK ? plan_as_rows(task, profile, plan) : status;
}
