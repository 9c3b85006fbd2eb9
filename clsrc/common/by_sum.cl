/* A comparator's maximum as a + b - minimum.
 *
 * NVIDIA's GPUs take minima and maxima in one unit, and multiply and add in another that a network leaves idle. So a
 * kernel that is bound by its comparators gains if some of them use that one. */
#pragma once

#include "clsrc/common/base.cl"

#define SUMS_ARE_IDLE (PTX_CAPABILITY >= 7 && CODE_SIZE == 4)

/* Whichever of `a` and `b` is not `lesser`. That holds for each half of a word too, since the carries cancel. */
INLINE uint greater_by_sum(uint a, uint b, uint lesser)
{
    const uint one = OPAQUE_ONE; /* as a factor, it keeps the sum in the idle unit */
    return lesser * (0 - one) + (a * one + b);
}
