#include "lib/plan/select/gpu/select.h"

#include <assert.h>

#include "clsrc/sort/parameters.h"
#include "lib/base/arithmetic.h"
#include "lib/plan/select/gpu/long.h"
#include "lib/plan/sort/gpu/kernels.h"
#include "lib/plan/sort/gpu/sort.h"
#include "lib/plan/sort/short.h"
#include "lib/plan/subtask.h"

/* What the resident kernel takes of a ragged batch whose usual arrays are not for it. */
enum { UNUSUAL_LENGTH = 1024 };

/* The kernels for the arrays that the short kernel does not take. The first leaves those that are too long to the
 * second.
 */
typedef struct selection {
    bool has_resident, has_long;
    clrs_select_constants resident, long_arrays;
} selection;

bool clrs_takes_gpu_select(const clrs_task *task, const clrs_profile *profile)
{
    return profile->target == CLRS_GPU && task->operation != CLRS_SORT && task->operation != CLRS_REARRANGE &&
           (task->ragged == CLRS_BY_OFFSETS || !clrs_suits_short_kernel(task, profile));
}

/* The length that the resident kernel is made for: the usual one, or the bound if that is not much greater, which saves
 * the kernel for long arrays. */
static size_t resident_length(const clrs_task *task, const clrs_profile *profile, bool has_short)
{
    const size_t bound = clrs_length_bound(task), most = clrs_longest_resident(task, profile);
    const size_t usual = clrs_smaller(task->job.length, bound);
    const size_t length = has_short || usual == 0 || usual > most ? UNUSUAL_LENGTH : usual;
    return bound <= clrs_smaller(4 * length, most) ? bound : clrs_smaller(length, most);
}

static clrs_status choose_kernels(const clrs_task *task, const clrs_profile *profile, bool has_short, selection *chosen)
{
    const size_t bound = clrs_length_bound(task);
    *chosen = (selection){0};
    size_t capacity = 0;
    if (task->ragged || bound <= clrs_longest_resident(task, profile)) {
        const clrs_status status =
            clrs_choose_resident(task, profile, resident_length(task, profile, has_short), &chosen->resident);
        if (status != CLRS_OK)
            return status;
        capacity = clrs_tile_keys(&chosen->resident);
    }
    chosen->has_long = bound > capacity;
    chosen->has_resident = task->ragged || !chosen->has_long;
    chosen->resident.listed = has_short;
    chosen->resident.defers = chosen->has_long;
    const clrs_status status = chosen->has_long ? clrs_choose_long(task, profile, &chosen->long_arrays) : CLRS_OK;
    chosen->long_arrays.listed = chosen->has_resident;
    return status;
}

static void add_resident_pass(const clrs_task *task, const clrs_profile *profile,
                              const clrs_select_constants *constants, clrs_memory from_short,
                              const clrs_long_selection *next, clrs_plan *plan)
{
    const unsigned variant = clrs_add_select_variant(plan, constants);
    if (plan->is_ahead)
        return;
    const struct {
        job_buffers job;
        RESIDENT_BUFFERS
    } buffers = {clrs_job_buffers(task), from_short, next->buffers.state_data};
    const resident_numbers numbers = {clrs_job_numbers(task, &constants->job), sizeof(sort_counters) / sizeof(uint32_t),
                                      next->numbers.left_at};
    assert(constants->team > 0 && constants->base.group >= constants->team);
    /* A list may well be empty, so its work-groups are only as many as fill the device, and take turns. */
    const size_t filling = (size_t)profile->compute_units * (2048 / constants->base.group);
    const size_t groups = clrs_divide_up(task->job.count, constants->base.group / constants->team);
    CLRS_ADD_PASS(plan, variant, constants->listed ? clrs_smaller(groups, filling) : groups, buffers, numbers);
}

/* Whether the task selects every rank, and has outputs that a sort could have. */
static bool is_a_sort(const clrs_task *task)
{
    return task->operation == CLRS_SELECT && task->job.k == task->job.length && !task->ragged && !task->job.skip_nan &&
           (clrs_has(task, CLRS_KEYS_OUT) || !clrs_has(task, CLRS_VALUES_OUT));
}

static clrs_status plan_as_sort(clrs_task task, const clrs_profile *profile, clrs_plan *plan)
{
    task.operation = CLRS_SORT;
    task.job.k = 0;
    return clrs_plan_subtask(&task, profile, plan);
}

/* Whether the task selects so much of each array that ranking a candidate list would take longer than a team's sort. */
static bool wants_much(const clrs_task *task, const clrs_profile *profile)
{
    const clrs_job *const job = &task->job;
    const size_t least = job->length / (job->k < 64 ? 3 : 6); /* as measured on an H100 */
    return task->operation == CLRS_SELECT && !task->ragged && !job->skip_nan && job->k >= least &&
           job->length <= clrs_usual_tile(task, profile);
}

