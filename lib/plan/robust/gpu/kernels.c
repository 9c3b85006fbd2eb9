#include "lib/plan/robust/gpu/kernels.h"

#include <math.h>

#include "clsrc/robust/gpu/parameters.h"
#include "clsrc/sort/gpu/long/parameters.h"
#include "gen/network/print.h"
#include "lib/base/arithmetic.h"
#include "lib/base/error.h"
#include "lib/plan/sort/access.h"
#include "lib/plan/sort/gpu/kernels.h"
#include "lib/plan/sort/short.h"

enum { VECTOR_BYTES = 16, SECTOR_BYTES = 32, MOST_GROUP = 256, SHORT_GROUP = 128, LEAST_GROUP = 64, GROUP_STEP = 32 };

size_t clrs_number_size(const clrs_task *task)
{
    return clrs_larger(clrs_item_size(&task->job, CLRS_KEYS), 4);
}

static unsigned group_within(const clrs_profile *profile, size_t most)
{
    return clrs_power_of_two_within(clrs_smaller(profile->max_group, most));
}

/* ---- Short arrays ---- */

static size_t row_bytes(unsigned access, size_t columns, size_t size)
{
    return access == ACCESS_NONE || access == ACCESS_DIRECT ? 0 : ROW_PITCH(access, columns, size);
}

/* The local tile first holds the rows that are loaded through it, and then the columns of numbers. */
static unsigned short_tile_bytes(const clrs_task *task, const clrs_sort_constants *sort)
{
    const size_t column = task->operation == CLRS_MODE ? 0 : sort->wires * clrs_number_size(task);
    const size_t each = clrs_larger(column, clrs_larger(row_bytes(sort->keys_access, sort->wires, sort->base.key_size),
                                                        row_bytes(sort->mask_access, sort->wires, 1)));
    return (unsigned)clrs_round_up(clrs_larger(each * sort->base.group, 1), VECTOR_BYTES);
}

bool clrs_choose_short_robust(const clrs_task *task, const clrs_profile *profile, size_t length,
                              clrs_short_robust_constants *constants)
{
    enum { FEWEST_SHARED_WIRES = 8 };
    const bool is_exact = !task->ragged && length > 0 && !profile->shares_programs;
    size_t wires = is_exact ? length : FEWEST_SHARED_WIRES;
    while (wires < length)
        wires *= 2;
    if (wires > CLRS_NET_MAX_WIRES || wires * clrs_number_size(task) > profile->register_bytes)
        return false;

    clrs_sort_constants sort = clrs_common_sort_constants(task, profile);
    sort.wires = sort.capacity = (unsigned)wires;
    sort.job.exact_length = is_exact ? sort.wires : 0;
    sort.ranks = 1;
    clrs_sort_constants with_accesses = sort;
    clrs_choose_accesses(task, profile, &with_accesses);
    sort.keys_access = with_accesses.keys_access == ACCESS_RAGGED ? ACCESS_ROWS : with_accesses.keys_access;
    sort.mask_access = with_accesses.mask_access == ACCESS_RAGGED ? ACCESS_ROWS : with_accesses.mask_access;

    for (sort.base.group = group_within(profile, SHORT_GROUP); sort.base.group > 0; sort.base.group /= 2) {
        sort.tile_bytes = short_tile_bytes(task, &sort);
        *constants = (clrs_short_robust_constants){sort, clrs_task_robust_constants(task, profile)};
        if (GPU_LOCAL_BYTES(sort.tile_bytes, sort.base.group) + LOOSE_LOCAL_BYTES <= profile->local_bytes)
            return true;
    }
    return false;
}

/* ---- Longer ones ---- */

static clrs_gpu_robust_constants common_constants(const clrs_task *task, const clrs_profile *profile)
{
    return (clrs_gpu_robust_constants){.base = clrs_task_base_constants(task, profile),
                                       .job = clrs_task_job_constants(task),
                                       .robust = clrs_task_robust_constants(task, profile)};
}

clrs_gpu_robust_constants clrs_plain_robust_constants(const clrs_task *task, const clrs_profile *profile)
{
    clrs_gpu_robust_constants constants = common_constants(task, profile);
    constants.base.group = group_within(profile, clrs_smaller(MOST_GROUP, profile->local_bytes / 32));
    constants.teams_alternate = clrs_has_interleaved_keys(task);
    return constants;
}

static bool team_fits(const clrs_task *task, const clrs_profile *profile, unsigned group, unsigned vectors)
{
    const unsigned nodes = task->operation == CLRS_MAD ? 0 : 2 * NODE_BYTES((unsigned)clrs_number_size(task));
    const unsigned bytes = TEAM_KERNEL_LOCAL_BYTES(group, vectors, nodes);
    return group <= profile->max_group && bytes <= profile->local_bytes;
}

