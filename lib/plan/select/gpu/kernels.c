#include "lib/plan/select/gpu/kernels.h"

#include "lib/base/arithmetic.h"
#include "lib/base/error.h"
#include "lib/plan/sort/access.h"

enum {
    LARGEST_TEAM = 256,
    ITEMS_STEP = 8,  /* tiles come in multiples of this many keys for each work-item, so that lengths share programs */
    SIMD_WIDTH = 32, /* a work-group of teams is no wider, since they all wait for the slowest */
    SMALLEST_TEAM = 4,
    LARGEST_CAPACITY = 2 * CLRS_MOST_TOP_RANKS,
    SMALLEST_CAPACITY = 8,
    DIGIT_BINS = 4096,
    FEW_QUANTILES = 24, /* up to which finding each by itself is quicker than sorting */
};

static unsigned power_of_two_from(size_t least)
{
    unsigned power = 1;
    while (power < least)
        power *= 2;
    return power;
}

static unsigned log_of(unsigned power_of_two)
{
    return (unsigned)__builtin_ctz(power_of_two);
}

static size_t clamp(size_t size, size_t least, size_t most)
{
    return clrs_smaller(clrs_larger(size, least), most);
}

size_t clrs_count_statistics(const clrs_task *task)
{
    return task->operation == CLRS_QUANTILE ? task->job.k : 1;
}

/* ---- Tiles ---- */

static unsigned largest_group(const clrs_profile *profile)
{
    return clrs_power_of_two_within(clrs_smaller(profile->max_group, LARGEST_TEAM));
}

/* The most keys that a work-item holds. They take half of its registers. */
static unsigned most_items(const clrs_task *task, const clrs_profile *profile)
{
    const size_t code_size = clrs_larger(clrs_item_size(&task->job, CLRS_KEYS), 4);
    return (unsigned)clamp(profile->register_bytes / 2 / code_size / ITEMS_STEP * ITEMS_STEP, ITEMS_STEP, 64);
}

/* The kernels for long arrays do best with many work-groups, each with just enough bytes on their way. */
static unsigned long_items(const clrs_task *task, const clrs_profile *profile)
{
    return (unsigned)clrs_smaller(64 / clrs_item_size(&task->job, CLRS_KEYS), most_items(task, profile) / 2);
}

static bool wants_first_ranks(const clrs_task *task)
{
    return task->operation == CLRS_SELECT && !task->finds_middle && task->job.rank + task->job.k <= CLRS_MOST_TOP_RANKS;
}

size_t clrs_longest_resident(const clrs_task *task, const clrs_profile *profile)
{
    const size_t longest = (size_t)largest_group(profile) * most_items(task, profile);
    /* A top-k reads a longer array only once too, and with fewer registers. More ranks would take a round for each
     * candidate list. In a ragged batch, leaving those arrays would need a list. */
    if (task->ragged || task->operation != CLRS_SELECT)
        return longest;
    return wants_first_ranks(task) ? longest / 4 : task->job.k > CLRS_MOST_TOP_RANKS ? longest / 2 : longest;
}

/* One team to a work-group, each of whose members holds `items` keys. */
static clrs_select_constants common_constants(const clrs_task *task, const clrs_profile *profile, unsigned team,
                                              unsigned items)
{
    clrs_select_constants constants = {.base = clrs_task_base_constants(task, profile),
                                       .job = clrs_task_job_constants(task)};
    /* A value goes straight from memory to memory, and small parts keep it from taking registers on the way. */
    clrs_choose_value_parts(&constants.job, 16);
    constants.team = constants.base.group = team;
    constants.adjacent = clrs_has_adjacent_keys(task);
    constants.vector_keys = constants.adjacent ? (unsigned)clrs_smaller(16 / constants.base.key_size, 8) : 1;
    constants.vectors = (unsigned)clrs_divide_up(items, constants.vector_keys);
    return constants;
}

/* ---- Kernels with a candidate list ---- */

static size_t candidates_local_bytes(const clrs_select_constants *constants)
{
    const size_t team = constants->team;
    return constants->base.group / team *
           TEAM_LOCAL_BYTES(team, team * constants->member_bins, (size_t)constants->capacity, (size_t)constants->ranks,
                            constants->base.code_size);
}

/* Gives up what is missed least. The candidate list keeps `least_capacity`, a power of two. False if nothing is left to
 * give up.
 */
