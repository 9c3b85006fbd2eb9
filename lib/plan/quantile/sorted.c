#include "lib/plan/quantile/sorted.h"

#include "clsrc/quantile/parameters.h"
#include "gen/common/key_type.h"
#include "lib/base/error.h"
#include "lib/plan/quantile/items.h"
#include "lib/plan/select/cpu/select.h"
#include "lib/plan/select/gpu/kernels.h"
#include "lib/plan/select/gpu/select.h"
#include "lib/plan/sort/access.h"
#include "lib/plan/sort/cpu/general.h"
#include "lib/plan/sort/cpu/short.h"
#include "lib/plan/sort/short.h"
#include "lib/plan/subtask.h"

enum {
    CPU_LANES = 8,
    WARP = 32,
    WHOLE_ARRAY_BITS = 31,
    WEIGHED_PIECE_BITS = 8, /* GPU: one work-item adds up so many weights */
    COPIED_PIECE_BITS = 11, /* GPU: a warp copies so many keys */
    RESULTS_EACH = 16,      /* that repay a work-item's search for the first NaN */
    FEW_QUANTILES = 8,      /* that a selection always finds faster than a sort */
    KEYS_A_QUANTILE = 64,   /* CPU: that are copied in the time that a selection takes over one result */

    /* The bytes of a copy that a job can do without. Python's blocks are no larger. */
    MOST_COPIED_ON_CPU = 8 << 20,
    MOST_COPIED_ON_GPU = 256 << 20,
};

static const clrs_kernel pick_kernel = {"clsrc/quantile/pick.cl", {clrs_base_table, clrs_job_table}, NULL};
static const clrs_kernel weigh_kernel = {"clsrc/quantile/weigh.cl", {clrs_base_table, clrs_job_table}, NULL};

typedef struct sorted_buffers {
    job_buffers job;
    SORTED_BUFFERS
} sorted_buffers;

typedef struct planning {
    const clrs_profile *profile;
    clrs_plan *plan;
    clrs_task task; /* whose keys are the sorted ones, once there are such */
    sorted_buffers buffers;
    sorted_numbers numbers;
    size_t pieces; /* at most */
} planning;

/* Whether a sort would be faster than a selection, which takes such rows' quantiles nearly one at a time. Arrays by
 * offsets may overlap, unless they are a planner's own. On a CPU it is worth more kernels only if they are built in. */
static bool gains_from_sorting(const clrs_task *task, const clrs_profile *profile)
{
    const clrs_job *const job = &task->job;
    if (job->k <= FEW_QUANTILES || (task->ragged == CLRS_BY_OFFSETS && !task->operands[CLRS_KEYS].memory.temporary))
        return false;
    if (profile->target == CLRS_GPU)
        return !clrs_suits_short_kernel(task, profile) && job->length <= clrs_longest_resident(task, profile);
    return profile->has_catalog && job->length <= KEYS_A_QUANTILE * job->k && job->count >= CPU_LANES &&
           !clrs_takes_short_on_cpu(task, profile);
}

static bool can_afford_copy(const clrs_task *task, const clrs_profile *profile)
{
    const uint64_t most = profile->target == CLRS_GPU ? MOST_COPIED_ON_GPU : MOST_COPIED_ON_CPU;
    const uint64_t bytes = clrs_saturated_product(clrs_count_slots(task), clrs_item_size(&task->job, CLRS_KEYS));
    return bytes <= most && bytes <= profile->buffer_bytes;
}

bool clrs_takes_sorted_quantiles(const clrs_task *task, const clrs_profile *profile)
{
    return clrs_sorts_for_quantiles(task) || gains_from_sorting(task, profile);
}

static clrs_item_constants constants_for(const clrs_task *task, const clrs_profile *profile)
{
    clrs_item_constants constants = {clrs_task_base_constants(task, profile), clrs_task_job_constants(task)};
    constants.base.group = clrs_item_group(profile);
    constants.job.weight_size = 0; /* an argument here */
    if (profile->has_catalog)
        clrs_generalise(&constants.base, &constants.job);
    return constants;
}

