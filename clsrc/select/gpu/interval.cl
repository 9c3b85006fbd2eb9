/* An interval: a range of an array's stable order that holds some wanted ranks.
 *
 * It is narrowed by counting its keys in a histogram and keeping the bins that hold those ranks. The bins divide the
 * interval's own range of codes, so keys that lie close together are told apart as soon as any others. Where all its
 * keys tie, the bins divide their positions instead.
 *
 * Nothing is sampled: a histogram that is kept to one rank settles as many bits of its code as a digit of a radix
 * select would, so no order or spread of the keys can make the search longer than that. */
#pragma once

#include "clsrc/select/gpu/candidates.cl"

#define BINS (TEAM * MEMBER_BINS)

/* Whether there may be several rounds that would each begin by counting all the keys. */
#define SHARES_FIRST_HISTOGRAM (RANKS > 2 && CAPACITY < TILE_KEYS)

typedef struct {
    ucode low, high;
    uint from, to; /* the positions that count. Only where `low` is `high` can they be fewer than all. */
    uint before;   /* keys that come before the interval */
    uint count;    /* keys in it */
} interval;

/* A bin, and how many of the counted keys come before its start and before its end. */
typedef struct {
    uint number, start, end;
} bin;

typedef struct {
    uint bins[BINS + 4] IN_FOURS; /* all 0 between one histogram and the next, but for the spare ones */
    least_memory least;
    sum_memory sums;
    candidate_list list;
    uint4 found[2]; /* the bins of two ranks */
#if RANKS > 0
    uint wanted_ranks[RANKS] IN_FOURS;
    ucode found_codes[RANKS];
#endif
#if SHARES_FIRST_HISTOGRAM
    uint4 first_bins[RANKS]; /* of the wanted ranks, in the histogram of all the keys */
#endif
} team_memory;

/* Neighbouring teams are an odd number of vectors apart, so that they use different banks for the same entry. */
typedef struct {
    team_memory memory;
    uint4 padding[1 + sizeof(team_memory) / sizeof(uint4) % 2];
} padded_team_memory;

STATIC_ASSERT(team_memory_fits,
              sizeof(padded_team_memory) + 32 <= TEAM_LOCAL_BYTES(TEAM, BINS, CAPACITY, RANKS, CODE_SIZE));

/* Each member looks after some neighbouring bins. */
INLINE local uint4 *own_bins(local team_memory *memory)
{
    return fours_of(memory->bins) + MEMBER * (MEMBER_BINS / 4);
}

INLINE void clear_bins(local team_memory *memory)
{
    local uint4 *const own = own_bins(memory);
    UNROLLED
    for (uint i = 0; i < MEMBER_BINS / 4; i++)
        own[i] = MAKE(uint4)(0);
}

/* The least shift that brings every distance up to `width` below BINS. */
INLINE uint shift_for(ucode width)
{
    return sub_sat(8 * CODE_SIZE - (uint)clz(width), 31 - clz((uint)BINS));
}

/* Writes down which of this member's bins holds the rank, if any does. The last bin takes ranks that no key has. */
INLINE void find_in_own_bins(const uint *starts, uint rank, local uint4 *found)
{
    if (rank < starts[0] || (rank >= starts[MEMBER_BINS] && MEMBER < TEAM - 1))
        return;
    /* The distances to the nearest start on either side. Those to the wrong side wrap round and are great. */
    uint number = MEMBER * MEMBER_BINS, back = rank - starts[0], ahead = starts[MEMBER_BINS] - (rank + 1);
    UNROLLED
    for (uint i = 1; i < MEMBER_BINS; i++) {
        number += starts[i] <= rank;
        back = min(back, rank - starts[i]);
        ahead = min(ahead, starts[i] - (rank + 1));
    }
    *found = MAKE(uint4)(number, rank - back, rank + 1 + ahead, 0);
}

/* How many of the keys that were just counted come before each of this member's bins, and before their end. It clears
 * the histogram. */
