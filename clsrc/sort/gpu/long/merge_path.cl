/* One range of a merge through global memory: RANGE_KEYS neighbouring outputs, SLICE for each work-item.
 *
 * Arrays that overlap race with each other, so nothing here relies on the runs being sorted to stay within them. */
#pragma once

#include "clsrc/sort/gpu/long/row.cl"

#define RANGE_KEYS (GROUP * SLICE)

/* A search takes a trip to global memory for each round, so each round probes this many places at once. */
#define PROBE_BITS 4
#define PROBES ((1 << PROBE_BITS) - 1)
#define MOST_ROUNDS (32 / PROBE_BITS)

/* A spare word after every 32 keeps the work-items' slices in different banks. */
#define MERGED_AT(output) ((output) + (output) / 32)

typedef struct {
    local CODE *code;   /* MERGED_AT(RANGE_KEYS) of them */
    local uint *passed; /* for each round of the search, and each edge: how many probes passed */
} merge_memory;

#define DECLARE_MERGE_MEMORY(name)                                                                                     \
    LOCAL_VARIABLE CODE merge_codes[MERGED_AT(RANGE_KEYS)];                                                            \
    LOCAL_VARIABLE uint merge_passed[2 * MOST_ROUNDS];                                                                 \
    const merge_memory name = {merge_codes, merge_passed}

INLINE CODE code_at(row of, uint i)
{
    return encode(*ELEMENT(KEY, of, i));
}

/* Two neighbouring sorted runs of an array. The left one starts at position 0 of its rows. */
typedef struct {
    uint left_length, right_length;
} run_pair;

/* The splits at both edges of a range: how many of a stable merge's outputs before the edge come from the left run. */
INLINE uint2 find_splits(row from, run_pair runs, uint2 edges, local uint *passed)
{
    for (uint i = ITEM_ID; i < 2 * MOST_ROUNDS; i += GROUP)
        passed[i] = 0;
    SYNC();
    uint2 splits = sub_sat(edges, MAKE(uint2)(runs.right_length));
    const uint2 ends = min(edges, MAKE(uint2)(runs.left_length));
    for (uint round = (32 + PROBE_BITS - 1 - clz(runs.left_length)) / PROBE_BITS; round-- > 0;) {
        const uint shift = round * PROBE_BITS;
        for (uint probe = ITEM_ID; probe < 2 * PROBES; probe += GROUP) {
            const uint is_end = probe / PROBES, strides = probe % PROBES + 1;
            const uint edge = is_end ? edges.s1 : edges.s0, end = is_end ? ends.s1 : ends.s0;
            const uint split = is_end ? splits.s1 : splits.s0, taken = split + (strides << shift);
            if (strides <= (end - split) >> shift &&
                code_at(from, taken - 1) <= code_at(from, runs.left_length + edge - taken))
                atomic_inc(&passed[2 * round + is_end]);
        }
        SYNC();
        splits += MAKE(uint2)(passed[2 * round] << shift, passed[2 * round + 1] << shift);
    }
    return splits;
}

/* The keys of one range. Its first `lefts` slots hold those from the left run, and the others those from the right. */
typedef struct {
    uint length, lefts;
    uint left_start, right_start; /* the positions of the first of each */
} merged_keys;

INLINE merged_keys find_range(row from, run_pair runs, uint start, local uint *passed)
{
    const uint both = runs.left_length + runs.right_length, length = min(both - start, (uint)RANGE_KEYS);
    const uint2 splits = find_splits(from, runs, MAKE(uint2)(start, start + length), passed);
    const uint right_start = runs.left_length + start - splits.s0;
    const uint lefts = clamp(sub_sat(splits.s1, splits.s0), sub_sat(right_start + length, both), length);
    const merged_keys found = {length, lefts, splits.s0, right_start};
    return found;
}

INLINE uint position_of_slot(merged_keys range, uint slot)
{
    return slot + (slot < range.lefts ? range.left_start : range.right_start - range.lefts);
}

/* Merges this work-item's slice of the range from the codes in its slots. Each output is a code, or in a stable job the
 * slot that it comes from. Those past the range's end mean nothing. */