/* The time that a key takes, in no particular unit. Padding and idle work-items cost as much as keys, each level of
 * merges adds the same, and a large group waits longer at its barriers. Clipping ends with one warp for each group.
 * Interleaved arrays are read in whole sectors only if a group has several. */
static double team_cost(const clrs_gpu_robust_constants *constants, size_t length, unsigned slice, unsigned group)
{
    const size_t team = clrs_divide_up(length, slice), arrays = group / team;
    if (arrays == 0)
        return INFINITY;
    const double reading = constants->teams_alternate ? 8.0 / (double)arrays : 0;
    return (double)group * slice / (double)(arrays * length) *
           (3 + reading + (team > 1 ? 64 - __builtin_clzll(team - 1) : 0)) *
           (1 + group / 2048.0 + (constants->job.operation == CLRS_SIGMA_CLIP ? 24.0 / group : 0));
}

bool clrs_choose_robust_team(const clrs_task *task, const clrs_profile *profile, size_t length,
                             clrs_gpu_robust_constants *constants)
{
    *constants = common_constants(task, profile);
    constants->adjacent = clrs_has_adjacent_keys(task);
    constants->teams_alternate = clrs_has_interleaved_keys(task);
    const unsigned words = VECTOR_BYTES / constants->base.code_size;
    const bool is_fitted = !task->ragged && !profile->shares_programs;
    constants->in_vectors = is_fitted && constants->adjacent && length % words == 0;

    constants->registers = constants->base.code_size == 4 ? 64 : 0;

    /* A merge holds two slices at once. */
    const unsigned most_vectors = (unsigned)clrs_smaller(clrs_larger(profile->register_bytes / 2 / VECTOR_BYTES, 2), 8);
    double least = INFINITY;
    for (unsigned vectors = most_vectors; vectors > (is_fitted ? most_vectors / 2 : most_vectors - 1); vectors--)
        for (unsigned group = MOST_GROUP; group > 0; group = group > GROUP_STEP ? group - GROUP_STEP : group / 2) {
            const bool is_worth_trying = least == INFINITY || (is_fitted && group >= LEAST_GROUP);
            const double cost = team_cost(constants, length, vectors * words, group);
            if (is_worth_trying && cost < least && team_fits(task, profile, group, vectors)) {
                least = cost;
                constants->slice = vectors * words;
                constants->base.group = group;
            }
        }
    return least < INFINITY;
}

/* Where a work-group can have twice the selection's, it takes twice the keys. */
bool clrs_choose_resident_mad(const clrs_task *task, const clrs_profile *profile, size_t length,
                              clrs_resident_mad_constants *constants)
{
    const size_t longest = clrs_longest_resident(task, profile);
    const size_t sector_keys = SECTOR_BYTES / clrs_item_size(&task->job, CLRS_KEYS);
    const bool can_double = profile->ptx_capability > 0 && profile->max_group >= (size_t)2 * MOST_GROUP &&
                            profile->local_bytes >= (size_t)32 << 10 && !profile->shares_programs;
    const bool doubles = can_double && length > longest;
    clrs_select_constants *const select = &constants->select;
    clrs_profile smaller = *profile;
    if (!clrs_has_adjacent_keys(task))
        smaller.local_bytes -=
            clrs_smaller(PASSING_BYTES((size_t)MOST_GROUP, clrs_number_size(task)), profile->local_bytes);
    if (length > longest << doubles ||
        clrs_choose_resident(task, &smaller, clrs_divide_up(length, 1U << doubles), select) != CLRS_OK)
        return false;
    select->team <<= doubles;
    /* Teams wait for each other, so a work-group has no more than it takes to read whole sectors. */
    select->base.group =
        (unsigned)clrs_smaller(select->base.group << doubles, clrs_larger(sector_keys, 8) * select->team);
    select->ranks = 2;
    select->teams_alternate = false;
    select->in_batches = false;
    if (!select->adjacent && select->base.group > select->team) {
        select->vector_keys = VECTOR_BYTES / select->base.code_size;
        select->vectors /= select->vector_keys;
    }
    constants->robust = clrs_task_robust_constants(task, profile);
    return clrs_tile_keys(select) >= length;
}

