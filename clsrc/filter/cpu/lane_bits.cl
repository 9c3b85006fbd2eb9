/* Sets of lanes or of ranks, as the bits of a word. */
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

/* The same for the 32 lanes of two vectors. */
INLINE uint lane_bits_of_two(short16 low, short16 high)
{
#if defined(__clang__) && defined(__AVX2__)
    typedef char all_bytes __attribute__((vector_size(32)));
    const long4 packed = __builtin_astype(__builtin_ia32_packsswb256(low, high), long4);
    return (uint)__builtin_ia32_pmovmskb256(__builtin_astype(packed.s0213, all_bytes));
#else
    return lane_bits(convert_char16(low)) | lane_bits(convert_char16(high)) << 16;
#endif
}

/* Which bit of the word is its `n`th one, from 0. */
INLINE uint nth_one(uint bits, uint n)
{
#if defined(__clang__) && defined(__BMI2__)
    return __builtin_ctz(__builtin_ia32_pdep_si(1u << n, bits));
#else
    uint at = 0;
    UNROLLED
    for (uint width = 16; width > 0; width /= 2) {
        const uint ones = popcount(bits >> at & ((1u << width) - 1));
        const uint is_above = -(uint)(n >= ones);
        at += width & is_above;
        n -= ones & is_above;
    }
    return at;
#endif
}
