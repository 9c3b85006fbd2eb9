/* Sigma clipping. What survives a round is a span of the sorted row. Its sums are taken afresh in each round, since
 * taking a huge outlier from an old sum would leave only its rounding error. */
#pragma once

#include "clsrc/robust/mad.cl"
#include "clsrc/robust/outcome.cl"

#if !FINDS_MODE
#define CENTERS_ON_MEAN(job) (OPTION_OR(job, center, CENTER) == CENTER_MEAN)
#define CLIPS_BY_MAD(job) (OPTION_OR(job, deviation, DEVIATION) == DEVIATION_MAD_STD)
#define WANTS(job, place) (STATISTICS_IN(job) >> (place)&1)

/* The standard deviation of a normal distribution whose MAD is 1. */
#if KEY_SIZE == 8
#define STD_PER_MAD 1.482602218505602
#else
#define STD_PER_MAD 1.4826022f
#endif

/* As offsets in their frame. */
typedef struct {
    frame frame;
    reals mean, variance;
} moments;

INLINE moments moments_from(frame in, sums total, ranks count)
{
    const reals share = 1 / real_of_count(count), mean = total.first * share;
    const reals variance = total.second * share - mean * mean;
    const moments found = {in, mean, variance > 0 ? variance : (reals)0};
    return found;
}

INLINE moments moments_of(sorted_row *row, span of, numbers median)
{
    const terms plain = {frame_of_span(row, of, median), false};
    return moments_from(plain.frame, sum_terms(row, of, &plain), of.to - of.from);
}

/* Each is an offset in its frame. */
typedef struct {
    frame of_low, of_high;
    reals low, high;
} bounds;

/* An infinite sigma clips nothing, even without a spread. */
INLINE reals reach_of(reals spread, REAL sigma)
{
    return sigma > FIRST_LANE(GREATEST_REAL) ? (reals)sigma : spread * sigma;
}

/* `known` need not be set if neither the center nor the deviation needs sums. */
INLINE bounds bounds_of_span(const robust_job *job, sorted_row *row, span of, number_pair middle, const moments *known)
{
    frame in = known->frame;
    reals spread;
    if (CLIPS_BY_MAD(job)) {
        const number_pair nearest = nearest_keys(row, of, middle);
        if (!CENTERS_ON_MEAN(job))
            in = frame_of_nearest(middle, nearest);
        spread = mad_in(&in, middle, nearest) * STD_PER_MAD;
    } else {
        spread = sqrt(known->variance);
    }
    const reals center = CENTERS_ON_MEAN(job) ? known->mean : median_in(&in, middle);
    bounds found = {in, in, center - reach_of(spread, factor_of(job, 0)), center + reach_of(spread, factor_of(job, 1))};

    /* A bound that is the median itself could vanish in a frame that holds an outlier. */
    if (OPTION_OR(job, has_zero_sigma, HAS_ZERO_SIGMA) && !CENTERS_ON_MEAN(job)) {
        const frame own = frame_of(middle.lower, middle.lower, middle.upper);
        if (factor_of(job, 0) == 0) {
            found.of_low = own;
            found.low = median_in(&own, middle);
        }
        if (factor_of(job, 1) == 0) {
            found.of_high = own;
            found.high = median_in(&own, middle);
        }
    }
    return found;
}

/* The finite numbers within the bounds. */
INLINE number_pair range_of(const bounds *within)
{
    const number_pair range = {bound_at(&within->of_low, within->low, true),
                               bound_at(&within->of_high, within->high, false)};
    return range;
}

/* A family whose rounds are spread over several launches defines RESUMES_CLIPPING, and keeps their progress. */
#ifdef RESUMES_CLIPPING
INLINE void resume_clipping(sorted_row *row, span *kept, uint *round);
INLINE void save_clipping(sorted_row *row, span kept, uint round);
#else
#define resume_clipping(row, kept, round) (void)0
#define save_clipping(row, kept, round) (void)0
#endif

/* A row that has settled, or that a round would leave empty, keeps its span while others go on, and so finds the same
 * bounds again. The survivors are all the keys within the last bounds, which may be wider than earlier ones. */
INLINE void clip_row(const robust_job *job, sorted_row *row, ranks count, outcome *found)
{
    const bool rounds_need_sums = CENTERS_ON_MEAN(job) || !CLIPS_BY_MAD(job);
    const bool results_need_sums = WANTS(job, PLACE_OF_MEAN) || WANTS(job, PLACE_OF_STD);
    span kept = or_first(span_of((ranks)0, count));
    number_pair middle, range;
    moments known = {{(numbers)0}};
    bounds last;
    bool has_ended = false;
    uint round = 1;
    resume_clipping(row, &kept, &round);
    ROLLED
    for (;; round++) {
        middle = middle_of(row, kept);
        if (has_ended ? results_need_sums : rounds_need_sums)
            known = moments_of(row, kept, middle.lower);
        if (has_ended)
            break;

        last = bounds_of_span(job, row, kept, middle, &known);
        range = range_of(&last);
        const span within = span_within(row, count, range.lower, range.upper);
        const ranks from = max(kept.from, within.from), to = min(kept.to, within.to);
        const ranks goes_on = (from < to) & (to - from < kept.to - kept.from);
        if (round != job->rounds && in_any_row(goes_on)) {
            kept = span_of(goes_on ? from : kept.from, goes_on ? to : kept.to);
            save_clipping(row, kept, round + 1);
            continue;
        }

        has_ended = true;
        found->count = max(within.to - within.from, (ranks)0);
        const bool has_moved = in_any_row((found->count > 0) & ((within.from != kept.from) | (within.to != kept.to)));
        if (has_moved ? !results_need_sums && !WANTS(job, PLACE_OF_MEDIAN) : rounds_need_sums || !results_need_sums)
            break;
        kept = or_first(within);
    }

    const ranks has_survivors = found->count > 0, degrees = found->count - (RANK)job->ddof;
    const reals variance =
        job->ddof ? known.variance * (real_of_count(found->count) / real_of_count(degrees)) : known.variance;
    found->least = range.lower;
    found->greatest = range.upper;
    found->results[PLACE_OF_MEAN] = nan_unless(has_survivors, value_at(job, &known.frame, known.mean));
    found->results[PLACE_OF_MEDIAN] = nan_unless(has_survivors, mean_of_two(job, middle.lower, middle.upper));
    found->results[PLACE_OF_STD] = nan_unless(degrees > 0, size_in(&known.frame, sqrt(variance)));
    found->results[PLACE_OF_LOW] = nan_unless(count > 0, value_at(job, &last.of_low, last.low));
    found->results[PLACE_OF_HIGH] = nan_unless(count > 0, value_at(job, &last.of_high, last.high));
}
#endif
