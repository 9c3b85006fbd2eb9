/* A long row on a CPU: the signed codes of one array's keys, sorted. Every lane of the statistics has this same row, so
 * that its sums can take a vector of keys at a time. */
#pragma once

#include "clsrc/robust/cpu/tile.cl"
#include "clsrc/sort/cpu/long/workspace.cl"

/* Each round of clipping would read a long row again. So it is cut into blocks, whose sums are taken only once. */
#define MOST_BLOCKS 256
#define LEAST_BLOCK 512

typedef struct {
    const robust_job *job;
    global const KEY *codes; /* at least one, and a vector more may be read */
#if !FINDS_MODE
    uint block_length; /* 0 if there are no blocks */
    REAL block_sums[MOST_BLOCKS][2];
#endif
} sorted_row;

#include "clsrc/robust/cpu/outputs.cl"

#define CODES_FROM(pointer)                                                                                            \
    CONVERT(WHOLE, ((global const struct __attribute__((packed, may_alias)) { keys items; } *)(pointer))->items)

INLINE bool in_any_row(ranks is_true)
{
    return FIRST_LANE(is_true) != 0;
}

INLINE numbers number_of_code(const sorted_row *row, wholes code)
{
    return NUMBER_IS_REAL ? number_of(row->job, key_of_signed_code(row->job, code)) : AS(NUMBER, code);
}

INLINE numbers number_at(sorted_row *row, ranks rank)
{
    return number_of_code(row, (wholes)row->codes[FIRST_LANE(rank)]);
}

#if FINDS_MODE
/* Only a run that is longer than the longest so far matters, and its first key equals the one so far ahead. */
INLINE equal_run longest_run(sorted_row *row, ranks count)
{
    global const KEY *const codes = row->codes;
    const uint end = (uint)FIRST_LANE(count);
    uint start = 0, length = 1;
    for (uint i = 0, unpolled = 0; i + length < end && !stops_before(&unpolled, 1);) {
        if (i + length + LANES <= end && !any(CODES_FROM(codes + i) == CODES_FROM(codes + i + length))) {
            i += LANES;
        } else if (codes[i] != codes[i + length]) {
            i++;
        } else {
            start = i;
            while (i + length + LANES <= end && codes[i + length + LANES - 1] == codes[i])
                length += LANES;
            while (i + length < end && codes[i + length] == codes[i])
                length++;
            i += length;
        }
    }
    const equal_run longest = {number_at(row, (ranks)start), (ranks)length};
    return longest;
}
#else
INLINE reals sum_of_reals(reals all)
{
    EACH_OF(REAL) each = {all};
    UNROLLED
    for (uint width = LANES / 2; width > 0; width /= 2) {
        UNROLLED
        for (uint lane = 0; lane < LANES / 2; lane++)
            if (lane < width)
                each.lane[lane] += each.lane[lane + width];
    }
    return each.lane[0];
}

INLINE sums sum_keys(const sorted_row *row, uint from, uint to, const terms *of)
{
    long_sums all = {{0, 0}, {0, 0}};
    for (uint i = from, unpolled = 0; i < to && !stops_before(&unpolled, 8 * LANES);) {
        sums part = {0, 0};
        ROLLED
        for (const uint end = i + min(to - i, 8u * LANES); i < end; i += LANES)
            add_terms(&part, term_of(of, number_of_code(row, CODES_FROM(row->codes + i))), LANE_RANKS < (RANK)(to - i));
        add_to_long_sums(&all, part);
    }
    const sums total = {sum_of_reals(all.total.first), sum_of_reals(all.total.second)};
    return total;
}

OUTLINE void sum_plain_keys(const sorted_row *row, uint from, uint to, const frame *in, sums *total)
{
    const terms plain = {*in, false};
    *total = sum_keys(row, from, to, &plain);
}

INLINE frame frame_of_block(sorted_row *row, uint block)
{
    const ranks from = (RANK)(block * row->block_length), length = (RANK)row->block_length;
    return frame_of_span(row, span_of(from, from + length), number_at(row, from + (length >> 1)));
}

INLINE void sum_blocks(sorted_row *row, uint count)
{
    row->block_length = max(count / MOST_BLOCKS + 1, (uint)LEAST_BLOCK);
    for (uint block = 0; block < count / row->block_length; block++) {
        const frame own = frame_of_block(row, block);
        sums total;
        sum_plain_keys(row, block * row->block_length, (block + 1) * row->block_length, &own, &total);
        row->block_sums[block][0] = FIRST_LANE(total.first);
        row->block_sums[block][1] = FIRST_LANE(total.second);
    }
}

/* A block's sums in the frame of a span that holds it. */
INLINE sums sums_of_block(sorted_row *row, uint block, const frame *in)
{
    const frame own = frame_of_block(row, block);
    const reals ratio = own.unit * in->scale, shift = offset_in(in, own.pivot),
                first = row->block_sums[block][0] * ratio;
    const reals moved = first + shift * (REAL)row->block_length;
    const sums found = {moved, row->block_sums[block][1] * ratio * ratio + shift * (first + moved)};
    return found;
}

INLINE sums sum_terms(sorted_row *row, span over, const terms *of)
{
    const uint from = (uint)FIRST_LANE(over.from), to = (uint)FIRST_LANE(over.to), length = row->block_length;
    if (of->is_weighted)
        return sum_keys(row, from, to, of);
    const uint first = length ? (from + length - 1) / length : 0, end = length ? to / length : 0;
    long_sums all = {{0, 0}, {0, 0}};
    sum_plain_keys(row, from, first < end ? first * length : to, &of->frame, &all.total);
    if (first >= end)
        return all.total;
    ROLLED
    for (uint block = first; block < end; block++)
        add_to_long_sums(&all, sums_of_block(row, block, &of->frame));
    sums rest;
    sum_plain_keys(row, end * length, to, &of->frame, &rest);
    add_to_long_sums(&all, rest);
    return all.total;
}

/* An interrupt leaves nothing within the bounds, which ends the rounds. */
INLINE span span_within(sorted_row *row, ranks count, numbers low, numbers high)
{
    return search_span(row, row->block_length && IS_STOPPING() ? (ranks)0 : count, low, high);
}
#endif

/* Describes an array whose first `count` codes are those of its present keys. Sets `range` to its survivors'. */
OUTLINE void describe_array(const robust_job *job, array of, global const KEY *codes, uint count, bool spoilt,
                            NUMBER range[2])
{
    tile alone;
    alone.first = of.number;
    alone.is_regular = false;
    for (uint lane = 0; lane < LANES; lane++)
        alone.arrays[lane] = lane == 0 ? of : without_keys(of);

    sorted_row row;
    row.job = job;
    row.codes = codes;
#if FINDS_MODE
    const outcome found = describe_row(job, &row, (ranks)count, (ranks)0, 0);
#else
    row.block_length = 0;
    if (CLIPS(job) && count >= 8 * LEAST_BLOCK)
        sum_blocks(&row, count);
    const double_bits center = FIRST_LANE(centers_of(job, &alone));
    const outcome found = describe_row(job, &row, (ranks)count, (ranks) - (RANK)spoilt, center);
    range[0] = FIRST_LANE(found.least);
    range[1] = FIRST_LANE(found.greatest);
#endif
    store_outcomes(job, &alone, &found);
}
