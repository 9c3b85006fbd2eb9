/* A word has a key's order in the job. In a stable job it holds the key's position too: in the low bits of its limb if
 * those are free, and otherwise in a second limb, which makes the word a pair. */
#pragma once

#include "clsrc/sort/cpu/long/limbs.cl"

#define IS_PAIR (POSITION_SIZE > 0)

#if IS_PAIR
/* In memory each code is followed by its position. In registers all the codes come first. */
typedef PASTE(LIMB, 2) row_word;
#if LANES == 4
typedef PASTE(LIMB, 8) row_words;
#else
typedef PASTE(LIMB, 16) row_words;
#endif

INLINE row_words in_all_lanes(row_word one)
{
    return (row_words)((limbs)one.x, (limbs)one.y);
}

INLINE lane_mask precedes(row_words a, row_words b)
{
    return (a.lo < b.lo) | ((a.lo == b.lo) & (a.hi < b.hi));
}

INLINE row_words pad_after(row_words words, int count)
{
    return (row_words)(pad_limbs_after(words.lo, count), pad_limbs_after(words.hi, count));
}

INLINE row_words load_words(WORKSPACE const row_word *from)
{
    const row_words stored = UNALIGNED(WORKSPACE, row_words, from);
    return (row_words)(stored.even, stored.odd);
}

INLINE void store_words(WORKSPACE row_word *to, row_words words)
{
    UNALIGNED(WORKSPACE, row_words, to) =
        (row_words)(SHUFFLE_LIMBS(words.lo, words.hi, ZIPPED, 0), SHUFFLE_LIMBS(words.lo, words.hi, ZIPPED, 1));
}
#else
typedef LIMB row_word;
typedef limbs row_words;

INLINE row_words in_all_lanes(row_word one)
{
    return (row_words)one;
}

INLINE lane_mask precedes(row_words a, row_words b)
{
    return a < b;
}

#define pad_after pad_limbs_after
#define load_words load_limbs
#define store_words store_limbs
#endif

/* The greatest word pads a vector. A real word can equal it only where equal words cannot be told apart. */
#define LEAST_WORD ((row_word)(-GREATEST_LIMB - 1))
#define GREATEST_WORD ((row_word)GREATEST_LIMB)

/* Stores the words of the `kept` lanes one after another, and returns how many. All LANES slots may be written. */
INLINE uint store_kept(WORKSPACE row_word *to, row_words words, lane_mask kept)
{
#if defined(COMPRESS) && IS_PAIR
    store_words(to, (row_words)(COMPRESS(words.lo, MASK_BITS(kept)), COMPRESS(words.hi, MASK_BITS(kept))));
    return count_lanes(kept);
#elif defined(COMPRESS)
    store_words(to, COMPRESS(words, MASK_BITS(kept)));
    return count_lanes(kept);
#else
    if (count_lanes(kept) == 0)
        return 0;
    const union {
        lane_mask all;
        LIMB lane[LANES];
    } is_kept = {kept};
    uint count = 0;
    store_words(to, words);
    UNROLLED
    for (uint lane = 0; lane < LANES; lane++) {
        to[count] = to[lane];
        count -= (uint)is_kept.lane[lane];
    }
    return count;
#endif
}

/* Of more than LANES words. It ends at the first that is out of order, so on most inputs it costs nothing. */
INLINE bool is_ascending(WORKSPACE const row_word *words, uint count)
{
    ROLLED
    for (uint i = 0; i < count - 1; i += LANES) {
        WORKSPACE const row_word *const first = words + min(i, count - 1 - LANES);
        if (count_lanes(precedes(load_words(first + 1), load_words(first))) > 0)
            return false;
    }
    return true;
}
