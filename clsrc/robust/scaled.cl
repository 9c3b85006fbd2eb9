/* Scaled reals, in which results wait until they are rounded to the job's result type. */
#pragma once

#include "clsrc/robust/number.cl"

#if !FINDS_MODE
/* The value (base + rest) * unit, where `unit` is a power of two. It has more range and more digits than a real. */
typedef struct {
    reals base, rest, unit;
} scaled;

INLINE scaled scaled_of(reals base, reals rest, reals unit)
{
    const scaled made = {base, rest, unit};
    return made;
}

INLINE scaled choose_scaled(ranks where, scaled chosen, scaled otherwise)
{
    return scaled_of(where ? chosen.base : otherwise.base, where ? chosen.rest : otherwise.rest,
                     where ? chosen.unit : otherwise.unit);
}

INLINE scaled nan_unless(ranks is_known, scaled value)
{
    return scaled_of(is_known ? value.base : REAL_NAN, value.rest, value.unit);
}

/* Devices make NaNs of either sign, so each of these roundings gives its own. */
INLINE VECTOR(int) float_bits_of(scaled value)
{
    const VECTOR(float) rounded = CONVERT(float, (value.base + value.rest) * value.unit);
    return rounded == rounded ? AS(int, rounded) : (VECTOR(int))0x7FC00000;
}

/* The nearest float of 16 bits, of the keys' own type. */
INLINE VECTOR(short) short_bits_of(const robust_job *job, scaled value)
{
    const VECTOR(int) bits = float_bits_of(value), magnitude = bits & INT_MAX;
    if (FRACTION_BITS_IN(job) != 10)
        return CONVERT(short, (bits + 0x7FFF + (bits >> 16 & 1)) >> 16);
    /* A half's denormals are the multiples of 2^-24, as are the floats from 0.5 on. */
    const VECTOR(int) denormal = AS(int, AS(float, magnitude) + 0.5f) - as_int(0.5f);
    const VECTOR(int) normal = (magnitude - ((127 - 15) << 23) + 0xFFF + (magnitude >> 13 & 1)) >> 13;
    const VECTOR(int) rounded = magnitude < as_int(0x1p-14f) ? denormal
                                : magnitude <= 0x7F800000    ? min(normal, (VECTOR(int))0x7C00)
                                                             : (VECTOR(int))0x7E00;
    return CONVERT(short, rounded | (bits >> 31 & -0x8000));
}

#if HAS_INT64
#define DOUBLE_NAN_BITS ((VECTOR(long))((long)0x7FF8 << 48))

INLINE VECTOR(long) double_bits_of(scaled value)
{
#if HAS_DOUBLES
    const VECTOR(double) rounded =
        (CONVERT(double, value.base) + CONVERT(double, value.rest)) * CONVERT(double, value.unit);
    return rounded == rounded ? AS(long, rounded) : DOUBLE_NAN_BITS;
#else
    const VECTOR(long) bits = CONVERT(long, AS(int, value.base + value.rest)), magnitude = bits & INT_MAX;
    const VECTOR(long) moved = magnitude + CONVERT(long, AS(int, value.unit)) + ((long)(1023 - 2 * 127) << 23);
    const VECTOR(long) widened = magnitude < 0x00800000   ? (VECTOR(long))0
                                 : magnitude < 0x7F800000 ? moved << 29
                                                          : (VECTOR(long))((long)0x7FF << 52);
    return magnitude > 0x7F800000 ? DOUBLE_NAN_BITS : widened | (bits & (long)((ulong)1 << 63));
#endif
}

typedef VECTOR(long) double_bits;

/* For 32-bit keys this needs no doubles, and keeps 48 bits of one whose magnitude is within 1e75 of 1. */
INLINE scaled scaled_of_double(double_bits bits)
{
#if KEY_SIZE == 8
    return scaled_of(AS(double, bits), (reals)0, (reals)1);
#else
    const wholes power = CONVERT(int, bits >> 52 & 0x7FF) - 1023;
    const wholes in_unit = min(max(power, (wholes)-126), (wholes)127);
    const reals factor = AS(float, (min(max(power - in_unit, (wholes)-127), (wholes)128) + 127) << 23);
    const reals high = CONVERT(float, CONVERT(int, bits >> 29 & 0x7FFFFF) | 0x800000) * 0x1p-23f;
    const reals low = CONVERT(float, CONVERT(int, bits & 0x1FFFFFFF)) * 0x1p-52f;
    const reals signed_factor = CONVERT(int, bits >> 32) < 0 ? -factor : factor;
    const ranks is_nan = (power == 1024) & ((high != 1) | (low != 0));
    return scaled_of(is_nan ? REAL_NAN : high * signed_factor, factor <= GREATEST_REAL ? low * signed_factor : (reals)0,
                     AS(float, (in_unit + 127) << 23));
#endif
}
#else
typedef VECTOR(int) double_bits; /* Such a device refuses every job that has doubles. */
#define scaled_of_double(bits) scaled_of((reals)0, (reals)0, (reals)1)
#endif
#endif
