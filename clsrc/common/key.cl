/* Keys, and the codes that stand for them while they are compared.
 *
 * A key's code is an integer whose order is the job's, with the key's bits at its top. Floats are only ever handled as
 * integers, so NaNs and denormals are safe on any device. */
#pragma once

#include "clsrc/common/base.cl"

/* A float is held in the signed integer of its size. */
#if IS_UNSIGNED
#define KEY UNSIGNED(KEY_SIZE)
#define CODE UNSIGNED(CODE_SIZE)
#else
#define KEY SIGNED(KEY_SIZE)
#define CODE SIGNED(CODE_SIZE)
#endif
#define UCODE UNSIGNED(CODE_SIZE)

/* A key that is narrower than its code lies SHIFT bits up in it. */
#define UCODE_BITS (8 * sizeof(UCODE))
#define SHIFT (UCODE_BITS - 8 * sizeof(KEY))
#define AT_TOP(bits) ((CODE)((UCODE)(bits) << SHIFT))
#define KEY_MASK AT_TOP(-1)

/* The parts of a float, not shifted. NAN_BITS is the positive quiet NaN. */
#define SIGN_BIT ((UCODE)((UCODE)1 << (8 * sizeof(KEY) - 1)))
#define FRACTION_MASK ((UCODE)(((UCODE)1 << FRACTION_BITS) - 1))
#define INFINITY_BITS ((UCODE)(SIGN_BIT - 1 - FRACTION_MASK))
#define NAN_BITS ((UCODE)(INFINITY_BITS + FRACTION_MASK / 2 + 1))

#define IS_FLOAT (FRACTION_BITS > 0)
#define HAS_NANS (IS_FLOAT || IS_TIME)

/* The time that is NaN, which NumPy calls NaT. */
#define NOT_A_TIME ((KEY)SIGN_BIT)

/* What is written where an array has no key to give. */
#define NO_KEY ((KEY)(IS_FLOAT ? NAN_BITS : IS_TIME ? SIGN_BIT : 0))

/* The code that fills wires past an array's end. No key's is greater, and a key wins a tie by its position. */
#define PADDING (IS_UNSIGNED ? KEY_MASK : AT_TOP(SIGN_BIT - 1))

/* In a stable job, keys that tie must have one code. That forgets a zero's sign and a NaN's payload,
 * so such keys are fetched by their positions. */
#define GATHERS_KEYS (IS_FLOAT && STABLE)

/* A descending code is the complement of the ascending one. But NaNs that are skipped must come last in either
 * direction, so there the key is negated instead. */
#define NEGATES (DESCENDING && SKIP_NAN)
#define COMPLEMENTS (DESCENDING && !SKIP_NAN)

/* The greatest code of a key that is not NaN, with any position in it. Not for COMPLEMENTS, which puts NaNs first. */
#if IS_TIME
#define LAST_NUMBER (PADDING - 1)
#else
#define LAST_NUMBER ((CODE)(AT_TOP(STABLE ? INFINITY_BITS : INFINITY_BITS - FRACTION_MASK) | ~KEY_MASK))
#endif

typedef VECTOR(KEY) keys;
typedef VECTOR(CODE) codes;
typedef VECTOR(UCODE) ucodes;

/* Defines float_encode, its inverse float_decode, and float_tied_code, which gives keys that tie one code. Each takes
 * bits at the top of a code. Their source is gen/emit/templates/float_order.in. */
#include "generated/float_order.cl"

#if IS_TIME
/* One tick less wraps the least time round to the greatest code, and so does its complement. */
INLINE codes encode(keys key)
{
    const codes code = NEGATES ? ~key : AS(CODE, AS(UCODE, key) - (UCODE)1);
    return COMPLEMENTS ? ~code : code;
}

INLINE keys decode(codes code)
{
    return NEGATES ? ~code : AS(CODE, AS(UCODE, COMPLEMENTS ? ~code : code) + (UCODE)1);
}
#else
INLINE codes encode(keys key)
{
    codes code = CONVERT(CODE, key) << (CODE)SHIFT;
    code = NEGATES ? code ^ AT_TOP(SIGN_BIT) : code;
#if GATHERS_KEYS
    code = float_tied_code(code);
#elif IS_FLOAT
    code = float_encode(code);
#endif
    return COMPLEMENTS ? code ^ KEY_MASK : code;
}

/* The inverse of encode, except under GATHERS_KEYS. */
INLINE keys decode(codes code)
{
    code = COMPLEMENTS ? code ^ KEY_MASK : code;
#if IS_FLOAT
    code = float_decode(code);
#endif
    code = NEGATES ? code ^ AT_TOP(SIGN_BIT) : code;
    return CONVERT(KEY, code >> (CODE)SHIFT);
}
#endif
