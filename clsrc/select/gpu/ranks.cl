/* Any ranks of an array that fits one tile.
 *
 * Each round narrows a bracket around the next wanted ranks until its keys fit the shortlist, sorts them there, and
 * writes the results that they hold. One round is nearly always enough for a median, a quantile or a few ranks. */
#pragma once

#include "clsrc/common/rank.cl"
#include "clsrc/select/gpu/bracket.cl"
#include "clsrc/select/gpu/statistics.cl"

/* A bracket around all the keys that have a rank. It has none if a NaN makes every result NaN. */
INLINE bracket whole_array(const tile *keys, local team_memory *memory)
{
    bracket all = {0, SKIP_NAN ? LAST_ORDINAL : ~(ordinal)0, 0, keys->length - 1, 0, keys->length};
#if SKIP_NAN
    uint numbers = 0;
    FOR_EACH_ITEM(keys, i)
        numbers += keys->items[i] <= LAST_ORDINAL;
    sum_before(numbers, &memory->sums, &all.count);
#endif
    fit_bracket(&all, keys, 0, memory);
    if (SPREADS_NAN && all.high > LAST_NUMBER_ORDINAL)
        all.count = 0;
    return all;
}

/* Returns a bracket that holds the rank `first`, and leaves its keys in the shortlist, sorted. If there are more than
 * ROOM, they all tie and none is listed. A team that passes an empty bracket only keeps the others company. */
INLINE bracket list_ranks(bracket it, uint first, uint last, const tile *keys, const source *from,
                          local team_memory *memory, local vote_memory *votes)
{
    local shortlist *const list = &memory->list;
    if (MEMBER == 0)
        list->count = 0;
    narrow(&it, first, min(last, first + (ROOM / 2 - 1)), ROOM, keys, 0, memory, votes);
    const uint listed = it.count <= ROOM ? it.count : 0;
    if (listed > 0)
        list_marked(list, keys, mark_bracket(keys, it.low, &it, keys->length));
    SYNC();
    fetch_ordinals(list, from, 0, listed);
    sort_shortlist(list, listed);
    return it;
}

#if OPERATION == OPERATION_SELECT
INLINE void store_ranks(const job_t *job, array of, const tile *keys, const source *from, local team_memory *memory,
                        local vote_memory *votes)
{
    bracket all = whole_array(keys, memory);
    const uint end = min(job->rank + job->k, all.count);
    of.length = all.count;
    fill_missing_ranks(job, of, MEMBER, TEAM);
    uint next = job->rank;
    do {
        all.count = next < end ? all.count : 0;
        const bracket it = list_ranks(all, next, end - 1, keys, from, memory, votes);
        const uint reached = min(it.before + it.count, end);
        FOR_OWN(rank, next, reached)
            store_rank(job, looked_up_again(of), rank - job->rank, position_of_rank(&memory->list, rank - it.before));
        next = max(next, reached);
    } while (vote(next < end, votes));
}
#else
INLINE ordinal ordinal_of_rank(const bracket *it, local const shortlist *list, uint rank)
{
    return it->count > ROOM ? it->low : list->ordinals[entry_of_rank(list, rank - it->before)];
}

/* Finds the ordinals of the wanted ranks, which are in no order. Those that lie close together share a round. */
INLINE void find_statistics(bracket all, const tile *keys, const source *from, local team_memory *memory,
                            local vote_memory *votes)
{
    local const uint *const ranks = memory->wanted_ranks;
    const uint numbers = all.count;
    uint first = UINT_MAX; /* the least rank that is still wanted, if any is */
    for (uint i = 0; i < RANKS; i++)
        first = min(first, ranks[i]);
    do {
        uint last = first;
        for (uint i = 0; i < RANKS; i++)
            last = ranks[i] - first < ROOM / 2 ? max(last, ranks[i]) : last;
        all.count = first < numbers ? numbers : 0;
        const bracket it = list_ranks(all, first, last, keys, from, memory, votes);
        FOR_OWN(i, 0, RANKS)
            if (ranks[i] - it.before < it.count)
                memory->found_ordinals[i] = ordinal_of_rank(&it, &memory->list, ranks[i]);

        const uint reached = it.count > 0 ? it.before + it.count : UINT_MAX;
        first = UINT_MAX;
        for (uint i = 0; i < RANKS; i++)
            first = ranks[i] >= reached ? min(first, ranks[i]) : first;
    } while (vote(first < numbers, votes));
}

INLINE void store_ranks(const job_t *job, array of, const tile *keys, const source *from, local team_memory *memory,
                        local vote_memory *votes)
{
    const bracket all = whole_array(keys, memory);
    for (uint first = 0; first < (IN_BATCHES ? count_statistics(job) : 1); first += RANKS / 2) {
        FOR_OWN(i, 0, RANKS)
            memory->wanted_ranks[i] = rank_for_statistics(job, first, i, all.count);
        SYNC();
        find_statistics(all, keys, from, memory, votes);
        FOR_OWN(j, first, min(first + RANKS / 2, count_statistics(job))) {
            local const ordinal *const found = memory->found_ordinals + 2 * (j - first);
            store_found(job, looked_up_again(of), j, all.count, found, found + 1);
        }
    }
}
#endif