static unsigned add_pick_variant(const planning *now)
{
    clrs_item_constants constants = constants_for(&now->task, now->profile);
    constants.base.lanes = now->profile->target == CLRS_CPU ? CPU_LANES : 1;
    return clrs_add_variant(now->plan, &pick_kernel, &constants, sizeof constants);
}

/* It does no arithmetic on keys, so one general variant serves all of a size. */
static unsigned add_weigh_variant(const planning *now)
{
    clrs_item_constants constants = constants_for(&now->task, now->profile);
    constants.base.converted_size = 0;
    if (constants.base.is_general)
        constants.base.is_unsigned = constants.base.fraction_bits = constants.base.is_time = 0;
    return clrs_add_variant(now->plan, &weigh_kernel, &constants, sizeof constants);
}

static void add_step(planning *now, unsigned variant, unsigned step, size_t items, size_t keys)
{
    if (now->plan->is_ahead)
        return;
    const clrs_job_constants constants = clrs_task_job_constants(&now->task);
    now->buffers.job = clrs_job_buffers(&now->task);
    now->numbers.job = clrs_job_numbers(&now->task, &constants);
    now->numbers.options = clrs_job_options(&now->task);
    now->numbers.step = step;
    CLRS_ADD_PASS(now->plan, variant, clrs_item_groups(now->profile, items, keys), now->buffers, now->numbers);
}

/* Adds the tallies, and with offsets the step that lists the pieces. A CPU's arrays are not cut. */
static clrs_status cut_into_pieces(planning *now, unsigned variant, unsigned bits_on_gpu)
{
    if (now->plan->is_ahead)
        return CLRS_OK;
    const clrs_task *const task = &now->task;
    const size_t count = task->job.count, longest = clrs_longest_array(task);
    const unsigned bits = now->profile->target == CLRS_GPU ? bits_on_gpu : WHOLE_ARRAY_BITS;
    const size_t each = clrs_divide_up(clrs_larger(longest, 1), (size_t)1 << bits);
    const bool by_offsets = task->ragged == CLRS_BY_OFFSETS;
    const size_t listed = by_offsets && each > 1 ? clrs_count_slots(task) >> bits : 0;
    now->numbers.piece_bits = bits;
    now->numbers.most_pieces = by_offsets ? listed : each;
    now->pieces = by_offsets ? count + listed : clrs_saturated_product(count, each);

    const size_t tallied = clrs_saturated_product(count + 1, 2 * sizeof(uint32_t));
    const clrs_status status = clrs_add_large_scratch(now->plan, now->profile, tallied + listed * 2 * sizeof(uint32_t),
                                                      tallied, &now->buffers.tallies_data);
    if (status == CLRS_OK && listed)
        add_step(now, variant, STEP_LIST_PIECES, count, count);
    return status;
}

static clrs_status add_sort(planning *now, clrs_type index_type)
{
    clrs_task sort;
    const clrs_status status = clrs_plan_sorted_copy(&now->task, now->profile, index_type, now->plan, &sort);
    now->task.operands[CLRS_KEYS] = sort.operands[CLRS_KEYS_OUT];
    now->buffers.slots_data = sort.operands[CLRS_INDICES_OUT].memory;
    return status;
}

static clrs_status add_sort_of_present_keys(planning *now, unsigned pick)
{
    const clrs_task *const task = &now->task;
    clrs_operand copy;
    clrs_status status = cut_into_pieces(now, pick, COPIED_PIECE_BITS);
    if (status == CLRS_OK)
        status = clrs_add_scratch_operand(task, now->profile, clrs_item_size(&task->job, CLRS_KEYS), now->plan, &copy);
    if (status != CLRS_OK)
        return status;
    now->buffers.slots_data = copy.memory;
    now->numbers.team = now->profile->target == CLRS_GPU ? WARP : 1;
    add_step(now, pick, STEP_COPY_KEYS, now->pieces * WARP, now->plan->keys / 4);
    now->task.operands[CLRS_KEYS] = copy;
    return add_sort(now, 0);
}

/* Enough work-items for each of so many rows to keep the device busy, if it has results for them. */
static size_t team_for(const clrs_profile *profile, size_t rows, size_t most)
{
    const size_t wanted = (size_t)profile->compute_units * (profile->target == CLRS_GPU ? 2048 : 8);
    return clrs_smaller(clrs_divide_up(wanted, clrs_larger(rows, 1)), most);
}

