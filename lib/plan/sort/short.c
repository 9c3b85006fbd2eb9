#include "lib/plan/sort/short.h"

#include "clsrc/common/quantile.h"
#include "gen/network/network.h"
#include "lib/base/arithmetic.h"
#include "lib/base/error.h"
#include "lib/plan/sort/access.h"

enum {
    DEFAULT_HINT = 24, /* the usual length that is assumed of arrays by offsets, if the job gives none */
    MOST_LANES = 16,   /* in a vector of OpenCL C */
};

clrs_sort_constants clrs_common_sort_constants(const clrs_task *task, const clrs_profile *profile)
{
    clrs_sort_constants constants = {
        .base = clrs_task_base_constants(task, profile),
        .job = clrs_task_job_constants(task),
        .network = task->job.network,
        .arrays = 1,
    };
    if (!clrs_is_for_gpu(&constants))
        constants.base.lanes = (unsigned)clrs_smaller(profile->vector_bytes / constants.base.code_size, MOST_LANES);
    return constants;
}

/* The longest array that the short kernel takes. */
static size_t short_capacity(const clrs_task *task, const clrs_profile *profile, const clrs_sort_constants *constants)
{
    if (!clrs_is_for_gpu(constants) || constants->network)
        return CLRS_NET_MAX_WIRES;
    /* Beyond the generator's networks, only bare keys that fill every wire are worth their registers. */
    const size_t fitting = profile->register_bytes / clrs_word_size(&constants->base);
    if (task->operation == CLRS_QUANTILE)
        return clrs_smaller(fitting, TABLED_LENGTHS);
    const bool teams_are_faster =
        task->operation == CLRS_SORT && constants->base.key_size >= 4 && clrs_is_all_back_to_back(task);
    const bool is_worth_more = !constants->base.stable && !constants->job.has_mask && !task->ragged &&
                               !profile->shares_programs && !teams_are_faster;
    return is_worth_more ? fitting : clrs_smaller(fitting, CLRS_NET_MAX_WIRES);
}

/* Lengths that are only bounds share a few sizes of network. */
static unsigned round_bound(size_t length)
{
    return (unsigned)(length == 0 ? 1 : length <= 16 ? length : clrs_round_up(length, 8));
}

/* Small jobs share still fewer. */
static unsigned shared_bound(size_t length, size_t capacity)
{
    size_t bound = 8;
    while (bound < length)
        bound *= 2;
    return (unsigned)(length <= capacity ? clrs_smaller(bound, capacity) : bound);
}

/* A GPU's work-item takes several tiny arrays, so that it moves whole 32-bit parts and keeps enough loads in flight.
 */
static unsigned choose_arrays(const clrs_task *task, const clrs_profile *profile, const clrs_sort_constants *constants)
{
    if (!constants->job.exact_length || !profile->has_local_memory || !clrs_is_all_back_to_back(task))
        return 1;
    const unsigned wires = constants->wires, key_size = constants->base.key_size;
    const unsigned bytes = wires * key_size,
                   value_bytes = wires * constants->job.part_size * constants->job.value_parts;
    const unsigned enough_bytes = key_size == 1 ? 64 : 32;
    unsigned arrays = 1;
    while ((arrays * bytes < enough_bytes || arrays * bytes % 4) && 2 * arrays * wires <= 64 &&
           arrays * value_bytes <= 64)
        arrays *= 2;
    return arrays;
}

static unsigned choose_short_group(const clrs_sort_constants *constants)
{
    /* Only the ends of a work-group's columns write parts of cache lines, so the columns should be long. */
    if (constants->keys_out_access == ACCESS_COLUMNS)
        return 256;
    /* Small groups wait less for their slowest work-item, and their large local tiles fit better into a compute unit.
     */
    if (constants->keys_access == ACCESS_RAGGED || constants->wires > CLRS_NET_MAX_WIRES)
        return 64;
    return constants->arrays * constants->wires * constants->base.key_size < 32 ? 256 : 128;
}

