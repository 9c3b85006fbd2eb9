/* The mean of two floats. */
#pragma once

#include "clsrc/common/key.cl"

/* Defines float_mean. Its source is gen/emit/templates/float_mean.in. */
#include "generated/float_mean.cl"

#if IS_FLOAT
/* A CPU's own arithmetic takes a tenth of the instructions. It is exact but for one rounding where the greater float is
 * far from overflow and from the denormals, which a device may flush. */
#if TARGET == TARGET_CPU && LANES > 1 && LANES <= 16 && FRACTION_BITS == 23
#define NATIVE_FLOAT float
#elif TARGET == TARGET_CPU && LANES > 1 && LANES <= 16 && FRACTION_BITS == 52 && defined(cl_khr_fp64) &&               \
    defined(__clang__)
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define NATIVE_FLOAT double
#endif

/* The mean of two floats that are not NaN, rounded to nearest. They are given and returned as bits, not shifted. */
INLINE ucodes mean_of_floats(ucodes a, ucodes b)
{
#ifdef NATIVE_FLOAT
#if FRACTION_BITS == 23
    typedef VECTOR(float) floats;
#else
    typedef double floats __attribute__((ext_vector_type(LANES)));
#endif
    const union {
        ucodes bits;
        floats value;
    } x = {a}, y = {b}, mean = {.value = (x.value + y.value) * (NATIVE_FLOAT)0.5f};
    const CODE least = (CODE)(FRACTION_BITS + 8) << FRACTION_BITS, most = INFINITY_BITS - (FRACTION_MASK + 1);
    const codes greater = max(AS(CODE, a & ~SIGN_BIT), AS(CODE, b & ~SIGN_BIT));
    if (all((a == b) | ((greater >= least) & (greater < most))))
        return a == b ? a : mean.bits;
#endif
    return float_mean(a, b);
}
#endif
