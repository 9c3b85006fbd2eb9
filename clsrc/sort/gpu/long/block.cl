/* One block of a merge through global memory: BLOCK neighbouring outputs, PIECE for each work-item.
 *
 * Arrays that overlap race with each other, so nothing here relies on the runs being sorted to stay within them. */
#pragma once

#include "clsrc/sort/gpu/long/row.cl"

#define BLOCK (GROUP * PIECE)

/* A search takes a trip to global memory for each round, so each round probes this many places at once. */
#define PROBE_BITS 4
#define PROBES ((1 << PROBE_BITS) - 1)
#define MOST_ROUNDS (32 / PROBE_BITS)

/* A spare word after every 32 keeps the work-items' pieces in different banks. */
#define MERGED_AT(output) ((output) + (output) / 32)

typedef struct {
    local CODE *code;   /* MERGED_AT(BLOCK) of them */
    local uint *passed; /* for each round of the search, and each edge: how many probes passed */
} merge_memory;

#define DECLARE_MERGE_MEMORY(name)                                                                                     \
    LOCAL_VARIABLE CODE merge_codes[MERGED_AT(BLOCK)];                                                                 \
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

/* The splits at both edges of a block: how many of a stable merge's outputs before the edge come from the left run. */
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
            const uint side = probe / PROBES, strides = probe % PROBES + 1;
            const uint edge = side ? edges.s1 : edges.s0, end = side ? ends.s1 : ends.s0;
            const uint split = side ? splits.s1 : splits.s0, taken = split + (strides << shift);
            if (strides <= (end - split) >> shift &&
                code_at(from, taken - 1) <= code_at(from, runs.left_length + edge - taken))
                atomic_inc(&passed[2 * round + side]);
        }
        SYNC();
        splits += MAKE(uint2)(passed[2 * round] << shift, passed[2 * round + 1] << shift);
    }
    return splits;
}

/* The keys of one block. Its first `lefts` slots hold those from the left run, and the others those from the right. */
typedef struct {
    uint length, lefts;
    uint left_start, right_start; /* the positions of the first of each */
} block_keys;

INLINE block_keys find_block(row from, run_pair runs, uint start, local uint *passed)
{
    const uint both = runs.left_length + runs.right_length, length = min(both - start, (uint)BLOCK);
    const uint2 splits = find_splits(from, runs, MAKE(uint2)(start, start + length), passed);
    const uint right_start = runs.left_length + start - splits.s0;
    const uint lefts = clamp(sub_sat(splits.s1, splits.s0), sub_sat(right_start + length, both), length);
    const block_keys found = {length, lefts, splits.s0, right_start};
    return found;
}

INLINE uint position_of_slot(block_keys block, uint slot)
{
    return slot + (slot < block.lefts ? block.left_start : block.right_start - block.lefts);
}

/* Merges this work-item's piece of the block from the codes in its slots. Each output is a code, or in a stable job the
 * slot that it comes from. Those past the block's end mean nothing. */
INLINE void merge_piece(CODE *merged, block_keys block, local const CODE *code)
{
    const uint first = min(ITEM_ID * PIECE, block.length);
    uint i = sub_sat(first, block.length - block.lefts);
    for (uint end = min(first, block.lefts); i < end;) {
        const uint middle = (i + end) / 2;
        if (code[middle] <= code[block.lefts + first - 1 - middle])
            i = middle + 1;
        else
            end = middle;
    }
    uint j = block.lefts + first - i;
    CODE left = code[min(i, BLOCK - 1U)], right = code[min(j, BLOCK - 1U)];
    UNROLLED
    for (uint n = 0; n < PIECE; n++) {
        const bool takes_left = (j == block.length) | ((i < block.lefts) & (left <= right));
        const uint slot = takes_left ? i : j;
        merged[n] = STABLE ? (CODE)slot : takes_left ? left : right;
        const CODE next = code[min(slot + 1, BLOCK - 1U)];
        i = takes_left ? slot + 1 : i;
        j = takes_left ? j : slot + 1;
        left = takes_left ? next : left;
        right = takes_left ? right : next;
    }
}

/* Moves a block's items of one view, whose elements have `parts` of them, by the slots in `merged`. All of a
 * work-item's reads are issued before it waits for the first. */
#define MOVE_ITEMS(type, parts, to, from, block, merged)                                                               \
    for (uint first = ITEM_ID; first < (block).length * (parts); first += BLOCK) {                                     \
        type items[PIECE];                                                                                             \
        UNROLLED                                                                                                       \
        for (uint n = 0; n < PIECE; n++) {                                                                             \
            const uint item = min(first + n * GROUP, (block).length * (parts)-1);                                      \
            const uint source = position_of_slot(block, (uint)(merged)[MERGED_AT(item / (parts))]);                    \
            items[n] = ELEMENT(type, from, source)[item % (parts)];                                                    \
        }                                                                                                              \
        UNROLLED                                                                                                       \
        for (uint n = 0, item = first; n < PIECE; n++, item += GROUP)                                                  \
            if (item < (block).length * (parts))                                                                       \
                ELEMENT(type, to, item / (parts))[item % (parts)] = items[n];                                          \
    }

/* Writes the block that starts at position `start` of an array, where `from` holds sorted runs of `run` keys and `to`
 * gets runs twice as long. `to` may lack keys. */
INLINE void merge_block(rows to, rows from, uint length, uint run, uint start, merge_memory memory)
{
    const uint pair_start = start - start % (2 * run), left_length = min(run, length - pair_start);
    const run_pair runs = {left_length, min(run, length - pair_start - left_length)};
    const rows in = rows_from(from, pair_start), out = rows_from(to, start);
    const block_keys block = find_block(in.keys, runs, start - pair_start, memory.passed);

    CODE piece[PIECE];
    UNROLLED
    for (uint n = 0; n < PIECE; n++)
        piece[n] = code_at(in.keys, position_of_slot(block, min(ITEM_ID + n * GROUP, block.length - 1)));
    UNROLLED
    for (uint n = 0; n < PIECE; n++)
        (memory.code + ITEM_ID)[n * GROUP] = piece[n];
    SYNC();
    merge_piece(piece, block, memory.code);
    SYNC();
    UNROLLED
    for (uint n = 0; n < PIECE; n++)
        (memory.code + MERGED_AT(ITEM_ID * PIECE))[n] = piece[n];
    SYNC();

#if STABLE
    if (out.keys.data)
        MOVE_ITEMS(KEY, 1, out.keys, in.keys, block, memory.code)
#if VALUE_PARTS
    MOVE_ITEMS(value_part, VALUE_PARTS, out.values, in.values, block, memory.code)
#endif
    if (HAS_INDICES)
        MOVE_ITEMS(OUT_INDEX, 1, out.indices, in.indices, block, memory.code)
#else
    UNROLLED
    for (uint n = 0; n < PIECE; n++)
        piece[n] = memory.code[MERGED_AT(ITEM_ID + n * GROUP)];
    const row own = row_from(out.keys, ITEM_ID);
    UNROLLED
    for (uint n = 0; n < PIECE; n++)
        if (ITEM_ID + n * GROUP < block.length)
            *ELEMENT(KEY, own, n * GROUP) = decode(piece[n]);
#endif
}