static bool shrink_candidates(clrs_select_constants *constants, size_t least_capacity)
{
    const bool capacity_is_large = constants->capacity > least_capacity && constants->capacity > 2 * constants->team;
    if (constants->base.group > constants->team)
        constants->base.group /= 2;
    else if (constants->ranks > 2 && 4 * constants->ranks > constants->capacity)
        constants->ranks /= 2;
    else if (constants->member_bins > 4)
        constants->member_bins /= 2;
    else if (constants->capacity > least_capacity && (capacity_is_large || constants->team == 1))
        constants->capacity /= 2;
    else if (constants->team > 1)
        constants->base.group = constants->team /= 2;
    else
        return false;
    return true;
}

static bool fit_candidates(clrs_select_constants *constants, size_t least_capacity, const clrs_profile *profile)
{
    const unsigned least_power = power_of_two_from(clrs_larger(least_capacity, SMALLEST_CAPACITY));
    while (candidates_local_bytes(constants) > profile->local_bytes)
        if (!shrink_candidates(constants, least_power))
            return false;
    return true;
}

static clrs_status refuse(size_t needed, const clrs_profile *profile)
{
    return clrs_fail(CLRS_UNSUPPORTED, "the job needs %zu bytes of local memory, and the device has %zu", needed,
                     profile->local_bytes);
}

/* A candidate list for `wanted` neighbouring ranks. With one or two, it holds as many keys as cost no more to rank than
 * to narrow down by another histogram. */
static unsigned capacity_for(size_t wanted, size_t length)
{
    const size_t cheap = length <= 512 ? 32 : length <= 2048 ? 64 : 128;
    return power_of_two_from(clamp(clrs_smaller(2 * wanted, length), cheap, LARGEST_CAPACITY));
}

/* The smallest team that can hold the keys, as each member has costs that more keys share. */
static clrs_select_constants resident_constants(const clrs_task *task, const clrs_profile *profile, size_t length,
                                                size_t wanted)
{
    const unsigned most = largest_group(profile), capacity = capacity_for(wanted, length);
    const size_t for_keys = power_of_two_from(clrs_divide_up(length, most_items(task, profile)));
    const unsigned team = (unsigned)clamp(clrs_larger(for_keys, capacity / 8), SMALLEST_TEAM, most);
    const size_t items = clrs_round_up(clrs_divide_up(length, team), ITEMS_STEP);

    clrs_select_constants constants = common_constants(task, profile, team, (unsigned)items);
    constants.capacity = capacity;
    constants.member_bins = team < 32 ? 8 : 4;
    constants.teams_alternate = clrs_has_interleaved_keys(task);
    constants.base.group = (unsigned)clamp(constants.teams_alternate ? SIMD_WIDTH * team : SIMD_WIDTH, team, most);
    if (capacity > COUNTED_RANKS(capacity))
        constants.base.group = team;
    return constants;
}

static unsigned ranks_for(const clrs_task *task)
{
    return power_of_two_from(2 * clrs_count_statistics(task));
}

/* False if the task is no top-k for this kernel, or does not fit the device as one. */
static bool choose_resident_top(const clrs_task *task, const clrs_profile *profile, size_t length,
                                clrs_select_constants *constants)
{
    /* A top-k also sorts the ranks before the first that is wanted, and gains nothing if it keeps most keys. */
    const size_t end = task->job.rank + task->job.k;
    if (!wants_first_ranks(task) || task->job.rank > task->job.k + 8 || 2 * end > length)
        return false;
    *constants = resident_constants(task, profile, length, end);
    constants->is_top = true;
    const unsigned team = constants->team;
    return fit_candidates(constants, 2 * end, profile) && constants->team == team;
}

clrs_status clrs_choose_resident(const clrs_task *task, const clrs_profile *profile, size_t length,
                                 clrs_select_constants *constants)
{
    const bool is_select = task->operation == CLRS_SELECT;
    if (profile->shares_programs) {
        /* One program serves all ranks, and a wide range of lengths. */
        const size_t longest = length <= 512 ? 512 : length <= 4096 ? 4096 : clrs_longest_resident(task, profile);
        const size_t shared = clrs_smaller(longest, clrs_longest_resident(task, profile));
        *constants = resident_constants(task, profile, shared, shared / 16);
        constants->ranks = is_select ? 0 : ranks_for(task) <= 8 ? 8 : 2 * CLRS_MAX_QUANTILES;
    } else if (choose_resident_top(task, profile, length, constants)) {
        return CLRS_OK;
    } else {
        const bool has_many = clrs_count_statistics(task) > FEW_QUANTILES;
        *constants = resident_constants(task, profile, length, has_many ? length : is_select ? task->job.k : 2);
        constants->ranks = is_select ? 0 : ranks_for(task);
    }
    if (!fit_candidates(constants, 0, profile))
        return refuse(candidates_local_bytes(constants), profile);
    constants->in_batches = constants->ranks > 0 && constants->ranks < ranks_for(task);
    return CLRS_OK;
}

