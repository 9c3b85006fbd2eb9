/* Sorts the words in a workspace.
 *
 * Comparing and moving pairs would take three times as long as single limbs do. So each pair is packed into one limb:
 * a prefix, which is as many of its code's bits as fit, and its index in the workspace. Those are sorted, and the pairs
 * are fetched by their indices. The few that share a prefix and are out of order are then sorted again, by the bits
 * that come next. */
#pragma once

#include "clsrc/sort/cpu/long/quicksort.cl"

#define ULIMB UNSIGNED(LIMB_SIZE)

/* A prefix is a code's distance from the least, or a position's where all codes are equal, without `shift` low bits. */
typedef struct {
    ULIMB least;
    uint shift, index_bits;
    bool by_position;
} packing;

#if IS_PAIR
#define MOST_INSERTED 8

/* A prefix has at least 33 bits in a limb of 64, so codes take two sorts and positions one. In a limb of 32 it has at
 * least one bit. */
#define MOST_NESTED (LIMB_SIZE == 8 ? 3 : 64)

INLINE bool pair_precedes(row_word a, row_word b)
{
    return (a.x < b.x) | ((a.x == b.x) & (a.y < b.y));
}

INLINE void insertion_sort(WORKSPACE row_word *words, uint count)
{
    KEPT_SMALL
    for (uint i = 1; i < count; i++) {
        const row_word next = words[i];
        uint place = i;
        for (; place > 0 && pair_precedes(next, words[place - 1]); place--)
            words[place] = words[place - 1];
        words[place] = next;
    }
}

INLINE limbs load_leading_limbs(const packing *how, WORKSPACE const row_word *from)
{
    const row_words pairs = load_words(from);
    return how->by_position ? pairs.hi : pairs.lo;
}

/* Sets the packing's `least`, and returns the distance from there to the greatest. */
INLINE ULIMB find_range(packing *how, WORKSPACE const row_word *words, uint count)
{
    const limbs first = how->by_position ? words[0].y : words[0].x;
    limbs least = first, greatest = first;
    for (uint i = 0; i < count; i += LANES) {
        const limbs next = first_lanes((int)(count - i)) ? load_leading_limbs(how, words + i) : first;
        least = next < least ? next : least;
        greatest = next > greatest ? next : greatest;
    }
    UNROLLED
    for (uint distance = LANES / 2; distance > 0; distance /= 2) {
        least = min(least, flip_lanes(least, distance));
        greatest = max(greatest, flip_lanes(greatest, distance));
    }
    how->least = (ULIMB)FIRST_LANE(least);
    return (ULIMB)FIRST_LANE(greatest) - how->least;
}

/* Packs one or more pairs. The two halves of the spare buffer become the buffers of their limbs. */
OUTLINE limb_buffers pack_words(packing *found, workspace work, uint count)
{
    packing how = {0, 0, 32 - clz(count - 1), false};
    ULIMB range = find_range(&how, work.words, count);
    if (range == 0) {
        how.by_position = true;
        range = find_range(&how, work.words, count);
    }
    how.shift = sub_sat(how.index_bits, (uint)clz(range));
    *found = how;

    WORKSPACE LIMB *const halves = (WORKSPACE LIMB *)work.spare;
    const limb_buffers packed = {halves + (count | 15) + 1 + TILE_WORDS + STEP_WORDS, halves};
    for (uint i = 0; i < count; i += LANES) {
        const VECTOR(ULIMB) prefixes = (AS(ULIMB, load_leading_limbs(&how, work.words + i)) - how.least) >> how.shift;
        const limbs indices = LANE_NUMBERS(LIMB) + (LIMB)i;
        store_limbs(packed.words + i, (AS(LIMB, prefixes << how.index_bits) | indices) ^ (-GREATEST_LIMB - 1));
    }
    return packed;
}
STATIC_ASSERT(halves_fit, 16 + TILE_WORDS + STEP_WORDS <= WORKSPACE_MARGIN - WAITING_WORDS);

/* Fills the spare buffer with the pairs in the order of its sorted limbs. Working away from those, it overwrites only
 * the ones that it has read. */
