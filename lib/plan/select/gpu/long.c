#include "lib/plan/select/gpu/long.h"

#include <assert.h>

#include "lib/base/arithmetic.h"
#include "lib/plan/sort/gpu/sort.h"
#include "lib/plan/subtask.h"

enum {
    ITEMS_AT_ONCE = 1024,      /* work-items that a compute unit runs side by side */
    CHEAP_PART = 1 << 16,      /* keys, at which splitting costs next to nothing, unless k is large */
    CHEAP_TILES = 16,          /* about the same, in tiles */
    SMALL_SCRATCH = 1 << 24,   /* bytes that any job may take; a large one may take a quarter of its keys' */
    BLIND_SURVIVORS = 1 << 21, /* bytes for survivors where the batch may be far smaller than its buffer */
};

/* ---- Splitting ---- */

static size_t groups_at_once(const clrs_long_selection *it)
{
    return (size_t)it->profile->compute_units * clrs_smaller(ITEMS_AT_ONCE / it->constants->team, 8);
}

static bool chooses_keys(const clrs_long_selection *it)
{
    return it->task->operation == CLRS_SELECT && !it->constants->is_top;
}

/* The ranks that each part of a top-k passes on. */
static size_t top_keys(const clrs_long_selection *it)
{
    return it->task->job.rank + it->task->job.k;
}

/* In all the arrays together, unless they overlap. */
static size_t all_keys(const clrs_task *task)
{
    const size_t in_arrays = clrs_saturated_product(task->job.count, clrs_longest_array(task));
    return task->ragged == CLRS_BY_OFFSETS ? clrs_smaller(in_arrays, clrs_limit_of(task)) : in_arrays;
}

static size_t input_bytes(const clrs_task *task)
{
    const clrs_operand *const keys = &task->operands[CLRS_KEYS];
    return clrs_smaller(clrs_saturated_product(all_keys(task), keys->item_size), keys->buffer_size);
}

static size_t search_bytes(const clrs_select_constants *constants)
{
    const size_t bins = (size_t)constants->team * constants->member_bins;
    return constants->is_top ? 0 : SEARCH_BYTES(bins, (size_t)constants->ranks, constants->base.code_size);
}

/* The most parts whose scratch memory fits half of what the job may take, or 0 if no array is to be split. */
static size_t affordable_parts(const clrs_long_selection *it)
{
    const clrs_select_constants *const constants = it->constants;
    /* Each step of a split search is two passes. Three come before them, and a select leaves half a plan to its sort.
     */
    const size_t most_steps = (it->most_passes / (chooses_keys(it) ? 2U : 1U) - 6) / 2;
    if (!constants->is_top && (constants->steps > most_steps || constants->in_batches))
        return 0;
    /* Parts share a search in twos at least, and in a ragged batch in fours. */
    const size_t each = constants->is_top ? top_keys(it) * (constants->base.key_size + sizeof(uint32_t))
                                          : search_bytes(constants) / (it->task->ragged ? FEWEST_PARTS : 2);
    const size_t allowed =
        it->task->ragged == CLRS_BY_OFFSETS ? SMALL_SCRATCH / 2 : clrs_larger(SMALL_SCRATCH, input_bytes(it->task) / 4);
    return allowed / 2 / (each + sizeof(part_record));
}

/* A part should be worth a work-group, and in a top-k no shorter than what the join must then read by itself. */
static size_t round_part(const clrs_long_selection *it, size_t keys, size_t length)
{
    const size_t tile = clrs_tile_keys(it->constants);
    size_t least = it->constants->is_top ? tile : 2 * tile;
    while (it->constants->is_top && least < length && least / 2 * least / top_keys(it) < length / 2)
        least *= 2;
    return clrs_round_up(clrs_larger(clrs_smaller(keys, length), least), tile);
}

/* Arrays are split to fill the device, and where that is cheap also so that its last work-groups end together. */
static void split_fixed(clrs_long_selection *it)
{
    const size_t count = it->task->job.count, length = it->task->job.length;
    const size_t to_fill = groups_at_once(it) / count;
    const size_t cheap = it->constants->is_top ? clrs_larger(CHEAP_PART / 2, 512 * top_keys(it))
                         : chooses_keys(it)    ? 8 * CHEAP_PART
                                               : CHEAP_PART;
    const size_t to_even_out = clrs_smaller(clrs_divide_up(8 * groups_at_once(it), count), length / cheap);
    /* One work-group is through a few tiles sooner than a second launch would start. */
    const bool is_worth_it =
        length > FEWEST_PARTS * clrs_tile_keys(it->constants) && it->constants->team != CLRS_GROUP_FOR_FEW;
    const size_t wanted =
        is_worth_it ? clrs_smaller(clrs_larger(to_fill, to_even_out), affordable_parts(it) / count) : 1;
    it->numbers.part_keys = round_part(it, clrs_divide_up(length, clrs_larger(wanted, 1)), length);
    const size_t parts = clrs_divide_up(length, it->numbers.part_keys);
    it->splits = parts > 1 ? count : 0;
    it->numbers.most_parts = it->splits * parts;
    /* A search keeps its survivors in memory that is its work-group's own, so those are few and take turns. */
    it->whole_groups = parts > 1 ? 0 : clrs_smaller(count, it->constants->is_top ? SIZE_MAX : 16 * groups_at_once(it));
}