INLINE void take_starts(uint *starts, local team_memory *memory)
{
    SYNC();
    uint total;
    starts[0] = 0;
    local const uint4 *const own = own_bins(memory);
    UNROLLED
    for (uint i = 0; i < MEMBER_BINS; i += 4) {
        const uint4 counts = own[i / 4];
        starts[i + 1] = starts[i] + counts.s0;
        starts[i + 2] = starts[i + 1] + counts.s1;
        starts[i + 3] = starts[i + 2] + counts.s2;
        starts[i + 4] = starts[i + 3] + counts.s3;
    }
    clear_bins(memory);
    const uint before = sum_before(starts[MEMBER_BINS], &memory->sums, &total);
    UNROLLED
    for (uint i = 0; i <= MEMBER_BINS; i++)
        starts[i] += before;
}

INLINE void read_bin(bin *to, uint4 found)
{
    to->number = found.s0, to->start = found.s1, to->end = found.s2;
}

/* Finds the bins of two ranks among the keys that were just counted, and clears the histogram. A top-k has one rank. */
INLINE void find_bins(local team_memory *memory, uint first_rank, uint last_rank, bin *first, bin *last)
{
    uint starts[MEMBER_BINS + 1];
    take_starts(starts, memory);
    find_in_own_bins(starts, first_rank, &memory->found[0]);
    if (!IS_TOP)
        find_in_own_bins(starts, last_rank, &memory->found[1]);
    SYNC();
    read_bin(first, memory->found[0]);
    read_bin(last, memory->found[IS_TOP ? 0 : 1]);
}

/* The greatest distance from the interval's start that the bin holds. */
INLINE ucode end_of_bin(uint number, uint shift, ucode width)
{
    return number >= width >> shift ? width : ((ucode)(number + 1) << shift) - 1;
}

/* Here and below, the keys are those of the tile and the first `listed` of the candidate list. This moves the ends of
 * the interval in to its least and greatest codes. */
INLINE void fit_interval(interval *it, const tile *keys, uint listed, local team_memory *memory)
{
    /* Distances from either end. Those of keys outside the interval wrap round to more than its width. */
    ucode from_low = ~(ucode)0, from_high = ~(ucode)0;
    FOR_EACH_ITEM(keys, i) {
        from_low = min(from_low, keys->items[i] - it->low);
        from_high = min(from_high, it->high - keys->items[i]);
    }
    FOR_OWN(entry, 0, listed) {
        from_low = min(from_low, memory->list.codes[entry] - it->low);
        from_high = min(from_high, it->high - memory->list.codes[entry]);
    }
    take_least(&from_low, &from_high, &memory->least);
    if (from_low <= it->high - it->low) {
        it->low += from_low;
        it->high -= from_high;
    }
}

/* NVIDIA's GPUs count any number of keys in one bin at once. So keys that are not in the interval go to a spare bin,
 * which is quicker than a branch around each. */
INLINE void count_ucode(local uint *bins, ucode key, const interval *in, uint shift)
{
    if (PTX_CAPABILITY >= 8 && !IS_TOP)
        atomic_inc(&bins[is_between(key, in->low, in->high) ? (uint)((key - in->low) >> shift) : BINS]);
    else if (is_between(key, in->low, in->high))
        atomic_inc(&bins[(uint)((key - in->low) >> shift)]);
}

INLINE bool is_tie_in(const interval *it, ucode key, uint position)
{
    return (key == it->high) & (position - it->from <= it->to - it->from);
}

INLINE void count_position(local uint *bins, ucode key, uint position, const interval *in, uint shift)
{
    if (is_tie_in(in, key, position))
        atomic_inc(&bins[(position - in->from) >> shift]);
}

/* Only a select cares which of several equal keys has a rank. */
INLINE bool goes_by_position(const interval *it)
{
    return OPERATION == OPERATION_SELECT && it->low == it->high;
}

/* From the first to the last of whichever its bins divide. */
INLINE ucode width_of(const interval *it)
{
    const ucode of_positions = it->to - it->from, of_codes = it->high - it->low;
    return goes_by_position(it) ? of_positions : of_codes;
}

