/* A tile: up to TILE_KEYS neighbouring keys of an array, as codes in the registers of a team.
 *
 * Most keys are read in aligned vectors, which the members take in turn. The few before the first vector and after the
 * last are loose, and are read one at a time. A member's items are first its loose keys and then its vectors. */
#pragma once

#include "clsrc/select/gpu/team.cl"

#define TILE_KEYS (TEAM * VECTORS * VECTOR_KEYS)
#define LOOSE ((2 * (VECTOR_KEYS - 1) + TEAM - 1) / TEAM)
#define ITEMS (LOOSE + VECTORS * VECTOR_KEYS)

typedef struct {
    ucode items[ITEMS];
    uint start;       /* the position of the tile's first key */
    uint length;      /* keys of the whole team */
    uint head;        /* loose keys before the vectors */
    uint in_vectors;  /* keys in the vectors of the whole team */
    uint loose_items; /* that this member has */
    uint vectors;     /* likewise */
} tile;

/* Runs the next statement for each item that this member has, with `i` a constant. A tile that is not full costs less.
 * The loop may end only after every four items or more, since with more exits AMD's compiler does not unroll it. */
#define BETWEEN_EXITS (VECTOR_KEYS < 4 ? 4 : VECTOR_KEYS)
#define FOR_EACH_ITEM(of, i)                                                                                           \
    UNROLLED                                                                                                           \
    for (uint i = 0, own_vectors = opaque((of)->vectors); i < ITEMS; i++)                                              \
        if (i >= LOOSE && (i - LOOSE) % BETWEEN_EXITS == 0 && (i - LOOSE) / VECTOR_KEYS >= own_vectors)                \
            break;                                                                                                     \
        else if (i < LOOSE ? i < (of)->loose_items : VECTOR_KEYS >= 4 || (i - LOOSE) / VECTOR_KEYS < own_vectors)

/* Of the first key of this member's first vector. */
INLINE uint first_vector_position(const tile *of)
{
    return of->start + of->head + MEMBER * VECTOR_KEYS;
}

/* From there to key `i` of all those in its vectors. */
INLINE uint distance_in_vectors(uint i)
{
    return i / VECTOR_KEYS * (TEAM * VECTOR_KEYS) + i % VECTOR_KEYS;
}

INLINE uint loose_position(const tile *of, uint i)
{
    const uint loose = i * TEAM + MEMBER;
    return of->start + loose + (loose < of->head ? 0 : of->in_vectors);
}

INLINE uint position_of_item(const tile *of, uint first_vector, uint i)
{
    return i < LOOSE ? loose_position(of, i) : first_vector + distance_in_vectors(i - LOOSE);
}

/* How many of `things` this member gets when the team takes them in turn. */
INLINE uint my_share_of(uint things)
{
    return (things + (TEAM - 1 - MEMBER)) / TEAM;
}

#define VECTOR_BYTES (VECTOR_KEYS * KEY_SIZE)
#if VECTOR_KEYS == 1
typedef KEY vector;
#elif KEY_SIZE == 8
typedef ulong2 vector;
#elif VECTOR_BYTES == 8
typedef uint2 vector;
#else
typedef uint4 vector;
#endif
#if VECTOR_KEYS == 1
#define ZERO_VECTOR 0
#else
#define ZERO_VECTOR MAKE(vector)(0)
#endif

/* Narrow keys are loaded as whole words, as compilers split a vector of them into several loads. */
INLINE KEY key_in_vector(vector of, uint i)
{
#if VECTOR_KEYS == 1
    return (KEY)opaque_ucode((ucode)of);
#elif KEY_SIZE == 8
    return (KEY)opaque_ucode(i == 0 ? of.s0 : of.s1);
#else
#if VECTOR_BYTES == 8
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
    into->head = min((uint)(0 - (size_t)address_of(from, start)) % VECTOR_BYTES / KEY_SIZE, length);
    into->in_vectors = (length - into->head) / VECTOR_KEYS * VECTOR_KEYS;
    into->vectors = my_share_of(into->in_vectors / VECTOR_KEYS);
    into->loose_items = my_share_of(length - into->in_vectors);

    vector vectors[VECTORS];
    const uint position = first_vector_position(into);
    global const vector *const first = (global const vector *)address_of(from, position);
    UNROLLED
    for (uint i = 0; i < VECTORS; i++) {
        vectors[i] = ZERO_VECTOR;
        if (i < into->vectors)
            vectors[i] =
                VECTOR_KEYS > 1 ? first[i * TEAM] : *(global const vector *)address_of(from, position + i * TEAM);
    }
    KEY loose[LOOSE + 1];
    UNROLLED
    for (uint i = 0; i < LOOSE; i++)
        loose[i] = i < into->loose_items ? *address_of(from, loose_position(into, i)) : HIDDEN_IF_BYTE((KEY)0);
    UNROLLED
    for (uint i = 0; i < LOOSE; i++)
        into->items[i] = opaque_ucode(ucode_of((KEY)opaque_ucode((ucode)loose[i])));
    UNROLLED
    for (uint i = 0; i < VECTORS * VECTOR_KEYS; i++)
        into->items[LOOSE + i] = opaque_ucode(ucode_of(key_in_vector(vectors[i / VECTOR_KEYS], i % VECTOR_KEYS)));
}

/* Makes the tile one of no keys. */
INLINE void empty_tile(tile *of)
{
    of->loose_items = of->vectors = 0;
}

/* Some of a member's items, as a bit for each: its loose keys, and those of its vectors. */
#define MARK_WORDS ((VECTORS * VECTOR_KEYS + 31) / 32)
typedef struct {
    uint loose, in_vectors[MARK_WORDS];
} marks;

INLINE void mark_if(bool condition, marks *in, uint i)
{
    if (condition && i < LOOSE)
        in->loose |= 1U << i;
    if (condition && i >= LOOSE)
        in->in_vectors[(i - LOOSE) / 32] |= 1U << (i - LOOSE) % 32;
}

INLINE void unmark(marks *in, marks these)
{
    in->loose &= ~these.loose;
    UNROLLED
    for (uint i = 0; i < MARK_WORDS; i++)
        in->in_vectors[i] &= ~these.in_vectors[i];
}

/* The items whose codes are in [low, high]. */
INLINE marks mark_between(const tile *of, ucode low, ucode high)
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
        count += popcount(of.in_vectors[i]);
    return count;
}
