#include "lib/plan/ranking/ranking.h"

#include "clsrc/common/choices.h"
#include "clsrc/ranking/parameters.h"
#include "lib/base/arithmetic.h"
#include "lib/plan/sort/access.h"
#include "lib/plan/sort/cpu/general.h"
#include "lib/plan/subtask.h"

_Static_assert(TIES_AVERAGE == CLRS_TIES_AVERAGE && TIES_MIN == CLRS_TIES_MIN && TIES_MAX == CLRS_TIES_MAX &&
                   TIES_DENSE == CLRS_TIES_DENSE && TIES_ORDINAL == CLRS_TIES_ORDINAL,
               "kernels number the ties as clrs_core.h does");

enum {
    SMALL_GROUP = 32,
    LARGE_GROUP = 256,
    STRETCH = 16,           /* the keys of a part that each of a GPU's work-items takes */
    GROUPS_A_UNIT = 64,     /* of a GPU */
    GROUPS_A_CORE = 8,      /* of a CPU */
    SHARED_PART = 1 << 15,  /* on a CPU with more cores than arrays to keep them busy */
    LONGEST_PART = 1 << 20, /* between two chances to interrupt */
};

typedef struct ranking_constants {
    clrs_base_constants base;
    clrs_job_constants job;
} ranking_constants;

typedef struct ranking_buffers {
    job_buffers job;
    RANKING_BUFFERS
} ranking_buffers;

static const clrs_kernel short_kernel = {"clsrc/ranking/short.cl", {clrs_base_table, clrs_job_table}, NULL};
static const clrs_kernel counting_kernel = {"clsrc/ranking/counting.cl", {clrs_base_table, clrs_job_table}, NULL};
static const clrs_kernel long_kernel = {"clsrc/ranking/long.cl", {clrs_base_table, clrs_job_table}, NULL};

static ranking_constants constants_for(const clrs_task *task, const clrs_profile *profile)
{
    ranking_constants constants = {clrs_task_base_constants(task, profile), clrs_task_job_constants(task)};
    constants.base.converted_size = 0;
    constants.job.operation = OPERATION_SORT;
    clrs_choose_word(&constants.base, true);
    if (profile->has_catalog) {
        clrs_generalise(&constants.base, &constants.job);
        constants.job.has_mask = constants.job.has_nodata = constants.job.has_counts = true;
        constants.job.has_indices = constants.job.value_parts = constants.job.part_size = 0;
    }
    return constants;
}

static ranking_numbers numbers_for(const clrs_task *task, const ranking_constants *constants)
{
    const clrs_type type = task->job.result_type;
    return (ranking_numbers){
        .job = clrs_job_numbers(task, &constants->job),
        .options = clrs_job_options(task),
        .ties = task->job.ties,
        .ranks_as = type == CLRS_U32   ? RANKS_AS_U32
                    : type == CLRS_I64 ? RANKS_AS_I64
                    : type == CLRS_F32 ? RANKS_AS_F32
                                       : RANKS_AS_F64,
    };
}

/* The largest work-group of up to `wanted` work-items that each take so much local memory. */
static unsigned fit_group(const clrs_profile *profile, size_t wanted, size_t bytes_each)
{
    const size_t most = clrs_smaller(profile->max_group, profile->local_bytes / bytes_each);
    return profile->target == CLRS_CPU ? 1 : clrs_power_of_two_within(clrs_smaller(wanted, most));
}

/* For so many things, which work-groups share out among themselves. */
static size_t count_groups(const clrs_profile *profile, const clrs_plan *plan, size_t things)
{
    if (profile->target == CLRS_CPU)
        return clrs_cpu_groups(profile, plan->keys, GROUPS_A_CORE);
    return clrs_smaller(things, (size_t)profile->compute_units * GROUPS_A_UNIT);
}

static void plan_short(const clrs_task *task, const clrs_profile *profile, clrs_plan *plan)
{
    ranking_constants constants = constants_for(task, profile);
    const size_t lane_bytes = (size_t)MOST_COMPARED * constants.base.code_size;
    constants.base.group = fit_group(profile, SMALL_GROUP, lane_bytes);
    if (profile->target == CLRS_CPU)
        constants.base.lanes = clrs_power_of_two_within(
            clrs_smaller(profile->vector_bytes / constants.base.code_size, profile->local_bytes / lane_bytes));
    const unsigned variant = clrs_add_variant(plan, &short_kernel, &constants, sizeof constants);
    if (plan->is_ahead)
        return;
    const job_buffers buffers = clrs_job_buffers(task);
    const ranking_numbers numbers = numbers_for(task, &constants);
    const size_t groups = count_groups(profile, plan, clrs_divide_up(task->job.count, constants.base.group));
    CLRS_ADD_PASS(plan, variant, groups, buffers, numbers);
}

static size_t count_values(const clrs_task *task)
{
    return (size_t)1 << 8 * clrs_item_size(&task->job, CLRS_KEYS);
}

