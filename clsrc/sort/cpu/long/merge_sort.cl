/* A merge sort of words: tiles first, and then merges of those, several vectors a step. No branch depends on a word, so
 * all inputs of one length take the same time. */
#pragma once

#include "clsrc/common/stop.cl"
#include "clsrc/sort/cpu/long/tile.cl"

#define STEP_VECTORS 4
#define STEP_WORDS (STEP_VECTORS * LANES)

/* Merges the sorted words from[begin, middle) and from[middle, end) into to[begin, end). It reads and writes up to
 * STEP_WORDS past the end, and stays within that even if the words are not sorted.
 *
 * A step compares the next STEP_WORDS of the left run with those of the right run reversed. The lesser words are the
 * next outputs, in bitonic order, and their origins tell how far each run advances. So only the comparison lies on the
 * path to the next step, and the greater words, which are read again, are never sorted. */
OUTLINE void merge_runs(WORKSPACE LIMB *to, WORKSPACE const LIMB *from, uint begin, uint middle, uint end)
{
    size_t left = begin, right = middle;
    for (size_t out = begin; out < end; out += STEP_WORDS) {
        limbs wire[STEP_VECTORS], rival[STEP_VECTORS];
        UNROLLED
        for (uint i = 0; i < STEP_VECTORS; i++) {
            wire[i] = load_limbs(from + left + i * LANES);
            rival[i] = load_limbs(from + right + i * LANES);
        }
        if (left + STEP_WORDS > middle || right + STEP_WORDS > end) {
            UNROLLED
            for (uint i = 0; i < STEP_VECTORS; i++) {
                wire[i] = pad_limbs_after(wire[i], (int)(middle - left - i * LANES));
                rival[i] = pad_limbs_after(rival[i], (int)(end - right - i * LANES));
            }
        }

        lane_mask from_right[STEP_VECTORS];
        UNROLLED
        for (uint i = 0; i < STEP_VECTORS; i++) {
            const limbs reversed = flip_lanes(rival[STEP_VECTORS - 1 - i], LANES - 1);
            from_right[i] = reversed < wire[i];
            wire[i] = from_right[i] ? reversed : wire[i];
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
            store_limbs(to + out + i * LANES, wire[i]);
            store_limbs(to + out + (i + 1) * LANES, wire[i + 1]);
        }
    }
}

/* Sorts the first `count` words of a workspace, and may overwrite STEP_WORDS more in both buffers. The result is the
 * same workspace, or the same with its buffers exchanged.
 *
 * Two runs are merged as soon as both are complete, while they are still in the cache. If it `may_stop`, an interrupt
 * can leave more than KEYS_BETWEEN_POLLS words in any state. */
OUTLINE limb_buffers merge_sort(limb_buffers unsorted, uint count, bool may_stop)
{
    uint tile = TILE_WORDS;
    if (count > tile / 2 && count <= tile / 4 * 3)
        tile /= 2; /* a merge costs less than sorting that much padding */

    limb_buffers now = unsorted;
    for (uint start = 0; start < count; start += tile) {
        const uint end = min(start + tile, count);
        sort_tile(unsorted.words + start, unsorted.words + start, end - start);
        now = unsorted;
        for (uint run = tile; run < count && (end == count || (end & (2 * run - 1)) == 0); run *= 2) {
            if (may_stop && run >= KEYS_BETWEEN_POLLS && IS_STOPPING())
                return now;
            const uint begin = start & ~(2 * run - 1);
            merge_runs(now.spare, now.words, begin, min(begin + run, end), end);
            now = swap_limbs(now);
        }
    }
    return now;
}
