/* Any ranks of an array that fits one tile.
 *
 * Each round narrows an interval around the next wanted ranks until its keys fit the candidate list, sorts them there,
 * and writes the results that they hold. One round is nearly always enough for a median, a quantile or a few ranks. */
#pragma once

#include "clsrc/common/rank.cl"
#include "clsrc/select/gpu/interval.cl"
#include "clsrc/select/gpu/statistics.cl"

#if PADS_ABSENT_KEYS
STATIC_ASSERT(two_counts_fit_one_sum, TILE_KEYS <= 0xFFFF);

/* An interval around the keys that are present, and in `counted` how many of those the job counts. The greatest
 * integer of a code's size is ABSENT_UCODE too, so the interval leaves it out: it has all the ranks that follow. */
INLINE interval present_keys(const tile *keys, local team_memory *memory, uint *counted)
{
    interval all = {0, HAS_NANS ? LAST_NUMBER_UCODE : ABSENT_UCODE - 1, 0, keys->length - 1, 0, 0};
    uint own = keys->absent << 16, sums;
    FOR_EACH_ITEM(keys, i)
        own += keys->items[i] <= all.high;
    sum_before(own, &memory->sums, &sums);
    all.count = sums & 0xFFFF;
    *counted = SKIP_NAN ? all.count : keys->length - (sums >> 16);
    fit_interval(&all, keys, 0, memory);
    if (SPREADS_NAN && all.count < *counted)
        all.count = 0;
    return all;
}
#endif

/* An interval around all the keys that have a rank. It has none if a NaN makes every result NaN. */
INLINE interval whole_array(const tile *keys, local team_memory *memory)
{
    interval all = {0, SKIP_NAN ? LAST_UCODE : ~(ucode)0, 0, keys->length - 1, 0, keys->length};
#if SKIP_NAN
    uint numbers = 0;
    FOR_EACH_ITEM(keys, i)
        numbers += keys->items[i] <= LAST_UCODE;
    sum_before(numbers, &memory->sums, &all.count);
#endif
    fit_interval(&all, keys, 0, memory);
    if (SPREADS_NAN && all.high > LAST_NUMBER_UCODE)
        all.count = 0;
    return all;
}

#if OPERATION == OPERATION_SELECT
/* The items of `it`, or in a round that `goes_on` all those from the end of `earlier` to the end of `it`. */
INLINE marks mark_onwards(const tile *keys, const interval *earlier, interval it, bool goes_on)
{
    it.from = goes_on ? 0 : it.from;
    marks found = mark_interval(keys, goes_on ? earlier->high : it.low, &it, keys->length);
    if (goes_on) {
        marks listed = {0};
        const uint first = first_vector_position(keys);
        FOR_EACH_ITEM(keys, i)
            mark_if((keys->items[i] == earlier->high) & (position_of_item(keys, first, i) <= earlier->to), &listed, i);
        unmark(&found, listed);
    }
    return found;
}

/* The first round looks for both ends of its ranks, and crowded keys can make it give up all but the first. So later
 * rounds look only for their last rank, and list every key from the end of the round before. Each of them gives
 * CAPACITY / 2 ranks, whatever the keys are. */
INLINE void store_ranks(const job_t *job, array of, const tile *keys, const source *from, local team_memory *memory,
                        local vote_memory *votes)
{
    local candidate_list *const list = &memory->list;
    interval all = whole_array(keys, memory), earlier = all;
    uint numbers = all.count;
#if FINDS_MIDDLE && HAS_NANS
    uint own = 0;
    FOR_EACH_ITEM(keys, i)
        own += keys->items[i] <= LAST_NUMBER_UCODE;
    sum_before(own, &memory->sums, &numbers);
#endif
    const uint start = first_wanted_rank(job, all.count, numbers), end = min(start + job->k, all.count);
    of.length = all.count;
    fill_missing_ranks(job, of, MEMBER, TEAM);
    uint next = start;
    do {
        if (MEMBER == 0)
            list->count = 0;
        const bool goes_on = next > start;
        const uint last = min(end - 1, next + (CAPACITY / 2 - 1));
        all.count = next < end ? all.count : 0;
        interval it = all;
        narrow(&it, false, goes_on ? last : next, last, goes_on ? CAPACITY / 2 : CAPACITY, keys, 0, memory, votes);

        const uint first = goes_on ? next : it.before, listed = sub_sat(it.before + it.count, first);
        if (listed > 0)
            list_marked(list, keys, mark_onwards(keys, &earlier, it, goes_on));
        SYNC();
        fetch_codes(list, from, 0, listed);
        sort_candidates(list, listed);

        const uint reached = min(it.before + it.count, end);
        FOR_OWN(rank, next, reached)
            store_rank(job, looked_up_again(of), rank - start, position_of_rank(list, rank - first));
        next = max(next, reached);
        earlier.high = it.high, earlier.to = it.to;
    } while (vote(next < end, votes));
}
#else
/* Returns an interval that holds the rank `first`, and leaves its keys in the candidate list, sorted. If there are more
 * than CAPACITY, they all tie and none is listed. A team that passes an empty interval only keeps the others company.
 */
