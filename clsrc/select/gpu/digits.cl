/* The keys at any RANKS ranks of a long array, a digit at a time from the top.
 *
 * The first step counts the leading digits of all keys. Each later one counts the next digit of the keys that begin as
 * one of the wanted keys does, in a row of bins for each such beginning. The number of steps does not depend on the
 * keys. Those that still matter are usually few, and are then copied aside, so that the array is read only twice. */
#pragma once

#include "clsrc/common/rank.cl"
#include "clsrc/select/gpu/statistics.cl"
#include "clsrc/select/gpu/survivors.cl"

#define BINS (TEAM * MEMBER_BINS)

/* What is known after some steps. Wanted ranks are held in ascending order, and may repeat. */
typedef struct {
    uint bins[BINS];
    ucode prefixes[RANKS]; /* the digits found so far, and then zeros */
    uint rests[RANKS];     /* the rank among the keys that have that prefix */
    uint slots[RANKS];     /* where in that order the lower and the upper rank of each statistic are */
    uint nans;             /* and absent keys, if those have a NaN's code */
    uint absent;
    uint numbers;  /* keys that have a rank */
    uint in_range; /* in a select: keys from its first prefix to its last */
} search;

typedef struct {
    search it IN_FOURS;
    sum_memory sums;
    uint starts[TEAM]; /* how many keys are in the bins before each member's */
    uint spare[RANKS];
    uint offered; /* keys that this step tried to copy aside */
} digits_memory;

STATIC_ASSERT(search_is_as_planned, sizeof(search) == SEARCH_BYTES(BINS, RANKS, CODE_SIZE));
STATIC_ASSERT(digits_memory_fits, sizeof(digits_memory) + 16 <= DIGITS_LOCAL_BYTES(TEAM, BINS, RANKS, CODE_SIZE));

/* The low bits that are still unknown after a step. */
INLINE uint bits_after(uint step)
{
    return sub_sat((uint)KEY_BITS, FIRST_DIGIT_BITS + step * DIGIT_BITS);
}

/* The first slot whose prefix is not less than this one, or else the last. Its row of bins serves all that share it. */
INLINE uint row_of(local const search *it, ucode prefix)
{
    uint row = 0;
    for (uint step = RANKS / 2; step > 0; step /= 2)
        row += it->prefixes[row + step - 1] < prefix ? step : 0;
    return row;
}

INLINE void count_first_digits(local search *it, const source *from, uint start, uint end)
{
    uint nans = 0, absent = 0;
    for (uint next = start; next < end; next += TILE_KEYS) {
        tile keys;
        load_tile(&keys, from, next, end);
        FOR_EACH_ITEM(&keys, i) {
            atomic_inc(&it->bins[(uint)(keys.items[i] >> bits_after(0))]);
            nans += (SKIP_NAN || SPREADS_NAN || (FINDS_MIDDLE && HAS_NANS)) && keys.items[i] > LAST_NUMBER_UCODE;
        }
        absent += keys.absent;
    }
    if (nans > 0)
        atomic_add(&it->nans, nans);
    if (absent > 0)
        atomic_add(&it->absent, absent);
}

/* Counts the key's digit if it has a wanted prefix, and says whether it has. */
INLINE bool count_digit(local search *it, ucode key, uint step)
{
    const ucode rest = key & (((ucode)1 << bits_after(step - 1)) - 1), prefix = key - rest;
    const uint row = row_of(it, prefix);
    if (it->prefixes[row] != prefix)
        return false;
    atomic_inc(&it->bins[(row << DIGIT_BITS) + (uint)(rest >> bits_after(step))]);
    return true;
}

/* The greatest code that has a wanted prefix, before a step. */
INLINE ucode greatest_wanted(local const search *it, uint step)
{
    return it->prefixes[RANKS - 1] + (((ucode)1 << bits_after(step - 1)) - 1);
}

#if OPERATION == OPERATION_SELECT
/* As count_digit, for a select's two prefixes, which fit the registers. See count_ucode in interval.cl for the spare
 * bin. */
