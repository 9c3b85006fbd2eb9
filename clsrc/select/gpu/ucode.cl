/* Unsigned codes, the form in which selection counts and compares keys.
 *
 * A ucode is a key's code, moved to start at 0, so that the difference of two is a distance and their bits are digits.
 * All codes in this folder are of this kind, unless their type is CODE. */
#pragma once

#include "clsrc/common/statistic.cl"
#include "clsrc/select/gpu/parameters.h"

typedef UCODE ucode;

/* The same number, of which NVIDIA's compiler knows nothing. It would otherwise work out whatever follows from it ahead
 * of the loops that use it, and hold all that in registers, leaving space for only half as many work-groups. */
INLINE uint opaque(uint number)
{
#if PTX_CAPABILITY
    asm volatile("" : "+r"(number));
#endif
    return number;
}

/* The same for a code or a key. */
INLINE ucode opaque_ucode(ucode of)
{
#if PTX_CAPABILITY && CODE_SIZE == 8
    asm volatile("" : "+l"(of));
    return of;
#else
    return CODE_SIZE == 8 ? of : opaque((uint)of);
#endif
}

/* Keeps the addresses of the array's outputs from being worked out long before they are needed. */
INLINE array looked_up_again(array of)
{
    of.number += opaque(0);
    return of;
}

#define KEY_BITS (8 * KEY_SIZE)
#define GREATEST_UCODE ((ucode)((UCODE)KEY_MASK >> SHIFT))

#define LEAST_CODE ((UCODE)(IS_UNSIGNED ? 0 : AT_TOP(SIGN_BIT)))

/* On NVIDIA's GPUs, adding 0 to a float gives +0 for either zero and 0x7FFFFFFF for any NaN, and changes no other
 * number. That ties them in half the instructions of encode, though a negative number's code comes out 1 less. */
#define TIES_BY_ADDING (PTX_CAPABILITY && GATHERS_KEYS && (FRACTION_BITS == 23 || FRACTION_BITS == 7))

INLINE ucode ucode_of(KEY key)
{
#if TIES_BY_ADDING
    int bits = AT_TOP(NEGATES ? key ^ SIGN_BIT : key);
    __asm__("add.rn.f32 %0, %0, 0f00000000;" : "+r"(bits));
    return ((UCODE)(float_flip_negatives(bits) ^ (COMPLEMENTS ? KEY_MASK : 0)) ^ LEAST_CODE) >> SHIFT;
#else
    return ((UCODE)encode(key) ^ LEAST_CODE) >> SHIFT;
#endif
}

INLINE CODE code_of(ucode of)
{
    return (CODE)(of << SHIFT ^ LEAST_CODE);
}

/* Greater codes are those of NaNs, except in a descending order that keeps them. */
#define LAST_NUMBER_UCODE (((UCODE)LAST_NUMBER ^ LEAST_CODE) >> SHIFT)

/* Whether one NaN makes every result NaN. */
#define SPREADS_NAN (HAS_NANS && !SKIP_NAN && OPERATION != OPERATION_SELECT)

/* The greatest code of a key that is not skipped. */
#define LAST_UCODE (SKIP_NAN ? LAST_NUMBER_UCODE : GREATEST_UCODE)

/* What stands for an absent key. No digit may reach past a key's bits, and otherwise it is above all that it can be. */
#define ABSENT_UCODE (IS_LONG ? GREATEST_UCODE : ~(ucode)0)

/* Whether `of` is in [low, high], by one comparison. */
INLINE bool is_between(ucode of, ucode low, ucode high)
{
    return of - low <= high - low;
}

/* The keys of one array. */
typedef struct {
    global const KEY *data;
    index_t origin, stride;
#if PADS_ABSENT_KEYS
    absence absent;
#endif
} source;

INLINE source source_of(const job_t *job, array of)
{
    source keys = {ITEMS_OF(KEY, &job->keys), input_origin(job, &job->keys, of), job->keys.element_stride};
#if PADS_ABSENT_KEYS
    keys.absent = absence_of(job, of);
#endif
    return keys;
}

INLINE global const KEY *address_of(const source *from, uint position)
{
    return from->data + (from->origin + position * (ADJACENT ? 1 : from->stride));
}

INLINE ucode ucode_at(const source *from, uint position)
{
    return ucode_of(*address_of(from, position));
}
