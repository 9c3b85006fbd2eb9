/* A frame measures numbers from one of them, its pivot, in a unit near their greatest magnitude. Their offsets in it
 * lose no digit to a common level, and the squares of those neither overflow nor vanish. */
#pragma once

#include "clsrc/robust/scaled.cl"

#if !FINDS_MODE
typedef struct frame {
    numbers pivot;
    reals unit, scale; /* powers of two, each the other's inverse. Integers need none, and have 1. */
} frame;

/* For the numbers from `least` to `greatest`. */
INLINE frame frame_of(numbers pivot, numbers least, numbers greatest)
{
#if NUMBER_IS_REAL
    const WHOLE step = (WHOLE)1 << REAL_FRACTION_BITS;
    const wholes power = max(AS(WHOLE, least) & REAL_INFINITY_BITS, AS(WHOLE, greatest) & REAL_INFINITY_BITS);
    const wholes normal = min(max(power, (wholes)step), (wholes)(REAL_INFINITY_BITS - 2 * step));
    const frame made = {pivot, AS(REAL, normal), AS(REAL, REAL_INFINITY_BITS - step - normal)};
#else
    const frame made = {pivot, (reals)1, (reals)1};
#endif
    return made;
}

/* The products are exact, so it makes no difference whether a compiler fuses one with the sum. */
INLINE reals offset_in(const frame *in, numbers number)
{
#if NUMBER_IS_REAL
    return number * in->scale - in->pivot * in->scale;
#else
    return CONVERT(REAL, (number >> 1) - (in->pivot >> 1)) * 2 +
           CONVERT(REAL, CONVERT(int, (number & 1) - (in->pivot & 1)));
#endif
}

/* The value that has this offset. */
INLINE scaled value_at(const robust_job *job, const frame *in, reals offset)
{
#if NUMBER_IS_REAL
    return scaled_of(in->pivot * in->scale, offset, in->unit);
#else
    const WHOLE spare = ((WHOLE)1 << (8 * WHOLE_SIZE - 1 - REAL_FRACTION_BITS)) - 1;
    const wholes key = in->pivot ^ (KEYS_ARE_UNSIGNED(job) ? LEAST_WHOLE : 0);
    const uwholes magnitude = KEYS_ARE_UNSIGNED(job) ? AS(UWHOLE, key) : abs(key);
    const wholes rest = magnitude >> (REAL_FRACTION_BITS + 1) == 0 ? (wholes)0 : key & spare;
    const reals base = KEYS_ARE_UNSIGNED(job) ? CONVERT(REAL, AS(UWHOLE, key - rest)) : CONVERT(REAL, key - rest);
    return scaled_of(base, CONVERT(REAL, CONVERT(int, rest)) + offset, in->unit);
#endif
}

INLINE reals offset_of_value(const robust_job *job, const frame *in, scaled value)
{
    const scaled pivot = value_at(job, in, (reals)0);
    const reals ratio = value.unit * in->scale;
    return (value.base * ratio - pivot.base) + (value.rest * ratio - pivot.rest);
}

/* A distance that was measured in the frame. */
INLINE scaled size_in(const frame *in, reals distance)
{
    return scaled_of(distance, (reals)0, in->unit);
}

/* The number at this offset, as a lower bound if it `rounds_up`, and else as an upper one. It leaves out the infinity
 * on its side. A real is rounded to nearest either way. */
INLINE numbers bound_at(const frame *in, reals offset, bool rounds_up)
{
#if NUMBER_IS_REAL
    const reals bound = (in->pivot * in->scale + offset) * in->unit;
    return rounds_up               ? (bound > -GREATEST_REAL ? bound : -GREATEST_REAL)
           : bound < GREATEST_REAL ? bound
                                   : GREATEST_REAL;
#else
    const ranks goes_up = offset > 0, fits = fabs(offset) < (REAL)GREATEST_WHOLE * 2;
    const reals distance = fits ? fabs(offset) : (reals)0;
    const uwholes whole = CONVERT(UWHOLE, distance), pivot = AS(UWHOLE, in->pivot);
    const ranks goes_further = (CONVERT(REAL, whole) < distance) & (rounds_up ? goes_up : !goes_up);
    const uwholes steps = !fits ? (uwholes)(UWHOLE)-1 : goes_further ? whole + 1 : whole;
    return AS(WHOLE, goes_up ? pivot + min(steps, (UWHOLE)GREATEST_WHOLE - pivot)
                             : pivot - min(steps, pivot - (UWHOLE)LEAST_WHOLE));
#endif
}

/* The mean of two numbers. Of reals it is rounded only once. */
INLINE scaled mean_of_two(const robust_job *job, numbers lower, numbers upper)
{
    const frame in = frame_of(lower, lower, upper);
#if NUMBER_IS_REAL
    return scaled_of(lower * in.scale * 0.5f, upper * in.scale * 0.5f, in.unit);
#else
    return value_at(job, &in, offset_in(&in, upper) * 0.5f);
#endif
}
#endif
