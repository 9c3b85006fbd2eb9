/* Tukey's biweight location: a mean whose weights fall to 0 at `tuning` MADs from the center. */
#pragma once

#include "clsrc/robust/mad.cl"

#if !FINDS_MODE
/* The MAD is about the median even where the center is `given`. Without a spread, the result is the center. */
INLINE scaled biweight_location(const robust_job *job, sorted_row *row, ranks count, double_bits given)
{
    const span all = or_first(span_of((ranks)0, count));
    const number_pair middle = middle_of(row, all), nearest = nearest_keys(row, all, middle);
    const frame near = frame_of_nearest(middle, nearest);
    const scaled center = READS_CENTERS(job) ? scaled_of_double(given) : mean_of_two(job, middle.lower, middle.upper);
    const reals offset = READS_CENTERS(job) ? offset_of_value(job, &near, center) : median_in(&near, middle);
    const reals radius = mad_in(&near, middle, nearest) * factor_of(job, 0);

    const span weighed = or_first(
        span_within(row, count, bound_at(&near, offset - radius, true), bound_at(&near, offset + radius, false)));
    const numbers pivot = number_at(row, weighed.from + ((weighed.to - weighed.from) >> 1));
    const terms weighted = {frame_of_span(row, weighed, pivot), true, near, offset, radius, 1 / radius};
    const sums total = sum_terms(row, weighed, &weighted);
    scaled mean = value_at(job, &weighted.frame, total.first / total.second);

    /* An infinity times its weight of 0 is NaN, as in astropy, which leaves that term out if it skips NaNs. */
    if (FRACTION_BITS_IN(job) && PROPAGATES_NANS(job))
        mean = nan_unless(is_finite(number_at(row, all.from)) & is_finite(number_at(row, all.to - 1)), mean);
    return choose_scaled(radius == 0, center, mean);
}
#endif