INLINE interval list_ranks(interval it, bool is_loose, uint first, uint last, const tile *keys, const source *from,
                           local team_memory *memory, local vote_memory *votes)
{
    local candidate_list *const list = &memory->list;
    if (MEMBER == 0)
        list->count = 0;
    narrow(&it, is_loose, first, min(last, first + (CAPACITY / 2 - 1)), CAPACITY, keys, 0, memory, votes);
    const uint listed = it.count <= CAPACITY ? it.count : 0;
    if (listed > 0)
        list_marked(list, keys, mark_interval(keys, it.low, &it, keys->length));
    SYNC();
    fetch_codes(list, from, 0, listed);
    sort_candidates(list, listed);
    return it;
}

INLINE ucode ucode_of_rank(const interval *it, local const candidate_list *list, uint rank)
{
    return it->count > CAPACITY ? it->low : list->codes[entry_of_rank(list, rank - it->before)];
}

#if SHARES_FIRST_HISTOGRAM
/* The first histogram would be the same in every round, so it is counted once for all the wanted ranks. */
INLINE void find_first_bins(const interval *all, const tile *keys, local team_memory *memory)
{
    if (all->count > 0)
        count_interval(all, shift_for(width_of(all)), keys, 0, memory);
    uint starts[MEMBER_BINS + 1];
    take_starts(starts, memory);
    ROLLED
    for (uint i = 0; i < RANKS; i++)
        find_in_own_bins(starts, memory->wanted_ranks[i], &memory->first_bins[i]);
    SYNC();
}

/* Narrows the whole array's interval to the first bins of two of the wanted ranks. */
INLINE void keep_first_bins(interval *all, uint first_rank, uint last_rank, local const team_memory *memory)
{
    uint of_first = 0, of_last = 0;
    for (uint i = 0; i < RANKS; i++) {
        of_first = memory->wanted_ranks[i] == first_rank ? i : of_first;
        of_last = memory->wanted_ranks[i] == last_rank ? i : of_last;
    }
    bin first, last;
    read_bin(&first, memory->first_bins[of_first]);
    read_bin(&last, memory->first_bins[of_last]);
    if (is_too_wide(all, CAPACITY))
        keep_bins(all, shift_for(width_of(all)), first, last);
}
#endif

/* Finds the codes of the wanted ranks, which are in no order. Those that lie close together share a round. */
INLINE void find_statistics(interval all, const tile *keys, const source *from, local team_memory *memory,
                            local vote_memory *votes)
{
    local const uint *const ranks = memory->wanted_ranks;
    const uint numbers = all.count;
    uint first = UINT_MAX; /* the least rank that is still wanted, if any is */
    for (uint i = 0; i < RANKS; i++)
        first = min(first, ranks[i]);
#if SHARES_FIRST_HISTOGRAM
    find_first_bins(&all, keys, memory);
#endif
    do {
        uint last = first;
        for (uint i = 0; i < RANKS; i++)
            last = ranks[i] - first < CAPACITY / 2 ? max(last, ranks[i]) : last;
        all.count = first < numbers ? numbers : 0;
        interval around = all;
#if SHARES_FIRST_HISTOGRAM
        keep_first_bins(&around, first, last, memory);
#endif
        const interval it = list_ranks(around, SHARES_FIRST_HISTOGRAM && is_crowded(&around, numbers), first, last,
                                       keys, from, memory, votes);
        FOR_OWN(i, 0, RANKS)
            if (ranks[i] - it.before < it.count)
                memory->found_codes[i] = ucode_of_rank(&it, &memory->list, ranks[i]);
            else if (PADS_ABSENT_KEYS && ranks[i] >= numbers)
                memory->found_codes[i] = GREATEST_UCODE;

        const uint reached = it.count > 0 ? it.before + it.count : UINT_MAX;
        first = UINT_MAX;
        for (uint i = 0; i < RANKS; i++)
            first = ranks[i] >= reached ? min(first, ranks[i]) : first;
    } while (vote(first < numbers, votes));
}
#endif

#if GIVES_STATISTICS
INLINE void store_ranks(const job_t *job, array of, const tile *keys, const source *from, local team_memory *memory,
                        local vote_memory *votes)
{
#if PADS_ABSENT_KEYS
    uint counted;
    const interval all = present_keys(keys, memory, &counted);
#else
    const interval all = whole_array(keys, memory);
    const uint counted = SKIP_NAN ? all.count : keys->length;
#endif
    const uint numbers = PADS_ABSENT_KEYS && !HAS_NANS ? counted : all.count;
    if (MEMBER == 0 && of.present)
        store_count(job, of, counted);
    for (uint first = 0; first < (IN_BATCHES ? count_statistics(job) : 1); first += RANKS / 2) {
        FOR_OWN(i, 0, RANKS)
            memory->wanted_ranks[i] = rank_for_statistics(job, first, i, numbers);
        SYNC();
        find_statistics(all, keys, from, memory, votes);
        FOR_OWN(j, first, min(first + RANKS / 2, count_statistics(job))) {
            local const ucode *const found = memory->found_codes + 2 * (j - first);
            store_found(job, looked_up_again(of), j, numbers, found, found + 1);
        }
    }
}
#endif
