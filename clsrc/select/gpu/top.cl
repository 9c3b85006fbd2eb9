/* The first few ranks of an array, in one read.
 *
 * A bound that only a few more keys reach than are wanted is guessed from the first tile, and the keys that reach it
 * are listed. Ties, or better keys in later tiles, may make them too many. Then the bound is worked out exactly. */
#pragma once

#include "clsrc/common/rank.cl"
#include "clsrc/select/gpu/interval.cl"

/* Each member deals its keys into this many subsets. */
#define SUBSETS 8

/* The `wanted`-th least of the team's subsets, to within a bin, where it is known to be in [low, high]. Outliers can
 * crowd more than `most` subsets into the bins up to that one. Counting the few subsets again then saves counting every
 * key. */
INLINE ucode find_subset(const ucode *least, uint wanted, uint most, ucode low, ucode high, local team_memory *memory,
                         local vote_memory *votes)
{
    for (uint before = 0;;) {
        const uint shift = shift_for(high - low);
        UNROLLED
        for (uint subset = 0; subset < SUBSETS; subset++)
            if (least[subset] - low < high - low)
                atomic_inc(&memory->bins[(uint)((least[subset] - low) >> shift)]);
        bin found, same;
        find_bins(memory, wanted - 1 - before, wanted - 1 - before, &found, &same);
        high = low + end_of_bin(found.number, shift, high - low);
        const bool is_too_full = before + found.end > most && shift > 0;
        if (!vote(is_too_full, votes))
            return high;

        /* As in fit_interval. A team that is done goes on with an empty range. */
        low = is_too_full ? low + ((ucode)found.number << shift) : high;
        before = is_too_full ? before + found.start : 0;
        ucode from_low = high - low, from_high = high - low;
        UNROLLED
        for (uint subset = 0; subset < SUBSETS; subset++) {
            from_low = min(from_low, least[subset] - low);
            from_high = min(from_high, high - least[subset]);
        }
        take_least(&from_low, &from_high, &memory->least);
        low += from_low;
        high -= from_high;
    }
}

/* The least codes of any n subsets are those of n different keys. So the `wanted`-th least of them is a bound that at
 * least `wanted` keys reach, and in most orders hardly more. It aims at no more than `most`. */
INLINE ucode guess_bound(const tile *keys, uint wanted, uint most, local team_memory *memory, local vote_memory *votes)
{
    ucode least[SUBSETS];
    UNROLLED
    for (uint subset = 0; subset < SUBSETS; subset++)
        least[subset] = GREATEST_UCODE;
    FOR_EACH_ITEM(keys, i)
        if (i >= LOOSE)
            least[(i - LOOSE) % SUBSETS] = min(least[(i - LOOSE) % SUBSETS], keys->items[i]);

    /* The histogram need only reach as far as the worst of the fewest and longest subsets that are still enough. */
    ucode joined[SUBSETS], worst = 0;
    UNROLLED
    for (uint subset = 0; subset < SUBSETS; subset++) {
        joined[subset] = least[subset];
        worst = max(worst, least[subset]);
    }
    UNROLLED
    for (uint subsets = SUBSETS / 2; subsets > 0; subsets /= 2) {
        ucode worst_joined = 0;
        UNROLLED
        for (uint subset = 0; subset < SUBSETS / 2; subset++)
            if (subset < subsets) {
                joined[subset] = min(joined[subset], joined[subset + subsets]);
                worst_joined = max(worst_joined, joined[subset]);
            }
        worst = wanted <= subsets * TEAM ? worst_joined : worst;
    }
    ucode low = joined[0], from_top = ~worst;
    take_least(&low, &from_top, &memory->least);

    const ucode high = wanted <= SUBSETS * TEAM ? min(~from_top, LAST_UCODE) : LAST_UCODE;
    return find_subset(least, wanted, most, min(low, high), high, memory, votes);
}

/* Removes those of the first `listed` entries that come after the interval. The list's count must be 0. */
INLINE void weed_candidates(local candidate_list *list, uint listed, const interval *it)
{
    for (uint first = 0; first < listed; first += TEAM) {
        const uint entry = min(first + MEMBER, listed - 1), position = list->positions[entry];
        const ucode key = list->codes[entry];
        SYNC();
        if (first + MEMBER < listed && (key < it->high || is_tie_in(it, key, position))) {
            const uint kept = atomic_inc(&list->count);
            list->codes[kept] = key;
            list->positions[kept] = position;
        }
    }
}

/* Leaves the candidate list sorted, and beginning with the first `wanted` ranks of the keys at the positions [start,
 * end). Returns its length, which is less than `wanted` only if there are no more keys. `wanted` is at most CAPACITY
 * / 2. */
INLINE uint find_top(const source *from, uint start, uint end, uint wanted, local team_memory *memory,
                     local vote_memory *votes)
{
    local candidate_list *const list = &memory->list;
    /* An exact bound leaves no more keys than this. Twice as many are cheaper to sort than to narrow once more. */
    const uint few = wanted + max(wanted / 4, (uint)CAPACITY / 8),
               worth_sorting = min(max(2 * wanted, few), (uint)CAPACITY);
    uint listed = 0, fetched = 0;
    ucode bound = LAST_UCODE;

    uint next = start;
    do {
        tile keys;
        load_tile(&keys, from, next, end);
        if (next == start) {
            if (MEMBER == 0)
                list->count = 0;
            bound = guess_bound(&keys, wanted, worth_sorting, memory, votes);
        }
        next += TILE_KEYS;

        /* Once enough keys are listed, a later one that only ties with the bound has no chance. */
        const bool is_full = listed >= wanted;
        SYNC();
        if (bound > 0 || !is_full)
            list_marked(list, &keys, mark_between(&keys, 0, bound - is_full));
        SYNC();
        const uint offered = list->count, most = IS_LONG && next < end ? CAPACITY : worth_sorting;
        const bool are_too_many = vote(offered > most, votes);
        if (IS_LONG && offered <= CAPACITY)
            empty_tile(&keys);
        if (!are_too_many || (IS_LONG && offered <= CAPACITY))
            listed = offered;

        if (are_too_many) {
            fetch_codes(list, from, fetched, listed);
            if (MEMBER == 0)
                list->count = 0;
            interval best = {0, bound, start, end - 1, 0, offered};
            narrow(&best, true, wanted - 1, wanted - 1, few, &keys, listed, memory, votes);
            best.from = start;
            bound = best.high;
#if IS_LONG
            weed_candidates(list, listed, &best);
            SYNC();
            fetched = list->count;
            SYNC();
#endif
            list_marked(list, &keys, mark_interval(&keys, 0, &best, end - start));
            SYNC();
            listed = list->count;
        }
    } while (IS_LONG && next < end);

    fetch_codes(list, from, fetched, listed);
    sort_candidates(list, listed);
    return listed;
}

/* Stores the job's ranks from the `listed` keys that find_top has left. With `positions`, those were not the array's
 * own keys but copies, and that says where in the array each came from. */
INLINE void store_top(const job_t *job, array of, local const candidate_list *list, uint listed,
                      global const uint *positions)
{
#if OPERATION == OPERATION_SELECT
    FOR_OWN(rank, job->rank, min(job->rank + job->k, listed)) {
        const uint position = position_of_rank(list, rank);
        store_rank(job, of, rank - job->rank, positions ? positions[position] : position);
    }
    of.length = listed;
    fill_missing_ranks(job, of, MEMBER, TEAM);
#endif
}
