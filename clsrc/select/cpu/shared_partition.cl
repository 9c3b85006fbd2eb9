/* A long row's first partition, shared among work-groups. Each draws the same sample, so that all have the same bounds
 * without waiting for each other, and partitions one part of the row. The next launch takes the sum of the parts as its
 * own first partition. */
#pragma once

#include "clsrc/select/cpu/search.cl"

typedef struct {
    global partition_counts *counts;
    global row_word *bounds, *inside;
} shared_partition;

INLINE shared_partition shared_partition_of(global uchar *counts, global uchar *words, index_t subtask, uint capacity)
{
    global row_word *const bounds = (global row_word *)words + subtask * (SHARED_BOUNDS + capacity);
    const shared_partition found = {(global partition_counts *)counts + subtask, bounds, bounds + SHARED_BOUNDS};
    return found;
}

/* The order in which the parts add their words varies, but the words are sorted before they are used. */
INLINE void partition_part(shared_partition to, search *in, uint part, uint parts)
{
    const uint length = in->of.length, each = (uint)divide_up(length, parts), begin = min(part * each, length);
    make_partition(&in->latest, in->work.words, in->capacity, &in->of, begin, min(begin + each, length));
    if (part == 0) {
        to.bounds[0] = in->latest.low;
        to.bounds[1] = in->latest.high;
    }
    const partition_counts own = in->latest.counts;
    atomic_add(&to.counts->below, own.below);
    atomic_add(&to.counts->above_low, own.above_low);
    atomic_add(&to.counts->above, own.above);
    atomic_add(&to.counts->nans, own.nans);
    atomic_add(&to.counts->absent, own.absent);
    const uint start = atomic_add(&to.counts->inside, own.inside);
    if (start + own.inside <= in->capacity)
        KEPT_SMALL
    for (uint i = 0; i < own.inside; i++)
        to.inside[start + i] = in->work.words[i];
}

INLINE void take_shared_partition(search *in, shared_partition from)
{
    in->latest.low = from.bounds[0];
    in->latest.high = from.bounds[1];
    in->latest.counts = *from.counts;
    const uint inside = in->latest.counts.inside;
    if (inside > in->capacity)
        return;
    KEPT_SMALL
    for (uint i = 0; i < inside; i++)
        in->work.words[i] = from.inside[i];
    store_words(in->work.words + inside, in_all_lanes(GREATEST_WORD));
}
