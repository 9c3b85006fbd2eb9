/* The results of medians and quantiles: keys converted to the job's result type, and numbers between two of them. This
 * is done in integers, which neither overflow nor flush denormals, and need no extension for any format. */
#pragma once

#include "clsrc/common/key.cl"

/* Longer vectors lack the built-in functions, and serve only sorts. */
#if LANES <= 16
/* A result is a key, or a float of another size, which is held in the signed integer of that size. */
#if CONVERTED_SIZE
#define RESULT SIGNED(CONVERTED_SIZE)
#define RESULT_SIZE CONVERTED_SIZE
#define RESULT_FRACTION_BITS (CONVERTED_SIZE == 4 ? 23 : 52)
#else
#define RESULT KEY
#define RESULT_SIZE KEY_SIZE
#define RESULT_FRACTION_BITS FRACTION_BITS
#endif
typedef VECTOR(RESULT) results;

/* The arithmetic is done in integers that hold both a key and a result. */
#if KEY_SIZE == 8 || RESULT_SIZE == 8
#define WIDE long
#define UWIDE ulong
#else
#define WIDE int
#define UWIDE uint
#endif
#define WIDE_BITS ((WIDE)(8 * sizeof(WIDE)))
typedef VECTOR(WIDE) wides;
typedef VECTOR(UWIDE) uwides;

/* Of a float of `size` bytes whose significand stores `fraction` bits. */
#define MAGNITUDE_OF(size) ((WIDE)(((UWIDE)1 << (8 * (size)-1)) - 1))
#define INFINITY_OF(size, fraction) (MAGNITUDE_OF(size) >> (fraction) << (fraction))
#define LEAST_POWER_OF(size, fraction) (1 - (fraction) - (MAGNITUDE_OF(size) >> (fraction) >> 1)) /* of a denormal */

#define RESULT_MAGNITUDE MAGNITUDE_OF(RESULT_SIZE)
#define RESULT_INFINITY INFINITY_OF(RESULT_SIZE, RESULT_FRACTION_BITS)
#define RESULT_LEAST_POWER LEAST_POWER_OF(RESULT_SIZE, RESULT_FRACTION_BITS)

/* The result where there are no keys, or a NaN among them: the positive quiet NaN, or 0 for integers. */
#define NO_RESULT                                                                                                      \
    ((RESULT)(RESULT_FRACTION_BITS ? RESULT_INFINITY + ((WIDE)1 << RESULT_FRACTION_BITS) / 2 : (WIDE)NO_KEY))

/* A quantile point's weight, for each lane. */
typedef struct {
    VECTOR(uint) part[4];
} weights;

/* Part number `i` of a weight that is cut into UWIDEs. */
INLINE uwides wide_part(const weights *weight, uint i)
{
#if KEY_SIZE == 8 || RESULT_SIZE == 8
    return upsample(weight->part[2 * i], weight->part[2 * i + 1]);
#else
    return weight->part[i];
#endif
}

#if RESULT_FRACTION_BITS
/* A float's magnitude is its significand times 2^(its least power + its scale). Denormals have the scale of the least
 * normal numbers, and no leading one. */
INLINE wides scale_of(wides magnitude, WIDE fraction_bits)
{
    return max(magnitude >> fraction_bits, (wides)1) - (WIDE)1;
}

INLINE wides significand_of(wides magnitude, WIDE fraction_bits)
{
    return magnitude - (scale_of(magnitude, fraction_bits) << fraction_bits);
}

/* The magnitude of the result that is nearest to digits * 2^(RESULT_LEAST_POWER + scale), ties to even. */
INLINE wides round_to_result(uwides digits, wides scale)
{
    const WIDE spare_bits = WIDE_BITS - 1 - RESULT_FRACTION_BITS;
    const uwides zeros = clz(digits | (UWIDE)1), leading = digits << zeros;
    const wides normal_scale = scale + spare_bits - AS(WIDE, zeros);
    const wides new_scale = max(normal_scale, (wides)0), dropped = spare_bits + new_scale - normal_scale;
    const uwides kept = leading >> AS(UWIDE, dropped - (WIDE)1) >> (UWIDE)1;
    const uwides rest = leading << AS(UWIDE, WIDE_BITS - dropped);
    const wides rounded =
        AS(WIDE, kept) + ((rest | (kept & (UWIDE)1)) > (UWIDE)1 << (WIDE_BITS - 1) ? (wides)1 : (wides)0);
    const wides magnitude = min((new_scale << (WIDE)RESULT_FRACTION_BITS) + rounded, (wides)RESULT_INFINITY);
    return (digits == (UWIDE)0) | (dropped > WIDE_BITS) ? (wides)0 : magnitude;
}

