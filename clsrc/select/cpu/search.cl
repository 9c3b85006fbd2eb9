/* Finds the words at given ranks of a row, by partitions that close in on them. The first partition nearly always
 * succeeds. */
#pragma once

#include "clsrc/select/cpu/partition.cl"

/* The sorted words of ranks [from, to), and as much memory again that is free. */
typedef struct {
    WORKSPACE const row_word *words;
    WORKSPACE row_word *spare;
    uint from, to;
} found_ranks;

typedef struct {
    row of;
    workspace work;
    uint capacity; /* of the workspace */
    partition latest;
    bool is_fresh; /* the workspace still holds the words inside the latest partition */
} search;

/* A partition that keeps the whole row, for one that is quicker to sort than to sample. */
INLINE void keep_whole_row(search *in)
{
    const uint length = in->of.length, nans = load_row(in->work.words, &in->of, 0, length);
    const partition_counts counts = {.above_low = length, .inside = length, .nans = nans};
    in->latest.high = GREATEST_WORD;
    in->latest.counts = counts;
}

/* Aims the first partition, before the row's NaNs have been counted: `wanted` are the ranks as if it had none. */
INLINE void aim_first_partition(search *in, rank_range wanted)
{
    const interval whole = whole_interval(&in->of);
    aim_partition(&in->latest, &in->work, in->capacity, &in->of, &whole, &wanted, 0,
                  SKIP_NAN && OPERATION != OPERATION_SELECT);
}

/* Puts `copies` of a word after the `count` words of ranks `from` on, which are sorted. */
INLINE found_ranks with_ties(workspace sorted, uint from, uint count, row_word tie, uint copies)
{
    for (uint i = 0; i < copies; i += LANES)
        store_words(sorted.words + count + i, in_all_lanes(tie));
    const found_ranks found = {sorted.words, sorted.spare, from, from + count + copies};
    return found;
}

/* Returns ranks that include the first of those wanted, and usually all, if they are at most half the workspace's
 * capacity.
 */
INLINE found_ranks find_ranks(search *in, rank_range wanted)
{
    const uint first = wanted.first, end = wanted.last + 1;
    const partition *const made = &in->latest;
    interval within = whole_interval(&in->of);
    for (uint round = 1;; round++) {
        if (!in->is_fresh) {
            aim_partition(&in->latest, &in->work, in->capacity, &in->of, &within, &wanted, round, false);
            make_partition(&in->latest, in->work.words, in->capacity, &in->of, 0, in->of.length);
        }
        in->is_fresh = false;

        /* In order of rank come the words below, the ties of the low bound, those inside, and the high bound's ties. */
        const uint inside = made->counts.inside, low_begin = made->counts.below;
        const uint low_end = in->of.length - made->counts.above_low, high_begin = low_end + inside;
        const uint high_end = in->of.length - made->counts.above;
        if (first < low_begin) {
            within.high = made->low;
            within.to = low_begin;
        } else if (first >= high_end) {
            within.low = made->high;
            within.from = high_end;
        } else if (first < low_end) {
            return with_ties(in->work, first, 0, made->low, min(min(low_end, end) - first, in->capacity));
        } else if (first >= high_begin) {
            return with_ties(in->work, first, 0, made->high, min(min(high_end, end) - first, in->capacity));
        } else if (inside > in->capacity) {
            const interval narrower = {made->low, made->high, low_end, high_begin};
            within = narrower;
        } else {
            const uint ties = min(sub_sat(min(high_end, end), high_begin), in->capacity - inside);
            return with_ties(sort_workspace(in->work, inside), low_end, inside, made->high, ties);
        }
    }
}
