/* Values and indices follow their keys by the same routes, through local memory. */
#pragma once

#include "clsrc/sort/gpu/radix/tile.cl"

#if STABLE
INLINE void number_items(uint *items, uint start)
{
    UNROLLED
    for (uint i = 0; i < SLICE; i++)
        items[i] = start + FIRST_DEALT + i * WARP;
}

/* They have 32 bits until the last pass. */
INLINE void load_indices(uint *items, const tile_pass *now)
{
    if (now->pass > 0)
        LOAD_ITEMS(uint, items, now->in.indices, now, 0);
    else
        number_items(items, now->start);
}

/* For values of several parts, the items are their positions in the tile. */
INLINE void load_values(uint *items, const tile_pass *now)
{
    if (VALUE_PARTS == 1)
        LOAD_ITEMS(value_part, items, now->in.values, now, 0);
    else if (VALUE_PARTS > 0)
        number_items(items, 0);
}

INLINE void sort_items(const uint *items, const uint *route, scatter_memory memory)
{
    SYNC();
    UNROLLED
    for (uint i = 0; i < SLICE; i++)
        ((local uint *)memory.sorted)[route[i] & 0xFFFF] = items[i];
    SYNC();
}

#define STORE_SLOTS(type, to, route, now, memory, is_full)                                                             \
    UNROLLED                                                                                                           \
    for (uint i = 0; i < SLICE; i++) {                                                                                 \
        const uint item = ((local uint *)(memory).sorted + ITEM_ID)[i * GROUP];                                        \
        const uint place = (memory).offsets[(route)[i] >> 16] + ITEM_ID + i * GROUP;                                   \
        if (is_filled(now, i, is_full))                                                                                \
            ITEM_AT(type, start, to, place) = (type)item;                                                              \
    }

#define STORE_ITEMS(type, to, route, now, memory)                                                                      \
    do {                                                                                                               \
        global uchar *const start = start_of(to, sizeof(type));                                                        \
        if ((now)->length == TILE) {                                                                                   \
            STORE_SLOTS(type, to, route, now, memory, true)                                                            \
        } else {                                                                                                       \
            STORE_SLOTS(type, to, route, now, memory, false)                                                           \
        }                                                                                                              \
    } while (0)

#if VALUE_PARTS > 1
#define PARTS_AT_ONCE 8

/* Wide values go straight from memory to memory, with neighbouring work-items on neighbouring parts. Local memory holds
 * each slot's position in the tile, and now gets its digit too. */
INLINE void gather_values(const uint *route, const tile_pass *now, scatter_memory memory)
{
    local uint *const sources = (local uint *)memory.sorted;
    UNROLLED
    for (uint i = 0; i < SLICE; i++)
        (sources + ITEM_ID)[i * GROUP] |= route[i] & 0xFFFF0000U;
    SYNC();
    const row from = row_from(now->in.values, now->start);
    const uint all = now->length * VALUE_PARTS;
    ROLLED
    for (uint first = ITEM_ID; first < all; first += PARTS_AT_ONCE * GROUP) {
        uint parts[PARTS_AT_ONCE], places[PARTS_AT_ONCE];
        UNROLLED
        for (uint i = 0; i < PARTS_AT_ONCE; i++) {
            const uint part = min(first + i * GROUP, all - 1), slot = part / VALUE_PARTS, source = sources[slot];
            parts[i] = ELEMENT(uint, from, source & 0xFFFF)[part % VALUE_PARTS];
            places[i] = memory.offsets[source >> 16] + slot;
        }
        UNROLLED
        for (uint i = 0; i < PARTS_AT_ONCE; i++)
            if (first + i * GROUP < all)
                ELEMENT(uint, now->out.values, places[i])[(first + i * GROUP) % VALUE_PARTS] = parts[i];
    }
}
#endif

/* `items` holds the indices, or else the values. Those are loaded while the indices are stored. */
INLINE void follow_keys(uint *items, const uint *route, const tile_pass *now, scatter_memory memory)
{
    if (HAS_INDICES) {
        sort_items(items, route, memory);
        load_values(items, now);
        if (OUT_INDEX_SIZE > 4 && now->is_last)
            STORE_ITEMS(OUT_INDEX, now->out.indices, route, now, memory);
        else
            STORE_ITEMS(uint, now->out.indices, route, now, memory);
    }
#if VALUE_PARTS > 0
    sort_items(items, route, memory);
#endif
#if VALUE_PARTS == 1
    STORE_ITEMS(value_part, now->out.values, route, now, memory);
#elif VALUE_PARTS > 1
    gather_values(route, now, memory);
#endif
}
#endif
