#include "lib/plan/robust/gpu/long.h"

#include "lib/base/arithmetic.h"
#include "lib/plan/subtask.h"

enum {
    WHOLE_KEYS_EACH = 1024, /* up to so many for each work-item, one work-group is through sooner than many launches */
    PART_KEYS_EACH = 64,    /* the fewest that are worth a work-item */
    LINE_KEYS = 32,
    MOST_LAUNCHES = CLRS_MAX_PASSES - 2, /* beside the last step, and the marking of keys */
    FEW_TRIMMED = 1 << 23,   /* keys in all, which are sorted sooner than a search is through with its many steps */
    SMALL_SCRATCH = 1 << 24, /* bytes that any job may take */
    HINTED_LENGTH = 1 << 16, /* that is assumed of long arrays in a ragged batch of shorter ones */
    FEW_FOR_A_UNIT = 8,      /* arrays, which are searched in work-groups as wide as for that length */
};

static size_t buffer_bytes(const clrs_profile *profile)
{
    return (size_t)(profile->buffer_bytes < SIZE_MAX ? profile->buffer_bytes : SIZE_MAX);
}

/* ---- Searches ---- */

static clrs_status choose_search(const clrs_robust_planning *now, bool are_few, clrs_gpu_robust_constants *constants)
{
    const clrs_task *const task = now->task;
    const size_t hinted = clrs_larger(task->job.length, HINTED_LENGTH);
    const size_t length = task->ragged ? clrs_smaller(hinted, clrs_length_bound(task))
                          : are_few    ? hinted
                                       : task->job.length;
    return clrs_choose_search(task, now->profile, length, constants);
}

static size_t count_parts(const clrs_robust_planning *now, unsigned group)
{
    const size_t length = clrs_mean_length(now->task);
    if (length <= (size_t)group * WHOLE_KEYS_EACH || now->buffers.taken_data.temporary)
        return 1;
    const size_t to_fill = clrs_groups_at_once(now->profile, group) / now->task->job.count;
    return clrs_larger(clrs_smaller(to_fill, length / group / PART_KEYS_EACH), 1);
}

bool clrs_splits_arrays(const clrs_robust_planning *now)
{
    clrs_gpu_robust_constants constants;
    return now->task->ragged && now->task->operation != CLRS_MODE && choose_search(now, false, &constants) == CLRS_OK &&
           count_parts(now, constants.base.group) > 1;
}

/* The launches that a split search takes, with some to spare: without those, a work-group would be left to finish
 * alone. Finding a rank takes a guess, a list, and between them up to two histograms, or more for 64-bit keys. */
static size_t count_steps(const clrs_task *task)
{
    const clrs_job *const job = &task->job;
    const size_t for_rank = clrs_number_size(task) == 8 ? 5 : 4, spare = 4;
    if (task->operation == CLRS_MAD)
        return 2 * for_rank + spare;
    if (task->operation != CLRS_SIGMA_CLIP)
        return 4 * for_rank + spare;
    const size_t for_round = job->deviation == CLRS_DEVIATION_MAD_STD ? 2 * for_rank - 1 : for_rank - 1;
    return job->rounds == 0 || job->rounds > MOST_LAUNCHES ? SIZE_MAX : (job->rounds + 1) * for_round + 2 * spare;
}

/* A guess takes in the keys within some standard deviations of the sample's rank: see answers.cl. */
static size_t count_slots(const clrs_gpu_robust_constants *constants, size_t keys)
{
    return clrs_smaller((size_t)((double)keys * (5 / (double)clrs_root_of(constants->samples) + 0.025)), keys);
}

