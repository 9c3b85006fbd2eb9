#include "lib/plan/sort/gpu/kernels.h"

#include <math.h>

#include "clsrc/sort/gpu/long/parameters.h"
#include "gen/network/print.h"
#include "lib/base/arithmetic.h"
#include "lib/base/error.h"
#include "lib/plan/sort/access.h"

/* ---- Choosing the constants. The numbers come from an H100. ---- */

enum {
    CHUNK_BYTES = 16,
    MOST_PIECE_BYTES = 128, /* larger pieces merge less, but too few of their work-items fit a compute unit */
    MOST_GROUP = 256,
    RAGGED_GROUP = 128, /* most ragged arrays are short, and smaller groups wait less at their barriers */
    RAGGED_STATE_BYTES = 80,
    GROUP_STEP = 32,
    LEAST_GROUP = 64,
    MERGE_GROUP = 128,
    LEAST_STORING_TEAM = 6, /* that writes enough of a cache line at once */
};

static unsigned chunk_words(const clrs_team_constants *constants)
{
    return CHUNK_BYTES / constants->base.code_size;
}

static unsigned local_bytes(unsigned group, unsigned piece_chunks)
{
    return TEAMS_LOCAL_BYTES(group, piece_chunks);
}

static bool fits(const clrs_profile *profile, unsigned group, unsigned piece_chunks)
{
    return group <= profile->max_group && local_bytes(group, piece_chunks) <= profile->local_bytes;
}

static bool has_adjacent_elements(const clrs_task *task)
{
    for (clrs_role role = 0; role < CLRS_DATA_ROLES; role++) {
        const clrs_operand *const operand = &task->operands[role];
        /* An interleaved view's stride is the count, on which no constant may depend. */
        if (clrs_has(task, role) &&
            (operand->layout == CLRS_INTERLEAVED || operand->axes[CLRS_ELEMENT_AXIS].stride != 1))
            return false;
    }
    return true;
}

/* For arrays of one length, which is more than a tile. Without this, a few keys too many would double the time. */
static void fit_tiles(clrs_team_constants *shared, size_t length)
{
    /* The stage has a spare chunk after each piece, which can hold keys too. */
    const unsigned fuller_piece = shared->piece + chunk_words(shared);
    if (length <= (size_t)shared->base.group * fuller_piece) {
        shared->piece = fuller_piece;
        shared->tile = shared->base.group * fuller_piece;
        return;
    }

    /* A tile that is nearly empty takes almost as long as a full one. So arrays of a few tiles get smaller ones that
     * need no more steps, if that saves more than the tenth which such work-groups lose. */
    size_t part = length;
    while (part > shared->tile)
        part = clrs_divide_up(part, 2);
    const size_t tile = clrs_round_up(part, (size_t)GROUP_STEP * shared->piece);
    if (shared->base.group == MOST_GROUP &&
        clrs_round_up(length, tile) < clrs_round_up(length, shared->tile) / 10 * 9) {
        shared->tile = (unsigned)tile;
        shared->base.group = shared->tile / shared->piece;
    }
}

/* With the largest piece and work-group that the device affords, or else with one work-item. */
static clrs_team_constants largest_team(const clrs_task *task, const clrs_profile *profile)
{
    clrs_team_constants constants = {
        .base = clrs_task_base_constants(task, profile),
        .job = clrs_task_job_constants(task),
        .network = task->job.network,
        .adjacent = has_adjacent_elements(task),
    };
    clrs_choose_value_parts(&constants.job, sizeof(uint32_t));

    /* A stable sort holds three pieces at once: its codes, its words, and a neighbour's words. The ragged kernel also
     * keeps its place in the batch. */
    const unsigned besides = task->ragged && constants.base.stable ? RAGGED_STATE_BYTES : 0;
    unsigned chunks = MOST_PIECE_BYTES / CHUNK_BYTES;
    while (chunks > 2 && 3 * chunks * CHUNK_BYTES + besides > profile->register_bytes)
        chunks /= 2;
    unsigned group = task->ragged ? RAGGED_GROUP : MOST_GROUP;
    while (group > 1 && !fits(profile, group, chunks))
        group /= 2;
    constants.base.group = group;
    constants.piece = chunks * chunk_words(&constants);
    constants.tile = group * constants.piece;
    return constants;
}

size_t clrs_usual_tile(const clrs_task *task, const clrs_profile *profile)
{
    const clrs_team_constants largest = largest_team(task, profile);
    return fits(profile, largest.base.group, largest.piece / chunk_words(&largest)) ? largest.tile : 0;
}

clrs_status clrs_choose_tile(const clrs_task *task, const clrs_profile *profile, clrs_team_constants *shared)
{
    *shared = largest_team(task, profile);
    const unsigned group = shared->base.group, chunks = shared->piece / chunk_words(shared);
    if (!fits(profile, group, chunks))
        return clrs_fail(CLRS_UNSUPPORTED, "the job needs %u bytes of local memory, and the device has %zu",
                         local_bytes(group, chunks), profile->local_bytes);
    if (!task->ragged && task->job.length > shared->tile)
        fit_tiles(shared, task->job.length);
    return CLRS_OK;
}

/* The time that a key takes, in no particular unit. Padding and idle work-items cost as much as keys. Each level of
 * merges adds the same, and a large group waits longer at its barriers. */