/* ---- The search by digits ---- */

static size_t digits_local_bytes(const clrs_select_constants *constants)
{
    const size_t team = constants->team;
    return DIGITS_LOCAL_BYTES(team, team * constants->member_bins, (size_t)constants->ranks, constants->base.code_size);
}

static clrs_status choose_digits(const clrs_task *task, const clrs_profile *profile, unsigned team,
                                 clrs_select_constants *constants)
{
    const unsigned key_bits = 8 * (unsigned)clrs_item_size(&task->job, CLRS_KEYS);
    *constants = common_constants(task, profile, team, long_items(task, profile));
    constants->is_long = true;
    constants->ranks = ranks_for(task);
    unsigned bins = key_bits == 8 ? 4 * (unsigned)clrs_larger(constants->team, 64) : DIGIT_BINS;
    constants->member_bins = bins / constants->team;
    while (digits_local_bytes(constants) > profile->local_bytes) {
        if (bins == 16)
            return refuse(digits_local_bytes(constants), profile);
        bins /= 2;
        constants->team = constants->base.group = (unsigned)clrs_smaller(constants->team, bins / 4);
        constants->ranks = (unsigned)clrs_smaller(constants->ranks, bins / 8);
        constants->member_bins = bins / constants->team;
    }

    constants->first_digit_bits = (unsigned)clrs_smaller(log_of(bins), key_bits);
    constants->in_batches = constants->ranks < ranks_for(task);
    constants->steps = 1;
    if (constants->first_digit_bits < key_bits) {
        constants->digit_bits = log_of(bins / constants->ranks);
        constants->steps += (unsigned)clrs_divide_up(key_bits - constants->first_digit_bits, constants->digit_bits);
    }
    return CLRS_OK;
}

clrs_status clrs_choose_long(const clrs_task *task, const clrs_profile *profile, clrs_select_constants *constants)
{
    if (wants_first_ranks(task)) {
        const size_t end = task->job.rank + task->job.k;
        const unsigned team = (unsigned)clrs_smaller(end <= 128 ? 128 : LARGEST_TEAM, largest_group(profile));
        *constants = common_constants(task, profile, team, long_items(task, profile));
        constants->is_long = constants->is_top = true;
        constants->member_bins = 4;
        /* Each time that the candidate list fills up costs a histogram, so it is larger than for one tile. */
        constants->capacity = end <= 16 ? 128 : end <= 128 ? 512 : LARGEST_CAPACITY;
        if (fit_candidates(constants, 2 * end, profile))
            return CLRS_OK;
    }
    return choose_digits(task, profile, largest_group(profile), constants);
}

clrs_status clrs_choose_few_long(const clrs_task *task, const clrs_profile *profile, clrs_select_constants *constants)
{
    return choose_digits(task, profile, CLRS_GROUP_FOR_FEW, constants);
}

/* ---- Variants ---- */

const clrs_constant clrs_select_table[] = {
#define CONSTANT CLRS_CONSTANT_ENTRY
#include "clsrc/select/gpu/constants.inc"
    {NULL, NULL},
};

unsigned clrs_add_select_variant(clrs_plan *plan, const clrs_select_constants *constants)
{
    static const clrs_kernel kernels[] = {
        {"clsrc/select/gpu/resident.cl", {clrs_base_table, clrs_job_table, clrs_select_table}, NULL},
        {"clsrc/select/gpu/long_top.cl", {clrs_base_table, clrs_job_table, clrs_select_table}, NULL},
        {"clsrc/select/gpu/long_ranks.cl", {clrs_base_table, clrs_job_table, clrs_select_table}, NULL},
    };
    const clrs_kernel *const kernel = &kernels[!constants->is_long ? 0 : constants->is_top ? 1 : 2];
    return clrs_add_variant(plan, kernel, constants, sizeof *constants);
}
