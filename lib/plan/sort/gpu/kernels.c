#include "lib/plan/sort/gpu/kernels.h"

#include <math.h>

#include "clsrc/sort/gpu/long/parameters.h"
#include "gen/network/print.h"
#include "lib/base/arithmetic.h"
#include "lib/base/error.h"
#include "lib/plan/sort/access.h"

/* ---- Choosing the constants. The numbers come from an H100. ---- */

enum {
    VECTOR_BYTES = 16,
    MOST_SLICE_BYTES = 128, /* larger slices merge less, but too few of their work-items fit a compute unit */
    MOST_GROUP = 256,
    RAGGED_GROUP = 128, /* most ragged arrays are short, and smaller groups wait less at their barriers */
    RAGGED_STATE_BYTES = 80,
    GROUP_STEP = 32,
    LEAST_GROUP = 64,
    MERGE_GROUP = 128,
    LEAST_STORING_TEAM = 6, /* that writes enough of a cache line at once */
};

static unsigned vector_words(const clrs_team_constants *constants)
{
    return VECTOR_BYTES / constants->base.code_size;
}

static unsigned local_bytes(unsigned group, unsigned slice_vectors)
{
    return TEAMS_LOCAL_BYTES(group, slice_vectors);
}

static bool fits(const clrs_profile *profile, unsigned group, unsigned slice_vectors)
{
    return group <= profile->max_group && local_bytes(group, slice_vectors) <= profile->local_bytes;
}

bool clrs_has_adjacent_elements(const clrs_task *task)
{
    for (clrs_role role = 0; role < CLRS_SORTED_ROLES; role++)
        if (clrs_has(task, role) && !clrs_has_adjacent_items(&task->operands[role]))
            return false;
    return true;
}

/* For arrays of one length, which is more than a tile. Without this, a few keys too many would double the time. */
static void fit_tiles(clrs_team_constants *shared, size_t length)
{
    /* The local tile has a spare vector after each slice, which can hold keys too. */
    const unsigned fuller_slice = shared->slice + vector_words(shared);
    if (length <= (size_t)shared->base.group * fuller_slice) {
        shared->slice = fuller_slice;
        shared->tile = shared->base.group * fuller_slice;
        return;
    }

    /* A tile that is nearly empty takes almost as long as a full one. So arrays of a few tiles get smaller ones that
     * need no more steps, if that saves more than the tenth which such work-groups lose. */
    size_t part = length;
    while (part > shared->tile)
        part = clrs_divide_up(part, 2);
    const size_t tile = clrs_round_up(part, (size_t)GROUP_STEP * shared->slice);
    if (shared->base.group == MOST_GROUP &&
        clrs_round_up(length, tile) < clrs_round_up(length, shared->tile) / 10 * 9) {
        shared->tile = (unsigned)tile;
        shared->base.group = shared->tile / shared->slice;
    }
}

/* With the largest slice and work-group that the device affords, or else with one work-item. */
static clrs_team_constants largest_team(const clrs_task *task, const clrs_profile *profile)
{
    clrs_team_constants constants = {
        .base = clrs_task_base_constants(task, profile),
        .job = clrs_task_job_constants(task),
        .network = task->job.network,
        .adjacent = clrs_has_adjacent_elements(task),
    };
    clrs_choose_value_parts(&constants.job, sizeof(uint32_t));

    /* A stable sort holds three slices at once: its codes, its words, and a neighbour's words. The ragged kernel also
     * keeps its place in the batch. */
    const unsigned besides = task->ragged && constants.base.stable ? RAGGED_STATE_BYTES : 0;
    unsigned vectors = MOST_SLICE_BYTES / VECTOR_BYTES;
    while (vectors > 2 && 3 * vectors * VECTOR_BYTES + besides > profile->register_bytes)
        vectors /= 2;
    unsigned group = task->ragged ? RAGGED_GROUP : MOST_GROUP;
    while (group > 1 && !fits(profile, group, vectors))
        group /= 2;
    constants.base.group = group;
    constants.slice = vectors * vector_words(&constants);
    constants.tile = group * constants.slice;
    return constants;
}

size_t clrs_usual_tile(const clrs_task *task, const clrs_profile *profile)
{
    const clrs_team_constants largest = largest_team(task, profile);
    return fits(profile, largest.base.group, largest.slice / vector_words(&largest)) ? largest.tile : 0;
}

clrs_status clrs_choose_tile(const clrs_task *task, const clrs_profile *profile, clrs_team_constants *shared)
{
    *shared = largest_team(task, profile);
    const unsigned group = shared->base.group, vectors = shared->slice / vector_words(shared);
    if (!fits(profile, group, vectors))
        return clrs_fail(CLRS_UNSUPPORTED, "the job needs %u bytes of local memory, and the device has %zu",
                         local_bytes(group, vectors), profile->local_bytes);
    if (!task->ragged && task->job.length > shared->tile)
        fit_tiles(shared, task->job.length);
    return CLRS_OK;
}

/* The time that a key takes, in no particular unit. Padding and idle work-items cost as much as keys. Each level of
 * merges adds the same, and a large group waits longer at its barriers. */
static double estimated_cost(const clrs_team_constants *constants, size_t length, unsigned slice, unsigned group)
{
    const size_t team = clrs_divide_up(length, slice), keys = group / team * length;
    if (keys == 0)
        return INFINITY;
    unsigned levels = 1;
    while ((size_t)1 << levels < team)
        levels++;
    const double slots_a_key = (double)group * slice / (double)keys, barriers = 1 + group / 2048.0;
    /* Moving single items is a seventh slower with slices of 28, as measured. */
    const double moves = !constants->in_vectors && slice == 28 ? 1.15 : 1;
    if (!constants->base.stable)
        return slots_a_key * (2.5 + levels) * barriers * moves;

    /* A stable sort has more to do besides merging, and holds so many registers that few large groups fit a compute
     * unit. Moving single items takes more of them. */
    const double registers = (1 + slice / (constants->in_vectors ? 192.0 : 80.0)) * (group > 128 ? 1.2 : 1);
    return slots_a_key * (4.0 + levels) * barriers * moves * registers;
}

