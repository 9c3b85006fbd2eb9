#include "lib/plan/sort/gpu/sort.h"

#include "clsrc/sort/gpu/long/parameters.h"
#include "lib/base/arithmetic.h"
#include "lib/plan/sort/gpu/kernels.h"
#include "lib/plan/sort/gpu/ping_pong.h"
#include "lib/plan/sort/gpu/radix.h"
#include "lib/plan/sort/kernels.h"
#include "lib/plan/sort/short.h"

/* Kernels that learn their work on the device get this many work-groups for each compute unit: enough to even out the
 * load, and few enough to leave at once if there is none. */
enum { GROUPS_FOR_ALL_ARRAYS = 64, GROUPS_FOR_DEFERRED = 16 };

/* A launch of several steps merges at most this much in all, so that it ends long before a display's watchdog minds. */
#define MOST_BYTES_A_LAUNCH ((uint64_t)4 << 30)

typedef struct sort_buffers {
    job_buffers job;
    SORT_BUFFERS
} sort_buffers;

static size_t count_groups(const clrs_task *task, const clrs_sort_constants *kernel)
{
    const size_t slices = kernel->in_slices ? clrs_divide_up(clrs_length_bound(task), kernel->wires) : 1;
    return clrs_divide_up(task->job.count * slices, (size_t)kernel->base.group * kernel->arrays);
}

void clrs_add_short_pass(const clrs_task *task, const clrs_sort_constants *kernel, clrs_plan *plan, clrs_memory lists,
                         size_t list_at, size_t tile)
{
    const unsigned variant = clrs_add_sort_variant(plan, kernel);
    if (plan->is_ahead)
        return;
    const sort_buffers buffers = {.job = clrs_job_buffers(task), .lists_data = lists};
    const sort_numbers numbers = {.job = clrs_job_numbers(task, &kernel->job), .list_at = list_at, .tile = tile};
    CLRS_ADD_PASS(plan, variant, count_groups(task, kernel), buffers, numbers);
}

typedef struct team_buffers {
    job_buffers job;
    BUFFER(lists_data)
    clrs_ping_pong ping_pong;
} team_buffers;

typedef struct planning {
    const clrs_task *task;
    const clrs_profile *profile;
    clrs_plan *plan;
    clrs_team_constants shared;
    size_t longest; /* the most keys that an array can have */
    unsigned steps; /* of merges, for an array of that length */
    team_buffers buffers;
    job_numbers numbers;
} planning;

typedef struct added_kernel {
    unsigned variant;
    unsigned group, slice;
} added_kernel;

static added_kernel add_kernel(const planning *now, clrs_team_kernel kernel)
{
    const clrs_team_constants constants = clrs_team_constants_for(kernel, now->task, now->profile, &now->shared);
    return (added_kernel){clrs_add_team_variant(now->plan, kernel, &constants), constants.base.group, constants.slice};
}

static void add_ping_pong(planning *now, size_t elements)
{
    now->buffers.ping_pong =
        clrs_add_ping_pong(now->task, elements, now->steps + 1, now->shared.job.out_index_size, now->plan);
}

/* ---- Without offsets, the host knows where every array and tile lies ---- */

static void add_fixed_pass(const planning *now)
{
    const added_kernel fixed = add_kernel(now, CLRS_TEAMS_FIXED);
    const size_t arrays_in_group = fixed.group / clrs_divide_up(now->longest, fixed.slice);
    if (!now->plan->is_ahead)
        CLRS_ADD_PASS(now->plan, fixed.variant, clrs_divide_up(now->task->job.count, arrays_in_group), now->buffers.job,
                      now->numbers);
}

/* `parts` is the most arrays or tiles that there can be for it to take. */
static void add_ragged_pass(const planning *now, unsigned variant, size_t parts, unsigned takes, size_t list_at)
{
    const size_t for_each_unit = takes & TAKES_ALL_ARRAYS ? GROUPS_FOR_ALL_ARRAYS : GROUPS_FOR_DEFERRED;
    const ragged_numbers numbers = {now->numbers, .takes = takes, .list_at = list_at};
    if (!now->plan->is_ahead)
        CLRS_ADD_PASS(now->plan, variant, clrs_smaller(parts, now->profile->compute_units * for_each_unit),
                      now->buffers, numbers);
}

static clrs_status add_long_passes(planning *now)
{
    const added_kernel tiles = add_kernel(now, CLRS_TEAMS_TILES), merge = add_kernel(now, CLRS_TEAMS_MERGE);
    if (now->plan->is_ahead)
        return CLRS_OK;

    const size_t count = now->task->job.count, length = now->longest;
    size_t in_batch;
    const clrs_status status = clrs_choose_batch(now->task, now->profile, now->plan, now->shared.job.out_index_size,
                                                 1 + now->steps, &in_batch);
    if (status != CLRS_OK)
        return status;
    add_ping_pong(now, in_batch * length);

    const size_t tiles_each = clrs_divide_up(length, now->shared.tile);
    const size_t ranges_each = clrs_divide_up(length, (size_t)merge.group * merge.slice);
    for (size_t first = 0; first < count; first += in_batch) {
        const size_t arrays = clrs_smaller(in_batch, count - first);
        const tile_numbers for_tiles = {now->numbers, .first_array = first};
        CLRS_ADD_PASS(now->plan, tiles.variant, arrays * tiles_each, now->buffers, for_tiles);
        for (unsigned step = 1; step <= now->steps; step++) {
            const merge_numbers for_step = {now->numbers, .first_array = first, .first_step = step, .last_step = step};
            CLRS_ADD_PASS(now->plan, merge.variant, arrays * ranges_each, now->buffers, for_step);
        }
    }
    return CLRS_OK;
}

