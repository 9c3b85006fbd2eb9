/* The median absolute deviation. The numbers that are nearest the median are neighbours in a sorted row, so it takes a
 * search and no second sort. */
#pragma once

#include "clsrc/robust/row.cl"

#if !FINDS_MODE
/* Gaps are only compared. Of two between reals, one may overflow, and must still be less than an infinite key's. */
#if NUMBER_IS_REAL
typedef reals gaps;
#define GAP(from, to) ((to) - (from))
#define IS_FURTHER(left, left_gap, right_gap) (((left_gap) > (right_gap)) | ((left) < -GREATEST_REAL))
#else
typedef uwholes gaps;
#define GAP(from, to) (AS(UWHOLE, to) - AS(UWHOLE, from))
#define IS_FURTHER(left, left_gap, right_gap) ((left_gap) > (right_gap))
#endif

/* A number's distance from the median, less that of the middle two. */
INLINE gaps gap_of(number_pair middle, numbers number)
{
    return number < middle.lower   ? GAP(number, middle.lower)
           : number > middle.upper ? GAP(middle.upper, number)
                                   : (gaps)0;
}

/* The two numbers of a span, which is not empty, whose distances from its median are the middle ones of all those
 * distances. A family that defines FINDS_NEAREST has its own way. */
INLINE number_pair nearest_keys(sorted_row *row, span of, number_pair middle);

/* The nearer half of the span, rounded up, is a window that begins at the first rank that is no further from the median
 * than the one after the window would be. */
INLINE number_pair search_nearest(sorted_row *row, span of, number_pair middle)
{
    const ranks count = of.to - of.from, width = count - HALF_OF(count), last = of.to - 1;
    ranks first = of.from;
    for (ranks left = HALF_OF(count); in_any_row(left > 0);) {
        const ranks step = HALF_OF(left), probe = first + step;
        const numbers leaving = number_at(row, probe), entering = number_at(row, min(probe + width, last));
        const ranks moves = (left > 0) & IS_FURTHER(leaving, GAP(leaving, middle.lower), GAP(middle.upper, entering));
        first = moves ? probe + 1 : first;
        left = moves ? left - step - 1 : step;
    }
    const numbers least = number_at(row, first), greatest = number_at(row, first + width - 1);
    const numbers furthest = IS_FURTHER(least, gap_of(middle, least), gap_of(middle, greatest)) ? least : greatest;
    numbers next = furthest;
    if (in_any_row((count & 1) == 0)) {
        const numbers before = number_at(row, max(first - 1, of.from)),
                      after = number_at(row, min(first + width, last));
        const ranks is_before =
            (first + width > last) |
            ((first > of.from) & !IS_FURTHER(before, gap_of(middle, before), gap_of(middle, after)));
        next = (count & 1) != 0 ? furthest : is_before ? before : after;
    }
    const number_pair found = {furthest, next};
    return found;
}

#ifndef FINDS_NEAREST
INLINE number_pair nearest_keys(sorted_row *row, span of, number_pair middle)
{
    return search_nearest(row, of, middle);
}
#endif

/* A frame for the median and the MAD alone, so that outliers cannot make them vanish. */
INLINE frame frame_of_nearest(number_pair middle, number_pair nearest)
{
    const numbers lesser = nearest.lower < nearest.upper ? nearest.lower : nearest.upper;
    const numbers greater = nearest.lower < nearest.upper ? nearest.upper : nearest.lower;
    return frame_of(middle.lower, lesser < middle.lower ? lesser : middle.lower,
                    greater > middle.upper ? greater : middle.upper);
}

/* In this and the next, the frame's pivot is the lower middle number. */
INLINE reals median_in(const frame *in, number_pair middle)
{
    return offset_in(in, middle.upper) * 0.5f;
}

/* It is NaN if the median is infinite. */
INLINE reals mad_in(const frame *in, number_pair middle, number_pair nearest)
{
    const reals median = median_in(in, middle);
    const reals sum = fabs(offset_in(in, nearest.lower) - median) + fabs(offset_in(in, nearest.upper) - median);
    return is_finite(middle.lower) & is_finite(middle.upper) ? sum * 0.5f : REAL_NAN;
}

INLINE scaled scaled_mad(const robust_job *job, sorted_row *row, ranks count)
{
    const span all = or_first(span_of((ranks)0, count));
    const number_pair middle = middle_of(row, all), nearest = nearest_keys(row, all, middle);
    const frame in = frame_of_nearest(middle, nearest);
    return size_in(&in, mad_in(&in, middle, nearest) * factor_of(job, 0));
}
#endif
