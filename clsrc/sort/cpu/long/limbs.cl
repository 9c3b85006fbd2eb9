/* The long kernels, for CPUs: a work-item, alone in its group, takes one array at a time, and a vector holds LANES
 * items of that one array. What they sort are limbs, which are signed integers. This file has what can be done to a
 * vector of them. */
#pragma once

#include "clsrc/common/key.cl"
#include "clsrc/sort/shuffle.cl"

#define LIMB SIGNED(LIMB_SIZE)
#define GREATEST_LIMB ((LIMB)((UNSIGNED(LIMB_SIZE))(-1) >> 1))

typedef VECTOR(LIMB) limbs;
typedef limbs lane_mask; /* the result of a comparison: all ones in the lanes where it holds */

/* Patterns of shuffles. */
#define FLIPPED(lane, bits) (((lane) ^ (bits)) % LANES)
#define ZIPPED(lane, upper) ((lane) / 2 + (lane) % 2 * LANES + (upper)*LANES / 2)
#define LANE_NUMBERS(scalar) ((VECTOR(scalar))(EACH_LANE(FLIPPED, 0)))

#define SHUFFLE_LIMBS(a, b, f, x) SHUFFLE(LIMB_SIZE, a, b, f, x)

/* AVX-512 and AVX2 have instructions that OpenCL C cannot express. Each use of one has a portable twin. */
#if defined(__clang__) && defined(__AVX512BW__) && defined(__AVX512DQ__) && LANES * LIMB_SIZE == 64
#define HAS_AVX512 1
#else
#define HAS_AVX512 0
#endif
#if defined(__clang__) && defined(__AVX2__) && LANES * LIMB_SIZE == 32
#define HAS_AVX2 1
#else
#define HAS_AVX2 0
#endif

/* Words wait in a workspace, which is local memory where that is large enough, and otherwise scratch. */
#if LOCAL_WORDS
#define WORKSPACE local
#else
#define WORKSPACE global
#endif

/* The vector at any address that suits one of its items. PoCL's vstoren stores narrow items one by one. */
#define UNALIGNED(space, vector, pointer)                                                                              \
    (((space struct __attribute__((packed, may_alias)) { vector items; } *)(pointer))->items)

INLINE limbs load_limbs(WORKSPACE const LIMB *from)
{
    return UNALIGNED(WORKSPACE, limbs, from);
}

INLINE void store_limbs(WORKSPACE LIMB *to, limbs stored)
{
    UNALIGNED(WORKSPACE, limbs, to) = stored;
}

/* The first `count` lanes: all if it is LANES or more, none if it is negative. */
INLINE lane_mask first_lanes(int count)
{
    return LANE_NUMBERS(LIMB) < (LIMB)count;
}

INLINE limbs pad_limbs_after(limbs given, int count)
{
    return first_lanes(count) ? given : (limbs)GREATEST_LIMB;
}

/* Leaves the lesser limb of each lane in `low`, and the greater in `high`. */
INLINE void order_limbs(limbs *low, limbs *high)
{
    const limbs a = *low, b = *high;
    *low = b < a ? b : a;
    *high = b < a ? a : b;
}

/* Each lane changes places with the one whose number differs in these `bits`: one bit, or all up to some bit. */
INLINE limbs flip_lanes(limbs given, uint bits)
{
#define FLIP(constant) bits == constant ? SHUFFLE_LIMBS(given, given, FLIPPED, constant)
    return FLIP(1) : FLIP(2) : FLIP(3) : FLIP(4) : FLIP(7) : SHUFFLE_LIMBS(given, given, FLIPPED, 15);
#undef FLIP
}

/* Deals the lanes of two vectors alternately into both: (a0 a1 a2 a3), (b0 b1 b2 b3) to (a0 b0 a1 b1), (a2 b2 a3 b3).
 */
INLINE void zip(limbs *first, limbs *second)
{
    const limbs a = *first, b = *second;
    *first = SHUFFLE_LIMBS(a, b, ZIPPED, 0);
    *second = SHUFFLE_LIMBS(a, b, ZIPPED, 1);
}

INLINE uint sum_of_lanes(limbs numbers)
{
#if LANES == 16
    const PASTE(LIMB, 4) four = (numbers.lo + numbers.hi).lo + (numbers.lo + numbers.hi).hi;
#elif LANES == 8
    const PASTE(LIMB, 4) four = numbers.lo + numbers.hi;
#else
    const limbs four = numbers;
#endif
    return (uint)((four.lo + four.hi).x + (four.lo + four.hi).y);
}

/* A bit for each lane of a mask, and the limbs that have such bits moved together to the first lanes, in order. SPLIT
 * also puts all the others after them. */
#if HAS_AVX512 && LIMB_SIZE == 4
#define MASK_BITS __builtin_ia32_cvtd2mask512
#define COMPRESS_OVER __builtin_ia32_compresssi512_mask
#elif HAS_AVX512
#define MASK_BITS __builtin_ia32_cvtq2mask512
#define COMPRESS_OVER __builtin_ia32_compressdi512_mask
#endif
#if HAS_AVX512
#define COMPRESS(vector, bits) __builtin_astype(COMPRESS_OVER(vector, vector, bits), limbs)
#define SPLIT(vector, bits)                                                                                            \
    COMPRESS_OVER(vector, SHUFFLE_LIMBS(COMPRESS(vector, ~(bits)), vector, FLIPPED, LANES - 1), bits)
#elif HAS_AVX2
/* AVX2 moves 32-bit items, so a limb of 8 bytes has two bits. For each set of bits, a table lists the items that have
 * one and then the others, as hexadecimal digits from the right. */
#define MASK_BITS(where) __builtin_ia32_movmskps256(as_float8(where))
#define BEFORE(item, bits) __builtin_popcount((bits) & ((1u << (item)) - 1))
#define DIGIT(item, bits)                                                                                              \
    | (uint)(item) << 4 * ((bits) >> (item)&1 ? BEFORE(item, bits) : BEFORE(8, bits) + BEFORE(item, ~(bits)))
#define DIGITS(bits, unused)                                                                                           \
    (0 DIGIT(1, bits) DIGIT(2, bits) DIGIT(3, bits) DIGIT(4, bits) DIGIT(5, bits) DIGIT(6, bits) DIGIT(7, bits))
constant uint kept_items[256] = {LANES_FROM_64(0, DIGITS, 0), LANES_FROM_64(64, DIGITS, 0),
                                 LANES_FROM_64(128, DIGITS, 0), LANES_FROM_64(192, DIGITS, 0)};
#define COMPRESS(vector, bits)                                                                                         \
    __builtin_astype(                                                                                                  \
        __builtin_ia32_permvarsi256(as_int8(vector), (int8)kept_items[bits] >> (int8)(0, 4, 8, 12, 16, 20, 24, 28)),   \
        limbs)
#define SPLIT COMPRESS
#endif

INLINE uint count_lanes(lane_mask where)
{
#if HAS_AVX512 || HAS_AVX2
    return (uint)__builtin_popcount(MASK_BITS(where)) / (HAS_AVX2 ? LIMB_SIZE / 4 : 1);
#else
    return sum_of_lanes(-where);
#endif
}
