/* Tukey's biweight location: a mean whose weights fall to 0 at `tuning` MADs from the center. */
#pragma once

#include "clsrc/robust/mad.cl"

#if !FINDS_MODE
/* A given center may be far from the median, so it needs a pivot of its own. The unit is at least that of `near`. */
INLINE frame frame_of_center(const robust_job *job, const frame *near, scaled center)
{
#if NUMBER_IS_REAL
    const numbers pivot = (center.base + center.rest) * center.unit;
    return frame_of(is_finite(pivot) ? pivot : near->pivot, pivot, near->unit);
#else
    return frame_of(bound_at(near, offset_of_value(job, near, center), true), near->pivot, near->pivot);
#endif
}

/* The MAD is about the median even where the center is `given`. Without a spread, the result is the center. */
INLINE scaled biweight_location(const robust_job *job, sorted_row *row, ranks count, double_bits given)
{
    const span all = or_first(span_of((ranks)0, count));
    const number_pair middle = middle_of(row, all), nearest = nearest_keys(row, all, middle);
    const frame near = frame_of_nearest(middle, nearest);
    const scaled center = READS_CENTERS(job) ? scaled_of_double(given) : mean_of_two(job, middle.lower, middle.upper);
    const frame about = READS_CENTERS(job) ? frame_of_center(job, &near, center) : near;
    const reals offset = READS_CENTERS(job) ? offset_of_value(job, &about, center) : median_in(&near, middle);
    const reals mad = mad_in(&near, middle, nearest), reach = mad * factor_of(job, 0) * (near.unit * about.scale);
    const reals radius = reach < 0x1p-100f ? (reals)0x1p-100f : reach; /* which still holds only the center */

    const span weighed = or_first(
        span_within(row, count, bound_at(&about, offset - radius, true), bound_at(&about, offset + radius, false)));
    const numbers pivot = number_at(row, weighed.from + HALF_OF(weighed.to - weighed.from));
    const terms weighted = {frame_of_span(row, weighed, pivot), true, about, offset, radius, 1 / radius};
    const sums total = sum_terms(row, weighed, &weighted);
    scaled mean = value_at(job, &weighted.frame, total.first / total.second);

    /* An infinity times its weight of 0 is NaN, as in astropy, which leaves that term out if it skips NaNs. */
    if (FRACTION_BITS_IN(job) && PROPAGATES_NANS(job))
        mean = nan_unless(is_finite(number_at(row, all.from)) & is_finite(number_at(row, all.to - 1)), mean);
    return choose_scaled(mad == 0, center, mean);
}
#endif