static clrs_status add_weighing(planning *now)
{
    const clrs_job *const job = &now->task.job;
    if (!now->profile->has_int64)
        return clrs_fail(CLRS_UNSUPPORTED, "weights need 64-bit integers, which the device lacks");
    const unsigned weigh = add_weigh_variant(now);
    clrs_status status = cut_into_pieces(now, weigh, WEIGHED_PIECE_BITS);
    if (status == CLRS_OK)
        status = add_sort(now, CLRS_I64);
    if (status != CLRS_OK || now->plan->is_ahead)
        return status;
    const size_t results = clrs_saturated_product(job->count, job->k);
    status = clrs_add_large_scratch(now->plan, now->profile, clrs_saturated_product(results, sizeof(uint32_t)), 0,
                                    &now->buffers.ranks_data);
    if (status != CLRS_OK)
        return status;

    const clrs_key_type *const weight = clrs_key_type_of(job->weight_type);
    now->numbers.weight_size = weight->size;
    now->numbers.weight_fraction_bits = weight->kind == CLRS_KEY_UNSIGNED ? WEIGHTS_UNSIGNED : weight->fraction_bits;
    do {
        add_step(now, weigh, STEP_SUM_WEIGHTS, now->pieces, now->plan->keys);
        now->numbers.level_bits += now->numbers.piece_bits;
    } while (clrs_longest_array(&now->task) > (uint64_t)1 << now->numbers.level_bits);
    now->numbers.team = team_for(now->profile, job->count, job->k);
    add_step(now, weigh, STEP_FIND_RANKS, job->count * now->numbers.team, clrs_saturated_product(results, 8));
    return CLRS_OK;
}

static void add_picking(planning *now, unsigned pick)
{
    const size_t count = now->task.job.count, k = now->task.job.k;
    if (now->profile->target == CLRS_GPU) {
        const bool are_adjacent = clrs_has_closer_arrays(&now->task.operands[CLRS_KEYS_OUT]);
        now->numbers.abreast = are_adjacent ? clrs_smaller(clrs_larger(count, 1), WARP) : 1;
        now->numbers.team = clrs_larger(team_for(now->profile, count, k), clrs_divide_up(k, RESULTS_EACH));
    } else {
        now->numbers.abreast = 1;
        now->numbers.team = team_for(now->profile, clrs_divide_up(count, CPU_LANES), k);
    }
    add_step(now, pick, STEP_PICK_KEYS, clrs_round_up(count, now->numbers.abreast) * now->numbers.team,
             clrs_saturated_product(clrs_round_up(count, CPU_LANES), 2 * k));
}

clrs_status clrs_plan_sorted_quantiles(const clrs_task *task, const clrs_profile *profile, clrs_plan *plan)
{
    const bool may_select = !clrs_sorts_for_quantiles(task) && !task->operands[CLRS_KEYS].memory.temporary;
    if (may_select && (plan->is_ahead || !can_afford_copy(task, profile))) {
        const clrs_status status =
            (profile->target == CLRS_GPU ? clrs_plan_gpu_select : clrs_plan_cpu_select)(task, profile, plan);
        if (status != CLRS_OK || !plan->is_ahead)
            return status;
    }

    planning now = {.profile = profile, .plan = plan, .task = *task};
    const unsigned pick = add_pick_variant(&now);
    const clrs_status status = clrs_has(task, CLRS_WEIGHTS) ? add_weighing(&now)
                               : clrs_has_absent_keys(task) ? add_sort_of_present_keys(&now, pick)
                                                            : add_sort(&now, 0);
    if (status == CLRS_OK)
        add_picking(&now, pick);
    return status;
}

bool clrs_finish_small_groups(const clrs_task *task, size_t longest, const clrs_profile *profile, clrs_plan *plan)
{
    if (!profile->has_catalog || task->job.k > FEW_QUANTILES || task->job.length > SMALL_GROUP)
        return false;
    planning now = {.profile = profile, .plan = plan, .task = *task};
    add_step(&now, add_pick_variant(&now), STEP_FINISH_SMALL_GROUPS, 0, clrs_larger(plan->keys, task->job.count));
    return longest <= SMALL_GROUP;
}