OUTLINE void fetch_pairs(const packing *how, workspace work, WORKSPACE const LIMB *sorted, uint count)
{
    typedef row_word __attribute__((may_alias)) pair_over_limbs;
    const uint index_mask = (1u << how->index_bits) - 1;
    const bool goes_backwards = sorted == (WORKSPACE const LIMB *)work.spare;
    const int step = goes_backwards ? -1 : 1;
    WORKSPACE pair_over_limbs *const fetched = (WORKSPACE pair_over_limbs *)work.spare;
    _Pragma("unroll 4") for (int i = goes_backwards ? count - 1 : 0, left = count; left > 0; i += step, left--)
        fetched[i] = work.words[(uint)sorted[i] & index_mask];
}

/* The first pair from `start` on that is followed by a lesser one. The answer means nothing from `end - 1` on. */
INLINE uint first_descent(WORKSPACE const row_word *words, uint start, uint end)
{
    while (start + 1 < end && count_lanes(precedes(load_words(words + start + 1), load_words(words + start))) == 0)
        start += LANES;
    while (start + 1 < end && !pair_precedes(words[start + 1], words[start]))
        start++;
    return start;
}

INLINE ULIMB prefix_of(const packing *how, row_word pair)
{
    return ((ULIMB)(how->by_position ? pair.y : pair.x) - how->least) >> how->shift;
}

/* The pairs [begin, end), which are in the order of their prefixes. */
typedef struct {
    packing how;
    uint begin, end;
} packed_range;

/* Sorts each run of equal prefixes that is out of order. */
INLINE void sort_ties(const packing *how, workspace work, uint count, bool may_stop)
{
    packed_range nested[MOST_NESTED] = {{*how, 0, count}};
    for (uint depth = 1, at = 0; depth > 0;) {
        const packed_range *const range = &nested[depth - 1];
        at = first_descent(work.words, at, range->end);
        if (at + 1 >= range->end) {
            at = range->end;
            depth--;
            continue;
        }
        const ULIMB prefix = prefix_of(&range->how, work.words[at]);
        uint end = at + 2;
        while (at > range->begin && prefix_of(&range->how, work.words[at - 1]) == prefix)
            at--;
        while (end < range->end && prefix_of(&range->how, work.words[end]) == prefix)
            end++;
        const workspace run = {work.words + at, work.spare};
        if (end - at <= MOST_INSERTED) {
            insertion_sort(run.words, end - at);
            at = end;
            continue;
        }
        packed_range *const inner = &nested[depth++];
        inner->begin = at;
        inner->end = end;
        const limb_buffers sorted = sort_limbs(pack_words(&inner->how, run, end - at), end - at, may_stop);
        if (may_stop && count >= KEYS_BETWEEN_POLLS && IS_STOPPING())
            return;
        fetch_pairs(&inner->how, run, sorted.words, end - at);
        KEPT_SMALL
        for (uint i = 0; i < end - at; i++)
            run.words[i] = run.spare[i];
    }
}

/* Returns the workspace whose words are the sorted pairs. */
OUTLINE workspace unpack_words(const packing *how, workspace work, limb_buffers sorted, uint count, bool may_stop)
{
    if (may_stop && count >= KEYS_BETWEEN_POLLS && IS_STOPPING())
        return work;
    fetch_pairs(how, work, sorted.words, count);
    sort_ties(how, swap_buffers(work), count, may_stop);
    return swap_buffers(work);
}
#else
#define pack_words(how, work, count) (work)
#define unpack_words(how, work, sorted, count, may_stop) (sorted)
#endif

/* Sorts the first `count` words of a workspace. The result is the same workspace, or the same with its buffers
 * exchanged. If it `may_stop`, an interrupt can leave KEYS_BETWEEN_POLLS words or more in any state. */
OUTLINE_IF_GENERAL workspace sort_workspace(workspace unsorted, uint count, bool may_stop)
{
#if IS_PAIR
    if (count <= MOST_INSERTED) {
        insertion_sort(unsorted.words, count);
        return unsorted;
    }
#endif
    if (count > (IS_PAIR ? LANES : TILE_WORDS) && is_ascending(unsorted.words, count))
        return unsorted;
    packing how;
    const limb_buffers sorted = sort_limbs(pack_words(&how, unsorted, count), count, may_stop);
    return unpack_words(&how, unsorted, sorted, count, may_stop);
}
