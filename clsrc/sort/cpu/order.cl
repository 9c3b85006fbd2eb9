/* Keys and their codes on a CPU, where one general variant sorts all types of one size, in both directions.
 *
 * Such a variant is built for ascending signed integers. A few masks first turn each key into the integer that has its
 * place in the job's order: the same as gen/common/float_order.in and key.cl would make from constants. */
#pragma once

#include "clsrc/common/job.cl"

/* Statistics do arithmetic on their keys, so their variants are built for one type. */
#define ANY_TYPE (IS_GENERAL && (OPERATION == OPERATION_SORT || OPERATION == OPERATION_SELECT))

/* Whether codes may forget bits of their keys: see GATHERS_KEYS. */
#define MAY_GATHER_KEYS (ANY_TYPE ? STABLE : GATHERS_KEYS)

/* It is all zeros for ascending signed integers, and unused unless ANY_TYPE. */
typedef struct {
    KEY magnitude, fraction; /* those bits of a float */
    KEY flip_key, flip_code; /* the bits to invert, before and after floats are put in order */
    KEY tick;                /* 1 where a time is lessened, so that the least wraps round: see key.cl */
    bool are_times;
} key_order;

INLINE key_order order_of(const job_t *job)
{
    key_order order = {0};
#if ANY_TYPE
    const job_options *const given = &job->options;
    const bool negates = given->descending && given->skip_nan;
    order.magnitude = given->fraction_bits ? (KEY)(SIGN_BIT - 1) : 0;
    order.fraction = (KEY)(((UCODE)1 << given->fraction_bits) - 1);
    order.are_times = KEY_SIZE == 8 && given->is_time;
    order.tick = order.are_times && !negates;
    order.flip_key = !negates ? 0 : order.are_times ? -1 : (KEY)SIGN_BIT;
    order.flip_code = (given->is_unsigned ? (KEY)SIGN_BIT : 0) ^ (given->descending && !negates ? -1 : 0);
#endif
    return order;
}

#if ANY_TYPE
/* All ones in the lanes of negative floats. */
INLINE keys negative_floats(const key_order *order, keys key)
{
    return (key & (KEY)(order->magnitude << 1 & SIGN_BIT)) >> (KEY)(8 * KEY_SIZE - 1);
}

INLINE keys flip_negatives(const key_order *order, keys key)
{
    return key ^ (key >> (KEY)(8 * KEY_SIZE - 1) & order->magnitude);
}

INLINE keys wrapping_sum(keys a, keys b)
{
    return AS(KEY, AS(UNSIGNED(KEY_SIZE), a) + AS(UNSIGNED(KEY_SIZE), b));
}

/* All ones in the lanes of floats that are NaN. */
INLINE keys is_nan(const key_order *order, keys key)
{
    return (key & order->magnitude) > (KEY)(order->magnitude - order->fraction);
}

/* Between a float's sign and magnitude and the two's complement, either way. Both zeros give 0. */
INLINE keys negate_negatives(const key_order *order, keys key)
{
    return wrapping_sum(flip_negatives(order, key), -negative_floats(order, key));
}

INLINE codes code_of(const key_order *order, keys key)
{
    key ^= order->flip_key;
#if STABLE
    const keys ordered = wrapping_sum(is_nan(order, key) ? (keys)order->magnitude : negate_negatives(order, key),
                                      (keys)(KEY)-order->tick);
#else
    const keys ordered = wrapping_sum(flip_negatives(order, key), (keys)(KEY) - (order->fraction | order->tick));
#endif
    return encode(ordered ^ order->flip_code);
}

/* The inverse of code_of. In a stable job, a zero may have lost its sign and a NaN its payload. */
INLINE keys key_of(const key_order *order, codes code)
{
    const keys ordered = wrapping_sum(decode(code) ^ order->flip_code, (keys)order->tick);
#if STABLE
    return flip_negatives(order, wrapping_sum(ordered, negative_floats(order, ordered))) ^ order->flip_key;
#else
    return flip_negatives(order, wrapping_sum(ordered, (keys)order->fraction)) ^ order->flip_key;
#endif
}

INLINE bool are_floats(const key_order *order)
{
    return order->magnitude != 0;
}

/* Of an ascending job: whether a code, with any position in it, is a NaN's or padding among keys that may be NaN. */
INLINE bool is_past_numbers(const key_order *order, CODE code)
{
    return (are_floats(order) || order->are_times) && code >= PADDING;
}
#else
INLINE codes code_of(const key_order *order, keys key)
{
    return encode(key);
}

INLINE keys key_of(const key_order *order, codes code)
{
#if GATHERS_KEYS
    const codes ascending = COMPLEMENTS ? code ^ KEY_MASK : NEGATES ? -code : code;
    return CONVERT(KEY, (ascending < (CODE)0 ? -ascending | AT_TOP(SIGN_BIT) : ascending) >> (CODE)SHIFT);
#else
    return decode(code);
#endif
}

INLINE bool are_floats(const key_order *order)
{
    return IS_FLOAT;
}

INLINE bool is_past_numbers(const key_order *order, CODE code)
{
    return HAS_NANS && code > LAST_NUMBER;
}
#endif