static void add_search(clrs_robust_planning *now, const clrs_gpu_robust_constants *constants, unsigned variant,
                       size_t parts)
{
    const clrs_task *const task = now->task;
    const size_t group = constants->base.group, size = clrs_number_size(task), count = task->job.count;
    const size_t groups =
        parts > 1 ? count * parts : clrs_smaller(count, 2 * clrs_groups_at_once(now->profile, constants->base.group));

    /* Copies that are too small cost only time. Where the long arrays may well be none, they stay small. */
    const bool is_listed = now->buffers.taken_data.temporary;
    const size_t length = is_listed ? clrs_longest_array(task) : clrs_mean_length(task);
    const size_t affordable = clrs_smaller(is_listed ? SMALL_SCRATCH : SIZE_MAX, buffer_bytes(now->profile));
    const size_t entries =
        clrs_smaller(clrs_round_up(count_slots(constants, clrs_divide_up(length, parts)) + 1, LINE_KEYS),
                     clrs_larger(affordable / groups / size, 1));
    now->numbers.parts = parts;
    now->numbers.size = entries - 1;
    now->buffers.copy_data = clrs_add_scratch(now->plan, groups * entries * size, 0);

    const size_t bins = group * ENTRIES_EACH;
    const size_t state_bytes =
        COUNTS_BYTES(count * (1 + HISTOGRAMS * bins)) + 2 * count * HANDOVER_BYTES(group, parts, size);
    now->buffers.state_data =
        clrs_add_scratch(now->plan, parts > 1 ? state_bytes : 0, count * (1 + bins) * sizeof(uint32_t));
    const size_t steps = parts > 1 ? clrs_smaller(count_steps(task), MOST_LAUNCHES - now->plan->pass_count) : 0;
    for (now->numbers.step = 0; now->numbers.step < steps; now->numbers.step++)
        clrs_add_robust_pass(now, variant, groups);
    now->numbers.step += LAST_STEP;
    clrs_add_robust_pass(now, variant, groups / parts);
}

/* ---- Sorted copies ---- */

/* Packs and sorts arrays of one length into `copy_data`. `state_data` gets their counts, and `state_bytes` more. */
static clrs_status add_sorted_copy(clrs_robust_planning *now, const clrs_gpu_robust_constants *constants,
                                   size_t state_bytes)
{
    const clrs_job *const job = &now->task->job;
    clrs_task sort = {
        .operation = CLRS_SORT,
        .job = {.length = job->length, .count = job->count, .group_size = job->group_size, .type = job->type}};
    const clrs_status status = clrs_add_scratch_operand(now->task, now->profile, constants->base.key_size, now->plan,
                                                        &sort.operands[CLRS_KEYS]);
    if (status != CLRS_OK)
        return status;
    sort.operands[CLRS_KEYS_OUT] = sort.operands[CLRS_KEYS];
    now->buffers.copy_data = sort.operands[CLRS_KEYS].memory;
    if (!now->plan->is_ahead)
        now->buffers.state_data =
            clrs_add_scratch(now->plan, COUNTS_BYTES(job->count) + state_bytes, COUNTS_BYTES(job->count));

    clrs_robust_planning packing = *now;
    packing.buffers.ranges_data = (clrs_memory){0};
    clrs_add_each_key_pass(packing);
    return clrs_plan_subtask(&sort, now->profile, now->plan);
}

static clrs_status add_sums_of_sorted_copy(clrs_robust_planning *now)
{
    const clrs_task *const task = now->task;
    const clrs_gpu_robust_constants constants = clrs_plain_robust_constants(task, now->profile);
    const size_t group = constants.base.group, count = task->job.count, leaves = task->job.length / LEAF_KEYS;
    const unsigned variant = clrs_add_gpu_robust_variant(now->plan, CLRS_ROBUST_SORTED_COPY, &constants);
    const clrs_status status =
        add_sorted_copy(now, &constants, count * 2 * leaves * NODE_BYTES(clrs_number_size(task)));
    if (status != CLRS_OK)
        return status;
    for (now->numbers.size = 1; now->numbers.size <= leaves; now->numbers.size *= group) {
        now->numbers.parts = clrs_divide_up(leaves, now->numbers.size * group);
        clrs_add_robust_pass(now, variant, count * now->numbers.parts);
    }
    now->numbers.parts = 1;
    now->numbers.step = LAST_STEP;
    clrs_add_robust_pass(now, variant, count);
    return CLRS_OK;
}

