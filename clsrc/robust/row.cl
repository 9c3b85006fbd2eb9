/* A row is an array's present keys in sorted order. The statistics reach it only through the functions declared here.
 * Each family of kernels defines `sorted_row` before it includes this, and those functions after.
 *
 * Every call is made by all the rows that in_any_row joins, so a function may hold barriers. A row without keys is
 * treated as if it had one, at rank 0, which may be any number. */
#pragma once

#include "clsrc/robust/frame.cl"

/* The ranks in [from, to). */
typedef struct {
    ranks from, to;
} span;

INLINE span span_of(ranks from, ranks to)
{
    const span made = {from, to};
    return made;
}

/* Whether a comparison holds for this row, or for another that shares its vectors or its barriers. */
INLINE bool in_any_row(ranks is_true);

INLINE numbers number_at(sorted_row *row, ranks rank);

#if FINDS_MODE
typedef struct {
    numbers number;
    ranks length;
} equal_run;

/* The first of the longest runs of equal numbers among `count`. */
INLINE equal_run longest_run(sorted_row *row, ranks count);

/* Takes the next number, which `counts` unless the row has ended. Both runs start with a length of 0. */
INLINE void extend_runs(equal_run *longest, equal_run *last, numbers next, ranks counts)
{
    last->length = next == last->number ? last->length + 1 : (ranks)1;
    last->number = next;
    const ranks is_longer = counts & (last->length > longest->length);
    longest->number = is_longer ? next : longest->number;
    longest->length = is_longer ? last->length : longest->length;
}
#else
/* What is added up for each number: its offset and the square of that, or for a biweight its weighted offset and its
 * weight. The weight falls from 1 at `center` to 0 at `radius` from it, which are measured in `weighing`. */
typedef struct {
    frame frame;
    bool is_weighted;
    struct frame weighing;
    reals center, radius, inverse_radius;
} terms;

typedef struct {
    reals first, second;
} sums;

INLINE sums term_of(const terms *of, numbers number)
{
    const reals offset = offset_in(&of->frame, number);
    if (!of->is_weighted) {
        const sums moments = {offset, offset * offset};
        return moments;
    }
    const reals distance = fabs(offset_in(&of->weighing, number) - of->center);
    const reals root = (of->radius - distance) * of->inverse_radius * ((of->radius + distance) * of->inverse_radius);
    const reals weight = distance < of->radius ? root * root : (reals)0;
    const sums weighted = {offset * weight, weight};
    return weighted;
}

/* The sum of term_of over a span, in an order that depends on nothing but the row. Rounding errors must not grow with
 * the span, so no more than about 16 terms may be added one after another without compensation. */
INLINE sums sum_terms(sorted_row *row, span over, const terms *of);

/* The ranks, among `count`, of the numbers from `low` to `high`. Where there are none, `to` may be below `from`. */
INLINE span span_within(sorted_row *row, ranks count, numbers low, numbers high);

/* span_within, for a family that has no better way. */
INLINE span search_span(sorted_row *row, ranks count, numbers low, numbers high)
{
    ranks from = 0, to = 0, left = max(count, (ranks)1);
    while (in_any_row(left > 1)) {
        const ranks step = HALF_OF(left);
        from = number_at(row, from + step) < low ? from + step : from;
        to = number_at(row, to + step) <= high ? to + step : to;
        left -= step;
    }
    from = number_at(row, from) < low ? from + 1 : from;
    to = number_at(row, to) <= high ? to + 1 : to;
    return span_of(min(from, count), min(to, count));
}

/* The span, or if it is empty one whose ranks may be asked for. */
INLINE span or_first(span of)
{
    const ranks has_keys = of.from < of.to;
    return span_of(has_keys ? of.from : (ranks)0, has_keys ? of.to : (ranks)1);
}

typedef struct {
    numbers lower, upper;
} number_pair;

/* The two middle numbers of a span that is not empty. They are the same one if its length is odd. */
INLINE number_pair middle_of(sorted_row *row, span of)
{
    const ranks count = of.to - of.from;
    const number_pair middle = {number_at(row, of.from + HALF_OF(count - 1)), number_at(row, of.from + HALF_OF(count))};
    return middle;
}

/* Offsets from the median have a mean that is at most their standard deviation, so little cancels in the variance. */
INLINE frame frame_of_span(sorted_row *row, span of, numbers median)
{
    if (!NUMBER_IS_REAL || KEY_SIZE == 1)
        return frame_of(median, (numbers)1, (numbers)1);
    return frame_of(median, number_at(row, of.from), number_at(row, of.to - 1));
}
#endif