INLINE void count_interval(const interval *it, uint shift, const tile *keys, uint listed, local team_memory *memory)
{
    local const candidate_list *const list = &memory->list;
    if (goes_by_position(it)) {
        const uint first = first_vector_position(keys);
        FOR_EACH_ITEM(keys, i)
            count_position(memory->bins, keys->items[i], position_of_item(keys, first, i), it, shift);
        FOR_OWN(entry, 0, listed)
            count_position(memory->bins, list->codes[entry], list->positions[entry], it, shift);
    } else if (!IS_TOP && it->count == keys->length) {
        FOR_EACH_ITEM(keys, i)
            atomic_inc(&memory->bins[(uint)((keys->items[i] - it->low) >> shift)]);
    } else {
        FOR_EACH_ITEM(keys, i)
            count_ucode(memory->bins, keys->items[i], it, shift);
        FOR_OWN(entry, 0, listed)
            count_ucode(memory->bins, list->codes[entry], it, shift);
    }
}

/* Narrows the interval to the bins from `first` to `last`. Where those would have too many keys and be hardly narrower,
 * it gives up the later ranks: all those of the last bin if that is enough, and otherwise all beyond the first bin. */
INLINE void keep_bins(interval *it, uint shift, bin first, bin last)
{
    const bool is_narrower = shift > 0 && last.number - first.number < BINS / 4;
    if (last.number > first.number && last.end - first.start > CAPACITY && !is_narrower) {
        const bool is_enough = last.start - first.start <= CAPACITY;
        last.number = is_enough ? last.number - 1 : first.number;
        last.end = is_enough ? last.start : first.end;
    }
    it->before += first.start;
    it->count = last.end - first.start;
    const bool by_position = goes_by_position(it);
    const ucode start = (ucode)first.number << shift, end = end_of_bin(last.number, shift, width_of(it));
    const ucode low = it->low, high = it->high;
    const uint from = it->from, to = it->to;
    it->low = by_position ? low : low + start;
    it->high = by_position ? high : low + end;
    it->from = by_position ? from + (uint)start : from;
    it->to = by_position ? from + (uint)end : to;
}

/* A top-k will list the keys before the interval too. A median has no need to list keys that all tie. */
INLINE bool is_too_wide(const interval *it, uint most_keys)
{
    return (IS_TOP ? it->before : 0) + it->count > most_keys && (OPERATION == OPERATION_SELECT || it->low != it->high);
}

/* Whether most of `counted` keys fell into the bins that were kept. They may then well have a single value, which more
 * bins would be slow to find. */
INLINE bool is_crowded(const interval *it, uint counted)
{
    return it->count > counted / 2 && it->low != it->high;
}

enum { WANTS_NARROWING = 1, WANTS_FITTING = 2 };

/* Narrows the interval until it has at most `most_keys`. It keeps `first_rank`, and if it can all ranks up to
 * `last_rank`, which must be less than CAPACITY / 2 further. It is fitted first if `is_loose`. */
INLINE void narrow(interval *it, bool is_loose, uint first_rank, uint last_rank, uint most_keys, const tile *keys,
                   uint listed, local team_memory *memory, local vote_memory *votes)
{
    uint wishes = vote(is_too_wide(it, most_keys) ? WANTS_NARROWING | (is_loose ? WANTS_FITTING : 0) : 0, votes);
    while (wishes != 0) {
        if (wishes & WANTS_FITTING)
            fit_interval(it, keys, listed, memory);
        const bool narrows = is_too_wide(it, most_keys);
        const uint shift = shift_for(width_of(it)), count = it->count;
        if (narrows)
            count_interval(it, shift, keys, listed, memory);
        bin first, last;
        find_bins(memory, first_rank - it->before, min(last_rank - it->before, count - 1), &first, &last);
        if (narrows)
            keep_bins(it, shift, first, last);

        wishes =
            vote(is_too_wide(it, most_keys) ? WANTS_NARROWING | (is_crowded(it, count) ? WANTS_FITTING : 0) : 0, votes);
    }
}

/* The items from the code `low` to the end of the interval, but for ties whose positions it leaves out. */
INLINE marks mark_interval(const tile *keys, ucode low, const interval *it, uint length)
{
    marks found = mark_between(keys, low, it->high);
    if (OPERATION == OPERATION_SELECT && it->to - it->from < length - 1) {
        marks left_out = {0};
        const uint first = first_vector_position(keys);
        FOR_EACH_ITEM(keys, i)
            mark_if((keys->items[i] == it->high) & !is_tie_in(it, it->high, position_of_item(keys, first, i)),
                    &left_out, i);
        unmark(&found, left_out);
    }
    return found;
}
