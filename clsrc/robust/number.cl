/* Numbers: keys as the statistics see them, in the keys' order. A vector has one lane for each array.
 *
 * A number is a float or a double where that holds every key exactly. Wider integers stay integers, so that their
 * differences are exact, and unsigned ones are moved down by half their range. The mode only compares, so its numbers
 * are integers whatever the keys are. */
#pragma once

#include "clsrc/robust/job.cl"

#if HAS_DOUBLES && !IS_CUDA
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

/* Arithmetic is done in reals. Wholes are the integers of their size. */
#if KEY_SIZE == 8
#define REAL double
#define WHOLE_SIZE 8
#define REAL_FRACTION_BITS 52
#else
#define REAL float
#define WHOLE_SIZE 4
#define REAL_FRACTION_BITS 23
#endif
#define WHOLE SIGNED(WHOLE_SIZE)
#define UWHOLE UNSIGNED(WHOLE_SIZE)
#define GREATEST_WHOLE ((WHOLE)((UWHOLE)-1 >> 1))
#define LEAST_WHOLE (-GREATEST_WHOLE - 1)
#define REAL_INFINITY_BITS (GREATEST_WHOLE >> REAL_FRACTION_BITS << REAL_FRACTION_BITS)
typedef VECTOR(WHOLE) wholes;
typedef VECTOR(UWHOLE) uwholes;

/* LAST_PLACE is a number that no key's exceeds. */
#if NUMBER_IS_REAL
#define NUMBER REAL
#define LAST_PLACE AS(REAL, (wholes)REAL_INFINITY_BITS)
#else
#define NUMBER WHOLE
#define LAST_PLACE ((wholes)GREATEST_WHOLE)
#endif
typedef VECTOR(NUMBER) numbers;

/* Ranks and counts, and the results of comparisons. A vector of those must be as wide as what it chooses among. */
#if LANES == 1
#define RANK_SIZE 4
#else
#define RANK_SIZE WHOLE_SIZE
#endif
#define RANK SIGNED(RANK_SIZE)
typedef VECTOR(RANK) ranks;

/* Of a count. AVX2 cannot shift signed integers of 64 bits. */
#define HALF_OF(count) AS(RANK, AS(UNSIGNED(RANK_SIZE), count) >> 1)

#define KEY_MAGNITUDE ((WHOLE)(SIGN_BIT - 1))
#define KEY_INFINITY(job) (KEY_MAGNITUDE >> FRACTION_BITS_IN(job) << FRACTION_BITS_IN(job))
#define KEY_NAN(job) (KEY_INFINITY(job) + (((WHOLE)1 << FRACTION_BITS_IN(job)) >> 1))

/* Integers have no magnitude beyond their "infinity". */
INLINE ranks is_nan_key(const robust_job *job, keys key)
{
    return (CONVERT(WHOLE, key) & KEY_MAGNITUDE) > KEY_INFINITY(job);
}

/* A key whose magnitude has greater bits than these counts as absent for what it is. */
INLINE WHOLE greatest_kept(const robust_job *job)
{
    if (FRACTION_BITS_IN(job) && CLIPS(job))
        return KEY_INFINITY(job) - 1;
    return SKIPS_NANS(&job->common) ? KEY_INFINITY(job) : KEY_MAGNITUDE;
}

INLINE ranks is_left_out(const robust_job *job, keys key)
{
    return (CONVERT(WHOLE, key) & KEY_MAGNITUDE) > greatest_kept(job);
}

/* Whether NaNs that are not absent make their array's result NaN. They still count. */
#define PROPAGATES_NANS(job) (!FINDS_MODE && !CLIPS(job) && !SKIPS_NANS(&(job)->common))

INLINE ranks spoils(const robust_job *job, keys key)
{
    return PROPAGATES_NANS(job) ? is_nan_key(job, key) : (ranks)0;
}

/* A signed integer in the keys' order, which has no more bits than a key. Both zeros have one, and all NaNs another. */
INLINE wholes signed_code_of(const robust_job *job, keys key)
{
    const wholes bits = CONVERT(WHOLE, AS(SIGNED(KEY_SIZE), key)), magnitude = bits & KEY_MAGNITUDE;
    if (!FRACTION_BITS_IN(job))
        return bits ^ (KEYS_ARE_UNSIGNED(job) ? ~KEY_MAGNITUDE : 0);
    return is_nan_key(job, key) ? (wholes)KEY_NAN(job) : bits < 0 ? -magnitude : magnitude;
}

INLINE keys key_of_signed_code(const robust_job *job, wholes code)
{
    if (!FRACTION_BITS_IN(job))
        return CONVERT(KEY, code ^ (KEYS_ARE_UNSIGNED(job) ? ~KEY_MAGNITUDE : 0));
    return CONVERT(KEY, code < 0 ? -code | ~KEY_MAGNITUDE : code);
}

#if FINDS_MODE
#define number_of signed_code_of
#else
typedef VECTOR(REAL) reals;
#define REAL_NAN AS(REAL, (wholes)(REAL_INFINITY_BITS + ((WHOLE)1 << (REAL_FRACTION_BITS - 1))))
#define GREATEST_REAL AS(REAL, (wholes)(REAL_INFINITY_BITS - 1))

#if KEY_SIZE == 2
/* No step makes a denormal, which a device might flush. */
INLINE reals float_of_half(wholes bits)
{
#if PTX_CAPABILITY
    float value;
    __asm__("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"((ushort)bits));
    return value;
#else
    const wholes magnitude = bits & 0x7FFF;
    const wholes widened = magnitude < 0x0400   ? AS(int, CONVERT(float, magnitude) * 0x1p-24f)
                           : magnitude < 0x7C00 ? (magnitude << 13) + ((127 - 15) << 23)
                                                : magnitude << 13 | REAL_INFINITY_BITS;
    return AS(float, widened | (bits & LEAST_WHOLE));
#endif
}
#endif

INLINE numbers number_of(const robust_job *job, keys key)
{
#if !NUMBER_IS_REAL
    return signed_code_of(job, key);
#elif KEY_SIZE >= 4
    return AS(REAL, key);
#else
#if KEY_SIZE == 2
    if (FRACTION_BITS_IN(job) == 10)
        return float_of_half(CONVERT(int, key));
    if (FRACTION_BITS_IN(job))
        return AS(float, CONVERT(uint, key) << 16);
#endif
    return CONVERT(float, CONVERT(int, key) & (KEYS_ARE_UNSIGNED(job) ? 2 * KEY_MAGNITUDE + 1 : -1));
#endif
}

INLINE ranks is_finite(numbers number)
{
#if NUMBER_IS_REAL
    return fabs(number) <= GREATEST_REAL;
#else
    return number == number;
#endif
}

INLINE reals real_of_count(ranks count)
{
    return CONVERT(REAL, CONVERT(int, count));
}

/* One of the two reals in the job's parameters. */
INLINE REAL factor_of(const robust_job *job, uint which)
{
#if KEY_SIZE == 8
    return as_double(upsample(job->parameters[2 * which + 1], job->parameters[2 * which]));
#else
    return as_float(job->parameters[2 * which]);
#endif
}
#endif
