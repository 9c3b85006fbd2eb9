#include "lib/plan/filter/filter.h"

#include "lib/base/error.h"
#include "lib/plan/filter/ranked.h"
#include "lib/plan/filter/tile.h"

clrs_status clrs_plan_filter(const void *any_task, const clrs_profile *profile, clrs_plan *plan)
{
    const clrs_filter_task *const task = any_task;
    for (unsigned i = 0; i < CLRS_FILTER_OPERANDS; i++)
        if (task->operands[i].item_size == 8 && !profile->has_int64)
            return clrs_fail(CLRS_UNSUPPORTED, "%s needs 64-bit integers, which the device lacks",
                             i == CLRS_FILTER_IN ? "type" : "result_type");
    const clrs_status status = clrs_check_reach(task->operands, CLRS_FILTER_OPERANDS, profile);
    if (status != CLRS_OK)
        return status;

    const clrs_filter_axes axes = clrs_simplify_axes(task);
    if (!profile->shares_programs && clrs_plan_tiles(task, &axes, profile, plan))
        return CLRS_OK;
    return clrs_plan_ranked(task, &axes, profile, plan);
}

bool clrs_takes_running_median(const clrs_task *task, const clrs_profile *profile)
{
    (void)profile;
    return clrs_is_running_median(task);
}

clrs_status clrs_plan_running_median(const clrs_task *task, const clrs_profile *profile, clrs_plan *plan)
{
    clrs_filter_task filter;
    clrs_filter_of_running_median(task, &filter);
    return clrs_plan_filter(&filter, profile, plan);
}