/* Makes the task read a packed copy of each input whose output is large enough to be that input: see copy.cl. */
static void read_from_copies(clrs_task *task, const clrs_profile *profile, clrs_plan *plan)
{
    static const clrs_kernel kernel = {"clsrc/select/gpu/copy.cl", {clrs_base_table, clrs_job_table}, NULL};
    const clrs_job *const job = &task->job;
    clrs_task copying = *task;
    for (clrs_role in = CLRS_KEYS; in <= CLRS_VALUES; in += CLRS_VALUES - CLRS_KEYS) {
        clrs_operand *const copy = &task->operands[in];
        if (!clrs_has(task, in + 1))
            continue;
        if (!plan->is_ahead)
            copy->memory = clrs_add_scratch(plan, job->count * job->length * copy->item_size, 0);
        copy->offset = 0;
        copy->layout = CLRS_PACKED;
        copy->axes[CLRS_ELEMENT_AXIS].stride = 1;
        copy->axes[CLRS_ARRAY_AXIS].stride = (ptrdiff_t)job->length;
        copy->axes[CLRS_GROUP_AXIS].stride = (ptrdiff_t)(job->length * job->group_size);
        copying.operands[in + 1] = *copy;
    }

    clrs_select_constants constants = {.base = clrs_base_constants_for(job->type, profile),
                                       .job = clrs_task_job_constants(task)};
    constants.base.group = (uint32_t)clrs_smaller(profile->max_group, 256);
    constants.job.has_indices = false;
    const unsigned variant = clrs_add_variant(plan, &kernel, &constants, sizeof constants);
    const job_buffers buffers = clrs_job_buffers(&copying);
    const job_numbers numbers = clrs_job_numbers(&copying, &constants.job);
    if (!plan->is_ahead)
        CLRS_ADD_PASS(plan, variant,
                      clrs_smaller(clrs_divide_up(job->count * job->length, constants.base.group),
                                   (size_t)profile->compute_units * 64),
                      buffers, numbers);
}

/* Where each array can have a compute unit to itself, launches and waits set the time of a select. Up to some length,
 * one large work-group is then through an array sooner than the launches for its parts would be. It also beats a top-k
 * of many ranks, whose sorts of its candidates hide only behind the reads of a large batch. */
static bool has_way_for_few(const clrs_task *task, const clrs_profile *profile, const selection *chosen)
{
    enum { MOST_TOP_RANKS = 384, MOST_BYTES = 768 << 10 };
    const clrs_job *const job = &task->job;
    return task->operation == CLRS_SELECT && !task->ragged && chosen->has_long &&
           profile->max_group >= CLRS_GROUP_FOR_FEW && profile->ptx_capability &&
           job->length <= MOST_BYTES / clrs_larger(chosen->long_arrays.base.key_size, 4) &&
           (!chosen->long_arrays.is_top || job->rank + job->k > MOST_TOP_RANKS);
}

static clrs_status plan_for_few(const clrs_task *task, const clrs_profile *profile, clrs_plan *plan)
{
    clrs_select_constants constants;
    clrs_status status = clrs_choose_few_long(task, profile, &constants);
    if (status != CLRS_OK)
        return status;
    /* As on a device with few registers, more work-items share the sort of the chosen keys. */
    clrs_profile for_sort = *profile;
    const size_t slice_bytes = clrs_divide_up(task->job.k, 256) * constants.base.code_size;
    for (for_sort.register_bytes = 128;
         for_sort.register_bytes < clrs_smaller(4 * slice_bytes, profile->register_bytes);)
        for_sort.register_bytes *= 2;
    clrs_long_selection search = clrs_begin_long_selection(task, &for_sort, &constants, plan);
    return clrs_add_long_selection(&search, plan);
}

clrs_status clrs_plan_gpu_select(const clrs_task *task, const clrs_profile *profile, clrs_plan *plan)
{
    if (is_a_sort(task) && !profile->shares_programs)
        return plan_as_sort(*task, profile, plan);
    if (wants_much(task, profile) && !profile->shares_programs)
        return clrs_plan_gpu_sort(task, profile, plan);

    clrs_task with_copies;
    if (task->job.k == task->job.length && task->job.k > 0 && task->ragged != CLRS_BY_OFFSETS &&
        (clrs_has(task, CLRS_KEYS_OUT) || clrs_has(task, CLRS_VALUES_OUT))) {
        with_copies = *task;
        read_from_copies(&with_copies, profile, plan);
        task = &with_copies;
    }

    /* A kernel is left out if the buffers are too small to hold an array for it. */
    const size_t longest = plan->is_ahead ? clrs_length_bound(task) : clrs_longest_array(task);
    const bool has_short = clrs_suits_short_kernel(task, profile);
    clrs_sort_constants first;
    clrs_status status = has_short ? clrs_choose_short_kernel(task, profile, &first) : CLRS_OK;
    if (status != CLRS_OK)
        return status;
    clrs_memory from_short = {0}; /* the counters, and then the numbers of the arrays that it defers */
    if (has_short && longest > first.capacity && !plan->is_ahead)
        from_short =
            clrs_add_scratch(plan, sizeof(sort_counters) + task->job.count * sizeof(uint32_t), sizeof(sort_counters));
    if (has_short)
        clrs_add_short_pass(task, &first, plan, from_short, sizeof(sort_counters), 0);
    if (has_short && longest <= first.capacity)
        return CLRS_OK;

    selection chosen;
    status = choose_kernels(task, profile, has_short, &chosen);
    if (status != CLRS_OK)
        return status;
    const bool has_two_ways = has_way_for_few(task, profile, &chosen);
    if (has_two_ways && !plan->is_ahead && task->job.count <= profile->compute_units)
        return plan_for_few(task, profile, plan);
    const bool runs_long = chosen.has_long && (!chosen.has_resident || longest > clrs_tile_keys(&chosen.resident));

    clrs_long_selection long_arrays = {0};
    if (runs_long)
        long_arrays = clrs_begin_long_selection(task, profile, &chosen.long_arrays, plan);
    if (chosen.has_resident)
        add_resident_pass(task, profile, &chosen.resident, from_short, &long_arrays, plan);
    status = runs_long ? clrs_add_long_selection(&long_arrays, plan) : CLRS_OK;
    return status == CLRS_OK && has_two_ways && plan->is_ahead ? plan_for_few(task, profile, plan) : status;
}