static clrs_status plan_without_offsets(planning *now)
{
    if (now->task->ragged)
        add_ragged_pass(now, add_kernel(now, CLRS_TEAMS_RAGGED).variant, now->task->job.count, TAKES_ALL_ARRAYS, 0);
    else if (now->steps == 0)
        add_fixed_pass(now);
    return now->steps > 0 ? add_long_passes(now) : CLRS_OK;
}

/* ---- With offsets, the kernels find that out ---- */

/* There may be no long array at all, and each launch costs the host some microseconds. So where the device allows, one
 * launch runs several steps. */
static void add_merges_by_offsets(const planning *now, size_t most_tiles)
{
    const added_kernel merge = add_kernel(now, CLRS_TEAMS_MERGE);
    if (now->plan->is_ahead)
        return;
    const size_t most_ranges = most_tiles * (now->shared.tile / merge.group / merge.slice);
    const size_t groups = clrs_smaller(most_ranges, (size_t)now->profile->compute_units * GROUPS_FOR_DEFERRED);
    const clrs_job_constants *const job = &now->shared.job;
    const size_t element_size =
        now->shared.base.key_size + job->value_parts * job->part_size + job->has_indices * job->out_index_size;
    const uint64_t affordable = MOST_BYTES_A_LAUNCH / clrs_limit_of(now->task) / element_size;
    const uint64_t at_once = now->profile->groups_can_wait && affordable > 1 ? affordable : 1;
    for (uint64_t step = 1; step <= now->steps; step += at_once) {
        const merge_numbers numbers = {now->numbers, .first_step = step, .last_step = step + at_once - 1};
        CLRS_ADD_PASS(now->plan, merge.variant, groups, now->buffers, numbers);
    }
}

/* `first` is the short kernel's constants, if the hint suits it. */
static void plan_with_offsets(planning *now, const clrs_sort_constants *first)
{
    const clrs_task *const task = now->task;
    const size_t count = task->job.count;
    const size_t intervals = now->steps > 0 && !now->plan->is_ahead ? clrs_limit_of(task) / now->shared.tile : 0;
    const size_t most_tiles = 2 * intervals, list_at = MEDIUM_LIST_AT(intervals);
    if (!now->plan->is_ahead && (first || intervals)) {
        const size_t bytes = list_at + (first ? count * sizeof(uint32_t) : 0);
        now->buffers.lists_data = clrs_add_scratch(now->plan, bytes, SLOTS_AT + SLOT_BYTES(intervals));
        add_ping_pong(now, intervals ? clrs_limit_of(task) : 0);
    }

    if (first)
        clrs_add_short_pass(task, first, now->plan, now->buffers.lists_data, list_at, now->shared.tile);
    const unsigned ragged = add_kernel(now, CLRS_TEAMS_RAGGED).variant;
    if (first) {
        add_ragged_pass(now, ragged, clrs_larger(count, most_tiles), TAKES_LISTED_ARRAYS | TAKES_TILES, list_at);
    } else {
        add_ragged_pass(now, ragged, count, TAKES_ALL_ARRAYS, 0);
        if (intervals)
            add_ragged_pass(now, ragged, most_tiles, TAKES_TILES, 0);
    }
    if (now->steps > 0)
        add_merges_by_offsets(now, most_tiles);
}

/* ---- The whole plan ---- */

clrs_status clrs_plan_gpu_sort(const clrs_task *task, const clrs_profile *profile, clrs_plan *plan)
{
    planning now = {.task = task, .profile = profile, .plan = plan, .buffers.job = clrs_job_buffers(task)};
    now.longest = plan->is_ahead ? clrs_length_bound(task) : clrs_longest_array(task);

    clrs_sort_constants first;
    const bool has_short = clrs_suits_short_kernel(task, profile);
    clrs_status status = has_short ? clrs_choose_short_kernel(task, profile, &first) : CLRS_OK;
    if (status != CLRS_OK)
        return status;
    if (has_short && (now.longest <= first.capacity || first.in_slices)) {
        clrs_add_short_pass(task, &first, plan, (clrs_memory){0}, 0, 0);
        return CLRS_OK;
    }

    status = clrs_choose_tile(task, profile, &now.shared);
    if (status != CLRS_OK)
        return status;
    now.numbers = clrs_job_numbers(task, &now.shared.job);
    for (size_t run = now.shared.tile; run < now.longest; run *= 2)
        now.steps++;
    if (now.steps > 0 && clrs_suits_radix_sort(task, profile, now.steps))
        return clrs_plan_radix_sort(task, profile, plan);
    if (task->ragged != CLRS_BY_OFFSETS)
        return plan_without_offsets(&now);
    plan_with_offsets(&now, has_short ? &first : NULL);
    return CLRS_OK;
}
