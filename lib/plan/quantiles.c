#include "lib/plan/quantiles.h"

#include <stdint.h>
#include <string.h>

#include "clsrc/quantile/parameters.h"
#include "lib/base/arithmetic.h"
#include "lib/base/error.h"

_Static_assert(METHOD_LINEAR == CLRS_METHOD_LINEAR && METHOD_LOWER == CLRS_METHOD_LOWER &&
                   METHOD_HIGHER == CLRS_METHOD_HIGHER && METHOD_NEAREST == CLRS_METHOD_NEAREST &&
                   METHOD_MIDPOINT == CLRS_METHOD_MIDPOINT &&
                   METHOD_AVERAGED_INVERTED_CDF == CLRS_METHOD_AVERAGED_INVERTED_CDF,
               "kernels number the methods as clrs.h does");

enum { FRACTION_BITS = 52, BIAS = 1023 };

/* Hyndman and Fan's methods count ranks from 1, and put quantile q at q * n + alpha + q * (1 - alpha - beta). */
static const struct method {
    unsigned ranks_by;
    unsigned first_rank;
    double alpha, beta;
} methods[] = {
    [CLRS_METHOD_LINEAR] = {METHOD_LINEAR, 0, 0, 1},
    [CLRS_METHOD_LOWER] = {METHOD_LOWER, 0, 0, 1},
    [CLRS_METHOD_HIGHER] = {METHOD_HIGHER, 0, 0, 1},
    [CLRS_METHOD_NEAREST] = {METHOD_NEAREST, 0, 0, 1},
    [CLRS_METHOD_MIDPOINT] = {METHOD_MIDPOINT, 0, 0, 1},
    [CLRS_METHOD_INVERTED_CDF] = {METHOD_HIGHER, 1, 0, 1},
    [CLRS_METHOD_AVERAGED_INVERTED_CDF] = {METHOD_AVERAGED_INVERTED_CDF, 1, 0, 1},
    [CLRS_METHOD_CLOSEST_OBSERVATION] = {METHOD_NEAREST, 1, 0, 1},
    [CLRS_METHOD_INTERPOLATED_INVERTED_CDF] = {METHOD_LINEAR, 1, 0, 1},
    [CLRS_METHOD_HAZEN] = {METHOD_LINEAR, 1, 0.5, 0.5},
    [CLRS_METHOD_WEIBULL] = {METHOD_LINEAR, 1, 0, 0},
    [CLRS_METHOD_MEDIAN_UNBIASED] = {METHOD_LINEAR, 1, 1 / 3.0, 1 / 3.0},
    [CLRS_METHOD_NORMAL_UNBIASED] = {METHOD_LINEAR, 1, 0.375, 0.375},
};

/* A normal double is its significand divided by 2^scale. */
static uint64_t significand_of(double number, unsigned *scale)
{
    const uint64_t one = (uint64_t)1 << FRACTION_BITS;
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    *scale = FRACTION_BITS + BIAS - (unsigned)(bits >> FRACTION_BITS);
    return one | (bits & (one - 1));
}

/* No offset has a lower bit than its quantile has. */
static void set_offset(quantile *parts, double offset)
{
    unsigned scale = 0;
    const uint64_t significand = significand_of(offset, &scale);
    const unsigned low = (unsigned)significand, high = (unsigned)(significand >> 32);
    const int first = (int)scale - (int)parts->scale;
    parts->offset_low = bits_of(low, high, 0, first);
    parts->offset_middle = bits_of(low, high, 0, first + 32);
    parts->offset_high = bits_of(low, high, 0, first + 64);
}

quantile clrs_take_apart(double q, clrs_method method)
{
    enum { LEAST_SCALE = FRACTION_BITS + 1, MOST_SCALE = FRACTION_BITS + 100 };
    const struct method *const how = &methods[method];
    quantile parts = {.method = how->ranks_by, .first_rank = how->first_rank};
    /* Counting from 1, so small a quantile lies before the first key of the longest array. */
    if (q == 0 || (how->first_rank && q < 0x1p-32))
        return parts;

    uint64_t significand = significand_of(q, &parts.scale);
    if (parts.scale < LEAST_SCALE) { /* The offset of the quantile 1 may have a bit more. */
        significand *= 2;
        parts.scale++;
    }
    /* A quantile past MOST_SCALE is too small to move any result, and would vanish from a point's weight. Yet it lies
     * above rank 0, which matters to three of the methods, so it is raised. */
    parts.scale = (unsigned)clrs_smaller(parts.scale, MOST_SCALE);
    parts.significand_low = (unsigned)significand;
    parts.significand_high = (unsigned)(significand >> 32);

    const volatile double slope = q * (1 - how->alpha - how->beta); /* rounded, and not fused with the sum */
    if (how->alpha + slope > 0)
        set_offset(&parts, how->alpha + slope);
    return parts;
}

/* Half way between q and the double before it. */
static least_share least_share_of(double q)
{
    const uint64_t one = (uint64_t)1 << FRACTION_BITS;
    if (q == 0)
        return (least_share){0};
    uint64_t bits;
    memcpy(&bits, &q, sizeof bits);
    bits--;
    const unsigned exponent = (unsigned)clrs_larger((size_t)(bits >> FRACTION_BITS), 1);
    const uint64_t digits = 2 * (bits - (exponent - 1) * one) + 1;
    const unsigned zeros = (unsigned)__builtin_clzll(digits);
    return (least_share){(unsigned)(digits << zeros), (unsigned)(digits << zeros >> 32),
                         FRACTION_BITS + BIAS + 1 - exponent + zeros};
}

static clrs_status add_table_for_weights(const clrs_job *job, clrs_plan *plan)
{
    least_share *const shares = clrs_add_table(plan, clrs_saturated_product(job->k, sizeof *shares));
    for (size_t j = 0; shares && j < job->k; j++)
        shares[j] = least_share_of(job->quantiles[j]);
    return shares ? CLRS_OK : clrs_out_of_memory();
}

clrs_status clrs_add_quantile_table(const clrs_task *task, clrs_plan *plan)
{
    const clrs_job *const job = &task->job;
    if (clrs_has(task, CLRS_WEIGHTS))
        return add_table_for_weights(job, plan);
    const bool is_ragged = task->ragged || job->groups, has_points = !clrs_sorts_for_quantiles(task);
    const size_t longest = task->ragged == CLRS_BY_OFFSETS || job->groups ? TABLED_LENGTHS : job->length;
    const size_t last =
        has_points && (is_ragged || longest <= TABLED_LENGTHS) ? clrs_smaller(longest, TABLED_LENGTHS) : 0;
    const size_t first = is_ragged || job->skip_nan || clrs_has_absent_keys(task) ? 1 : clrs_larger(last, 1);

    /* An array with no keys reads the points for one key, and ignores them. */
    const size_t bytes_each = sizeof(quantile) + clrs_larger(last, has_points) * sizeof(quantile_point);
    quantile *const quantiles = clrs_add_table(plan, clrs_saturated_product(job->k, bytes_each));
    if (!quantiles)
        return clrs_out_of_memory();
    quantile_point *const points = (quantile_point *)(quantiles + job->k);
    for (size_t j = 0; j < job->k; j++) {
        quantiles[j] = clrs_take_apart(job->quantiles[j], job->method);
        for (size_t numbers = first; numbers <= last; numbers++)
            points[POINT_NUMBER(numbers, job->k, j)] = point_among(quantiles[j], (unsigned)numbers);
    }
    return CLRS_OK;
}