static clrs_status add_sorted_mode(clrs_robust_planning *now)
{
    const clrs_task *const task = now->task;
    const clrs_gpu_robust_constants constants = clrs_plain_robust_constants(task, now->profile);
    const unsigned variant = clrs_add_gpu_robust_variant(now->plan, CLRS_ROBUST_SORTED_MODE, &constants);
    const size_t count = clrs_larger(task->job.count, 1), key_size = constants.base.key_size;
    const size_t at_once = clrs_groups_at_once(now->profile, constants.base.group);
    if (task->ragged) {
        if (now->plan->is_ahead)
            return CLRS_OK;
        const size_t groups = clrs_smaller(count, at_once), longest = clrs_longest_array(task);
        const size_t affordable = clrs_smaller(clrs_count_slots(task), buffer_bytes(now->profile) / key_size);
        now->numbers.size = clrs_larger(clrs_smaller(clrs_saturated_product(groups, longest), affordable), longest);
        now->buffers.copy_data = clrs_add_scratch(now->plan, now->numbers.size * key_size, 0);
        clrs_add_robust_pass(now, variant, groups);
        return CLRS_OK;
    }

    const size_t parts =
        clrs_larger(clrs_smaller(4 * at_once / count, task->job.length / constants.base.group / PART_KEYS_EACH), 1);
    const clrs_status status = add_sorted_copy(now, &constants, count * parts * 2 * clrs_number_size(task));
    if (status != CLRS_OK)
        return status;
    now->numbers.parts = parts;
    clrs_add_robust_pass(now, variant, count * parts);
    now->numbers.step = LAST_STEP;
    clrs_add_robust_pass(now, variant, count);
    return CLRS_OK;
}

/* ---- The choice ---- */

clrs_status clrs_plan_long_robust(clrs_robust_planning *now)
{
    const clrs_task *const task = now->task;
    if (task->operation == CLRS_MODE)
        return add_sorted_mode(now);
    clrs_gpu_robust_constants constants;
    const bool are_few = task->job.count < (size_t)FEW_FOR_A_UNIT * now->profile->compute_units;
    const clrs_status status = choose_search(now, are_few, &constants);
    if (status != CLRS_OK)
        return status;

    /* Split arrays that may take more rounds of clipping than there can be launches are sorted, after which a round is
     * a few steps. So are a few arrays for their trimmed mean. Either needs work-groups that are wide enough to build a
     * tree in a few launches. */
    enum { TREE_GROUP = 8 };
    const unsigned group = constants.base.group;
    const bool trims = task->operation == CLRS_TRIMMED_MEAN;
    const bool has_many_rounds =
        count_steps(task) > MOST_LAUNCHES + 4 && task->job.length > (size_t)group * WHOLE_KEYS_EACH;
    const bool may_sort =
        !task->ragged && group >= TREE_GROUP && (trims ? task->job.length <= FEW_TRIMMED : has_many_rounds);
    if (now->plan->is_ahead) {
        clrs_add_gpu_robust_variant(now->plan, CLRS_ROBUST_SEARCH, &constants);
        if (choose_search(now, !are_few, &constants) == CLRS_OK)
            clrs_add_gpu_robust_variant(now->plan, CLRS_ROBUST_SEARCH, &constants);
        return may_sort ? add_sums_of_sorted_copy(now) : CLRS_OK;
    }
    const size_t parts = count_parts(now, group);
    const size_t keys = clrs_count_slots(task);
    if (may_sort && (trims ? keys <= FEW_TRIMMED : parts > 1) &&
        keys <= buffer_bytes(now->profile) / constants.base.key_size)
        return add_sums_of_sorted_copy(now);
    add_search(now, &constants, clrs_add_gpu_robust_variant(now->plan, CLRS_ROBUST_SEARCH, &constants), parts);
    return CLRS_OK;
}