INLINE void count_at_either_end(local digits_memory *memory, ucode key, ucode low, ucode high, uint step)
{
    const ucode width = (ucode)1 << bits_after(step - 1);
    const bool is_low = key - low < width;
    const ucode rest = key - (is_low ? low : high);
    const uint bin = (is_low ? 0 : 1U << DIGIT_BITS) + (uint)(rest >> bits_after(step));
    if (PTX_CAPABILITY >= 8)
        atomic_inc(rest < width ? &memory->it.bins[bin] : &memory->offered);
    else if (rest < width)
        atomic_inc(&memory->it.bins[bin]);
}

INLINE void count_later_digits(local digits_memory *memory, const source *from, uint start, uint end, uint step,
                               const survivors *kept)
{
    const ucode low = memory->it.prefixes[0], high = memory->it.prefixes[1];
    for (uint next = start; next < end; next += TILE_KEYS) {
        tile keys;
        load_tile(&keys, from, next, end);
        FOR_EACH_ITEM(&keys, i)
            count_at_either_end(memory, keys.items[i], low, high, step);
    }
}
#else
/* It also copies the keys that it counts aside, in any order. */
INLINE void count_later_digits(local digits_memory *memory, const source *from, uint start, uint end, uint step,
                               const survivors *kept)
{
    local search *const it = &memory->it;
    const ucode low = it->prefixes[0], high = greatest_wanted(it, step);
    /* A member stops copying once it has found the copy full. CUDA's compiler would keep that flag in a register and
     * test it in several steps, so there the last entry tells. */
    bool has_space = step + 1 < STEPS;
    uint entry = has_space ? 0 : UINT_MAX;
    for (uint next = start; next < end; next += TILE_KEYS) {
        tile keys;
        load_tile(&keys, from, next, end);
        FOR_EACH_ITEM(&keys, i)
            if (is_between(keys.items[i], low, high) && count_digit(it, keys.items[i], step) &&
                (IS_CUDA ? entry <= kept->capacity : has_space)) {
                entry = atomic_inc(&memory->offered);
                has_space = entry < kept->capacity;
                if (has_space)
                    kept->codes[entry] = keys.items[i];
            }
    }
}
#endif

INLINE void count_survivors(local search *it, const survivors *kept, uint step)
{
    const uint count = kept->count_plus_1 - 1;
    ROLLED
    for (uint first = MEMBER; first < count; first += SURVIVORS_AT_ONCE * TEAM) {
        ucode codes[SURVIVORS_AT_ONCE];
        read_survivors(codes, kept, first, count);
        UNROLLED
        for (uint i = 0; i < SURVIVORS_AT_ONCE; i++)
            if (first + i * TEAM < count)
                count_digit(it, codes[i], step);
    }
}

/* Whether a select's survivors would fit, were they spread evenly over the array's `parts`. */
INLINE bool may_fit(local const search *it, const survivors *kept, uint parts)
{
    return kept->capacity > 0 && it->in_range / parts <= kept->capacity;
}

/* Counts this step's digits of the keys at the positions [start, end). The bins must be 0. */
INLINE void count_step(local digits_memory *memory, const source *from, uint start, uint end, uint parts, uint step,
                       survivors *kept)
{
    if (MEMBER == 0)
        memory->offered = 0;
    SYNC();
#if OPERATION == OPERATION_SELECT
    if (step > 0 && kept->count_plus_1 == 0 && may_fit(&memory->it, kept, parts))
        keep_in_order(kept, from, start, end, memory->it.prefixes[0], greatest_wanted(&memory->it, step),
                      memory->it.bins, &memory->sums);
    END_SYNCED_BRANCH();
#endif
    if (step == 0)
        count_first_digits(&memory->it, from, start, end);
    else if (kept->count_plus_1 == 0)
        count_later_digits(memory, from, start, end, step, kept);
    else
        count_survivors(&memory->it, kept, step);
    SYNC();
    if (OPERATION != OPERATION_SELECT && step > 0 && kept->count_plus_1 == 0 && memory->offered <= kept->capacity)
        kept->count_plus_1 = memory->offered + 1;
    SYNC();
}

/* A select wants its first and last rank. Otherwise each statistic from `first_statistic` on wants two. */
INLINE uint wanted_rank(const job_t *job, uint first_statistic, uint i, uint numbers)
{
#if OPERATION == OPERATION_SELECT
    return min(job->rank + i * (job->k - 1), max(numbers, 1U) - 1);
#else
    return rank_for_statistics(job, first_statistic, i, numbers);
#endif
}

