/* Clipping and trimmed means of long arrays of one length. They lie sorted in `copy_data`, and `state_data` has how
 * many keys of each do not count, and then their trees. Each launch but the last builds as many levels of those as a
 * work-group spans, above the nodes of `size` leaves. In the last, a work-item finds an array's statistic. */
#include "clsrc/robust/gpu/batch.cl"

typedef struct {
    const robust_job *job;
    global const KEY *keys;
    global uchar *tree;
} sorted_row;

#include "clsrc/robust/gpu/finish.cl"

#define LEAF LEAF_KEYS
#define TREE_SPACE global
#include "clsrc/robust/gpu/sorted/tree.cl"

INLINE numbers number_at(sorted_row *row, ranks rank)
{
    return number_of(row->job, row->keys[rank]);
}

INLINE span span_within(sorted_row *row, ranks count, numbers low, numbers high)
{
    return search_span(row, count, low, high);
}

INLINE sums sum_in_leaf(sorted_row *row, uint leaf, span over, const terms *of)
{
    const uint from = max((uint)over.from, leaf * LEAF), to = min((uint)over.to, (leaf + 1) * LEAF);
    sums total = {0, 0};
    ROLLED
    for (uint first = from; first < to; first += 16) {
        sums part = {0, 0};
        UNROLLED
        for (uint i = 0; i < 16; i++) {
            const sums term = term_of(of, number_at(row, min(first + i, to - 1)));
            if (first + i < to)
                add_sums(&part, term);
        }
        add_sums(&total, part);
    }
    return total;
}

INLINE sums sum_terms(sorted_row *row, span over, const terms *of)
{
    return sum_by_tree(row, over, of);
}

/* Each work-item starts with a node of `least_size` leaves, which unless it is a leaf an earlier launch has built. */
INLINE void build_levels(sorted_row *row, uint leaves, uint part, uint least_size)
{
    const uint own = part * GROUP + ITEM_ID;
    for (uint span = least_size == 1 ? 1 : 2; span <= GROUP; span *= 2) {
        if (ITEM_ID % span == 0 && own + span <= leaves / least_size)
            build_node(row, own * least_size, span * least_size);
        SYNC();
    }
}

KERNEL_OF_GROUP clrs_kernel(GPU_ROBUST_PARAMETERS)
{
    const robust_job job = ROBUST_JOB_FROM(given.robust);
    const uint parts = (uint)given.parts, leaves = job.common.length / LEAF;
    const bool is_last = given.step >= LAST_STEP;
    const array of = find_array(&job.common, get_group_id(0) / parts);
    sorted_row row = {&job, (global const KEY *)copy_data + of.number * of.length,
                      state_data + COUNTS_BYTES(job.common.count) + of.number * leaves * 2 * sizeof(node)};
    build_levels(&row, is_last ? 0 : leaves, get_group_id(0) % parts, (uint)given.size);
    if (is_last && ITEM_ID == 0) {
        const uint count = of.length - ((global const uint *)state_data)[of.number];
        const outcome found = describe_row(&job, &row, count, count > 0 && spoils(&job, row.keys[count - 1]), 0);
        finish_array(&job, of, &found, ranges_data);
    }
}
