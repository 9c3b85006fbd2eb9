/* For both C and OpenCL C: where a quantile lies among an array's sorted keys, and the table that says so. */
#pragma once

#include "clsrc/common/choices.h"

#ifdef __OPENCL_C_VERSION__
#define SHARED_FUNCTION INLINE
#define HIGH_PRODUCT(a, b) mul_hi(a, b)
#define LEADING_ZEROS(bits) clz(bits)
#else
#define SHARED_FUNCTION static inline
#define HIGH_PRODUCT(a, b) ((unsigned)((unsigned long long)(a) * (b) >> 32))
#define LEADING_ZEROS(bits) ((bits) ? (unsigned)__builtin_clz(bits) : 32U)
#endif

/* One of a job's quantiles: a double, taken apart for devices that have none. It is the significand, of 53 bits with
 * the top one set, divided by 2^scale. The quantile 0 has a significand of 0. */
typedef struct quantile {
    unsigned significand_low, significand_high;
    unsigned scale;
    unsigned method; /* a METHOD_ choice */
} quantile;

/* A result lies between the keys of two ranks, which are equal or neighbours. The weight says how far from the lower
 * towards the upper: a fraction of 128 bits, the most significant first. That is exact enough to round an integer down.
 */
typedef struct quantile_point {
    unsigned lower, upper;
    unsigned weight[4];
} quantile_point;

/* A quantile job's table holds its k quantiles. After them come k points for arrays of one key, k for arrays of two,
 * and so on, as far as the short kernels need them. Those look a point up, because working it out would cost as much as
 * their network. */
#define TABLED_LENGTHS 64
#define POINT_NUMBER(numbers, k, j) (((numbers)-1) * (k) + (j))

/* 32 bits of a 96-bit integer, from bit number `first` up. That may be negative, or past the integer's end. */
SHARED_FUNCTION unsigned bits_of(unsigned low, unsigned middle, unsigned high, int first)
{
    const int part = first >> 5;
    const unsigned shift = (unsigned)first & 31;
    const unsigned lower = part == 0 ? low : part == 1 ? middle : part == 2 ? high : 0;
    const unsigned upper = part == -1 ? low : part == 0 ? middle : part == 1 ? high : 0;
    return shift == 0 ? lower : lower >> shift | upper << (32 - shift);
}

/* The point of `q` among `numbers` keys, at least one. It lies at q * (numbers - 1), rounded as a product of doubles
 * is, so that every device agrees with NumPy on which keys are meant. */
SHARED_FUNCTION quantile_point point_among(quantile q, unsigned numbers)
{
    const unsigned factor = numbers - 1, carried = HIGH_PRODUCT(q.significand_low, factor);
    unsigned low = q.significand_low * factor, middle = q.significand_high * factor + carried;
    unsigned high = HIGH_PRODUCT(q.significand_high, factor) + (middle < carried);

    /* The product has 53 to 84 bits, unless it is 0. Round it to 53, ties to even. */
    const unsigned bits = high ? 96 - LEADING_ZEROS(high) : 64 - LEADING_ZEROS(middle);
    if (bits > 53) {
        const unsigned dropped = (1U << (bits - 53)) - 1, increment = dropped / 2 + (low >> (bits - 53) & 1);
        low += increment;
        middle += low < increment;
        high += low < increment && middle == 0;
        low &= ~dropped;
    }

    const int point = (int)q.scale;
    const unsigned whole = bits_of(low, middle, high, point), top = bits_of(low, middle, high, point - 32);
    quantile_point at = {whole,
                         whole,
                         {top, bits_of(low, middle, high, point - 64), bits_of(low, middle, high, point - 96),
                          bits_of(low, middle, high, point - 128)}};
    const unsigned half_way = 1U << 31, rest = at.weight[1] | at.weight[2] | at.weight[3];
    if ((top | rest) == 0)
        return at;

    const unsigned nearest = whole + (top == half_way && rest == 0 ? whole % 2 : top >= half_way);
    at.lower = q.method == METHOD_HIGHER ? whole + 1 : q.method == METHOD_NEAREST ? nearest : whole;
    at.upper = q.method == METHOD_LINEAR || q.method == METHOD_MIDPOINT ? whole + 1 : at.lower;
    if (q.method != METHOD_LINEAR) {
        at.weight[0] = q.method == METHOD_MIDPOINT ? half_way : 0;
        at.weight[1] = at.weight[2] = at.weight[3] = 0;
    }
    return at;
}
