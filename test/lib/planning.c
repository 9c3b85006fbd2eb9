#include <string.h>

#include "lib/job/task.h"
#include "lib/plan/families.h"
#include "test/lib/fixture.h"
#include "test/lib/planning.h"

char any_buffer;

void plan_job(clrs_operation operation, const clrs_job *job, const clrs_profile *profile, bool is_ahead,
              clrs_plan *plan)
{
    clrs_task task;
    clrs_start_plan(plan, is_ahead);
    clrs_status status = clrs_make_task(operation, job, is_ahead, &task);
    for (clrs_role which = 0; which < CLRS_DATA_ROLES; which++)
        if (task.operands[which].at_offsets)
            task.operands[which].axes[CLRS_ELEMENT_AXIS].count = 1 << 20;
    if (status == CLRS_OK && !task.is_empty)
        status = clrs_plan_task(&task, profile, plan);
    if (status == CLRS_OK)
        status = clrs_check_parameters(plan, profile);
    if (status != CLRS_OK)
        fail_msg("%s", clrs_last_error());
}

bool has_variant(const clrs_plan *plan, const clrs_variant *variant)
{
    for (unsigned i = 0; i < plan->variant_count; i++)
        if (plan->variants[i].kernel == variant->kernel &&
            memcmp(plan->variants[i].constants, variant->constants, sizeof variant->constants) == 0)
            return true;
    return false;
}

bool add_variant(variant_set *set, const clrs_variant *variant)
{
    for (size_t i = 0; i < set->count; i++)
        if (set->variants[i].kernel == variant->kernel &&
            memcmp(set->variants[i].constants, variant->constants, sizeof variant->constants) == 0)
            return false;
    assert_true(set->count < COUNT_OF(set->variants));
    set->variants[set->count++] = *variant;
    return true;
}

clrs_job job_of(const recipe *what)
{
    static const double quantiles[MOST_DRAWN_QUANTILES];
    clrs_job job = what->job;
    job.count = 1000;
    job.quantiles = what->operation == CLRS_QUANTILE ? quantiles : NULL;
    job.nodata = what->has_nodata ? quantiles : NULL;
    for (role which = KEYS; which < DATA_ROLES; which++)
        if (what->views[which] != ABSENT)
            *job_view(&job, which) = what->views[which] == INTERLEAVED ? clrs_interleaved(ANY.buffer) : ANY;
    if (what->ragged != FIXED)
        *job_view(&job, what->ragged == BY_LENGTHS ? LENGTHS : OFFSETS) = ANY;
    if (what->ragged == BY_ENDS)
        job.ends = ANY;
    return job;
}
