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
    uint absent;      /* items of this member that are ABSENT_UCODE because their keys are absent */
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

#if PADS_ABSENT_KEYS
/* The mask's bytes for one vector of keys, the first in the lowest bits. */
typedef struct {
    uint words[(VECTOR_KEYS + 3) / 4];
} vector_mask;

#ifdef __ENDIAN_LITTLE__
#define LOADS_WHOLE_MASKS (VECTOR_KEYS > 1)
#else
#define LOADS_WHOLE_MASKS 0
#endif

/* A mask that is laid out like the keys is aligned where they are, and then a vector's bytes are one load. */
INLINE void load_masks(vector_mask *masks, const tile *of, const absence *from)
{
    const uint position = first_vector_position(of);
    global const uchar *const first = mask_address(from, position);
    if (LOADS_WHOLE_MASKS && from->stride == 1 && (size_t)first % VECTOR_KEYS == 0) {
        UNROLLED
        for (uint i = 0; i < VECTORS; i++) {
            global const uchar *const bytes = first + i * (TEAM * VECTOR_KEYS);
#if VECTOR_KEYS == 8
            const uint2 pair = i < of->vectors ? *(global const uint2 *)bytes : MAKE(uint2)(0);
            masks[i].words[0] = pair.s0, masks[i].words[1] = pair.s1;
#else
            masks[i].words[0] = i < of->vectors ? *(global const UNSIGNED(VECTOR_KEYS) *)bytes : 0;
#endif
        }
        return;
    }
    UNROLLED
    for (uint i = 0; i < VECTORS * VECTOR_KEYS; i++) {
        const uint byte = i / VECTOR_KEYS < of->vectors ? *mask_address(from, position + distance_in_vectors(i)) : 0;
        uint *const word = &masks[i / VECTOR_KEYS].words[i % VECTOR_KEYS / 4];
        *word = i % VECTOR_KEYS % 4 == 0 ? byte : *word | byte << 8 * (i % VECTOR_KEYS % 4);
    }
}

INLINE void pad_if_absent(tile *of, uint i, bool exists, bool is_masked, KEY key, const absence *from)
{
    const bool lacks = is_masked | (HAS_NODATA && exists && (key & from->bits) == from->nodata);
    of->items[i] = opaque_ucode(lacks ? ABSENT_UCODE : ucode_of(key));
    of->absent += lacks;
}

/* Makes the items from the keys that were loaded. */
INLINE void take_present_keys(tile *into, const KEY *loose, const vector *vectors, const absence *from)
{
    vector_mask masks[VECTORS];
    if (HAS_MASK)
        load_masks(masks, into, from);
    UNROLLED
    for (uint i = 0; i < LOOSE; i++) {
        const bool exists = i < into->loose_items;
        pad_if_absent(into, i, exists, HAS_MASK && exists && *mask_address(from, loose_position(into, i)), loose[i],
                      from);
    }
    UNROLLED
    for (uint i = 0; i < VECTORS * VECTOR_KEYS; i++) {
        const uint own = i / VECTOR_KEYS, place = i % VECTOR_KEYS;
        pad_if_absent(into, LOOSE + i, own < into->vectors,
                      HAS_MASK && (masks[own].words[place / 4] & 0xFFU << place % 4 * 8),
                      key_in_vector(vectors[own], place), from);
    }
}
#endif

/* In a select by digits, NVIDIA's compiler holds back a load that has a test until the others have arrived. */
#if OPERATION == OPERATION_SELECT
#define LOADS_FULL_TILES_APART (IS_LONG && !IS_TOP && VECTOR_KEYS > 1)
#else
#define LOADS_FULL_TILES_APART 0
#endif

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
    if (LOADS_FULL_TILES_APART && into->in_vectors == TILE_KEYS) {
        UNROLLED
        for (uint i = 0; i < VECTORS; i++)
            vectors[i] = first[i * TEAM];
    } else {
        UNROLLED
        for (uint i = 0; i < VECTORS; i++) {
            vectors[i] = ZERO_VECTOR;
            if (i < into->vectors)
                vectors[i] =
                    VECTOR_KEYS > 1 ? first[i * TEAM] : *(global const vector *)address_of(from, position + i * TEAM);
        }
    }
    KEY loose[LOOSE + 1];
    UNROLLED
    for (uint i = 0; i < LOOSE; i++)
        loose[i] = i < into->loose_items ? *address_of(from, loose_position(into, i)) : HIDDEN_IF_BYTE((KEY)0);
    into->absent = 0;
#if PADS_ABSENT_KEYS
    take_present_keys(into, loose, vectors, &from->absent);
#else
    UNROLLED
    for (uint i = 0; i < LOOSE; i++)
        into->items[i] = opaque_ucode(ucode_of((KEY)opaque_ucode((ucode)loose[i])));
    UNROLLED
    for (uint i = 0; i < VECTORS * VECTOR_KEYS; i++)
        into->items[LOOSE + i] = opaque_ucode(ucode_of(key_in_vector(vectors[i / VECTOR_KEYS], i % VECTOR_KEYS)));
#endif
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

/* Clears the highest bit that is set, and returns its number. */
INLINE uint take_bit(uint *bits)
{
    const uint bit = 31 - clz(*bits);
    *bits ^= 1U << bit;
    return bit;
}

INLINE uint count_marks(marks of)
{
    uint count = popcount(of.loose);
    UNROLLED
    for (uint i = 0; i < MARK_WORDS; i++)
        count += popcount(of.in_vectors[i]);
    return count;
}
