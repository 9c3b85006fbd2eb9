/* Sorts the words in a workspace. Where the CPU can split a vector's lanes by a mask, partitions cut the words down to
 * tiles, at under half the cost of the merges that they save. Elsewhere, and for any range whose pivots keep falling
 * badly, merge_sort.cl does the work. */
#pragma once

#include "clsrc/sort/cpu/long/merge_sort.cl"

#ifdef SPLIT
/* Fewer words are merged, since partitions leave tiles only three quarters full. */
#define LEAST_PARTITIONED (4 * TILE_WORDS + 1)

/* A range is merged once it has had this many partitions more than perfect ones would take. Random words meet that
 * limit only in a few ranges of some tiles. */
#define SPARE_PARTITIONS 2

/* The words [begin, end) of one of a workspace's buffers. That range of the other buffer is free. */
typedef struct {
    uint begin, end;
    uint is_in_spare;
    uint partitions_left;
} unsorted_range;

typedef struct {
    WORKSPACE LIMB *lesser_end, *others_start;
} partition_ends;

/* Only the first `count` lanes hold words. */
INLINE void partition_lanes(partition_ends *ends, limbs words, limbs pivot, uint count)
{
    const lane_mask goes_first = (words < pivot) | ~first_lanes((int)count);
    const limbs split = SPLIT(words, MASK_BITS(goes_first));
    store_limbs(ends->lesser_end, split);
    store_limbs(ends->others_start - LANES, split);
    const size_t first = count_lanes(goes_first);
    ends->lesser_end += first + count - LANES;
    ends->others_start += first - LANES;
}

/* Moves the words that precede the pivot to the start of `words`, and the others to the end of as many slots of `free`.
 * Returns how many precede it. Each vector is stored whole at both ends, over slots that hold nothing still needed. */
INLINE uint partition_words(WORKSPACE LIMB *words, WORKSPACE LIMB *free, uint count, LIMB pivot_word)
{
    const limbs pivot = pivot_word;
    partition_ends ends = {words, free + count};
    const uint odd = count % LANES;
    const limbs first_whole = load_limbs(words + odd);
    partition_lanes(&ends, load_limbs(words), pivot, odd);
    partition_lanes(&ends, first_whole, pivot, LANES);
    _Pragma("unroll 4") for (size_t i = odd + LANES; i < count; i += LANES)
        partition_lanes(&ends, load_limbs(words + i), pivot, LANES);
    return (uint)(ends.lesser_end - words);
}

/* Leaves a sorted sample in `free`, and returns its size. Each of its words is the median of three, which lie a third
 * of the range apart, from an irregular start. */
INLINE uint sample_words(WORKSPACE LIMB *free, WORKSPACE const LIMB *words, uint count)
{
    const uint third = count / 3, size = count < 16 * TILE_WORDS ? LANES : 8 * LANES;
    uint random = count;
    ROLLED
    for (uint i = 0; i < size; i += LANES) {
        random = random * 0x9E3779B1u + 1;
        WORKSPACE const LIMB *const first = words + mul_hi(random, third - LANES);
        limbs a = load_limbs(first), b = load_limbs(first + third), c = load_limbs(first + 2 * third);
        order_limbs(&a, &b);
        order_limbs(&b, &c);
        order_limbs(&a, &b);
        store_limbs(free + i, b);
    }
    sort_tile(free, free, size);
    return size;
}

/* Copies at least LANES words, unless `to` is `from`. */
INLINE void move_words(WORKSPACE LIMB *to, WORKSPACE const LIMB *from, uint count)
{
    KEPT_SMALL
    for (uint i = 0; to != from && i < count; i += LANES)
        store_limbs(to + min(i, count - LANES), load_limbs(from + min(i, count - LANES)));
}

/* Sorts a range of a workspace into `to`, and leaves the words after it as they are. */
INLINE void merge_sort_range(WORKSPACE LIMB *to, limb_buffers range, uint count, bool may_stop)
{
    limbs after_words[STEP_VECTORS], after_spare[STEP_VECTORS];
    UNROLLED
    for (uint i = 0; i < STEP_VECTORS; i++) {
        after_words[i] = load_limbs(range.words + count + i * LANES);
        after_spare[i] = load_limbs(range.spare + count + i * LANES);
    }
    move_words(to, merge_sort(range, count, may_stop).words, count);
    UNROLLED
    for (uint i = 0; i < STEP_VECTORS; i++) {
        store_limbs(range.words + count + i * LANES, after_words[i]);
        store_limbs(range.spare + count + i * LANES, after_spare[i]);
    }
}

/* The smaller part of each partition is sorted first, so at most one range waits for each bit of a length. */
OUTLINE void quicksort(limb_buffers work, uint length, bool may_stop)
{
    unsorted_range waiting[32];
    waiting[0] = (unsorted_range){0, length, false, 32 - clz(length / TILE_WORDS) + SPARE_PARTITIONS};
    for (uint ranges = 1; ranges > 0;) {
        const unsorted_range range = waiting[--ranges];
        const uint count = range.end - range.begin;
        WORKSPACE LIMB *const sorted = work.words + range.begin, *const spare = work.spare + range.begin;
        const limb_buffers at = {range.is_in_spare ? spare : sorted, range.is_in_spare ? sorted : spare};
        if (count <= TILE_WORDS) {
            if (count > 0)
                sort_tile(sorted, at.words, count);
            continue;
        }
        if (may_stop && count >= KEYS_BETWEEN_POLLS && IS_STOPPING())
            return;
        if (range.partitions_left == 0) {
            merge_sort_range(sorted, at, count, may_stop);
            continue;
        }

        const uint sampled = sample_words(at.spare, at.words, count);
        LIMB pivot = at.spare[sampled / 2];
#if !STABLE
        /* Ties of the pivot go with the greater words, unless it may be the least. Where it may be the greatest too,
         * they go each way by turns, until they are alone. */
        const bool may_be_least = pivot == at.spare[0], may_be_greatest = pivot == at.spare[sampled - 1];
        if (may_be_least && may_be_greatest && is_ascending(at.words, count)) {
            move_words(sorted, at.words, count);
            continue;
        }
        pivot += may_be_least && pivot != GREATEST_LIMB && (!may_be_greatest || range.partitions_left % 2);
#endif
        const uint middle = range.begin + partition_words(at.words, at.spare, count, pivot);
        const unsorted_range lesser = {range.begin, middle, range.is_in_spare, range.partitions_left - 1};
        const unsorted_range others = {middle, range.end, !range.is_in_spare, range.partitions_left - 1};
        const bool is_lesser_smaller = middle - range.begin < range.end - middle;
        waiting[ranges + is_lesser_smaller] = lesser;
        waiting[ranges + !is_lesser_smaller] = others;
        ranges += 2;
    }
}
#endif

/* Sorts the first `count` words. The result is the same buffers, perhaps exchanged. If it `may_stop`, an interrupt can
 * leave KEYS_BETWEEN_POLLS words or more in any state. */
INLINE limb_buffers sort_limbs(limb_buffers unsorted, uint count, bool may_stop)
{
#ifdef SPLIT
    if (count >= LEAST_PARTITIONED) {
        quicksort(unsorted, count, may_stop);
        return unsorted;
    }
#endif
    return merge_sort(unsorted, count, may_stop);
}
