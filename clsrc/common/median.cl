/* The median, given the middle keys. */
#pragma once

#include "clsrc/common/mean.cl"
#include "clsrc/common/result.cl"

/* Longer vectors lack the built-in functions, and serve only sorts. */
#if LANES <= 16
/* `lower` and `upper` are the codes at ranks (n - 1) / 2 and n / 2 of n keys, none of which is NaN. */
INLINE results median_between(codes lower, codes upper)
{
#if MEDIAN == MEDIAN_LOWER
    return result_of(lower);
#elif MEDIAN == MEDIAN_UPPER
    return result_of(upper);
#elif CONVERTED_SIZE
    const weights half_way = {{(VECTOR(uint))(1U << 31), (VECTOR(uint))0, (VECTOR(uint))0, (VECTOR(uint))0}};
    return result_between(lower, upper, &half_way);
#elif IS_FLOAT
    const UCODE bits = 2 * (SIGN_BIT - 1) + 1;
    const ucodes a = AS(UCODE, CONVERT(CODE, decode(lower))) & bits, b = AS(UCODE, CONVERT(CODE, decode(upper))) & bits;
    return CONVERT(KEY, AS(CODE, mean_of_floats(a, b)));
#elif IS_TIME
    const keys a = decode(lower), b = decode(upper), below = hadd(a, b);
    return below + (below >> (KEY)63 & (a ^ b) & (KEY)1);
#else
    return decode(hadd(lower, upper));
#endif
}
#endif
