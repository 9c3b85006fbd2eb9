#include "lib/plan/families.h"

#include "lib/base/arithmetic.h"
#include "lib/base/error.h"
#include "lib/plan/columns.h"
#include "lib/plan/filter/filter.h"
#include "lib/plan/quantile/groups.h"
#include "lib/plan/quantile/sorted.h"
#include "lib/plan/quantiles.h"
#include "lib/plan/ranking/ranking.h"
#include "lib/plan/robust/cpu/robust.h"
#include "lib/plan/robust/gpu/robust.h"
#include "lib/plan/robust/robust.h"
#include "lib/plan/select/cpu/select.h"
#include "lib/plan/select/gpu/select.h"
#include "lib/plan/sort/cpu/counting.h"
#include "lib/plan/sort/cpu/long.h"
#include "lib/plan/sort/cpu/short.h"
#include "lib/plan/sort/gpu/sort.h"

enum {
    SORTS = CLRS_IN_SORT | CLRS_IN_REARRANGE,
    SELECTIONS = CLRS_IN_SELECT | CLRS_IN_MEDIAN | CLRS_IN_QUANTILE,
};

/* The first family that knows a task's operation and takes the task plans it. Without `takes`, it takes any. */
static const struct family {
    unsigned operations;
    bool (*takes)(const clrs_task *task, const clrs_profile *profile);
    clrs_status (*plan)(const clrs_task *task, const clrs_profile *profile, clrs_plan *plan);
} families[] = {
    {CLRS_IN_MEDIAN | CLRS_IN_QUANTILE, clrs_takes_groups, clrs_plan_groups},
    {CLRS_IN_QUANTILE, clrs_takes_sorted_quantiles, clrs_plan_sorted_quantiles},
    {CLRS_IN_RANK, NULL, clrs_plan_ranking},
    {CLRS_IN_MEDIAN, clrs_takes_running_median, clrs_plan_running_median},
    {CLRS_IN_SORT, clrs_takes_cpu_counting_sort, clrs_plan_cpu_counting_sort},
    {CLRS_IN_ROBUST, clrs_takes_cpu_robust, clrs_plan_cpu_robust},
    {CLRS_IN_ROBUST, NULL, clrs_plan_gpu_robust},
    {SORTS | SELECTIONS, clrs_takes_short_on_cpu, clrs_plan_short_on_cpu},
    {CLRS_IN_SORT | CLRS_IN_SELECT, clrs_takes_long_cpu_sort, clrs_plan_long_cpu_sort},
    {SELECTIONS, clrs_takes_cpu_select, clrs_plan_cpu_select},
    {CLRS_IN_SORT | SELECTIONS, clrs_has_long_columns, clrs_plan_long_columns},
    {SELECTIONS, clrs_takes_gpu_select, clrs_plan_gpu_select},
    {SORTS | SELECTIONS, NULL, clrs_plan_gpu_sort},
};

static clrs_status choose_family(const void *any_task, const clrs_profile *profile, clrs_plan *plan)
{
    const clrs_task *const task = any_task;
    for (const struct family *family = families; family < families + sizeof families / sizeof *families; family++)
        if (family->operations >> task->operation & 1 && (!family->takes || family->takes(task, profile)))
            return family->plan(task, profile, plan);
    return clrs_fail(CLRS_UNSUPPORTED, "no family of kernels does operation %u on this device", task->operation);
}

static clrs_status check_int64(const clrs_task *task, const clrs_profile *profile)
{
    const clrs_job *const job = &task->job;
    const char *const field = clrs_item_size(job, CLRS_KEYS) == 8          ? "type"
                              : clrs_item_size(job, CLRS_KEYS_OUT) == 8    ? "result_type"
                              : clrs_item_size(job, CLRS_INDICES_OUT) == 8 ? "index_type"
                              : clrs_item_size(job, CLRS_OFFSETS) == 8     ? "offset_type"
                                                                           : NULL;
    if (field && !profile->has_int64)
        return clrs_fail(CLRS_UNSUPPORTED, "%s needs 64-bit integers, which the device lacks", field);
    return CLRS_OK;
}

/* Arrays by offsets have at most their buffer's keys, unless they overlap. */
static size_t count_keys(const clrs_task *task)
{
    const size_t most = clrs_saturated_product(task->job.count, clrs_larger(clrs_longest_array(task), 1));
    return task->ragged == CLRS_BY_OFFSETS ? clrs_smaller(most, clrs_larger(clrs_limit_of(task), task->job.count))
                                           : most;
}

clrs_status clrs_plan_task(const void *any_task, const clrs_profile *profile, clrs_plan *plan)
{
    const clrs_task *const task = any_task;
    clrs_status status = check_int64(task, profile);
    if (status == CLRS_OK)
        status = clrs_check_doubles(task, profile);
    if (status == CLRS_OK)
        status = clrs_check_reach(task->operands, CLRS_ROLES, profile);
    if (status == CLRS_OK && task->operation == CLRS_QUANTILE && !plan->is_ahead)
        status = clrs_add_quantile_table(task, plan);
    if (status != CLRS_OK)
        return status;

    if (!plan->is_ahead)
        plan->keys = count_keys(task);
    plan->choose_family = choose_family;
    return choose_family(task, profile, plan);
}
