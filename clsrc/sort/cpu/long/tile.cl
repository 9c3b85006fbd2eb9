/* Sorts a tile: as many words as the vector registers hold, by a network. Here and in the sorts that build on this, a
 * word is one limb: see sort_words.cl. */
#pragma once

#include "clsrc/sort/cpu/long/workspace.cl"

/* The comparator of the generated networks, which define sort_columns(wire, vectors). */
#define CE(low, high) order_limbs(&wire[low], &wire[high])
#include "generated/networks.cl"

/* A tile takes 16 vector registers. */
#define TILE_VECTORS 16
#define TILE_WORDS (TILE_VECTORS * LANES)

/* These loops have constant bounds, and skip what lies past `vectors`. PoCL unrolls a function's loops before it
 * inlines the function, and would leave a loop with any other bound rolled, and the tile in memory. */
#define FOR_VECTORS(i, vectors)                                                                                        \
    UNROLLED                                                                                                           \
    for (uint i = 0; i < TILE_VECTORS; i++)                                                                            \
        if (i < (vectors))
#define FOR_BUTTERFLIES(i, distance, vectors)                                                                          \
    UNROLLED                                                                                                           \
    for (uint distance = TILE_VECTORS / 2; distance > 0; distance /= 2)                                                \
        FOR_VECTORS(i, vectors)                                                                                        \
            if (distance < (vectors) && (i & distance) == 0)

/* The layers of a bitonic merge that lie between whole vectors. */
INLINE void merge_columns(limbs *wire, const uint vectors)
{
    FOR_BUTTERFLIES(i, distance, vectors)
        CE(i, i + distance);
}

/* The lanes whose numbers have this `bit` keep the greater of their two words, and the others the lesser. */
INLINE limbs keep_by_bit(limbs own, limbs other, uint bit)
{
    order_limbs(&own, &other);
    return (LANE_NUMBERS(LIMB) & (LIMB)bit) != 0 ? other : own;
}

/* A bitonic sort in which ranks run down each lane before they go on to the next lane. Most layers then compare whole
 * vectors, which needs no shuffle, and one transposition at the end puts the ranks in the order of memory. The
 * words fill more than half of the vectors. */
INLINE void sort_vectors(WORKSPACE LIMB *to, WORKSPACE const LIMB *from, uint count, const uint vectors)
{
    limbs wire[TILE_VECTORS];
    FOR_VECTORS(i, vectors) {
        wire[i] = load_limbs(from + i * LANES);
        if (i >= vectors / 2)
            wire[i] = pad_limbs_after(wire[i], (int)(count - i * LANES));
    }
    sort_columns(wire, vectors);

    UNROLLED
    for (uint run = 1; run < LANES; run *= 2) {
        /* Each sorted run of lanes meets the mirror image of its neighbour. */
        FOR_VECTORS(i, (vectors + 1) / 2) {
            const limbs own = wire[i], mirrored = flip_lanes(wire[vectors - 1 - i], 2 * run - 1);
            limbs low = own, high = mirrored;
            order_limbs(&low, &high);
            const lane_mask is_upper = (LANE_NUMBERS(LIMB) & (LIMB)run) != 0;
            wire[vectors - 1 - i] = flip_lanes(is_upper ? low : high, 2 * run - 1);
            wire[i] = is_upper ? high : low;
        }
        UNROLLED
        for (uint distance = LANES / 4; distance > 0; distance /= 2) {
            FOR_VECTORS(i, vectors)
                if (distance < run)
                    wire[i] = keep_by_bit(wire[i], flip_lanes(wire[i], distance), distance);
        }
        merge_columns(wire, vectors);
    }

    FOR_BUTTERFLIES(i, distance, vectors)
        zip(&wire[i], &wire[i + distance]);

    /* All the padding lands on one vector past the end, which is then put back. */
    const limbs beyond = load_limbs(to + count);
    FOR_VECTORS(i, vectors)
        store_limbs(to + (i <= vectors / 2 ? i * LANES : min(i * LANES, count)), wire[i]);
    store_limbs(to + count, beyond);
}

/* Sorts 1 to TILE_WORDS words into `to`, which may be `from`. Those after them are read, and stay as they are. */
OUTLINE void sort_tile(WORKSPACE LIMB *to, WORKSPACE const LIMB *from, uint count)
{
    if (count > TILE_WORDS / 2)
        sort_vectors(to, from, count, TILE_VECTORS);
    else if (count > 4 * LANES)
        sort_vectors(to, from, count, 8);
    else if (count > 2 * LANES)
        sort_vectors(to, from, count, 4);
    else if (count > LANES)
        sort_vectors(to, from, count, 2);
    else
        sort_vectors(to, from, count, 1);
}