/* The bits of a result, with its sign extended. */
INLINE wides with_sign(wides magnitude, wides signed_like)
{
    return signed_like < (WIDE)0 ? magnitude | ~RESULT_MAGNITUDE : magnitude;
}

/* An integer in the order of the results, the same at both zeros. */
INLINE wides signed_magnitude(wides bits)
{
    return bits < (WIDE)0 ? -(bits & RESULT_MAGNITUDE) : bits;
}

/* One end of an interpolation, in fixed point at `scale`, which is at least its own. There is room for the difference
 * of two. If bits are shifted out, bit 1 is set in their place, so that the point half way is rounded as if it were
 * exact. */
#define GUARD_BITS (WIDE_BITS - 3 - RESULT_FRACTION_BITS)
INLINE wides in_fixed_point(wides bits, wides scale)
{
    const wides magnitude = bits & RESULT_MAGNITUDE;
    const wides gap = min(scale - scale_of(magnitude, RESULT_FRACTION_BITS), (wides)(WIDE_BITS - 1));
    const wides digits = significand_of(magnitude, RESULT_FRACTION_BITS) << (GUARD_BITS - 1), kept = digits >> gap;
    const wides fixed = (kept << gap == digits ? kept : kept | (WIDE)1) << (WIDE)1;
    return bits < (WIDE)0 ? -fixed : fixed;
}

/* a + weight * (b - a), for the bits of two results a <= b. */
INLINE wides interpolate(wides a, wides b, const weights *weight)
{
    const wides greater = max(a & RESULT_MAGNITUDE, b & RESULT_MAGNITUDE),
                scale = scale_of(greater, RESULT_FRACTION_BITS);
    const wides from = in_fixed_point(a, scale), to = in_fixed_point(b, scale);
    const wides point = from + AS(WIDE, mul_hi(AS(UWIDE, to - from), wide_part(weight, 0)));
    const wides rounded = round_to_result(abs(point), scale - GUARD_BITS);

    const wides least = signed_magnitude(a), most = signed_magnitude(b);
    const wides finite = min(max(point < (WIDE)0 ? -rounded : rounded, least), most);
    const wides infinite = least != -RESULT_INFINITY ? b : most != RESULT_INFINITY ? a : (wides)NO_RESULT;
    return least == most ? a : greater == RESULT_INFINITY ? infinite : with_sign(AS(WIDE, abs(finite)), finite);
}
#elif IS_TIME
/* For times a <= b, as in NumPy: the whole ticks that the weight gives are counted from the nearer end. A product that
 * a double would round up to a whole tick is one, so that 0.3 of the way across 10 ticks is 3 and not 2. */
INLINE wides interpolate(wides a, wides b, const weights *weight)
{
    const uwides distance = AS(UWIDE, b) - AS(UWIDE, a), top = wide_part(weight, 0), rest = wide_part(weight, 1);
    const wides from_b = AS(WIDE, top) >> (WIDE)63;
    const uwides low = from_b ? -rest : rest, high = from_b ? ~top + (rest == (UWIDE)0 ? (uwides)1 : (uwides)0) : top;
    const uwides carried = mul_hi(distance, low), fraction = distance * high + carried;
    const uwides whole = mul_hi(distance, high) + (fraction < carried ? (uwides)1 : (uwides)0);
    const uwides half_ulp = (uwides)1 << ((UWIDE)73 - clz(whole << (UWIDE)12 >> (UWIDE)11 | (UWIDE)1));
    const uwides ticks = whole + ((whole < (UWIDE)1 << 52) & (~fraction < half_ulp) ? (uwides)1 : (uwides)0);
    return AS(WIDE, from_b ? AS(UWIDE, b) - ticks : AS(UWIDE, a) + ticks);
}
#else
/* a + weight * (b - a), rounded down, for integers a <= b. Three parts of 32 bits or two of 64 hold every weight that
 * can move the result. */