/* Each array costs a walk through the whole histogram. */
static bool suits_counting(const clrs_task *task, const clrs_profile *profile)
{
    enum { VALUES_A_KEY = 8 };
    const clrs_type type = task->job.type;
    const bool is_narrow = type == CLRS_I8 || type == CLRS_U8 || type == CLRS_I16 || type == CLRS_U16;
    return is_narrow && profile->target == CLRS_CPU && !task->ragged && !clrs_has(task, CLRS_MASK) &&
           task->job.length >= count_values(task) / VALUES_A_KEY &&
           count_values(task) * sizeof(uint32_t) <= profile->local_bytes;
}

static void plan_counting(const clrs_task *task, const clrs_profile *profile, clrs_plan *plan)
{
    const ranking_constants constants = constants_for(task, profile);
    const unsigned variant = clrs_add_variant(plan, &counting_kernel, &constants, sizeof constants);
    if (plan->is_ahead)
        return;
    /* Every part reads the histograms of all, which should cost it less than its keys do. */
    const size_t length = task->job.length, groups = count_groups(profile, plan, 0);
    size_t parts = clrs_divide_up(clrs_smaller(groups, profile->compute_units), task->job.count);
    while (parts > 1 && parts * parts * count_values(task) > length)
        parts /= 2;
    const struct {
        job_buffers job;
        clrs_memory histograms;
    } buffers = {
        clrs_job_buffers(task),
        clrs_add_scratch(plan, parts > 1 ? task->job.count * parts * count_values(task) * sizeof(uint32_t) : 0, 0)};
    ranking_numbers numbers = numbers_for(task, &constants);
    numbers.part_length = clrs_divide_up(length, parts);
    if (parts > 1) {
        numbers.step = TALLY_PARTS;
        CLRS_ADD_PASS(plan, variant, groups, buffers, numbers);
        numbers.step = RANK_PARTS;
    }
    CLRS_ADD_PASS(plan, variant, groups, buffers, numbers);
}

static size_t choose_part_length(const clrs_task *task, const clrs_profile *profile, unsigned group)
{
    enum { ARRAYS_A_CORE = 4 };
    if (profile->target == CLRS_GPU)
        return (size_t)group * STRETCH;
    const bool has_enough_arrays = !task->ragged && task->job.count >= (size_t)ARRAYS_A_CORE * profile->compute_units;
    return has_enough_arrays || profile->compute_units == 1 ? LONGEST_PART : SHARED_PART;
}

static clrs_status plan_long(const clrs_task *task, const clrs_profile *profile, clrs_plan *plan)
{
    clrs_task sort;
    const clrs_status status = clrs_plan_sorted_copy(task, profile, CLRS_U32, plan, &sort);
    if (status != CLRS_OK)
        return status;
    ranking_constants constants = constants_for(task, profile);
    const size_t wanted_group = task->job.length <= (size_t)SMALL_GROUP * STRETCH ? SMALL_GROUP : LARGE_GROUP;
    constants.base.group = fit_group(profile, wanted_group, 2 * sizeof(tally));
    const unsigned variant = clrs_add_variant(plan, &long_kernel, &constants, sizeof constants);
    if (plan->is_ahead)
        return CLRS_OK;

    ranking_numbers numbers = numbers_for(task, &constants);
    numbers.part_length = choose_part_length(task, profile, constants.base.group);
    if (clrs_longest_array(task) > numbers.part_length)
        numbers.slots = FIRST_SLOT(clrs_count_slots(task), numbers.part_length);
    const size_t list_bytes = numbers.slots * sizeof(listed_part);
    const ranking_buffers buffers = {
        .job = clrs_job_buffers(task),
        .sorted_keys = sort.operands[CLRS_KEYS_OUT].memory,
        .sorted_positions = sort.operands[CLRS_INDICES_OUT].memory,
        .parts_data = clrs_add_scratch(plan, list_bytes, list_bytes),
    };
    CLRS_ADD_PASS(plan, variant, count_groups(profile, plan, task->job.count), buffers, numbers);
    for (numbers.step = TALLY_PARTS; numbers.slots && numbers.step <= RANK_PARTS; numbers.step++)
        CLRS_ADD_PASS(plan, variant, count_groups(profile, plan, numbers.slots), buffers, numbers);
    return CLRS_OK;
}

/* A CPU sorts rows of more than so many bytes sooner than it compares all their pairs. A stack is compared all the
 * same, since that needs no scratch. */
static bool suits_comparing(const clrs_task *task, const clrs_profile *profile)
{
    enum { MOST_BYTES = 192 };
    const size_t bound = clrs_length_bound(task);
    return bound <= MOST_COMPARED &&
           (profile->target == CLRS_GPU || clrs_has_closer_arrays(&task->operands[CLRS_KEYS]) ||
            bound * clrs_item_size(&task->job, CLRS_KEYS) <= MOST_BYTES);
}

clrs_status clrs_plan_ranking(const clrs_task *task, const clrs_profile *profile, clrs_plan *plan)
{
    if (suits_comparing(task, profile))
        plan_short(task, profile, plan);
    else if (suits_counting(task, profile))
        plan_counting(task, profile, plan);
    else
        return plan_long(task, profile, plan);
    return CLRS_OK;
}
