/* A tile in a pass of the radix sort, and how its keys are loaded and stored. */
#pragma once

#include "clsrc/sort/gpu/radix/part.cl"
#include "clsrc/sort/gpu/radix/rank.cl"

#define SLICE (TILE / GROUP)

typedef struct {
    local UCODE *sorted;  /* the tile */
    local uint *counters; /* DIGITS for each warp */
    local uint *offsets;  /* for each digit: what to add to a slot of `sorted` to get a place in the array */
    local uint *sums;
} scatter_memory;

typedef struct {
    rows in, out;       /* of the whole array */
    uint pass, is_last; /* only the last writes keys, and not codes, and indices of their full width */
    uint start, length; /* of the tile */
    volatile global uint *shown;
} tile_pass;

/* A warp takes neighbouring keys, and deals them out. This is where in the tile a work-item's first one stands. */
#define FIRST_DEALT (ITEM_ID / WARP * WARP * SLICE + LANE)

#define ITEM_AT(type, start, of, i) ((global type *)(start))[(distance_t)((i) * (of).stride)]

/* Items past the tile's end are `filler`. */
#define LOAD_ITEMS(type, items, from, now, filler)                                                                     \
    do {                                                                                                               \
        global uchar *const own = start_of(row_from(from, (now)->start + FIRST_DEALT), sizeof(type));                  \
        if ((now)->length == TILE) {                                                                                   \
            UNROLLED                                                                                                   \
            for (uint i = 0; i < SLICE; i++)                                                                           \
                (items)[i] = ITEM_AT(type, own, from, i * WARP);                                                       \
        } else {                                                                                                       \
            UNROLLED                                                                                                   \
            for (uint i = 0; i < SLICE; i++) {                                                                         \
                (items)[i] = HIDDEN_IF_BYTE((type)(filler));                                                           \
                if ((int)(i * WARP) < (int)((now)->length - FIRST_DEALT))                                              \
                    (items)[i] = ITEM_AT(type, own, from, i * WARP);                                                   \
            }                                                                                                          \
        }                                                                                                              \
    } while (0)

/* Padding has the greatest code, so it takes the last slots. */
INLINE void load_codes(UCODE *code, const tile_pass *now)
{
    LOAD_ITEMS(key_bits, code, now->in.keys, now, now->pass == 0 ? key_of(ALL_KEY_BITS) : ALL_KEY_BITS);
    if (now->pass == 0) {
        UNROLLED
        for (uint i = 0; i < SLICE; i++)
            code[i] = unsigned_code(code[i]);
    }
}

/* Whether this work-item's slot number `i` of the sorted tile holds an element. A test would keep each store's reads
 * from overlapping the next one's, so full tiles have code of their own, in which `is_full` is a constant. */
INLINE bool is_filled(const tile_pass *now, uint i, bool is_full)
{
    return is_full || (int)(i * GROUP) < (int)(now->length - ITEM_ID);
}

/* A stable sort remembers a `route` for each of a work-item's items. Its low half is the slot to which the item goes,
 * and its high half the digit of the slot that the work-item stores in its turn. */
INLINE void store_keys(uint *route, const tile_pass *now, scatter_memory memory, bool is_full, bool is_last)
{
    global uchar *const start = start_of(now->out.keys, KEY_SIZE);
    UNROLLED
    for (uint i = 0; i < SLICE; i++) {
        const UCODE code = (memory.sorted + ITEM_ID)[i * GROUP];
        const uint digit = digit_of(code, now->pass), place = memory.offsets[digit] + ITEM_ID + i * GROUP;
        if (STABLE)
            route[i] |= digit << 16;
        if ((HAS_KEYS_OUT || !is_last) && is_filled(now, i, is_full))
            ITEM_AT(key_bits, start, now->out.keys, place) = (key_bits)(is_last ? key_of(code) : code);
    }
}
