/* The little arithmetic of doubles that weights need, on the bits of those that are not negative. It is done in
 * integers, so it rounds alike on every device, and needs no extension. Such bits compare as their numbers do. */
#pragma once

#include "clsrc/common/base.cl"

#define DOUBLE_FRACTION_BITS 52
#define DOUBLE_INFINITY ((ulong)0x7FF << DOUBLE_FRACTION_BITS)

/* A float is its digits times 2^scale times the least denormal of its type. An integer's scale as a double is this. */
#define SCALE_OF_ONE 1074

INLINE int scale_of_float(ulong bits, uint fraction_bits)
{
    return max((int)(bits >> fraction_bits), 1) - 1;
}

INLINE ulong digits_of_float(ulong bits, uint fraction_bits)
{
    return bits - ((ulong)scale_of_float(bits, fraction_bits) << fraction_bits);
}

/* Rounds to nearest, ties to even, or else down. What is too great becomes infinity. */
INLINE ulong make_double(ulong digits, int scale, bool to_nearest)
{
    const int excess = max(63 - DOUBLE_FRACTION_BITS - (int)clz(digits), -scale);
    if (digits == 0 || excess > 63)
        return 0;
    const ulong kept = excess > 0 ? digits >> excess : digits << -excess;
    const ulong rest = excess > 0 ? digits << (64 - excess) : 0;
    const ulong rounded = kept + (to_nearest && (rest | (kept & 1)) > (ulong)1 << 63);
    return min(((ulong)(scale + excess) << DOUBLE_FRACTION_BITS) + rounded, DOUBLE_INFINITY);
}

#if IS_GENERAL
/* A general variant's CPU has doubles, which give the same sum several times as soon. */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

INLINE ulong add_doubles(ulong a, ulong b)
{
    return __builtin_astype(__builtin_astype(a, double) + __builtin_astype(b, double), ulong);
}
#else
/* If bits of the lesser term are shifted out, the last is set in their place, so that a tie is a true one. */
INLINE ulong add_doubles(ulong a, ulong b)
{
    const int guard_bits = 10;
    const ulong greater = max(a, b), lesser = min(a, b);
    const int scale = scale_of_float(greater, DOUBLE_FRACTION_BITS);
    const int gap = min(scale - scale_of_float(lesser, DOUBLE_FRACTION_BITS), 63);
    const ulong digits = digits_of_float(lesser, DOUBLE_FRACTION_BITS) << guard_bits, kept = digits >> gap;
    const ulong sum = (digits_of_float(greater, DOUBLE_FRACTION_BITS) << guard_bits) + (kept | (kept << gap != digits));
    return make_double(sum, scale - guard_bits, true);
}
#endif

/* `whole` times digits / 2^scale, rounded down. `whole` is above 0, and the digits' top bit is set unless all are 0. */
INLINE ulong part_of_double(ulong whole, ulong digits, int scale)
{
    const ulong whole_digits = digits_of_float(whole, DOUBLE_FRACTION_BITS);
    const int zeros = (int)clz(whole_digits);
    return make_double(mul_hi(whole_digits << zeros, digits),
                       scale_of_float(whole, DOUBLE_FRACTION_BITS) - zeros + 64 - scale, false);
}
