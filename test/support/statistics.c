#include "test/support/statistics.h"

#include <float.h>
#include <math.h>

#include "test/support/device.h"

between median_place(clrs_median median, size_t numbers)
{
    const size_t lower = (numbers - 1) / 2, upper = numbers / 2;
    return (between){median == CLRS_MEDIAN_UPPER ? upper : lower, median == CLRS_MEDIAN_LOWER ? lower : upper,
                     median == CLRS_MEDIAN_MEAN && lower < upper ? 0.5 : 0};
}

/* Hyndman and Fan's nine definitions, in NumPy's order of operations. Each product is stored, so that it is rounded. */
static double position_from_one(double q, clrs_method method, double n)
{
    const volatile double product = q * n;
    const double alpha = method == CLRS_METHOD_HAZEN             ? 0.5
                         : method == CLRS_METHOD_MEDIAN_UNBIASED ? 1 / 3.0
                         : method == CLRS_METHOD_NORMAL_UNBIASED ? 0.375
                                                                 : 0;
    const volatile double slope = q * (1 - alpha - alpha);
    switch (method) {
    case CLRS_METHOD_INVERTED_CDF:
        return ceil(product);
    case CLRS_METHOD_AVERAGED_INVERTED_CDF:
        return product == floor(product) ? product + 0.5 : ceil(product);
    case CLRS_METHOD_CLOSEST_OBSERVATION:
        return rint(product);
    case CLRS_METHOD_INTERPOLATED_INVERTED_CDF:
        return product;
    default:
        return product + (alpha + slope);
    }
}

between quantile_place(double q, clrs_method method, size_t numbers)
{
    const double n = (double)numbers;
    const double h =
        method > CLRS_METHOD_MIDPOINT ? fmin(fmax(position_from_one(q, method, n), 1), n) - 1 : q * (n - 1);
    const size_t lower = (size_t)floor(h), upper = (size_t)ceil(h), nearest = (size_t)rint(h);
    switch (method) {
    case CLRS_METHOD_LOWER:
        return (between){lower, lower, 0};
    case CLRS_METHOD_HIGHER:
        return (between){upper, upper, 0};
    case CLRS_METHOD_NEAREST:
        return (between){nearest, nearest, 0};
    case CLRS_METHOD_MIDPOINT:
        return (between){lower, upper, lower < upper ? 0.5 : 0};
    default:
        return (between){lower, upper, h - floor(h)};
    }
}

static uint64_t convert(clrs_type type, clrs_type result_type, uint64_t key)
{
    return result_type == type ? key : key_nearest(result_type, key_exact(type, key));
}

bool is_median(clrs_type type, clrs_type result_type, uint64_t lower, uint64_t upper, double weight, uint64_t got)
{
    const uint64_t a = convert(type, result_type, lower), b = convert(type, result_type, upper);
    return weight == 0 ? keys_tie(result_type, got, a) : key_is_mean(result_type, a, b, got);
}

/* floor(distance * weight), exactly, by long multiplication with one bit of the weight at a time. */
static uint64_t scale_down(uint64_t distance, double weight)
{
    int power = 0;
    uint64_t digits = (uint64_t)ldexp(frexp(weight, &power), DBL_MANT_DIG), product = 0;
    for (int bit = power - DBL_MANT_DIG; bit < 0; bit++, digits /= 2)
        product = digits % 2 ? product / 2 + distance / 2 + (product & distance & 1) : product / 2;
    return product;
}

/* NumPy's ticks for that weight. Past 2^52 a double holds too little of a tick, and the product is exact instead. */
static uint64_t count_ticks(uint64_t distance, double weight)
{
    const uint64_t exact = scale_down(distance, weight);
    if (exact >> 52)
        return exact;
    /* A long double would round twice, so it serves only where a double cannot hold the distance. */
    return distance >> DBL_MANT_DIG == 0 ? (uint64_t)((double)distance * weight)
                                         : (uint64_t)(double)((long double)distance * weight);
}

bool is_quantile(clrs_type type, clrs_type result_type, uint64_t lower, uint64_t upper, double weight, uint64_t got)
{
    const uint64_t a = convert(type, result_type, lower), b = convert(type, result_type, upper);
    if (keys_tie(result_type, a, b))
        return keys_tie(result_type, got, a);
    if (type == CLRS_TIME)
        return got == (weight < 0.5 ? a + count_ticks(b - a, weight) : b - count_ticks(b - a, 1 - weight));
    if (!key_is_float(result_type)) {
        const uint64_t all_bits = key_max(type) ^ key_min(type);
        return got == ((a + scale_down((b - a) & all_bits, weight)) & all_bits);
    }

    const long double from = key_value(result_type, a), to = key_value(result_type, b),
                      result = key_value(result_type, got);
    if (isinf(from) || isinf(to))
        return isinf(from) && isinf(to) ? got == key_none(result_type) : result == from + to;
    /* The header allows 4 ulps. The kernels keep to less, and a fault should not hide in the difference. In 32-bit
     * arithmetic the weight may cost 2, the keys' difference 1, and the last rounding a half. */
    const uint64_t greater = key_from(result_type, (double)fmaxl(fabsl(from), fabsl(to)));
    const long double ulp = (long double)key_value(result_type, greater) - key_value(result_type, greater - 1);
    return from <= result && result <= to &&
           fabsl(result - (from + (to - from) * weight)) <= (result_type == CLRS_F32 ? 3.5 : 1) * ulp;
}

double draw_quantile(rng *r, size_t length)
{
    const double any = ldexp((double)(rng_next(r) >> 11), -53);
    const double halves = 2 * (double)((length > 1 ? length - 1 : 1) + rng_below(r, 3));
    const double exact = round(any * halves) / halves;
    const double choices[] = {0,
                              1,
                              0.5,
                              round(any * 100) / 100,
                              any,
                              any,
                              exact,
                              nextafter(exact, 0),
                              nextafter(exact, 1),
                              ldexp(any, -(int)rng_below(r, 36)),
                              ldexp(any, -(int)rng_below(r, 1100))};
    return choices[rng_below(r, COUNT_OF(choices))];
}
