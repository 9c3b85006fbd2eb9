/* A work-group's part of an array, and the digits of its keys. */
#pragma once

#include "clsrc/sort/gpu/long/ping_pong.cl"
#include "clsrc/sort/gpu/radix/parameters.h"

typedef UNSIGNED(KEY_SIZE) key_bits;
#define ALL_KEY_BITS ((UCODE)(key_bits)-1)
#define ORDER_FLIP ((IS_UNSIGNED ? 0 : SIGN_BIT) ^ (DESCENDING ? ALL_KEY_BITS : 0))

/* An unsigned code, as wide as the key and in the job's order. Unlike encode, it keeps every bit in a stable job too,
 * because keys go from pass to pass in this form. */
INLINE UCODE unsigned_code(UCODE key)
{
#if IS_FLOAT
    key = (UCODE)float_encode(AT_TOP(key)) >> SHIFT;
#endif
    return (key - IS_TIME) ^ ORDER_FLIP;
}

INLINE UCODE key_of(UCODE code)
{
#if IS_FLOAT
    return (UCODE)float_decode(AT_TOP(code ^ ORDER_FLIP)) >> SHIFT;
#else
    return (code ^ ORDER_FLIP) + IS_TIME;
#endif
}

/* Gives floats that tie one code, and leaves the greatest code the greatest. In ascending order -0 has the code
 * INFINITY_BITS, +0 the next, and the NaNs all those after infinity's. */
INLINE UCODE tied(UCODE code)
{
    if (!GATHERS_KEYS)
        return code;
    const UCODE flip = DESCENDING ? ALL_KEY_BITS : 0, infinity = (2 * INFINITY_BITS + 1) ^ flip;
    if (DESCENDING ? code < infinity : code > infinity)
        return ALL_KEY_BITS ^ flip;
    return code == (INFINITY_BITS ^ flip) ? (INFINITY_BITS + 1) ^ flip : code;
}

/* Pass 0 sorts by the least significant one. */
INLINE uint digit_of(UCODE code, uint pass)
{
#if PTX_CAPABILITY
    const uint word = (uint)(KEY_SIZE == 8 && pass >= 4 ? (ulong)tied(code) >> 32 : tied(code));
    uint digit;
    __asm__("prmt.b32 %0, %1, 0, %2;" : "=r"(digit) : "r"(word), "r"(0x4440 + pass % 4));
    return digit;
#else
    return (uint)(tied(code) >> pass * DIGIT_BITS) % DIGITS;
#endif
}

typedef struct {
    array of;
    uint number;   /* among the array's parts */
    uint from, to; /* its positions. They are equal if the array ends before it. */
} part;

/* Part number `number` of all those that a launch takes. */
INLINE part find_part(const job_t *job, const radix_numbers *given, uint number)
{
    const uint parts = (uint)given->parts, part_keys = (uint)given->part_keys;
    const array of = find_array(job, given->first_array + number / parts);
    const uint from = min(number % parts * part_keys, of.length);
    const part found = {of, number % parts, from, from + min(part_keys, of.length - from)};
    return found;
}

#if TILE
INLINE uint tiles_for(uint length)
{
    return (length + TILE - 1) / TILE;
}
#endif

/* What a pass reads: the job's keys, or the codes that the pass before it wrote. */
INLINE rows rows_before(uint pass, uint passes, const job_t *job, const ping_pong *scratch, array of)
{
    return pass == 0 ? input_rows(job, of) : rows_with_steps_left(passes - pass, job, scratch, of);
}

/* The address of a row's first item. CUDA's compiler would add the row's start to each item's address anew. */
INLINE global uchar *start_of(row of, uint size)
{
#if IS_CUDA
    size_t start = __cvta_generic_to_global(of.data) + of.first * size;
    asm("" : "+l"(start));
    return (uchar *)__cvta_global_to_generic(start);
#else
    return of.data + of.first * size;
#endif
}
