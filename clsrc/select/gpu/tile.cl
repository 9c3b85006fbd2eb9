/* A tile: up to TILE_KEYS neighbouring keys of an array, as ordinals in the registers of a team.
 *
 * Most keys are read in aligned chunks, which the members take in turn. The few before the first chunk and after the
 * last are loose, and are read one at a time. A member's items are first its loose keys and then its chunks. */
#pragma once

#include "clsrc/select/gpu/team.cl"

#define TILE_KEYS (TEAM * CHUNKS * CHUNK_KEYS)
#define LOOSE ((2 * (CHUNK_KEYS - 1) + TEAM - 1) / TEAM)
#define ITEMS (LOOSE + CHUNKS * CHUNK_KEYS)

typedef struct {
    ordinal items[ITEMS];
    uint start;       /* the position of the tile's first key */
    uint length;      /* keys of the whole team */
    uint head;        /* loose keys before the chunks */
    uint chunked;     /* keys in the chunks of the whole team */
    uint loose_items; /* that this member has */
    uint chunks;      /* likewise */
} tile;

/* Runs the next statement for each item that this member has, with `i` a constant. A tile that is not full costs less.
 * The loop may end only after every four items or more, since with more exits AMD's compiler does not unroll it. */
#define BETWEEN_EXITS (CHUNK_KEYS < 4 ? 4 : CHUNK_KEYS)
#define FOR_EACH_ITEM(of, i)                                                                                           \
    UNROLLED                                                                                                           \
    for (uint i = 0, own_chunks = opaque((of)->chunks); i < ITEMS; i++)                                                \
        if (i >= LOOSE && (i - LOOSE) % BETWEEN_EXITS == 0 && (i - LOOSE) / CHUNK_KEYS >= own_chunks)                  \
            break;                                                                                                     \
        else if (i < LOOSE ? i < (of)->loose_items : CHUNK_KEYS >= 4 || (i - LOOSE) / CHUNK_KEYS < own_chunks)

/* Of the first key of this member's first chunk. */
INLINE uint first_chunked_position(const tile *of)
{
    return of->start + of->head + MEMBER * CHUNK_KEYS;
}

/* From there to key `i` of all those in its chunks. */
INLINE uint distance_in_chunks(uint i)
{
    return i / CHUNK_KEYS * (TEAM * CHUNK_KEYS) + i % CHUNK_KEYS;
}

INLINE uint loose_position(const tile *of, uint i)
{
    const uint loose = i * TEAM + MEMBER;
    return of->start + loose + (loose < of->head ? 0 : of->chunked);
}

INLINE uint position_of_item(const tile *of, uint first_chunked, uint i)
{
    return i < LOOSE ? loose_position(of, i) : first_chunked + distance_in_chunks(i - LOOSE);
}

/* How many of `things` this member gets when the team takes them in turn. */
INLINE uint my_share_of(uint things)
{
    return (things + (TEAM - 1 - MEMBER)) / TEAM;
}

#define CHUNK_BYTES (CHUNK_KEYS * KEY_SIZE)
#if CHUNK_KEYS == 1
typedef KEY chunk;
#elif KEY_SIZE == 8
typedef ulong2 chunk;
#elif CHUNK_BYTES == 8
typedef uint2 chunk;
#else
typedef uint4 chunk;
#endif
#if CHUNK_KEYS == 1
#define ZERO_CHUNK 0
#else
#define ZERO_CHUNK MAKE(chunk)(0)
#endif

/* Narrow keys are loaded as whole words, as compilers split a vector of them into several loads. */
INLINE KEY key_in_chunk(chunk of, uint i)
{
#if CHUNK_KEYS == 1
    return (KEY)opaque_ordinal((ordinal)of);
#elif KEY_SIZE == 8
    return (KEY)opaque_ordinal(i == 0 ? of.s0 : of.s1);
#else
#if CHUNK_BYTES == 8
    const uint2 pair = of;
#else
    const uint2 pair = i * KEY_SIZE < 8 ? SWIZZLE(of, lo) : SWIZZLE(of, hi);
#endif
    const uint word = opaque(i * KEY_SIZE % 8 < 4 ? pair.s0 : pair.s1);
#ifdef __ENDIAN_LITTLE__
    const uint byte = i * KEY_SIZE % 4;
#else
    const uint byte = 4 - KEY_SIZE - i * KEY_SIZE % 4;
#endif
    return (KEY)(word >> 8 * byte);
#endif
}

/* Reads the keys from position `start` on, as far as `end` or as fit. All loads are issued before any is waited for. */
INLINE void load_tile(tile *into, const source *from, uint start, uint end)
{
    const uint length = min(end - start, (uint)TILE_KEYS);
    into->start = start;
    into->length = length;
    into->head = min((uint)(0 - (size_t)address_of(from, start)) % CHUNK_BYTES / KEY_SIZE, length);
    into->chunked = (length - into->head) / CHUNK_KEYS * CHUNK_KEYS;
    into->chunks = my_share_of(into->chunked / CHUNK_KEYS);
    into->loose_items = my_share_of(length - into->chunked);

    chunk chunks[CHUNKS];
    const uint position = first_chunked_position(into);
    global const chunk *const first = (global const chunk *)address_of(from, position);
    UNROLLED
    for (uint i = 0; i < CHUNKS; i++) {
        chunks[i] = ZERO_CHUNK;
        if (i < into->chunks)
            chunks[i] = CHUNK_KEYS > 1 ? first[i * TEAM] : *(global const chunk *)address_of(from, position + i * TEAM);
    }
    KEY loose[LOOSE + 1];
    UNROLLED
    for (uint i = 0; i < LOOSE; i++)
        loose[i] = i < into->loose_items ? *address_of(from, loose_position(into, i)) : HIDDEN_IF_BYTE((KEY)0);
    UNROLLED
    for (uint i = 0; i < LOOSE; i++)
        into->items[i] = opaque_ordinal(ordinal_of((KEY)opaque_ordinal((ordinal)loose[i])));
    UNROLLED
    for (uint i = 0; i < CHUNKS * CHUNK_KEYS; i++)
        into->items[LOOSE + i] = opaque_ordinal(ordinal_of(key_in_chunk(chunks[i / CHUNK_KEYS], i % CHUNK_KEYS)));
}

/* Makes the tile one of no keys. */
INLINE void empty_tile(tile *of)
{
    of->loose_items = of->chunks = 0;
}

/* Some of a member's items, as a bit for each: its loose keys, and those of its chunks. */
#define MARK_WORDS ((CHUNKS * CHUNK_KEYS + 31) / 32)
typedef struct {
    uint loose, chunked[MARK_WORDS];
} marks;

INLINE void mark_if(bool condition, marks *in, uint i)
{
    if (condition && i < LOOSE)
        in->loose |= 1U << i;
    if (condition && i >= LOOSE)
        in->chunked[(i - LOOSE) / 32] |= 1U << (i - LOOSE) % 32;
}

/* The items whose ordinals are in [low, high]. */
INLINE marks mark_between(const tile *of, ordinal low, ordinal high)
{
    marks found = {0};
    FOR_EACH_ITEM(of, i)
        mark_if(is_between(of->items[i], low, high), &found, i);
    return found;
}

INLINE uint count_marks(marks of)
{
    uint count = popcount(of.loose);
    UNROLLED
    for (uint i = 0; i < MARK_WORDS; i++)
        count += popcount(of.chunked[i]);
    return count;
}