/* The host knows only how many keys there can be. It gives the least size of a part, which parts.cl raises until the
 * long arrays that there turn out to be fit the records. So no work-group is left with much more than its share. */
static void split_ragged(clrs_long_selection *it)
{
    const size_t longest = clrs_longest_array(it->task), keys = all_keys(it->task);
    /* Each array's last part may be nearly empty, which makes up to a third more parts than the keys would fill. */
    const size_t full_parts =
        clrs_smaller(groups_at_once(it), affordable_parts(it) * (FEWEST_PARTS - 1) / FEWEST_PARTS);
    const size_t share = round_part(it, clrs_divide_up(keys, clrs_larger(full_parts, 1)), longest);
    /* The join of a top-k counts on each full part having all the wanted ranks. */
    const size_t tile = clrs_tile_keys(it->constants), wanted = it->constants->is_top ? top_keys(it) : 1;
    it->numbers.part_keys = clrs_smaller(share, CHEAP_TILES * clrs_round_up(wanted, tile));
    if (clrs_divide_up(longest, it->numbers.part_keys) >= FEWEST_PARTS)
        it->numbers.most_parts = clrs_divide_up(
            clrs_smaller(clrs_divide_up(keys, it->numbers.part_keys), full_parts) * FEWEST_PARTS, FEWEST_PARTS - 1);
    it->splits = clrs_divide_up(it->numbers.most_parts, FEWEST_PARTS);
    it->whole_groups = clrs_smaller(it->task->job.count, 2 * groups_at_once(it));
}

/* ---- Scratch memory ---- */

static void add_state(clrs_long_selection *it, clrs_plan *plan)
{
    const size_t count = it->task->job.count;
    if (!it->task->ragged && (it->constants->is_top || (it->splits == 0 && !chooses_keys(it))))
        return;
    const size_t records = sizeof(state_header) + it->numbers.most_parts * sizeof(part_record);
    it->numbers.counts_at = (records + it->splits * search_bytes(it->constants)) / sizeof(uint32_t);
    it->numbers.left_at = it->numbers.counts_at + (chooses_keys(it) ? count : 0);
    const size_t entries = it->numbers.left_at + (it->task->ragged ? count : 0);
    /* Without a list or parts there are only the counts, which are all written. */
    const size_t zeroed = it->task->ragged || it->splits > 0 ? it->numbers.left_at : 0;
    it->buffers.state_data = clrs_add_scratch(plan, entries * sizeof(uint32_t), zeroed * sizeof(uint32_t));
}

/* The first digit of a float has only three bits of its fraction, so up to an eighth of evenly spread keys survive it.
 * To keep so many in order would take a select longer than another read, so it keeps few more than it wants. */
static size_t most_survivors(const clrs_long_selection *it)
{
    const size_t length = clrs_longest_array(it->task),
                 parts = it->whole_groups == 0 ? clrs_divide_up(length, it->numbers.part_keys) : 1;
    if (chooses_keys(it))
        return it->constants->steps > 1 ? (length / 32 + it->task->job.k * 3 / 2) / parts : 0;
    return it->constants->steps > 2 ? (it->whole_groups == 0 ? it->numbers.part_keys : length) / 6 : 0;
}

static void add_survivors(clrs_long_selection *it, clrs_plan *plan)
{
    const size_t regions = clrs_larger(it->whole_groups, it->numbers.most_parts);
    const size_t bytes = SURVIVOR_BYTES(it->task->operation == CLRS_SELECT, it->constants->base.code_size);
    assert(regions > 0);
    const size_t allowed = it->task->ragged == CLRS_BY_OFFSETS
                               ? BLIND_SURVIVORS
                               : clrs_larger(SMALL_SCRATCH / 3, input_bytes(it->task) / 9);
    it->numbers.survivors_capacity = clrs_smaller(most_survivors(it), allowed / bytes / regions) / 2 * 2;
    it->buffers.survivors_data = clrs_add_scratch(plan, regions * it->numbers.survivors_capacity * bytes, 0);
}

