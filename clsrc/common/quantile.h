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
 * the top one set, divided by 2^scale. The quantile 0 has a significand of 0, and 1 has one of 54 bits.
 *
 * Its position among n keys is q * (n - 1) where ranks count from 0, and q * n + offset where they count from 1. */
typedef struct quantile {
    unsigned significand_low, significand_high;
    unsigned scale;
    unsigned method;                                 /* a METHOD_ choice: how a position gives ranks */
    unsigned first_rank;                             /* 0 or 1 */
    unsigned offset_low, offset_middle, offset_high; /* times 2^scale */
} quantile;

#ifdef __OPENCL_C_VERSION__
INLINE quantile quantile_at(global const quantile *given)
{
    const quantile q = {given->significand_low, given->significand_high, given->scale,         given->method,
                        given->first_rank,      given->offset_low,       given->offset_middle, given->offset_high};
    return q;
}
#endif

/* A result lies between the keys of two ranks, which are equal or neighbours. The weight says how far from the lower
 * towards the upper: a fraction of 128 bits, the most significant first. That is exact enough to round an integer down.
 * Between equal ranks it may be anything. */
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

SHARED_FUNCTION void add_to_bits(unsigned *low, unsigned *middle, unsigned *high, unsigned to_low, unsigned to_middle)
{
    *low += to_low;
    const unsigned carry = *low < to_low;
    *middle += to_middle;
    *high += *middle < to_middle;
    *middle += carry;
    *high += *middle < carry;
}

/* Rounds an integer of at most 85 bits to the 53 of a double, ties to even. */
SHARED_FUNCTION void round_as_double(unsigned *low, unsigned *middle, unsigned *high)
{
    const unsigned bits = *high ? 96 - LEADING_ZEROS(*high) : 64 - LEADING_ZEROS(*middle);
    if (bits > 53) {
        const unsigned dropped = ~0U >> (85 - bits), last_kept = bits == 85 ? *middle : *low >> (bits - 53);
        add_to_bits(low, middle, high, dropped / 2 + (last_kept & 1), 0);
        *low &= ~dropped;
    }
}

/* The point of `q` among `numbers` keys, at least one. Its position is rounded after each step, as doubles are, so that
 * every device agrees with NumPy on which keys are meant. */
SHARED_FUNCTION quantile_point point_among(quantile q, unsigned numbers)
{
    const unsigned factor = numbers - 1 + q.first_rank, carried = HIGH_PRODUCT(q.significand_low, factor);
    unsigned low = q.significand_low * factor, middle = q.significand_high * factor + carried;
    unsigned high = HIGH_PRODUCT(q.significand_high, factor) + (middle < carried);
    round_as_double(&low, &middle, &high);
    if (q.first_rank) {
        high += q.offset_high;
        add_to_bits(&low, &middle, &high, q.offset_low, q.offset_middle);
        round_as_double(&low, &middle, &high);
    }

    const int point = (int)q.scale;
    const unsigned whole = bits_of(low, middle, high, point), top = bits_of(low, middle, high, point - 32);
    quantile_point at = {whole,
                         whole,
                         {top, bits_of(low, middle, high, point - 64), bits_of(low, middle, high, point - 96),
                          bits_of(low, middle, high, point - 128)}};
    const unsigned half_way = 1U << 31, rest = at.weight[1] | at.weight[2] | at.weight[3];
    const unsigned is_between = (top | rest) != 0;
    at.upper += is_between;
    if (q.method != METHOD_LINEAR) {
        const unsigned nearest = whole + (top == half_way && rest == 0 ? whole % 2 : top >= half_way);
        const unsigned is_mean = q.method == (is_between ? METHOD_MIDPOINT : METHOD_AVERAGED_INVERTED_CDF);
        at.lower = is_mean || q.method == METHOD_LOWER ? whole : q.method == METHOD_NEAREST ? nearest : at.upper;
        at.upper = at.lower + is_mean;
        at.weight[0] = is_mean ? half_way : 0;
        at.weight[1] = at.weight[2] = at.weight[3] = 0;
    }
    if (q.first_rank) { /* A position may lie before the first key, or after the last. */
        at.lower = at.lower > numbers ? numbers - 1 : at.lower - (at.lower > 0);
        at.upper = at.upper > numbers ? numbers - 1 : at.upper - (at.upper > 0);
    }
    return at;
}
