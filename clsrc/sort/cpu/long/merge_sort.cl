/* Sorts the words in a workspace: tiles by a network in registers, and then merges of those, several vectors a step. No
 * branch depends on a word, so all inputs of one length take the same time. */
#pragma once

#include "clsrc/common/stop.cl"
#include "clsrc/sort/cpu/long/workspace.cl"

/* The comparator of the generated networks, which define sort_columns(wire, vectors). */
#define CE(low, high) order_words(&wire[low], &wire[high])
#include "generated/networks.cl"

/* A tile takes 16 vector registers. */
#define TILE_VECTORS (IS_PAIR ? 8 : 16)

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
INLINE void merge_columns(row_words *wire, const uint vectors)
{
    FOR_BUTTERFLIES(i, distance, vectors)
        CE(i, i + distance);
}

/* The lanes whose numbers have this `bit` keep the greater of their two words, and the others the lesser. */
INLINE row_words keep_by_bit(row_words own, row_words other, uint bit)
{
    order_words(&own, &other);
    return choose((LANE_NUMBERS(LIMB) & (LIMB)bit) != 0, other, own);
}

/* A bitonic sort in which ranks run down each lane before they go on to the next lane. Most layers then compare whole
 * vectors, which needs no shuffle, and one transposition at the end puts the ranks in the order of memory. */
INLINE void sort_vectors(WORKSPACE row_word *words, const uint vectors)
{
    row_words wire[TILE_VECTORS];
    FOR_VECTORS(i, vectors)
        wire[i] = load_words(words + i * LANES);
    sort_columns(wire, vectors);

    UNROLLED
    for (uint run = 1; run < LANES; run *= 2) {
        /* Each sorted run of lanes meets the mirror image of its neighbour. */
        FOR_VECTORS(i, (vectors + 1) / 2) {
            const row_words own = wire[i], mirrored = flip_lanes(wire[vectors - 1 - i], 2 * run - 1);
            row_words low = own, high = mirrored;
            order_words(&low, &high);
            const lane_mask is_upper = (LANE_NUMBERS(LIMB) & (LIMB)run) != 0;
            wire[vectors - 1 - i] = flip_lanes(choose(is_upper, low, high), 2 * run - 1);
            wire[i] = choose(is_upper, high, low);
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
    FOR_VECTORS(i, vectors)
        store_words(words + i * LANES, wire[i]);
}

/* Sorts up to TILE_VECTORS vectors of words, of which the last is padded already. */
OUTLINE void sort_tile(WORKSPACE row_word *words, uint count)
{
    const uint used = (count + LANES - 1) / LANES, vectors = 1u << (32 - clz(used - 1));
    for (uint i = used; i < vectors; i++)
        store_words(words + i * LANES, in_all_lanes(GREATEST_WORD));
    if (vectors == 1)
        sort_vectors(words, 1);
    else if (vectors == 2)
        sort_vectors(words, 2);
    else if (vectors == 4)
        sort_vectors(words, 4);
#if TILE_VECTORS == 16
    else if (vectors == 8)
        sort_vectors(words, 8);
#endif
    else
        sort_vectors(words, TILE_VECTORS);
}

#define STEP_VECTORS 4
#define STEP_WORDS (STEP_VECTORS * LANES)

/* Merges the sorted words from[begin, middle) and from[middle, end) into to[begin, end). It reads and writes up to
 * STEP_WORDS past the end, and stays within that even if the words are not sorted.
 *
 * A step compares the next STEP_WORDS of the left run with those of the right run reversed. The lesser words are the
 * next outputs, in bitonic order, and their origins tell how far each run advances. So only the comparison lies on the
 * path to the next step, and the greater words, which are read again, are never sorted. */
OUTLINE void merge_runs(WORKSPACE row_word *to, WORKSPACE const row_word *from, uint begin, uint middle, uint end)
{
    size_t left = begin, right = middle;
    for (size_t out = begin; out < end; out += STEP_WORDS) {
        row_words wire[STEP_VECTORS], rival[STEP_VECTORS];
        UNROLLED
        for (uint i = 0; i < STEP_VECTORS; i++) {
            wire[i] = load_words(from + left + i * LANES);
            rival[i] = load_words(from + right + i * LANES);
        }
        if (left + STEP_WORDS > middle || right + STEP_WORDS > end) {
            UNROLLED
            for (uint i = 0; i < STEP_VECTORS; i++) {
                wire[i] = pad_after(wire[i], (int)(middle - left - i * LANES));
                rival[i] = pad_after(rival[i], (int)(end - right - i * LANES));
            }
        }

        lane_mask from_right[STEP_VECTORS];
        UNROLLED
        for (uint i = 0; i < STEP_VECTORS; i++) {
            const row_words reversed = flip_lanes(rival[STEP_VECTORS - 1 - i], LANES - 1);
            from_right[i] = precedes(reversed, wire[i]);
            wire[i] = choose(from_right[i], reversed, wire[i]);
        }
        const uint taken = HAS_AVX512 ? count_lanes(from_right[0]) + count_lanes(from_right[1]) +
                                            count_lanes(from_right[2]) + count_lanes(from_right[3])
                                      : sum_of_lanes(-(from_right[0] + from_right[1] + from_right[2] + from_right[3]));
        left = min(left + STEP_WORDS - taken, (size_t)middle);
        right = min(right + taken, (size_t)end);

        /* Each zip of two vectors brings face to face the lanes that the next layer compares. */
        merge_columns(wire, STEP_VECTORS);
        UNROLLED
        for (uint i = 0; i < STEP_VECTORS; i += 2) {
            zip(&wire[i], &wire[i + 1]);
            UNROLLED
            for (uint distance = LANES / 2; distance > 0; distance /= 2) {
                CE(i, i + 1);
                zip(&wire[i], &wire[i + 1]);
            }
            store_words(to + out + i * LANES, wire[i]);
            store_words(to + out + (i + 1) * LANES, wire[i + 1]);
        }
    }
}

/* Sorts the first `count` words of a workspace, whose last vector is padded already. The result is the same workspace,
 * or the same with its buffers exchanged.
 *
 * Two runs are merged as soon as both are complete, while they are still in the cache. If it `may_stop`, an interrupt
 * can leave more than KEYS_BETWEEN_POLLS words in any state. */
OUTLINE_IF_GENERAL workspace sort_workspace(workspace unsorted, uint count, bool may_stop)
{
    uint tile = TILE_VECTORS * LANES;
    if (count > tile / 2 && count <= tile / 4 * 3)
        tile /= 2; /* a merge costs less than sorting that much padding */

    workspace now = unsorted;
    for (uint start = 0; start < count; start += tile) {
        const uint end = min(start + tile, count);
        sort_tile(unsorted.words + start, end - start);
        now = unsorted;
        for (uint run = tile; run < count && (end == count || (end & (2 * run - 1)) == 0); run *= 2) {
            if (may_stop && run >= KEYS_BETWEEN_POLLS && IS_STOPPING())
                return now;
            const uint begin = start & ~(2 * run - 1);
            merge_runs(now.spare, now.words, begin, min(begin + run, end), end);
            now = swap_buffers(now);
        }
    }
    return now;
}
