/* Finds the words at given ranks of a row, by partitions that close in on them. The first partition nearly always
 * succeeds. Where samples keep failing, histograms take their place, which bounds the reads of a row for any input. */
#pragma once

#include "clsrc/select/cpu/radix.cl"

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
    histograms *kept;
    partition latest;
    bool is_fresh; /* the workspace still holds the words inside the latest partition */
    uint round;    /* how many samples have been drawn after the first */
    uint misses;   /* how many of those have not been repaid by a search that found many ranks */
} search;

/* A long row in a small workspace needs a few partitions even when every sample is fair. */
#define MOST_MISSES 2

/* A partition that keeps the whole row, for one that is quicker to sort than to sample. */
INLINE void keep_whole_row(search *in)
{
    const uint length = in->of.length;
    uint absent = 0;
    const uint nans = lacks_keys(&in->of) ? load_present_row(in->work.words, &in->of, &absent)
                                          : load_row(in->work.words, &in->of, 0, length);
    const partition_counts counts = {.above_low = length, .inside = length, .nans = nans, .absent = absent};
    in->latest.high = GREATEST_WORD;
    in->latest.counts = counts;
}

/* Aims the first partition, before the row's NaNs have been counted: `wanted` are the ranks as if it had none. */
INLINE void aim_first_partition(search *in, rank_range wanted, bool moves_with_nans)
{
    const interval whole = whole_interval(&in->of);
    aim_partition(&in->latest, &in->work, in->capacity, &in->of, &whole, &wanted, 0,
                  moves_with_nans || lacks_keys(&in->of));
}

/* Puts `copies` of a word after the `count` words of ranks `from` on, which are sorted. */
INLINE found_ranks with_ties(workspace sorted, uint from, uint count, row_word tie, uint copies)
{
    KEPT_SMALL
    for (uint i = 0; i < copies; i += LANES)
        store_words(sorted.words + count + i, in_all_lanes(tie));
    const found_ranks found = {sorted.words, sorted.spare, from, from + count + copies};
    return found;
}

INLINE void partition_again(search *in, const interval *within, rank_range wanted)
{
    if (in->misses < MOST_MISSES) {
        in->misses++;
        aim_partition(&in->latest, &in->work, in->capacity, &in->of, within, &wanted, ++in->round, false);
    } else {
        in->misses = UINT_MAX; /* for good */
        aim_by_digits(&in->latest, in->kept, in->work, in->capacity, &in->of, wanted);
    }
    make_partition(&in->latest, in->work.words, in->capacity, &in->of, 0, in->of.length);
}

INLINE found_ranks close_in(search *in, rank_range wanted)
{
    const uint first = wanted.first, end = wanted.last + 1;
    const partition *const made = &in->latest;
    interval within = whole_interval(&in->of);
    for (;;) {
        if (!in->is_fresh)
            partition_again(in, &within, wanted);
        in->is_fresh = false;
        if (in->of.length >= KEYS_BETWEEN_POLLS && IS_STOPPING())
            return with_ties(in->work, first, 0, made->low, 0); /* no ranks */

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
            in->is_fresh = true; /* for the ranks that follow */
            return with_ties(swap_buffers(in->work), first, 0, made->low, min(min(low_end, end) - first, in->capacity));
        } else if (first >= high_begin) {
            return with_ties(in->work, first, 0, made->high, min(min(high_end, end) - first, in->capacity));
        } else if (inside > in->capacity) {
            const interval narrower = {made->low, made->high, low_end, high_begin};
            within = narrower;
        } else {
            const uint ties = min(sub_sat(min(high_end, end), high_begin), in->capacity - inside);
            return with_ties(sort_workspace(in->work, inside, true), low_end, inside, made->high, ties);
        }
    }
}

/* Returns ranks that include the first of those wanted, and usually all. They must be at most half the workspace's
 * capacity. */
INLINE found_ranks find_ranks(search *in, rank_range wanted)
{
    const found_ranks found = close_in(in, wanted);
    if (found.to - wanted.first > (wanted.last - wanted.first) / 2)
        in->misses = sub_sat(in->misses, 1u);
    return found;
}
