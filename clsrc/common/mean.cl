/* The mean of two floats. */
#pragma once

#include "clsrc/common/key.cl"

/* Defines float_mean. Its source is gen/emit/templates/float_mean.in. */
#include "generated/float_mean.cl"

#if IS_FLOAT
/* The mean of two floats that are not NaN, rounded to nearest. They are given and returned as bits, not shifted. */
INLINE ucodes mean_of_floats(ucodes a, ucodes b)
{
    return float_mean(a, b);
}
#endif