static void add_chosen(clrs_long_selection *it, size_t keys, bool with_positions, clrs_plan *plan)
{
    it->buffers.chosen_keys_data =
        clrs_add_scratch(plan, clrs_saturated_product(keys, it->constants->base.key_size), 0);
    if (with_positions)
        it->buffers.chosen_positions_data = clrs_add_scratch(plan, clrs_saturated_product(keys, sizeof(uint32_t)), 0);
}

clrs_long_selection clrs_begin_long_selection(const clrs_task *task, const clrs_profile *profile,
                                              const clrs_select_constants *constants, clrs_plan *plan)
{
    clrs_long_selection it = {.task = task, .profile = profile, .constants = constants};
    it.most_passes = CLRS_MAX_PASSES - plan->pass_count;
    it.numbers.chosen_capacity = clrs_smaller(task->job.k, clrs_length_bound(task));
    if (plan->is_ahead)
        return it;
    it.buffers.job = clrs_job_buffers(task);
    it.numbers.job = clrs_job_numbers(task, &constants->job);
    if (task->ragged)
        split_ragged(&it);
    else
        split_fixed(&it);

    add_state(&it, plan);
    if (constants->is_top)
        add_chosen(&it, it.numbers.most_parts * top_keys(&it), true, plan);
    else
        add_survivors(&it, plan);
    if (chooses_keys(&it))
        add_chosen(&it, clrs_saturated_product(task->job.count, it.numbers.chosen_capacity), constants->base.stable,
                   plan);
    return it;
}

/* ---- Passes ---- */

static void add_phase(const clrs_long_selection *it, unsigned phase, unsigned step, size_t groups, clrs_plan *plan)
{
    long_select_numbers numbers = it->numbers;
    numbers.phase = phase;
    numbers.step = step;
    if (groups > 0)
        CLRS_ADD_PASS(plan, it->variant, groups, it->buffers, numbers);
}

/* Sorts each array's chosen keys in place. They are codes by now, so one program serves all types of a size. */
static clrs_status add_sort(const clrs_long_selection *it, clrs_plan *plan)
{
    const clrs_base_constants *const base = &it->constants->base;
    const clrs_view stand_in = clrs_host(it); /* until the operands get their scratch memory */
    clrs_job job = *CLRS_JOB(.type = clrs_unsigned_type(base->key_size), .length = it->numbers.chosen_capacity,
                             .count = it->task->job.count, .keys = stand_in);
    if (base->stable) {
        job.values = stand_in;
        job.value_size = sizeof(uint32_t);
    }
    if (it->task->ragged || base->skip_nan) {
        job.lengths = stand_in;
        job.lengths.offset = it->numbers.counts_at;
        job.offset_type = CLRS_U32;
    }
    clrs_task sort;
    const clrs_status status = clrs_make_task(CLRS_SORT, &job, plan->is_ahead, &sort);
    if (status != CLRS_OK)
        return status;
    if (!plan->is_ahead) {
        sort.operands[CLRS_KEYS].memory = sort.operands[CLRS_KEYS_OUT].memory = it->buffers.chosen_keys_data;
        sort.operands[CLRS_VALUES].memory = sort.operands[CLRS_VALUES_OUT].memory = it->buffers.chosen_positions_data;
        if (sort.ragged)
            sort.operands[CLRS_LENGTHS].memory = it->buffers.state_data;
    }
    return clrs_plan_gpu_sort(&sort, it->profile, plan);
}

clrs_status clrs_add_long_selection(clrs_long_selection *it, clrs_plan *plan)
{
    const bool sorts = chooses_keys(it) && it->numbers.chosen_capacity > 1;
    it->variant = clrs_add_select_variant(plan, it->constants);
    if (plan->is_ahead)
        return sorts ? add_sort(it, plan) : CLRS_OK;

    const size_t parts = it->numbers.most_parts;
    const unsigned steps = it->constants->is_top ? 1 : it->constants->steps;
    add_phase(it, PHASE_WHOLE, 0, it->whole_groups, plan);
    for (unsigned step = 0; step < steps; step++) {
        add_phase(it, PHASE_PARTS, step, parts, plan);
        add_phase(it, PHASE_JOIN, step, it->task->ragged ? parts : it->splits, plan);
    }
    if (!chooses_keys(it))
        return CLRS_OK;

    /* The parts count their kinds of keys, and then copy those that are wanted. */
    add_phase(it, PHASE_PARTS, steps, parts, plan);
    add_phase(it, PHASE_PARTS, steps + 1, parts, plan);
    const clrs_status status = sorts ? add_sort(it, plan) : CLRS_OK;
    const size_t ranges =
        clrs_saturated_product(it->task->job.count, clrs_divide_up(it->task->job.k, it->constants->team));
    add_phase(it, PHASE_WRITE, 0, clrs_smaller(ranges, 8 * groups_at_once(it)), plan);
    return status;
}
