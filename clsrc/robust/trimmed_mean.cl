/* The mean of a row without a proportion of its keys at each end. */
#pragma once

#include "clsrc/robust/row.cl"

#if !FINDS_MODE
/* The proportion times `count`, rounded first as a product of doubles is and then down, which is what SciPy cuts. The
 * first rounding reaches the next integer only from within half an ulp of it. */
INLINE ranks count_cut(const robust_job *job, ranks count)
{
    typedef VECTOR(uint) uints;
    const uints factor = CONVERT(uint, count), one = 1;
    const uints low_carry = mul_hi((uints)job->parameters[0], factor), middle = job->parameters[1] * factor + low_carry;
    const uints carry = mul_hi((uints)job->parameters[1], factor) + (middle < low_carry ? one : (uints)0);
    const uints top = job->parameters[2] * factor + carry;
    const uints whole = mul_hi((uints)job->parameters[2], factor) + (top < carry ? one : (uints)0);

    const uints bit = 64 - 54 + (32 - clz(whole)), nearly_one = 0 - (one << (bit & 31));
    return CONVERT(RANK,
                   (bit < 32 ? (top == UINT_MAX) & (middle >= nearly_one) : top >= nearly_one) ? whole + 1 : whole);
}

INLINE scaled trimmed_mean(const robust_job *job, sorted_row *row, ranks count)
{
    const ranks cut =
        in_any_row(count != (RANK)job->common.length) ? count_cut(job, count) : (ranks)(RANK)job->parameters[3];
    const span kept = or_first(span_of(cut, count - cut));
    const numbers least = number_at(row, kept.from), greatest = number_at(row, kept.to - 1);
    const terms plain = {frame_of(number_at(row, kept.from + HALF_OF(kept.to - kept.from)), least, greatest), false};
    scaled mean = value_at(job, &plain.frame, sum_terms(row, kept, &plain).first / real_of_count(kept.to - kept.from));
#if NUMBER_IS_REAL
    mean = choose_scaled(is_finite(least) & is_finite(greatest), mean, scaled_of(least, greatest, (reals)1));
#endif
    return nan_unless(cut < count - cut, mean);
}
#endif
