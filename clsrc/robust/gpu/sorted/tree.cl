/* A binary tree of sums over a sorted row, from which one work-item can add up any span in a few steps. Each node has
 * its own frame, so outliers cost the other nodes no digit, and nothing is ever subtracted.
 *
 * A leaf is LEAF neighbouring numbers. The node of `size` leaves from number `first` on, which `size` divides, is entry
 * 2 * first + size - 1. Only nodes that the row's numbers fill are used.
 *
 * Whoever includes this has defined LEAF, TREE_SPACE, a `sorted_row` with a field `tree`, and then defines sum_in_leaf.
 */
#pragma once

#include "clsrc/robust/gpu/moments.cl"

#if !FINDS_MODE
typedef struct __attribute__((aligned(16))) {
    NUMBER pivot;
    REAL unit;
    sums total;
} node;

STATIC_ASSERT(node_is_as_planned, sizeof(node) == NODE_BYTES(WHOLE_SIZE));

/* The sum of the terms of a leaf's numbers whose ranks are in the span. */
INLINE sums sum_in_leaf(sorted_row *row, uint leaf, span over, const terms *of);

INLINE TREE_SPACE node *node_at(sorted_row *row, uint first, uint size)
{
    return (TREE_SPACE node *)row->tree + (2 * first + size - 1);
}

INLINE sums sums_of_node(sorted_row *row, uint first, uint size, const frame *in)
{
    const node it = *node_at(row, first, size);
    return sums_in(in, it.total, size * LEAF, it.pivot, it.unit);
}

/* A node above the leaves needs its two children. */
INLINE void build_node(sorted_row *row, uint first, uint size)
{
    const span all = span_of(first * LEAF, (first + size) * LEAF);
    const terms plain = {frame_of_span(row, all, number_at(row, all.from + size * LEAF / 2)), false};
    node built = {plain.frame.pivot, plain.frame.unit};
    if (size == 1) {
        built.total = sum_in_leaf(row, first, all, &plain);
    } else {
        built.total = sums_of_node(row, first, size / 2, &plain.frame);
        add_sums(&built.total, sums_of_node(row, first + size / 2, size / 2, &plain.frame));
    }
    *node_at(row, first, size) = built;
}

INLINE sums sum_by_tree(sorted_row *row, span over, const terms *of)
{
    const uint first = ((uint)over.from + LEAF - 1) / LEAF, end = (uint)over.to / LEAF;
    sums total = {0, 0};
    ROLLED
    for (uint side = 0; side < 2; side++)
        if (side == 0 ? over.from % LEAF != 0 : over.to % LEAF != 0 && end >= first)
            add_sums(&total, sum_in_leaf(row, side == 0 ? first - 1 : end, over, of));
    ROLLED
    for (uint at = first, size; at < end; at += size) {
        const uint most = at | 0x80000000U >> clz(end - at);
        size = most & (0 - most);
        add_sums(&total, sums_of_node(row, at, size, &of->frame));
    }
    return total;
}
#endif