static double estimated_cost(const clrs_team_constants *constants, size_t length, unsigned piece, unsigned group)
{
    const size_t team = clrs_divide_up(length, piece), keys = group / team * length;
    if (keys == 0)
        return INFINITY;
    unsigned levels = 1;
    while ((size_t)1 << levels < team)
        levels++;
    const double slots_a_key = (double)group * piece / (double)keys, barriers = 1 + group / 2048.0;
    /* Moving single items is a seventh slower with pieces of 28, as measured. */
    const double moves = !constants->in_chunks && piece == 28 ? 1.15 : 1;
    if (!constants->base.stable)
        return slots_a_key * (2.5 + levels) * barriers * moves;

    /* A stable sort has more to do besides merging, and holds so many registers that few large groups fit a compute
     * unit. Moving single items takes more of them. */
    const double registers = (1 + piece / (constants->in_chunks ? 192.0 : 80.0)) * (group > 128 ? 1.2 : 1);
    return slots_a_key * (4.0 + levels) * barriers * moves * registers;
}

/* The piece and the group that waste least on arrays of this length. A piece of half the size adds a level of merges,
 * which only its fewer registers can repay. STORE_BY_PIECE needs a power of two. */
static void fit_length(clrs_team_constants *constants, const clrs_profile *profile, size_t length)
{
    const unsigned words = chunk_words(constants), most_chunks = constants->piece / words;
    const bool is_short_of_registers = constants->base.stable && !constants->in_chunks && most_chunks >= 4;
    const unsigned least_chunks =
        constants->store == STORE_BY_PIECE ? most_chunks : most_chunks / 2 + !is_short_of_registers;
    double least = estimated_cost(constants, length, constants->piece, constants->base.group);
    for (unsigned chunks = most_chunks; chunks >= least_chunks; chunks--)
        for (unsigned group = LEAST_GROUP; group <= MOST_GROUP && fits(profile, group, chunks); group += GROUP_STEP) {
            const double cost = estimated_cost(constants, length, chunks * words, group);
            if (cost < least) {
                least = cost;
                constants->piece = chunks * words;
                constants->base.group = group;
            }
        }
    constants->tile = constants->base.group * constants->piece;
}

static unsigned choose_store(const clrs_task *task, const clrs_team_constants *constants)
{
    if (!task->ragged && constants->adjacent && clrs_is_all_back_to_back(task))
        return STORE_BY_SPAN;
    const clrs_operand *const out = &task->operands[constants->job.has_keys_out ? CLRS_KEYS_OUT : CLRS_INDICES_OUT];
    const bool is_interleaved = !out->at_offsets && clrs_has_closer_arrays(out);
    const bool has_large_teams =
        !task->ragged && clrs_divide_up(task->job.length, constants->piece) >= LEAST_STORING_TEAM;
    const bool can_go_by_piece = task->operation == CLRS_SORT && constants->base.group >= constants->piece;
    return is_interleaved || has_large_teams || !can_go_by_piece ? STORE_BY_TEAM : STORE_BY_PIECE;
}

clrs_team_constants clrs_team_constants_for(clrs_team_kernel kernel, const clrs_task *task, const clrs_profile *profile,
                                            const clrs_team_constants *shared)
{
    clrs_team_constants constants = *shared;
    if (kernel == CLRS_TEAMS_FIXED) {
        constants.store = choose_store(task, &constants);
        constants.job.all_packed = constants.store == STORE_BY_SPAN;
        if (!profile->shares_programs || task->job.network) {
            const bool fills_chunks = (task->job.length | task->job.rank | task->job.k) % chunk_words(&constants) == 0;
            constants.in_chunks = constants.job.all_packed && fills_chunks && constants.job.value_parts <= 1;
            fit_length(&constants, profile, task->job.length);
        }
    } else if (kernel == CLRS_TEAMS_RAGGED) {
        constants.store = choose_store(task, &constants);
        constants.sorts_tiles = task->ragged == CLRS_BY_OFFSETS;
    } else if (kernel == CLRS_TEAMS_TILES) {
        constants.sorts_tiles = true;
    } else {
        /* A merge waits for memory, so it wants many work-items with few registers each. Its block divides two tiles.
         */
        constants.network = CLRS_NETWORK_BEST;
        constants.piece /= 2;
        constants.base.group = (unsigned)clrs_smaller(constants.base.group, MERGE_GROUP);
    }
    return constants;
}

/* ---- generated/piece_networks.cl, for clsrc/sort/gpu/long/words.cl ---- */

/* Returns the network's size. */
static unsigned print_piece_network(clrs_text *text, const char *name, const clrs_net *net)
{
    clrs_text_add(text, "\n/* ");
    clrs_print_network_size(text, net);
    clrs_text_add(text, " */\nINLINE void %s(uword *wire)\n{\n    uword least;\n", name);
    clrs_print_network(text, net, "");
    clrs_text_add(text, "}\n");
    return net->size;
}

static unsigned generate(clrs_text *text, const char *name, const void *any_constants)
{
    (void)name;
    const clrs_team_constants *const constants = any_constants;
    clrs_net net;
    clrs_net_rotated_bitonic(&net, constants->piece);
    print_piece_network(text, "sort_bitonic_piece", &net);
    clrs_net_sort(&net, (clrs_net_kind)constants->network, constants->piece);
    return print_piece_network(text, "sort_piece", &net);
}

static const clrs_constant team_table[] = {
#define CONSTANT CLRS_CONSTANT_ENTRY
#include "clsrc/sort/gpu/long/constants.inc"
#undef CONSTANT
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