static clrs_sort_constants short_kernel(const clrs_task *task, const clrs_profile *profile,
                                        clrs_sort_constants constants, size_t length)
{
    const clrs_job *const job = &task->job;
    constants.in_slices = task->operation == CLRS_REARRANGE && length > CLRS_NET_MAX_WIRES;
    const bool is_shared = clrs_is_shared(task, profile);
    const bool is_exact = !task->ragged && length > 0 && !constants.in_slices && !is_shared;
    const unsigned wires = is_exact              ? (unsigned)length
                           : constants.in_slices ? 32
                           : is_shared           ? shared_bound(length, short_capacity(task, profile, &constants))
                                                 : round_bound(length);
    constants.wires = constants.capacity = wires;
    constants.job.exact_length = is_exact ? wires : 0;
    constants.defers = clrs_length_bound(task) > wires && !constants.in_slices;

    constants.ranks = clrs_gives_statistics(task->operation) ? 1 : wires;
    if (task->operation == CLRS_SELECT && !is_shared) {
        constants.first_rank = (unsigned)clrs_smaller(job->rank, wires - 1);
        constants.ranks = (unsigned)clrs_smaller(job->k, wires - constants.first_rank);
    }
    if (task->operation == CLRS_MEDIAN && length % 2 && !clrs_may_lack_numbers(&constants))
        constants.base.median = MEDIAN_LOWER; /* all three are the middle key */

    if (clrs_is_for_gpu(&constants)) {
        constants.arrays = choose_arrays(task, profile, &constants);
        clrs_choose_value_parts(&constants.job, 256 / (constants.arrays * wires));
    }
    clrs_choose_accesses(task, profile, &constants);
    constants.has_ends = constants.keys_access == ACCESS_RAGGED && clrs_has(task, CLRS_ENDS);
    if (clrs_is_for_gpu(&constants))
        constants.base.group = choose_short_group(&constants);
    else if (wires > 1 && constants.keys_access == ACCESS_DIRECT)
        /* Interleaved columns may all compete for one set of a CPU's cache, so a vector uses up a whole line at once.
         */
        constants.base.lanes = constants.base.key_size == 8 ? 8 : MOST_LANES;
    /* Bare bytes get a whole register (see base.cl). Groups of arrays might seldom fill one, and beyond 16 keys the
     * gain does not repay the seconds that such a kernel takes to build. */
    if (!clrs_is_for_gpu(&constants) && constants.base.code_size == 1 && task->operation == CLRS_SORT && is_exact &&
        wires <= 16 && !job->group_size)
        constants.base.lanes = profile->vector_bytes;
    return constants;
}

/* The bytes that the kernel moves of each of the view's elements at a time. */
static size_t moved_size(const clrs_sort_constants *constants, clrs_role role)
{
    switch (clrs_roles[role].item) {
    case CLRS_ITEM_VALUE:
        return constants->job.part_size;
    case CLRS_ITEM_INDEX:
        return constants->job.out_index_size;
    case CLRS_ITEM_BYTE:
        return 1;
    case CLRS_ITEM_RESULT:
        return constants->base.converted_size ? constants->base.converted_size : constants->base.key_size;
    default:
        return constants->base.key_size;
    }
}

/* Direct access needs no local memory, except for items that are picked from it by their positions. */
static bool uses_tile(const clrs_sort_constants *constants, clrs_role role)
{
    const unsigned access = clrs_access_of(constants, role);
    const bool is_picked = role == CLRS_VALUES || (role == CLRS_KEYS && constants->base.stable);
    return access != ACCESS_NONE && (access != ACCESS_DIRECT || is_picked);
}

static unsigned tile_bytes(const clrs_sort_constants *constants)
{
    enum { VECTOR_BYTES = 16 };
    if (!clrs_is_for_gpu(constants))
        return 0;
    size_t pitch = 0;
    for (clrs_role role = 0; role < CLRS_SORTED_ROLES; role++) {
        const unsigned access = clrs_access_of(constants, role);
        const size_t columns = clrs_columns_of(constants, role), size = moved_size(constants, role);
        if (uses_tile(constants, role))
            pitch = clrs_larger(pitch, ROW_PITCH(access, columns, size));
    }
    /* A ragged range may start part of a vector in. */
    return (unsigned)clrs_round_up(pitch * constants->base.group + VECTOR_BYTES, VECTOR_BYTES);
}

size_t clrs_local_bytes(const clrs_sort_constants *constants)
{
    const clrs_base_constants *const base = &constants->base;
    if (clrs_is_for_gpu(constants))
        return GPU_LOCAL_BYTES(tile_bytes(constants), base->group) + LOOSE_LOCAL_BYTES;
    if (!constants->is_medium)
        return 0;
    return CPU_LOCAL_BYTES(constants->capacity, base->lanes * clrs_word_size(base), constants->job.part_size) +
           LOOSE_LOCAL_BYTES;
}

/* The length that the short kernel is made for. A bound that it can meet saves every other kernel. */
static size_t usual_length(const clrs_task *task, const clrs_profile *profile, const clrs_sort_constants *constants)
{
    const size_t bound = clrs_length_bound(task);
    if (bound <= short_capacity(task, profile, constants) || task->operation == CLRS_REARRANGE)
        return bound;
    return clrs_smaller(task->job.length ? task->job.length : DEFAULT_HINT, bound);
}

bool clrs_suits_short_kernel(const clrs_task *task, const clrs_profile *profile)
{
    const clrs_sort_constants common = clrs_common_sort_constants(task, profile);
    return usual_length(task, profile, &common) <= short_capacity(task, profile, &common) ||
           task->operation == CLRS_REARRANGE;
}

clrs_status clrs_choose_short_kernel(const clrs_task *task, const clrs_profile *profile, clrs_sort_constants *constants)
{
    const clrs_sort_constants common = clrs_common_sort_constants(task, profile);
    *constants = short_kernel(task, profile, common, usual_length(task, profile, &common));
    while (constants->base.group > profile->max_group || clrs_local_bytes(constants) > profile->local_bytes) {
        if (constants->base.group == 1)
            return clrs_fail(CLRS_UNSUPPORTED, "the job needs %zu bytes of local memory, and the device has %zu",
                             clrs_local_bytes(constants), profile->local_bytes);
        constants->base.group /= 2;
    }
    constants->tile_bytes = tile_bytes(constants);
    return CLRS_OK;
}