clrs_status clrs_choose_search(const clrs_task *task, const clrs_profile *profile, size_t length,
                               clrs_gpu_robust_constants *constants)
{
    enum { KEYS_EACH = 512, KEYS_A_SAMPLE = 64, FEWEST_SAMPLES = 128, BYTES_AT_ONCE = 64 };
    *constants = common_constants(task, profile);
    const size_t size = clrs_number_size(task), key_size = constants->base.key_size;
    if (profile->shares_programs)
        length = CLRS_SMALL_JOB_KEYS / 16;
    /* Between passes only one work-item is busy, so shorter arrays need many work-groups at once: one warp each. */
    const size_t least = profile->ptx_capability ? GROUP_STEP : LEAST_GROUP;
    size_t group = group_within(profile, clrs_smaller(clrs_larger(length / KEYS_EACH, least), MOST_GROUP));
    while (group > 1 && SEARCH_LOCAL_BYTES(group, size) > profile->local_bytes)
        group /= 2;
    if (SEARCH_LOCAL_BYTES(group, size) > profile->local_bytes)
        return clrs_fail(CLRS_UNSUPPORTED, "the job needs %zu bytes of local memory, and the device has %zu",
                         SEARCH_LOCAL_BYTES(group, size), profile->local_bytes);
    constants->base.group = (unsigned)group;
    constants->registers = size == 4 ? 64 : 0;
    constants->adjacent = clrs_has_adjacent_keys(task);
    constants->vector_keys = constants->adjacent ? (unsigned)clrs_smaller(VECTOR_BYTES / key_size, 8) : 1;
    /* Devices with the fewest registers are CPUs under Mesa, where each load adds much to the time of a build. */
    const size_t bytes = profile->register_bytes < 4 * BYTES_AT_ONCE ? VECTOR_BYTES : BYTES_AT_ONCE;
    constants->vectors = (unsigned)clrs_larger(bytes / size / constants->vector_keys, 1);
    constants->samples = clrs_power_of_two_within(
        clrs_smaller(clrs_larger(length / KEYS_A_SAMPLE, FEWEST_SAMPLES), group * ENTRIES_EACH));
    return CLRS_OK;
}

/* ---- Variants ---- */

static unsigned generate_short(clrs_text *text, const char *name, const void *constants)
{
    (void)name;
    clrs_net net;
    clrs_net_sort(&net, CLRS_NET_BEST, ((const clrs_short_robust_constants *)constants)->sort.wires);
    return clrs_print_network_function(text, "sort_wires", "NUMBER", "", &net);
}

static unsigned generate_team(clrs_text *text, const char *name, const void *constants)
{
    (void)name;
    return clrs_print_slice_networks(text, CLRS_NET_BEST, ((const clrs_gpu_robust_constants *)constants)->slice);
}

unsigned clrs_add_short_robust_variant(clrs_plan *plan, const clrs_short_robust_constants *constants)
{
    static const clrs_kernel kernel = {"clsrc/robust/gpu/short.cl",
                                       {clrs_base_table, clrs_job_table, clrs_sort_table, clrs_robust_table},
                                       generate_short};
    return clrs_add_variant(plan, &kernel, constants, sizeof *constants);
}

unsigned clrs_add_resident_mad_variant(clrs_plan *plan, const clrs_resident_mad_constants *constants)
{
    static const clrs_kernel kernel = {
        "clsrc/robust/gpu/resident.cl", {clrs_base_table, clrs_job_table, clrs_select_table, clrs_robust_table}, NULL};
    return clrs_add_variant(plan, &kernel, constants, sizeof *constants);
}

static const clrs_constant gpu_table[] = {
#define CONSTANT CLRS_CONSTANT_ENTRY
#include "clsrc/robust/gpu/constants.inc"
    {NULL, NULL},
};

#define TABLES clrs_base_table, clrs_job_table, clrs_robust_table, gpu_table
static const clrs_kernel kernels[] = {
    [CLRS_ROBUST_TEAM] = {"clsrc/robust/gpu/sorted/team.cl", {TABLES}, generate_team},
    [CLRS_ROBUST_SEARCH] = {"clsrc/robust/gpu/long/long.cl", {TABLES}, NULL},
    [CLRS_ROBUST_SORTED_COPY] = {"clsrc/robust/gpu/sorted/copy.cl", {TABLES}, NULL},
    [CLRS_ROBUST_SORTED_MODE] = {"clsrc/robust/gpu/sorted/mode.cl", {TABLES}, NULL},
    [CLRS_ROBUST_EACH_KEY] = {"clsrc/robust/gpu/each_key.cl", {TABLES}, NULL},
};

unsigned clrs_add_gpu_robust_variant(clrs_plan *plan, clrs_gpu_robust_kernel kernel,
                                     const clrs_gpu_robust_constants *constants)
{
    return clrs_add_variant(plan, &kernels[kernel], constants, sizeof *constants);
}