/* The slice and the group that waste least on arrays of this length. A slice of half the size adds a level of merges,
 * which only its fewer registers can repay. STORE_BY_SLICE needs a power of two. */
static void fit_length(clrs_team_constants *constants, const clrs_profile *profile, size_t length)
{
    const unsigned words = vector_words(constants), most_vectors = constants->slice / words;
    const bool is_short_of_registers = constants->base.stable && !constants->in_vectors && most_vectors >= 4;
    const unsigned least_vectors =
        constants->store == STORE_BY_SLICE ? most_vectors : most_vectors / 2 + !is_short_of_registers;
    double least = estimated_cost(constants, length, constants->slice, constants->base.group);
    for (unsigned vectors = most_vectors; vectors >= least_vectors; vectors--)
        for (unsigned group = LEAST_GROUP; group <= MOST_GROUP && fits(profile, group, vectors); group += GROUP_STEP) {
            const double cost = estimated_cost(constants, length, vectors * words, group);
            if (cost < least) {
                least = cost;
                constants->slice = vectors * words;
                constants->base.group = group;
            }
        }
    constants->tile = constants->base.group * constants->slice;
}

static unsigned choose_store(const clrs_task *task, const clrs_team_constants *constants)
{
    if (!task->ragged && constants->adjacent && clrs_is_all_back_to_back(task))
        return STORE_BY_GROUP;
    const clrs_operand *const out = &task->operands[constants->job.has_keys_out ? CLRS_KEYS_OUT : CLRS_INDICES_OUT];
    const bool is_interleaved = !out->at_offsets && clrs_has_closer_arrays(out);
    const bool has_large_teams =
        !task->ragged && clrs_divide_up(task->job.length, constants->slice) >= LEAST_STORING_TEAM;
    const bool can_go_by_slice = task->operation == CLRS_SORT && constants->base.group >= constants->slice;
    return is_interleaved || has_large_teams || !can_go_by_slice ? STORE_BY_TEAM : STORE_BY_SLICE;
}

clrs_team_constants clrs_team_constants_for(clrs_team_kernel kernel, const clrs_task *task, const clrs_profile *profile,
                                            const clrs_team_constants *shared)
{
    clrs_team_constants constants = *shared;
    if (kernel == CLRS_TEAMS_FIXED) {
        constants.store = choose_store(task, &constants);
        constants.job.all_packed = constants.store == STORE_BY_GROUP;
        if (!profile->shares_programs || task->job.network) {
            const bool fills_vectors =
                (task->job.length | task->job.rank | task->job.k) % vector_words(&constants) == 0;
            constants.in_vectors = constants.job.all_packed && fills_vectors && constants.job.value_parts <= 1;
            fit_length(&constants, profile, task->job.length);
        }
    } else if (kernel == CLRS_TEAMS_RAGGED) {
        constants.store = choose_store(task, &constants);
        constants.sorts_tiles = task->ragged == CLRS_BY_OFFSETS;
    } else if (kernel == CLRS_TEAMS_TILES) {
        constants.sorts_tiles = true;
    } else {
        /* A merge waits for memory, so it wants many work-items with few registers each. Its range divides two tiles.
         */
        constants.network = CLRS_NETWORK_BEST;
        constants.slice /= 2;
        constants.base.group = (unsigned)clrs_smaller(constants.base.group, MERGE_GROUP);
    }
    return constants;
}

/* ---- generated/slice_networks.cl, for clsrc/sort/gpu/long/words.cl ---- */

unsigned clrs_print_slice_networks(clrs_text *text, unsigned network, unsigned slice)
{
    clrs_net net;
    clrs_net_rotated_bitonic(&net, slice);
    clrs_print_network_function(text, "sort_bitonic_slice", "uword", "    uword least;\n", &net);
    clrs_net_sort(&net, (clrs_net_kind)network, slice);
    return clrs_print_network_function(text, "sort_slice", "uword", "    uword least;\n", &net);
}

static unsigned generate(clrs_text *text, const char *name, const void *any_constants)
{
    (void)name;
    const clrs_team_constants *const constants = any_constants;
    return clrs_print_slice_networks(text, constants->network, constants->slice);
}

static const clrs_constant team_table[] = {
#define CONSTANT CLRS_CONSTANT_ENTRY
#include "clsrc/sort/gpu/long/constants.inc"
    {NULL, NULL},
};

static const clrs_kernel kernels[] = {
    [CLRS_TEAMS_FIXED] = {"clsrc/sort/gpu/long/fixed.cl", {clrs_base_table, clrs_job_table, team_table}, generate},
    [CLRS_TEAMS_RAGGED] = {"clsrc/sort/gpu/long/ragged.cl", {clrs_base_table, clrs_job_table, team_table}, generate},
    [CLRS_TEAMS_TILES] = {"clsrc/sort/gpu/long/tiles.cl", {clrs_base_table, clrs_job_table, team_table}, generate},
    [CLRS_TEAMS_MERGE] = {"clsrc/sort/gpu/long/merge.cl", {clrs_base_table, clrs_job_table, team_table}, NULL},
};

unsigned clrs_add_team_variant(clrs_plan *plan, clrs_team_kernel kernel, const clrs_team_constants *constants)
{
    return clrs_add_variant(plan, &kernels[kernel], constants, sizeof *constants);
}
