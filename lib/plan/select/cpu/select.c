#include "lib/plan/select/cpu/select.h"

#include "clsrc/select/cpu/parameters.h"
#include "lib/base/arithmetic.h"
#include "lib/plan/sort/cpu/general.h"
#include "lib/plan/sort/cpu/workspace.h"

enum {
    LOCAL_WORKSPACES =
        4, /* a workspace in local memory serves rows this many times as long, whatever is wanted of them */
    LEAST_CAPACITY = 2048,  /* in words, even where so many cores then exceed the budget */
    FEW_QUANTILES = 8,      /* that each get a partition of their own */
    FEW_RANKS = 4096,       /* that one partition finds together */
    SMALL_BUDGET = 4 << 20, /* bytes of scratch that any job may have */
};

static const clrs_kernel kernel = CLRS_CPU_LONG_KERNEL("clsrc/select/cpu/select.cl");

typedef struct cpu_select_buffers {
    job_buffers job;
    CPU_SELECT_BUFFERS
} cpu_select_buffers;

bool clrs_takes_cpu_select(const clrs_task *task, const clrs_profile *profile)
{
    (void)task;
    return profile->target == CLRS_CPU;
}

static size_t count_outputs(const clrs_task *task)
{
    return clrs_larger(task->job.k, 1);
}

/* Whether the outputs take several partitions, each of which keeps as many words as a workspace holds. */
static bool has_many_outputs(const clrs_task *task)
{
    return task->job.k > (task->operation == CLRS_SELECT ? FEW_RANKS : FEW_QUANTILES);
}

/* Outputs as long as the inputs may be the inputs, and then one workspace must hold all of an array before any is
 * written. */
static bool may_be_in_place(const clrs_task *task)
{
    return task->operation == CLRS_SELECT && task->ragged != CLRS_BY_OFFSETS && task->job.k == task->job.length;
}

/* Where arrays are fewer than cores, either their outputs or their first partitions are shared out. */
static void share_out(const clrs_task *task, size_t cores, cpu_select_numbers *numbers)
{
    const size_t count = task->job.count, outputs = count_outputs(task);
    if (count >= cores || clrs_longest_array(task) < SHORTEST_SHARED_ROW || may_be_in_place(task))
        return;
    const size_t cores_each = clrs_divide_up(cores, count);
    if (has_many_outputs(task))
        numbers->outputs_each = clrs_divide_up(outputs, cores_each);
    else if (task->operation != CLRS_SELECT)
        numbers->outputs_each = 1;
    numbers->subtasks_each = clrs_divide_up(outputs, numbers->outputs_each);
    if (!has_many_outputs(task))
        numbers->parts = clrs_divide_up(cores_each, numbers->subtasks_each);
}

static unsigned bits_in(size_t number)
{
    unsigned bits = 0;
    for (; number; number /= 2)
        bits++;
    return bits;
}

/* The words that a workspace should hold, so that one partition is enough. partition.cl keeps up to about 8 times as
 * many as it samples.
 */
static size_t useful_capacity(const clrs_task *task, size_t outputs_each)
{
    const size_t longest = clrs_longest_array(task);
    const bool selects = task->operation == CLRS_SELECT;
    if (!selects && has_many_outputs(task))
        return longest;
    const size_t from_end =
        selects && !task->finds_middle ? clrs_smaller(task->job.rank + task->job.k, longest) : longest;
    const size_t sample_bits = clrs_larger((bits_in(longest) + bits_in(from_end)) / 3, bits_in(longest) / 2);
    const size_t together = selects ? clrs_saturated_product(2, outputs_each) : outputs_each > 1 ? longest / 3 : 0;
    return clrs_smaller(longest, clrs_smaller(together, longest) + ((size_t)16 << sample_bits));
}

/* The bytes that scratch should keep to: a tenth of the keys, beside an eighth for transposed arrays, or for many ranks
 * twice their words. Offsets do not tell how much of a buffer is in use, so there only many outputs raise the budget. A
 * smaller workspace costs more partitions. */
