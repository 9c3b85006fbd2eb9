/* An array that is longer than a workspace is sorted in runs, which wait in scratch, and one more pass merges all its
 * runs at once. That pass finds which part of each run belongs to a stretch of the output, and merges the parts in a
 * workspace.
 */
#pragma once

#include "clsrc/sort/cpu/long/load.cl"
#include "clsrc/sort/cpu/long/sort_words.cl"

/* All runs but the last have the same length. */
typedef struct {
    uint count, length;
} runs;

INLINE runs runs_of(uint length, uint capacity)
{
    const uint count = (uint)divide_up(length, capacity), each = (uint)divide_up(length, count);
    const runs found = {(uint)divide_up(length, each), each};
    return found;
}

/* The first position in [from, to) whose key has a greater code, or `to`. */
INLINE uint first_above(const row *sorted, uint from, uint to, CODE code)
{
    for (uint count = to - from; count > 0;) {
        const uint half_count = count / 2;
        const bool passes = FIRST_LANE(code_of(&sorted->order, (keys)ITEM_IN(KEY, sorted, from + half_count))) <= code;
        from = passes ? from + half_count + 1 : from;
        count = passes ? count - half_count - 1 : half_count;
    }
    return from;
}

/* Advances the position `next` in each run past its share of the next `wanted` words of a stable merge. Whatever the
 * keys are, the shares add up to `wanted`, and none leaves its run.
 *
 * It bisects the codes. Each run's share is known to end between `next` and `most`, and those close in on the ties of
 * one code, which go to the earlier runs. */
INLINE void advance_runs(uint *next, const row *sorted, runs all, uint wanted)
{
    uint most[MOST_RUNS], probe[MOST_RUNS];
    KEPT_SMALL
    for (uint run = 0; run < all.count; run++)
        most[run] = next[run] + min(wanted, min((run + 1) * all.length, sorted->length) - next[run]);

    UCODE settled = IS_UNSIGNED ? 0 : (UCODE)1 << (UCODE_BITS - 1);
    for (UCODE bit = (UCODE)1 << (UCODE_BITS - 1); (bit & KEY_MASK) != 0 && wanted > 0; bit >>= 1) {
        uint reached = 0;
        KEPT_SMALL
        for (uint run = 0; run < all.count; run++) {
            probe[run] = first_above(sorted, next[run], most[run], (CODE)(settled + bit - 1));
            reached += probe[run] - next[run];
        }
        uint *const bound = reached <= wanted ? next : most;
        KEPT_SMALL
        for (uint run = 0; run < all.count; run++)
            bound[run] = probe[run];
        if (reached <= wanted) {
            wanted -= reached;
            settled += bit;
        }
    }

    KEPT_SMALL
    for (uint run = 0; run < all.count; run++) {
        const uint ties = min(wanted, most[run] - next[run]);
        next[run] += ties;
        wanted -= ties;
    }
}

/* Merges the next `count` words of the runs in a workspace, or `only_collects` them, and advances `next` past them. */
INLINE workspace merge_next(workspace work, uint *next, const row *sorted, runs all, uint count, bool only_collects)
{
    uint from[MOST_RUNS], edges[MOST_RUNS + 1];
    KEPT_SMALL
    for (uint run = 0; run < all.count; run++)
        from[run] = next[run];
    advance_runs(next, sorted, all, count);

    edges[0] = 0;
    KEPT_SMALL
    for (uint run = 0; run < all.count; run++) {
        load_row(work.words + edges[run], sorted, from[run], next[run]);
        edges[run + 1] = edges[run] + next[run] - from[run];
    }
    if (only_collects || (count > LANES && is_ascending(work.words, count)))
        return work;
    packing how;
    limb_buffers merged = pack_words(&how, work, count);
    /* A merge writes past its end, so the parts are taken from left to right. */
    for (uint width = 1; width < all.count; width *= 2) {
        KEPT_SMALL
        for (uint run = 0; run < all.count; run += 2 * width)
            merge_runs(merged.spare, merged.words, edges[run], edges[min(run + width, all.count)],
                       edges[min(run + 2 * width, all.count)]);
        merged = swap_limbs(merged);
    }
    return unpack_words(&how, work, merged, count, false);
}
