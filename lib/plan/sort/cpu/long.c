#include "lib/plan/sort/cpu/long.h"

#include "clsrc/sort/cpu/long/parameters.h"
#include "lib/base/arithmetic.h"
#include "lib/plan/sort/cpu/general.h"
#include "lib/plan/sort/cpu/workspace.h"
#include "lib/plan/subtask.h"

enum {
    LEAST_RUN = 16384, /* keys that repay the launches which runs take */
    RUNS_A_CORE = 8,   /* which keeps the cores evenly busy, and the workspaces to a quarter of the data */
    ARRAYS_A_CORE = 4, /* that keep the cores busy enough without runs */
};

static const clrs_kernel kernel = CLRS_CPU_LONG_KERNEL("clsrc/sort/cpu/long/sort.cl");

typedef struct cpu_sort_buffers {
    job_buffers job;
    CPU_SORT_BUFFERS
} cpu_sort_buffers;

bool clrs_takes_long_cpu_sort(const clrs_task *task, const clrs_profile *profile)
{
    const bool selects_all =
        task->operation == CLRS_SELECT && !task->ragged && task->job.k == task->job.length && !task->job.skip_nan;
    return (task->operation == CLRS_SORT || selects_all) && profile->target == CLRS_CPU;
}

/* The bytes of one item of a role's runs, or 0 if there are none. Runs need their keys whatever the job writes. */
static size_t run_item_size(const clrs_task *task, clrs_role role)
{
    return role == CLRS_KEYS || clrs_has(task, role) ? clrs_item_size(&task->job, role) : 0;
}

/* The longest array that one work-group sorts by itself. All the workspaces together are no larger than the data. */
static size_t choose_capacity(const clrs_task *task, const clrs_cpu_long_constants *constants, size_t cores)
{
    const size_t longest = clrs_longest_array(task), word = clrs_cpu_long_word_size(constants);
    const size_t item =
        run_item_size(task, CLRS_KEYS) + run_item_size(task, CLRS_VALUES_OUT) + run_item_size(task, CLRS_INDICES_OUT);
    const size_t growth = clrs_divide_up(word, item);
    if (task->ragged != CLRS_BY_OFFSETS && task->job.count >= cores * clrs_larger(ARRAYS_A_CORE, 2 * growth))
        return longest;
    if (cores == 1 && longest < (size_t)2 * LEAST_RUN)
        return longest;
    const size_t run = clrs_divide_up(clrs_count_slots(task), cores * RUNS_A_CORE * growth);
    return clrs_smaller(longest, clrs_larger(run, clrs_larger(LEAST_RUN, clrs_divide_up(longest, MOST_RUNS))));
}

static clrs_status add_runs(const clrs_task *task, const clrs_profile *profile, clrs_plan *plan,
                            cpu_sort_buffers *buffers)
{
    static const clrs_role roles[] = {CLRS_KEYS, CLRS_VALUES_OUT, CLRS_INDICES_OUT};
    clrs_memory *const runs[] = {&buffers->run_keys, &buffers->run_values, &buffers->run_indices};
    for (unsigned i = 0; i < sizeof roles / sizeof *roles; i++) {
        const size_t bytes = clrs_saturated_product(clrs_count_slots(task), run_item_size(task, roles[i]));
        const clrs_status status = clrs_add_large_scratch(plan, profile, bytes, 0, runs[i]);
        if (status != CLRS_OK)
            return status;
    }
    const size_t list_bytes = (1 + task->job.count) * sizeof(uint32_t);
    buffers->long_list = clrs_add_scratch(plan, list_bytes, task->ragged ? sizeof(uint32_t) : list_bytes);
    return CLRS_OK;
}

static clrs_status plan_sort(const clrs_task *task, const clrs_profile *profile, clrs_plan *plan)
{
    const clrs_cpu_long_constants constants = clrs_cpu_long_constants_for(task, profile, 1);
    const unsigned variant = clrs_add_variant(plan, &kernel, &constants, sizeof constants);
    if (plan->is_ahead)
        return CLRS_OK;

    const size_t groups = clrs_cpu_long_groups(&constants, profile, plan->keys);
    cpu_sort_buffers buffers = {.job = clrs_job_buffers(task)};
    size_t capacity = constants.local_words;
    clrs_status status = CLRS_OK;
    if (!constants.local_words) {
        capacity = choose_capacity(task, &constants, groups);
        status = clrs_add_workspaces(plan, profile, &constants, groups, &capacity, &buffers.workspaces);
    }
    const bool has_runs = !constants.local_words && clrs_longest_array(task) > capacity;
    if (status == CLRS_OK && has_runs)
        status = add_runs(task, profile, plan, &buffers);
    if (status != CLRS_OK)
        return status;

    cpu_sort_numbers numbers = {.job = clrs_cpu_job_numbers(task, &constants.base, &constants.job),
                                .options = clrs_job_options(task),
                                .capacity = capacity};
    numbers.transposed_count =
        clrs_add_transposed(plan, task, profile, groups, has_runs ? 0 : task->job.count / 2, &buffers.transposed);
    const unsigned steps[] = {has_runs && !task->ragged ? STEP_FIND_DISORDER : STEP_WHOLE_ARRAYS, STEP_SORT_RUNS,
                              STEP_MERGE_RUNS};
    for (size_t i = 0; i < (has_runs ? sizeof steps / sizeof *steps : 1); i++) {
        numbers.step = steps[i];
        CLRS_ADD_PASS(plan, variant, groups, buffers, numbers);
    }
    return CLRS_OK;
}

clrs_status clrs_plan_long_cpu_sort(const clrs_task *task, const clrs_profile *profile, clrs_plan *plan)
{
    if (task->operation == CLRS_SORT)
        return plan_sort(task, profile, plan);
    clrs_task sort = *task;
    sort.operation = CLRS_SORT;
    return plan_sort(&sort, profile, plan);
}
