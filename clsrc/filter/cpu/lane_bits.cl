/* From the result of a comparison of vectors to an integer. */
#pragma once
#include "clsrc/common/base.cl"

/* Bit i is set if lane i is -1, and clear if it is 0. */
INLINE uint lane_bits(char16 holds)
{
#if defined(__clang__) && defined(__SSE2__)
    return (uint)__builtin_ia32_pmovmskb128(holds);
#else
    const uint4 bits = as_uint4(holds & (char16)(1, 2, 4, 8, 1, 2, 4, 8, 1, 2, 4, 8, 1, 2, 4, 8)) * 0x01010101u >> 24;
    return bits.s0 | bits.s1 << 4 | bits.s2 << 8 | bits.s3 << 12;
#endif
}

/* Which bit of the word is its `n`th one, from 0. */
INLINE uint nth_one(uint bits, uint n)
{
    uint at = 0;
    UNROLLED
    for (uint width = 16; width > 0; width /= 2) {
        const uint ones = popcount(bits >> at & ((1u << width) - 1));
        const uint is_above = -(uint)(n >= ones);
        at += width & is_above;
        n -= ones & is_above;
    }
    return at;
}
