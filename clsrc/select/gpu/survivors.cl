/* Survivors: a work-group's copy of the keys that still matter, which spares later steps from reading the array. */
#pragma once

#include "clsrc/select/gpu/tile.cl"

/* A select's are in their input order, and have their positions. */
typedef struct {
    global ucode *codes;
    global uint *positions;
    uint capacity;
    uint count_plus_1; /* 0 while there is no whole copy */
} survivors;

INLINE survivors open_survivors(global uchar *data, index_t region, uint capacity, uint count_plus_1)
{
    global ucode *const codes =
        (global ucode *)(data + region * capacity * SURVIVOR_BYTES(OPERATION == OPERATION_SELECT, CODE_SIZE));
    const survivors opened = {codes, (global uint *)(codes + capacity), capacity, count_plus_1};
    return opened;
}

/* Loops over survivors read this many at a time, so as not to wait for each. */
#define SURVIVORS_AT_ONCE 4

/* Reads this member's next codes, from entry `first` on. Past the `count`, the last is repeated. */
INLINE void read_survivors(ucode *codes, const survivors *kept, uint first, uint count)
{
    UNROLLED
    for (uint i = 0; i < SURVIVORS_AT_ONCE; i++)
        codes[i] = kept->codes[min(first + i * TEAM, count - 1)];
}

#if OPERATION == OPERATION_SELECT
/* Survivors are put in order by a bitmap, which has MEMBER_BINS words for each member. */
#define BITMAP_KEYS (32 * TEAM * MEMBER_BINS)

INLINE void set_bit(local uint *bitmap, uint bit)
{
    atomic_or(bitmap + bit / 32, 1U << bit % 32);
}

/* Sets the bits of the keys in [low, high], among those at the positions [start, end). */
INLINE void mark_survivors(local uint *bitmap, const source *from, uint start, uint end, ucode low, ucode high)
{
    for (uint next = start; next < end; next += TILE_KEYS) {
        tile keys;
        load_tile(&keys, from, next, end);
        const marks marked = mark_between(&keys, low, high);
        UNROLLED
        for (uint i = 0; i < LOOSE; i++)
            if (marked.loose >> i & 1)
                set_bit(bitmap, loose_position(&keys, i) - start);
        UNROLLED
        for (uint i = 0; i < MARK_WORDS; i++)
            for (uint bits = marked.in_vectors[i]; bits != 0;)
                set_bit(bitmap, first_vector_position(&keys) - start + distance_in_vectors(32 * i + take_bit(&bits)));
    }
}

/* Lists the positions of the bits that are set, from entry `first` on, unless they are too many. It clears the bitmap,
 * whose first bit is for position `start`, and returns how many bits it had. */
INLINE uint list_survivors(const survivors *kept, uint first, uint start, local uint *bitmap, local sum_memory *sums)
{
    local uint *const own = bitmap + MEMBER * MEMBER_BINS;
    uint count = 0, total;
    for (uint i = 0; i < MEMBER_BINS; i += 4) {
        const uint4 words = *fours_of(own + i);
        count += popcount(words.s0) + popcount(words.s1) + popcount(words.s2) + popcount(words.s3);
    }
    uint entry = first + sum_before(count, sums, &total) + count;
    ROLLED
    for (uint i = MEMBER_BINS; i-- > 0;) {
        for (uint bits = first + total <= kept->capacity ? own[i] : 0; bits != 0;)
            kept->positions[--entry] = start + 32 * (MEMBER * MEMBER_BINS + i) + take_bit(&bits);
        own[i] = 0;
    }
    return total;
}

/* Gives the entries [first, end) their codes, which are mostly still in the cache. */
INLINE void fetch_survivors(const survivors *kept, const source *from, uint first, uint end)
{
    ROLLED
    for (uint next = first + MEMBER; next < end; next += SURVIVORS_AT_ONCE * TEAM) {
        ucode codes[SURVIVORS_AT_ONCE];
        UNROLLED
        for (uint i = 0; i < SURVIVORS_AT_ONCE; i++)
            codes[i] = ucode_at(from, kept->positions[min(next + i * TEAM, end - 1)]);
        UNROLLED
        for (uint i = 0; i < SURVIVORS_AT_ONCE; i++)
            if (next + i * TEAM < end)
                kept->codes[next + i * TEAM] = codes[i];
    }
}

/* Copies the keys in [low, high] from the positions [start, end), or gives up if they are too many. The bitmap must be
 * clear, and is left so. */
INLINE void keep_in_order(survivors *kept, const source *from, uint start, uint end, ucode low, ucode high,
                          local uint *bitmap, local sum_memory *sums)
{
    uint count = 0;
    for (uint next = start; next < end && count <= kept->capacity; next += BITMAP_KEYS) {
        const uint first = count;
        mark_survivors(bitmap, from, next, min(next + BITMAP_KEYS, end), low, high);
        SYNC();
        count += list_survivors(kept, first, next, bitmap, sums);
        SYNC();
        fetch_survivors(kept, from, first, count <= kept->capacity ? count : 0);
    }
    SYNC();
    kept->count_plus_1 = count <= kept->capacity ? count + 1 : 0;
}
#endif
