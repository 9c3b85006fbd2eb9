/* Long windows along one axis on a GPU. A window is then a range of pixels, and a wavelet matrix finds the k-th rank of
 * any range in one step for each bit of a rank, so every work-item can take outputs of its own.
 *
 * Level 0 has the top bit of each pixel's rank. The pixels are then put in a new order, stably, zeros before ones, and
 * level 1 has their next bit, and so on. A range stays a range from level to level, and counting its zeros decides a
 * bit of the wanted rank. */
#define SCANNERS (GROUP < 32 ? GROUP : 32) /* work-items that count the ones of a plane */
#define EXTRA_WORDS SCANNERS
#define REGISTERS (KEY_SIZE == 8 ? 0 : 80)
#include "clsrc/filter/gpu/group.cl"

/* A plane is a bit for each pixel, in pairs of words: 32 bits, and how many ones come before them. */
#define PLANE_WORDS(count) (2 * ((count) / 32 + 1))

INLINE void set_bit(SPACE uint *plane, uint at)
{
    atomic_or(&plane[at / 32 * 2], 1u << at % 32);
}

INLINE uint ones_before(SPACE const uint *plane, uint at)
{
    const uint2 pair = ((SPACE const uint2 *)plane)[at / 32];
    return pair.s1 + popcount(pair.s0 & ((1u << at % 32) - 1));
}

/* Completes a plane whose bits are set. */
INLINE void count_ones(SPACE uint *plane, uint count, local uint *sums)
{
    const uint me = ITEM_ID, pairs = PLANE_WORDS(count) / 2, each = (pairs + SCANNERS - 1) / SCANNERS;
    const uint from = min(me * each, pairs), to = min(from + each, pairs);
    uint ones = 0;
    SYNC();
    for (uint i = from; i < to; i++)
        ones += popcount(plane[2 * i]);
    if (me < SCANNERS)
        sums[me] = ones;
    SYNC();
    ones = 0;
    for (uint i = 0; i < me && from < to; i++)
        ones += sums[i];
    for (uint i = from; i < to; i++) {
        plane[2 * i + 1] = ones;
        ones += popcount(plane[2 * i]);
    }
    SYNC();
}

/* How many of the ranks below `count` have a zero at `bit`. */
INLINE uint zeros_of(uint count, uint bit)
{
    return (count >> (bit + 1) << bit) + min(count & ((2u << bit) - 1), 1u << bit);
}

/* The planes are one for the NaNs, one for the absent keys, and then one for each level. */
INLINE void build_planes(const workspace *memory, const filter *f, const patch *b, uint count, uint top_bit)
{
    const uint me = ITEM_ID, words = PLANE_WORDS(count);
    SPACE pixel_index *const position = memory->spare; /* of each rank, in the current level's order */
    for (uint rank = me; rank < count; rank += GROUP) {
        const uint pixel = memory->order[rank];
        position[rank] = pixel | flags_of(f, b, pixel, ((SPACE const KEY *)memory->region)[pixel]);
    }
    SYNC();
    for (uint i = me; i < words * (top_bit + 3 - LEAF_BITS); i += GROUP)
        memory->region[i] = 0;
    SYNC();

    SPACE uint *plane = memory->region + 2 * words;
    for (uint rank = me; rank < count; rank += GROUP) {
        const uint mark = position[rank];
        if (mark != RANK_IN(mark)) {
            position[rank] = RANK_IN(mark);
            set_bit(memory->region + (mark & NAN_FLAG ? 0 : words), RANK_IN(mark));
        }
        if (rank >> top_bit)
            set_bit(plane, RANK_IN(mark));
    }
#if COUNTS_NANS
    count_ones(memory->region, count, memory->extra);
#endif
#if HAS_ABSENT
    count_ones(memory->region + words, count, memory->extra);
#endif
    for (uint bit = top_bit; bit >= LEAF_BITS; bit--, plane += words) {
        count_ones(plane, count, memory->extra);
        /* Neighbouring ranks end up in one word, so neighbouring work-items keep to ranks that are ITEM_PIXELS apart.
         */
        const uint zeros = zeros_of(count, bit);
        for (uint first = me * ITEM_PIXELS; first < count && bit > LEAF_BITS; first += GROUP * ITEM_PIXELS)
            for (uint rank = first; rank < min(first + ITEM_PIXELS, count); rank++) {
                const uint at = position[rank], ones = ones_before(plane, at);
                const uint next = rank >> bit & 1 ? zeros + ones : at - ones;
                position[rank] = next;
                if (rank >> (bit - 1) & 1)
                    set_bit(plane + words, next);
            }
    }
    SYNC();
}

/* The pixel that has `rank` among the pixels [start, start + length). */
INLINE uint find_rank(const workspace *memory, uint count, uint top_bit, uint start, uint length, uint rank)
{
    SPACE const uint *plane = memory->region + PLANE_WORDS(count);
    uint from = start, to = start + length, found = 0;
    for (uint bit = top_bit; bit >= LEAF_BITS; bit--) {
        plane += PLANE_WORDS(count);
        const uint ones_from = ones_before(plane, from), ones_to = ones_before(plane, to);
        const uint zeros = to - ones_to - (from - ones_from);
        const bool is_one = rank >= zeros;
        from = is_one ? zeros_of(count, bit) + ones_from : from - ones_from;
        to = is_one ? zeros_of(count, bit) + ones_to : to - ones_to;
        rank -= is_one ? zeros : 0;
        found |= is_one ? 1u << bit : 0;
    }
    uint pixel = 0;
    for (rank++; rank > 0; found++) {
        pixel = memory->order[found];
        rank -= pixel - start < length;
    }
    return pixel;
}

INLINE void filter_patch(const filter *f, global const patch_layout *layout, const patch *b, const workspace *memory)
{
    const uint count = layout->pixel_count, keys = layout->key_count;
    const uint top_bit = 31 - clz((count - 1) | 1u << LEAF_BITS);
    build_planes(memory, f, b, count, top_bit);

    for (uint start = ITEM_ID; start < b->outputs[0]; start += GROUP) {
        SPACE const uint *const absent = memory->region + PLANE_WORDS(count);
        const missing_count missing = {
            COUNTS_NANS ? ones_before(memory->region, start + keys) - ones_before(memory->region, start) : 0,
            HAS_ABSENT ? ones_before(absent, start + keys) - ones_before(absent, start) : 0};
        const window_ranks wanted = wanted_ranks(f, keys, missing);
        KEY lower = 0, upper = 0;
        ROLLED
        for (uint i = 0; i < wanted.count; i++) {
            upper = load_pixel(f, find_pixel(f, b, find_rank(memory, count, top_bit, start, keys, wanted.rank + i)));
            lower = i == 0 ? upper : lower;
        }
        store_window(f, move_output(f, b->out, 0, start), &wanted, lower, upper);
    }
}