static size_t scratch_budget(const clrs_task *task, const clrs_profile *profile, size_t word_size)
{
    const size_t longest = clrs_longest_array(task), count = task->job.count;
    const size_t all_keys = clrs_saturated_product(count, longest);
    const size_t keys = task->ragged != CLRS_BY_OFFSETS ? all_keys : has_many_outputs(task) ? longest : 0;
    const size_t ranks = clrs_smaller(clrs_saturated_product(count, task->job.k), all_keys);
    const size_t for_keys = clrs_saturated_product(keys / 10, clrs_item_size(&task->job, CLRS_KEYS));
    const size_t for_ranks = has_many_outputs(task) ? clrs_saturated_product(ranks, 2 * word_size) : 0;
    const size_t budget = clrs_larger(SMALL_BUDGET, clrs_larger(for_keys, for_ranks));
    return budget < profile->buffer_bytes / 2 ? budget : (size_t)(profile->buffer_bytes / 2);
}

static clrs_status add_scratch(const clrs_task *task, const clrs_profile *profile,
                               const clrs_cpu_long_constants *constants, size_t groups, clrs_plan *plan,
                               cpu_select_buffers *buffers, cpu_select_numbers *numbers)
{
    const size_t word_size = clrs_cpu_long_word_size(constants), tasks = task->job.count * numbers->subtasks_each;
    const size_t workspaces = clrs_smaller(groups, tasks * numbers->parts);
    const size_t shared_partitions = numbers->parts > 1 ? tasks : 0;
    const size_t affordable =
        scratch_budget(task, profile, word_size) / word_size / (2 * workspaces + shared_partitions);
    size_t capacity =
        clrs_larger(LEAST_CAPACITY, clrs_smaller(useful_capacity(task, numbers->outputs_each), affordable));
    if (may_be_in_place(task))
        capacity = task->job.length;

    const clrs_status status =
        clrs_add_workspaces(plan, profile, constants, workspaces, &capacity, &buffers->workspaces);
    numbers->capacity = capacity;
    buffers->shared_counts = clrs_add_scratch(plan, shared_partitions * sizeof(partition_counts),
                                              shared_partitions * sizeof(partition_counts));
    buffers->shared_words = clrs_add_scratch(plan, shared_partitions * (SHARED_BOUNDS + capacity) * word_size, 0);
    return status;
}

clrs_status clrs_plan_cpu_select(const clrs_task *task, const clrs_profile *profile, clrs_plan *plan)
{
    const clrs_cpu_long_constants constants =
        clrs_cpu_long_constants_for(task, profile, may_be_in_place(task) ? 1 : LOCAL_WORKSPACES);
    const unsigned variant = clrs_add_variant(plan, &kernel, &constants, sizeof constants);
    if (plan->is_ahead)
        return CLRS_OK;

    cpu_select_buffers buffers = {.job = clrs_job_buffers(task)};
    cpu_select_numbers numbers = {
        .job = clrs_cpu_job_numbers(task, &constants.base, &constants.job),
        .options = clrs_job_options(task),
        .capacity = constants.local_words,
        .subtasks_each = 1,
        .outputs_each = count_outputs(task),
        .parts = 1,
    };
    /* A key costs a selection a fraction of what it costs a sort. */
    const size_t groups = clrs_cpu_long_groups(&constants, profile, plan->keys / 4);
    if (!constants.local_words) {
        share_out(task, groups, &numbers);
        const clrs_status status = add_scratch(task, profile, &constants, groups, plan, &buffers, &numbers);
        if (status != CLRS_OK)
            return status;
    }

    numbers.transposed_count =
        clrs_add_transposed(plan, task, profile, groups, task->job.count / 8, &buffers.transposed);

    numbers.partitions_parts = numbers.parts > 1;
    if (numbers.partitions_parts)
        CLRS_ADD_PASS(plan, variant, groups, buffers, numbers);
    numbers.partitions_parts = false;
    CLRS_ADD_PASS(plan, variant, groups, buffers, numbers);
    return CLRS_OK;
}
