#include "lib/plan/quantiles.h"

#include <stdint.h>
#include <string.h>

#include "lib/base/arithmetic.h"
#include "lib/base/error.h"

_Static_assert(METHOD_LINEAR == CLRS_METHOD_LINEAR && METHOD_LOWER == CLRS_METHOD_LOWER &&
                   METHOD_HIGHER == CLRS_METHOD_HIGHER && METHOD_NEAREST == CLRS_METHOD_NEAREST &&
                   METHOD_MIDPOINT == CLRS_METHOD_MIDPOINT,
               "kernels number the methods as clrs.h does");

quantile clrs_take_apart(double q, clrs_method method)
{
    enum { FRACTION_BITS = 52, BIAS = 1023, LEAST_POWER = -100 };
    uint64_t bits;
    memcpy(&bits, &q, sizeof bits);
    if (bits << 1 == 0)
        return (quantile){.method = method};

    /* A quantile below 2^LEAST_POWER is too small to move any result, and would vanish from a point's weight. Yet it
     * lies above rank 0, which matters to three of the methods, so it is raised. */
    const int power = (int)(bits >> FRACTION_BITS) - BIAS;
    const uint64_t one = (uint64_t)1 << FRACTION_BITS, significand = one | (bits & (one - 1));
    return (quantile){
        .significand_low = (unsigned)significand,
        .significand_high = (unsigned)(significand >> 32),
        .scale = (unsigned)(FRACTION_BITS - (power < LEAST_POWER ? LEAST_POWER : power)),
        .method = method,
    };
}

clrs_status clrs_add_quantile_table(const clrs_task *task, clrs_plan *plan)
{
    const clrs_job *const job = &task->job;
    const size_t longest = task->ragged == CLRS_BY_OFFSETS ? TABLED_LENGTHS : job->length;
    const size_t last = task->ragged || longest <= TABLED_LENGTHS ? clrs_smaller(longest, TABLED_LENGTHS) : 0;
    const size_t first = task->ragged || job->skip_nan ? 1 : clrs_larger(last, 1);

    /* An array with no keys reads the points for one key, and ignores them. */
    quantile *const quantiles =
        clrs_add_table(plan, job->k * (sizeof(quantile) + clrs_larger(last, 1) * sizeof(quantile_point)));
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