INLINE wides interpolate(wides a, wides b, const weights *weight)
{
    const uwides distance = AS(UWIDE, b) - AS(UWIDE, a);
    uwides carry = 0;
    UNROLLED
    for (uint i = WIDE_BITS == 64 ? 2 : 3; i-- > 0;) {
        const uwides low = distance * wide_part(weight, i) + carry;
        carry = mul_hi(distance, wide_part(weight, i)) + (low < carry ? (uwides)1 : (uwides)0);
    }
    return AS(WIDE, AS(UWIDE, a) + carry);
}
#endif

/* The bits of the result that is nearest to a key, which is not NaN. */
INLINE wides widened_result(keys key)
{
    const wides bits = AS(WIDE, CONVERT(UWIDE, key));
#if !CONVERTED_SIZE
    return bits;
#elif IS_FLOAT
    const wides magnitude = bits & MAGNITUDE_OF(KEY_SIZE);
    const wides scale =
        scale_of(magnitude, FRACTION_BITS) + (LEAST_POWER_OF(KEY_SIZE, FRACTION_BITS) - RESULT_LEAST_POWER);
    const wides rounded = round_to_result(AS(UWIDE, significand_of(magnitude, FRACTION_BITS)), scale);
    return with_sign(magnitude == INFINITY_OF(KEY_SIZE, FRACTION_BITS) ? (wides)RESULT_INFINITY : rounded, bits);
#elif IS_UNSIGNED
    return round_to_result(AS(UWIDE, bits), (wides)-RESULT_LEAST_POWER);
#else
    return with_sign(round_to_result(abs(bits), (wides)-RESULT_LEAST_POWER), bits);
#endif
}

/* The key of a code as a result. It must not be NaN, unless results are keys. */
INLINE results result_of(codes code)
{
    return CONVERT(RESULT, widened_result(decode(code)));
}

/* The result that lies `weight` of the way from one key to another that is no less. Neither may be NaN. */
INLINE results result_between(codes lower, codes upper, const weights *weight)
{
    return CONVERT(RESULT, interpolate(widened_result(decode(lower)), widened_result(decode(upper)), weight));
}

/* A scalar comparison gives 1, which all() would take for false. */
#if LANES == 1
#define IN_ALL_LANES(mask) (mask)
#else
#define IN_ALL_LANES(mask) all(mask)
#endif

/* result_between for a quantile, which may be 4 ulps out. Floats of 32 bits that are far from overflow and from the
 * denormals, as nearly all are, take the device's own arithmetic: it rounds alike everywhere, is within 3.5 ulps, and
 * takes a fifth of the instructions. A weight that is kept above 0 and below 1 keeps the result between the keys. */
INLINE results quantile_between(codes lower, codes upper, const weights *weight)
{
#if RESULT_FRACTION_BITS == 23
    const results a = result_of(lower), b = result_of(upper);
    const results greater = max(a & INT_MAX, b & INT_MAX);
    const results is_easy = (a == b) | ((greater >= as_int(0x1p-90f)) & (greater < as_int(0x1p126f)));
    const VECTOR(float) fraction = fmin(CONVERT(float, weight->part[0] | 1U) * 0x1p-32f, 1 - 0x1p-24f);
    const results easy = a == b ? a : AS(int, fma(fraction, AS(float, b) - AS(float, a), AS(float, a)));
    if (IN_ALL_LANES(is_easy))
        return easy;
    return is_easy ? easy : result_between(lower, upper, weight);
#else
    return result_between(lower, upper, weight);
#endif
}

/* `result` in the lanes where `count` is above 0, and NO_RESULT in the others. */
INLINE results if_any(codes count, results result)
{
    return CONVERT(RESULT, CONVERT(WIDE, count) > (WIDE)0 ? CONVERT(WIDE, result) : (wides)HIDDEN_IF_BYTE(NO_RESULT));
}
#endif