/* The ranks follow from the number of NaNs, so they are known only once the first step has been counted. */
INLINE void choose_ranks(const job_t *job, local digits_memory *memory, array of, uint first_statistic)
{
    local search *const it = &memory->it;
    const uint absent = PADS_ABSENT_KEYS ? it->absent : 0, nans = HAS_NANS ? it->nans - absent : 0;
    const uint numbers = SPREADS_NAN && nans > 0 ? 0 : of.length - absent - (FINDS_MIDDLE ? 0 : nans);
    if (MEMBER == 0 && of.present)
        store_count(job, of, SKIP_NAN ? numbers : of.length - absent);
    FOR_OWN(i, 0, RANKS)
        memory->spare[i] = FINDS_MIDDLE ? first_wanted_rank(job, of.length, of.length - nans)
                                        : wanted_rank(job, first_statistic, i, numbers);
    SYNC();
    FOR_OWN(i, 0, RANKS) {
        const uint rank = memory->spare[i];
        uint slot = 0;
        for (uint other = 0; other < RANKS; other++)
            slot += memory->spare[other] < rank + (other < i);
        it->slots[i] = slot;
        it->rests[slot] = rank;
        it->prefixes[slot] = 0;
    }
    if (MEMBER == 0)
        it->numbers = numbers;
}

/* How many of the keys that were just counted are in the bins before this one. */
INLINE uint count_before(local const digits_memory *memory, uint bin)
{
    uint count = memory->starts[bin / MEMBER_BINS];
    for (uint i = bin - bin % MEMBER_BINS; i < bin; i++)
        count += memory->it.bins[i];
    return count;
}

/* The bin that holds the counted key of this rank. `rank` becomes its rank in that bin. */
INLINE uint bin_of_rank(local const digits_memory *memory, uint *rank)
{
    uint member = 0;
    for (uint step = TEAM / 2; step > 0; step /= 2)
        member += memory->starts[member + step] <= *rank ? step : 0;
    local const uint *const bins = memory->it.bins + member * MEMBER_BINS;
    uint bin = member * MEMBER_BINS, start = memory->starts[member], end = start;
    for (uint i = 0; i < MEMBER_BINS - 1; i++) {
        end += bins[i];
        bin += end <= *rank;
        start = end <= *rank ? end : start;
    }
    *rank -= start;
    return bin;
}

INLINE void clear_search_bins(local search *it)
{
    local uint4 *const own = fours_of(it->bins) + MEMBER;
    for (uint i = 0; i < MEMBER_BINS / 4; i++)
        own[i * TEAM] = MAKE(uint4)(0);
}

/* Adds the digit that was just counted to every prefix, and clears the bins. */
INLINE void choose_digits(local digits_memory *memory, uint step, uint k)
{
    local search *const it = &memory->it;
    /* Members begin at different ones of their own bins, and so use different banks. */
    local const uint4 *const own = fours_of(it->bins) + MEMBER * (MEMBER_BINS / 4);
    uint sum = 0, total;
    for (uint i = 0; i < MEMBER_BINS / 4; i++)
        sum += sum_of_four(own[(i + MEMBER * MEMBER_BINS / 32) % (MEMBER_BINS / 4)]);
    FOR_OWN(slot, 0, RANKS)
        memory->spare[slot] = row_of(it, it->prefixes[slot]) << DIGIT_BITS;
    memory->starts[MEMBER] = sum_before(sum, &memory->sums, &total);
    SYNC();
    FOR_OWN(slot, 0, RANKS) {
        const uint row_start = memory->spare[slot];
        uint rank = count_before(memory, row_start) + it->rests[slot];
        const uint bin = bin_of_rank(memory, &rank);
        it->prefixes[slot] += (ucode)(bin - row_start) << bits_after(step);
        it->rests[slot] = rank;
        if (OPERATION == OPERATION_SELECT)
            memory->spare[slot] = slot == 0 ? rank : it->bins[bin] - rank - 1;
    }
    SYNC();
    /* The keys that share a prefix with either end, and lie beyond it. */
    if (OPERATION == OPERATION_SELECT && MEMBER == 0)
        it->in_range = min(k, it->numbers) + memory->spare[0] + memory->spare[1];
    clear_search_bins(it);
}
