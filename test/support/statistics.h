/* The reference's medians and quantiles. It uses the host's own floating point, in higher precision than the results.
 */
#pragma once

#include "test/support/keys.h"

/* A result lies `weight` of the way from the key of one rank to that of another. */
typedef struct between {
    size_t lower, upper;
    double weight;
} between;

/* Among `numbers` keys, at least one. */
between median_place(clrs_median median, size_t numbers);
between quantile_place(double q, clrs_method method, size_t numbers);

/* Whether `got`, of `result_type`, is right for the keys at such a place, by the rules of clrs.h. */
bool is_median(clrs_type type, clrs_type result_type, uint64_t lower, uint64_t upper, double weight, uint64_t got);
bool is_quantile(clrs_type type, clrs_type result_type, uint64_t lower, uint64_t upper, double weight, uint64_t got);

/* A round quantile, an end, a tiny one, or one that falls on or half way between two of `length` keys, or just beside.
 */
double draw_quantile(rng *r, size_t length);