INLINE void merge_slice(CODE *merged, merged_keys range, local const CODE *code)
{
    const uint first = min(ITEM_ID * SLICE, range.length);
    uint i = sub_sat(first, range.length - range.lefts);
    for (uint end = min(first, range.lefts); i < end;) {
        const uint middle = (i + end) / 2;
        if (code[middle] <= code[range.lefts + first - 1 - middle])
            i = middle + 1;
        else
            end = middle;
    }
    uint j = range.lefts + first - i;
    CODE left = code[min(i, RANGE_KEYS - 1U)], right = code[min(j, RANGE_KEYS - 1U)];
    UNROLLED
    for (uint n = 0; n < SLICE; n++) {
        const bool takes_left = (j == range.length) | ((i < range.lefts) & (left <= right));
        const uint slot = takes_left ? i : j;
        merged[n] = STABLE ? (CODE)slot : takes_left ? left : right;
        const CODE next = code[min(slot + 1, RANGE_KEYS - 1U)];
        i = takes_left ? slot + 1 : i;
        j = takes_left ? j : slot + 1;
        left = takes_left ? next : left;
        right = takes_left ? right : next;
    }
}

/* Moves a range's items of one view, whose elements have `parts` of them, by the slots in `merged`. All of a
 * work-item's reads are issued before it waits for the first. */
#define MOVE_ITEMS(type, parts, to, from, range, merged)                                                               \
    for (uint first = ITEM_ID; first < (range).length * (parts); first += RANGE_KEYS) {                                \
        type items[SLICE];                                                                                             \
        UNROLLED                                                                                                       \
        for (uint n = 0; n < SLICE; n++) {                                                                             \
            const uint item = min(first + n * GROUP, (range).length * (parts)-1);                                      \
            const uint source = position_of_slot(range, (uint)(merged)[MERGED_AT(item / (parts))]);                    \
            items[n] = ELEMENT(type, from, source)[item % (parts)];                                                    \
        }                                                                                                              \
        UNROLLED                                                                                                       \
        for (uint n = 0, item = first; n < SLICE; n++, item += GROUP)                                                  \
            if (item < (range).length * (parts))                                                                       \
                ELEMENT(type, to, item / (parts))[item % (parts)] = items[n];                                          \
    }

/* Writes the range that starts at position `start` of an array, where `from` holds sorted runs of `run` keys and `to`
 * gets runs twice as long. `to` may lack keys. */
INLINE void merge_range(rows to, rows from, uint length, uint run, uint start, merge_memory memory)
{
    const uint pair_start = start - start % (2 * run), left_length = min(run, length - pair_start);
    const run_pair runs = {left_length, min(run, length - pair_start - left_length)};
    const rows in = rows_from(from, pair_start), out = rows_from(to, start);
    const merged_keys range = find_range(in.keys, runs, start - pair_start, memory.passed);

    CODE slice[SLICE];
    UNROLLED
    for (uint n = 0; n < SLICE; n++)
        slice[n] = code_at(in.keys, position_of_slot(range, min(ITEM_ID + n * GROUP, range.length - 1)));
    UNROLLED
    for (uint n = 0; n < SLICE; n++)
        (memory.code + ITEM_ID)[n * GROUP] = slice[n];
    SYNC();
    merge_slice(slice, range, memory.code);
    SYNC();
    UNROLLED
    for (uint n = 0; n < SLICE; n++)
        (memory.code + MERGED_AT(ITEM_ID * SLICE))[n] = slice[n];
    SYNC();

#if STABLE
    if (out.keys.data)
        MOVE_ITEMS(KEY, 1, out.keys, in.keys, range, memory.code)
#if VALUE_PARTS
    MOVE_ITEMS(value_part, VALUE_PARTS, out.values, in.values, range, memory.code)
#endif
    if (HAS_INDICES)
        MOVE_ITEMS(OUT_INDEX, 1, out.indices, in.indices, range, memory.code)
#else
    UNROLLED
    for (uint n = 0; n < SLICE; n++)
        slice[n] = memory.code[MERGED_AT(ITEM_ID + n * GROUP)];
    const row own = row_from(out.keys, ITEM_ID);
    UNROLLED
    for (uint n = 0; n < SLICE; n++)
        if (ITEM_ID + n * GROUP < range.length)
            *ELEMENT(KEY, own, n * GROUP) = decode(slice[n]);
#endif
}
