/* Arithmetic on sizes. */
#pragma once

#include <stddef.h>
#include <stdint.h>

static inline size_t clrs_smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t clrs_larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

static inline size_t clrs_divide_up(size_t dividend, size_t divisor)
{
    return dividend / divisor + (dividend % divisor != 0);
}

static inline size_t clrs_round_up(size_t size, size_t multiple)
{
    return clrs_divide_up(size, multiple) * multiple;
}

/* SIZE_MAX where the product does not fit. */
static inline size_t clrs_saturated_product(size_t a, size_t b)
{
    size_t product = 0;
    return __builtin_mul_overflow(a, b, &product) ? SIZE_MAX : product;
}

/* The greatest, or 1. */
static inline unsigned clrs_power_of_two_within(size_t limit)
{
    unsigned power = 1;
    while (2 * (size_t)power <= limit)
        power *= 2;
    return power;
}

/* The square root, rounded down. The library does not link C's mathematics. */
static inline size_t clrs_root_of(size_t square)
{
    size_t root = square;
    while (root > 0 && root > square / root)
        root = square / root + (root - square / root) / 2;
    return root;
}
