#include "lib/plan/robust/gpu/passes.h"

#include "lib/base/arithmetic.h"
#include "lib/plan/subtask.h"

void clrs_add_robust_pass(const clrs_robust_planning *now, unsigned variant, size_t groups)
{
    if (!now->plan->is_ahead)
        CLRS_ADD_PASS(now->plan, variant, groups, now->buffers, now->numbers);
}

size_t clrs_groups_at_once(const clrs_profile *profile, unsigned group)
{
    enum { ITEMS_AT_ONCE = 1024, MOST_GROUPS = 32 };
    return profile->compute_units * clrs_smaller(ITEMS_AT_ONCE / group, MOST_GROUPS);
}

size_t clrs_mean_length(const clrs_task *task)
{
    return clrs_smaller(clrs_longest_array(task), clrs_divide_up(clrs_count_slots(task), task->job.count));
}

/* A team is as wide as a row, or for interleaved arrays as narrow as leaves every work-item an array. */
void clrs_add_each_key_pass(clrs_robust_planning now)
{
    enum { KEYS_EACH = 16, RAGGED_TEAM = 32, FILLS = 16 };
    const clrs_gpu_robust_constants constants = clrs_plain_robust_constants(now.task, now.profile);
    const unsigned variant = clrs_add_gpu_robust_variant(now.plan, CLRS_ROBUST_EACH_KEY, &constants);
    if (now.plan->is_ahead)
        return;
    const size_t group = constants.base.group, count = now.task->job.count, length = clrs_mean_length(now.task);
    const size_t wanted = constants.teams_alternate ? group / count
                          : now.task->ragged        ? clrs_larger(length / 4, RAGGED_TEAM)
                                                    : length / 4;
    const size_t team = clrs_power_of_two_within(clrs_smaller(wanted, group)),
                 blocks = clrs_divide_up(count, group / team);
    const size_t to_fill = FILLS * clrs_groups_at_once(now.profile, constants.base.group) / blocks;
    now.numbers.size = team;
    now.numbers.parts = clrs_larger(clrs_smaller(length / team / KEYS_EACH, to_fill), 1);
    clrs_add_robust_pass(&now, variant, blocks * now.numbers.parts);
}
