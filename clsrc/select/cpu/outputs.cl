/* Which ranks a subtask needs, and what it writes once they are found. Selections and statistics each define:
 *   needs          the ranks that the subtask's outputs come from
 *   find_needs     works them out, where `numbers` of the array's keys have ranks
 *   next_ranks     gives those to seek together next, from `start` on, and is false if none is left
 *   needs_most_of  whether they are so many that the whole row might as well be sorted
 *   take_ranks     uses the ranks that were found, from `first` on
 *   finish_subtask    writes what is left to write */
#pragma once

#include "clsrc/common/rank.cl"
#include "clsrc/common/statistic.cl"
#include "clsrc/select/cpu/search.cl"
#include "clsrc/sort/cpu/long/store.cl"

/* The outputs [from, to) of one array. */
typedef struct {
    array of;
    uint from, to;
} subtask;

/* Ranks are sought together if they are at most this far apart. Further than that, another partition costs less than
 * sorting the words between them, or those would not fit the workspace. */
INLINE uint reach_of(const search *in)
{
    return OPERATION == OPERATION_SELECT ? in->capacity / 2 : min(in->capacity / 2, in->of.length / 6 + 1);
}

#if OPERATION == OPERATION_SELECT
/* The ranks [from, to). */
typedef struct {
    uint from, to;
} needs;

INLINE void find_needs(needs *found, const job_t *job, const subtask *now, uint numbers)
{
    const uint rank = first_wanted_rank(job, now->of.length, numbers);
    found->from = rank + now->from;
    found->to = min(rank + now->to, WANTS_MIDDLE(job) ? now->of.length : numbers);
}

INLINE bool next_ranks(rank_range *next, const needs *all, uint start, uint reach)
{
    next->first = max(all->from, start);
    next->last = min(all->to - 1, next->first + reach);
    return next->first < all->to;
}

INLINE bool needs_most_of(const needs *all, uint length)
{
    return all->to - all->from > length / 3;
}

INLINE void take_ranks(needs *all, const job_t *job, const subtask *now, const found_ranks *found, uint first)
{
    const rows source = input_rows(job, now->of), target = output_rows(job, now->of);
    store_sorted(job, &target, first - all->from + now->from, &source, found->words + (first - found->from),
                 min(found->to, all->to) - first, found->spare);
}

OUTLINE_IF_GENERAL void finish_subtask(const needs *all, const job_t *job, const subtask *now, uint numbers)
{
    array present = now->of;
    present.length = WANTS_MIDDLE(job) ? now->of.length : numbers;
    if (now->from == 0)
        fill_missing_ranks(job, present, 0, 1);
}
#else
#define MOST_OUTPUTS (OPERATION == OPERATION_QUANTILE ? 256 : 1)

/* The two ranks between which each output lies, and their words once they are found. */
typedef struct {
    uint count;
    uint ranks[2 * MOST_OUTPUTS];
    row_word words[2 * MOST_OUTPUTS];
} needs;

OUTLINE_IF_GENERAL void find_needs(needs *found, const job_t *job, const subtask *now, uint numbers)
{
    found->count = numbers == 0 ? 0 : 2 * (MOST_OUTPUTS == 1 ? 1 : now->to - now->from);
    KEPT_SMALL
    for (uint i = 0; i < found->count; i += 2) {
        const quantile_point at = point_of_statistic(job, now->from + i / 2, numbers);
        found->ranks[i] = at.lower;
        found->ranks[i + 1] = at.upper;
    }
}

INLINE bool next_ranks(rank_range *next, const needs *all, uint start, uint reach)
{
    next->first = UINT_MAX;
    KEPT_SMALL
    for (uint i = 0; i < all->count; i++)
        next->first = all->ranks[i] >= start ? min(next->first, all->ranks[i]) : next->first;
    next->last = next->first;
    KEPT_SMALL
    for (uint i = 0; i < all->count; i++)
        next->last = all->ranks[i] <= next->first + reach ? max(next->last, all->ranks[i]) : next->last;
    return next->first != UINT_MAX;
}

INLINE bool needs_most_of(const needs *all, uint length)
{
    return all->count > 8;
}

INLINE void take_ranks(needs *all, const job_t *job, const subtask *now, const found_ranks *found, uint first)
{
    KEPT_SMALL
    for (uint i = 0; i < all->count; i++)
        if (all->ranks[i] >= first && all->ranks[i] < found->to)
            all->words[i] = found->words[all->ranks[i] - found->from];
}

OUTLINE_IF_GENERAL void finish_subtask(const needs *all, const job_t *job, const subtask *now, uint numbers)
{
#define CODE_OF(i) FIRST_LANE(codes_of(in_all_lanes(all->words[i])))
    KEPT_SMALL
    for (uint j = now->from; j < now->to; j++) {
        if (numbers == 0) {
            store_no_statistic(job, now->of, j);
        } else {
            const quantile_point at = point_of_statistic(job, j, numbers);
            store_statistic(job, now->of, j, &at, CODE_OF(2 * (j - now->from)), CODE_OF(2 * (j - now->from) + 1));
        }
    }
#undef CODE_OF
}
#endif
