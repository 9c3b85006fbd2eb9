/* Reads keys in any order, to count them. The file that includes this one defines `tally` first. */
#pragma once

#include "clsrc/sort/gpu/radix/part.cl"

INLINE void count_key(UCODE key, tally into);

#if KEY_SIZE == 8
typedef ulong2 key_vector;
#else
typedef uint4 key_vector;
#endif
#define VECTOR_KEYS (16 / KEY_SIZE)
#define VECTORS_AT_ONCE 4

INLINE void count_word(UCODE keys, tally into)
{
    UNROLLED
    for (uint i = 0; i < CODE_SIZE / KEY_SIZE; i++)
        count_key(keys >> 8 * KEY_SIZE * i & ALL_KEY_BITS, into);
}

INLINE void count_vector(key_vector keys, tally into)
{
    count_word(keys.s0, into);
    count_word(keys.s1, into);
#if KEY_SIZE < 8
    count_word(keys.s2, into);
    count_word(keys.s3, into);
#endif
}

INLINE void count_vectors(global const key_vector *vectors, uint count, tally into)
{
    uint first = ITEM_ID;
    ROLLED
    for (; first + (VECTORS_AT_ONCE - 1) * GROUP < count; first += VECTORS_AT_ONCE * GROUP) {
        key_vector read[VECTORS_AT_ONCE];
        UNROLLED
        for (uint i = 0; i < VECTORS_AT_ONCE; i++)
            read[i] = (vectors + first)[i * GROUP];
        UNROLLED
        for (uint i = 0; i < VECTORS_AT_ONCE; i++)
            count_vector(read[i], into);
    }
    ROLLED
    for (; first < count; first += GROUP)
        count_vector(vectors[first], into);
}

/* Those at the positions [from, to). */
INLINE void count_keys(row whole, uint from, uint to, tally into)
{
    const row keys = row_from(whole, from);
    const uint length = to - from;
    uint before = 0, in_vectors = 0;
    if (ADJACENT) {
        before = min((uint)(0 - (size_t)ELEMENT(key_bits, keys, 0)) % 16 / KEY_SIZE, length);
        in_vectors = (length - before) / VECTOR_KEYS * VECTOR_KEYS;
        count_vectors((global const key_vector *)ELEMENT(key_bits, keys, before), in_vectors / VECTOR_KEYS, into);
    }
    for (uint i = ITEM_ID; i < length - in_vectors; i += GROUP)
        count_key(*ELEMENT(key_bits, keys, i < before ? i : i + in_vectors), into);
}
