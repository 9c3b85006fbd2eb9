/* A job's statistics are its median, or its k quantiles. A kernel that can find the key of any rank gives them so:
 *
 *     if (!has_statistics(numbers, of.length))
 *         store_no_statistic(job, of, j);
 *     else {
 *         const quantile_point at = point_of_statistic(job, j, numbers);
 *         store_statistic(job, of, j, &at, the code of rank at.lower, the code of rank at.upper);
 *     }
 *
 * for each j below count_statistics(job), where `numbers` of the array's keys are neither absent nor NaN. */
#pragma once

#include "clsrc/common/absent.cl"
#include "clsrc/common/median.cl"
#include "clsrc/common/quantile.h"

#define GIVES_STATISTICS (OPERATION == OPERATION_MEDIAN || OPERATION == OPERATION_QUANTILE)

/* Whether the kernel turns absent keys into padding as it loads them. */
#define PADS_ABSENT_KEYS (GIVES_STATISTICS && MAY_LACK_KEYS)

#if GIVES_STATISTICS
#define GIVES_MEDIAN(job) OPTION_OR(job, is_median, OPERATION == OPERATION_MEDIAN)

INLINE uint count_statistics(const job_t *job)
{
    return OPERATION == OPERATION_QUANTILE ? job->k : 1;
}

INLINE bool has_statistics(uint numbers, uint length)
{
    return numbers > 0 && (SKIP_NAN || numbers == length);
}

INLINE quantile_point point_of_statistic(const job_t *job, uint j, uint numbers)
{
    if (GIVES_MEDIAN(job)) {
        const uint median = OPTION_OR(job, median, MEDIAN);
        const quantile_point middle = {median == MEDIAN_UPPER ? numbers / 2 : (numbers - 1) / 2,
                                       median == MEDIAN_LOWER ? (numbers - 1) / 2 : numbers / 2,
                                       {0}};
        return middle;
    }
    return point_among(quantile_at((global const quantile *)job->table + j), numbers);
}

/* The point of quantile j from the table, for `numbers` from 1 to TABLED_LENGTHS and at most the job's length. Where
 * every array has all of a fixed length's keys, only that length's points are filled in. */
INLINE global const quantile_point *tabled_point(const job_t *job, uint j, uint numbers)
{
    return (global const quantile_point *)((global const quantile *)job->table + job->k) +
           POINT_NUMBER(numbers, job->k, j);
}

INLINE void store_result(const job_t *job, array of, uint j, RESULT result)
{
    const view *const out = &job->keys_out;
    ITEMS_OF(RESULT, out)[origin(job, out, of.number) + j * out->element_stride] = result;
}

/* Integers have no NaN, but the job's `nodata` says as much. */
#define GIVES_NODATA (HAS_NODATA && !RESULT_FRACTION_BITS && !IS_TIME)

INLINE RESULT no_statistic(const job_t *job)
{
    return GIVES_NODATA && USES_NODATA(job) ? (RESULT)job->nodata : NO_RESULT;
}

/* `result` in the lanes where `numbers` is above 0. */
INLINE results if_any_numbers(const job_t *job, codes numbers, results result)
{
    if (!GIVES_NODATA)
        return if_any(numbers, result);
    return CONVERT(RESULT, CONVERT(WIDE, numbers) > (WIDE)0 ? CONVERT(WIDE, result) : (wides)(WIDE)no_statistic(job));
}

INLINE void store_no_statistic(const job_t *job, array of, uint j)
{
    store_result(job, of, j, no_statistic(job));
}

/* A general variant takes every median for a mean, which is right for the others too, since their ranks are equal. */
INLINE results statistic_between(const job_t *job, codes lower, codes upper, const weights *weight)
{
    return GIVES_MEDIAN(job) ? median_between(lower, upper) : quantile_between(lower, upper, weight);
}

INLINE void store_statistic(const job_t *job, array of, uint j, const quantile_point *at, CODE lower, CODE upper)
{
    weights weight;
    UNROLLED
    for (uint i = 0; i < 4; i++)
        weight.part[i] = at->weight[i];
    store_result(job, of, j, FIRST_LANE(statistic_between(job, (codes)lower, (codes)upper, &weight)));
}
#endif
