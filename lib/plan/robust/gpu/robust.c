#include "lib/plan/robust/gpu/robust.h"

#include "lib/base/arithmetic.h"
#include "lib/plan/columns.h"
#include "lib/plan/robust/gpu/long.h"

enum {
    DEFAULT_HINT = 24,     /* the usual length that is assumed of ragged arrays, if the job gives none */
    UNUSUAL_LENGTH = 1024, /* what teams take of a ragged batch whose usual arrays are shorter */
    SORTED_FOR_MAD = 512,  /* beyond which two searches in registers are faster than a team's sort */
    LONGEST_SORTED = 8192,
};

/* Adds a list for the arrays that are too long for a kernel which takes up to `capacity` keys, and says if any can be.
 */
static bool list_longer(clrs_robust_planning *now, size_t capacity)
{
    const clrs_task *const task = now->task;
    const bool is_ahead = now->plan->is_ahead;
    const bool has_longer = (is_ahead ? clrs_length_bound(task) : clrs_longest_array(task)) > capacity;
    const size_t bytes = has_longer && !is_ahead ? sizeof(list_header) + task->job.count * sizeof(uint32_t) : 0;
    now->buffers.state_data = clrs_add_scratch(now->plan, bytes, sizeof(list_header));
    return has_longer;
}

/* These two return whether they leave arrays to another kernel. */
static bool add_short_pass(clrs_robust_planning *now, const clrs_short_robust_constants *constants)
{
    const bool leaves_some = list_longer(now, constants->sort.wires);
    clrs_add_robust_pass(now, clrs_add_short_robust_variant(now->plan, constants),
                         clrs_divide_up(now->task->job.count, constants->sort.base.group));
    now->buffers.taken_data = now->buffers.state_data;
    return leaves_some;
}

static bool add_team_pass(clrs_robust_planning *now, const clrs_gpu_robust_constants *constants, size_t length)
{
    const size_t team = clrs_divide_up(length, constants->slice);
    const bool leaves_some = list_longer(now, team * constants->slice);
    size_t groups = clrs_divide_up(now->task->job.count, constants->base.group / team);
    /* A list may well be empty, so its work-groups are only as many as fill the device, and take turns. */
    if (now->buffers.taken_data.temporary)
        groups = clrs_smaller(groups, 2 * clrs_groups_at_once(now->profile, constants->base.group));
    now->numbers.size = team;
    clrs_add_robust_pass(now, clrs_add_gpu_robust_variant(now->plan, CLRS_ROBUST_TEAM, constants), groups);
    now->buffers.taken_data = now->buffers.state_data;
    return leaves_some;
}

/* The length that teams are made for. In a ragged batch that is the usual one, or the bound if that is not much
 * greater, which saves the kernel for long arrays. */
static size_t choose_team(const clrs_robust_planning *now, size_t usual, bool has_short,
                          clrs_gpu_robust_constants *constants)
{
    const clrs_task *const task = now->task;
    const size_t bound = clrs_length_bound(task);
    const size_t most = LONGEST_SORTED;
    size_t length = has_short ? UNUSUAL_LENGTH : usual;
    if (task->ragged)
        length = clrs_smaller(bound <= 2 * length ? bound : length, most);
    length = clrs_larger(length, 1);
    while (length > 0 && (length > most || !clrs_choose_robust_team(task, now->profile, length, constants)))
        length = task->ragged ? length / 2 : 0;
    return length;
}

static bool add_resident_mad(const clrs_robust_planning *now)
{
    const clrs_task *const task = now->task;
    clrs_resident_mad_constants constants;
    if (task->operation != CLRS_MAD || task->ragged || task->job.length <= SORTED_FOR_MAD ||
        !clrs_choose_resident_mad(task, now->profile, task->job.length, &constants))
        return false;
    clrs_add_robust_pass(now, clrs_add_resident_mad_variant(now->plan, &constants),
                         clrs_divide_up(task->job.count, constants.select.base.group / constants.select.team));
    return true;
}

/* Up to three kernels run, each of which leaves the arrays that are too long for it to the next. A few long arrays go
 * straight to the last, which alone can split them. `first` is the short kernel's constants, if it suits. */
static clrs_status add_statistics(clrs_robust_planning now, size_t usual, const clrs_short_robust_constants *first)
{
    if (!now.plan->is_ahead && clrs_splits_arrays(&now))
        return clrs_plan_long_robust(&now);
    if (first ? !add_short_pass(&now, first) : add_resident_mad(&now))
        return CLRS_OK;
    clrs_gpu_robust_constants team;
    const size_t length = choose_team(&now, usual, first != NULL, &team);
    if (length > 0 && !add_team_pass(&now, &team, length))
        return CLRS_OK;
    return clrs_plan_long_robust(&now);
}

static clrs_status add_statistics_of_rows(clrs_robust_planning now)
{
    clrs_task on_rows = *now.task;
    const clrs_status status = clrs_read_from_rows(&on_rows, now.profile, now.plan);
    if (status != CLRS_OK)
        return status;
    const clrs_job_constants job = clrs_task_job_constants(&on_rows);
    now.task = &on_rows;
    now.buffers.job = clrs_job_buffers(&on_rows);
    now.numbers.robust = clrs_robust_numbers(&on_rows, &job);
    return add_statistics(now, on_rows.job.length, NULL);
}

clrs_status clrs_plan_gpu_robust(const clrs_task *task, const clrs_profile *profile, clrs_plan *plan)
{
    const clrs_job_constants job = clrs_task_job_constants(task);
    clrs_robust_planning now = {task, profile, plan, .buffers.job = clrs_job_buffers(task),
                                .numbers = {clrs_robust_numbers(task, &job), .parts = 1}};
    const size_t bound = clrs_length_bound(task);
    const size_t usual = clrs_smaller(task->job.length ? task->job.length : DEFAULT_HINT, bound);
    clrs_short_robust_constants first;
    const bool has_short = clrs_choose_short_robust(task, profile, bound, &first) ||
                           (task->ragged && clrs_choose_short_robust(task, profile, usual, &first));

    /* A work-item that reads its own keys directly also marks them. Others leave that to a kernel of its own. */
    const bool marks_itself = has_short && first.sort.keys_access == ACCESS_DIRECT && bound <= first.sort.wires;
    const bool marks_later = (clrs_has(task, CLRS_MASK_OUT) || clrs_has(task, CLRS_CLIPPED_OUT)) && !marks_itself;
    if (marks_later && !plan->is_ahead)
        now.buffers.ranges_data = clrs_add_scratch(plan, task->job.count * 2 * clrs_number_size(task), 0);

    const bool as_rows = clrs_has_long_columns(task, profile) && (plan->is_ahead || clrs_prefers_rows(task, profile));
    clrs_status status = as_rows ? add_statistics_of_rows(now) : CLRS_OK;
    if (status == CLRS_OK && (!as_rows || plan->is_ahead))
        status = add_statistics(now, usual, has_short ? &first : NULL);
    if (status == CLRS_OK && marks_later)
        clrs_add_each_key_pass(now);
    return status;
}
