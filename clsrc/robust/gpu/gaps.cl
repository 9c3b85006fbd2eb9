/* For the kernels that find the keys nearest the median by searching a tile's gaps from it: see mad.cl. */
#pragma once

#include "clsrc/robust/mad.cl"
#include "clsrc/select/gpu/tile.cl"

/* Gaps have no sign, so the bits of a float's are in its order. Those of integers are whole. */
INLINE ucode code_of_gap(number_pair middle, NUMBER number)
{
#if IS_FLOAT
    return AS(UWHOLE, gap_of(middle, number));
#else
    return (ucode)gap_of(middle, number);
#endif
}

/* Only its gap matters of a number that is nearest. This one lies on the side of zero, where there is room for it and
 * numbers lie no further apart. */
INLINE NUMBER number_with_gap(number_pair middle, ucode code)
{
#if NUMBER_IS_REAL
    const REAL gap = IS_FLOAT ? AS(REAL, code) : (REAL)code;
    return middle.upper > -middle.lower ? middle.lower - gap : middle.upper + gap;
#else
    return (WHOLE)(code <= GAP(LEAST_WHOLE, middle.lower) ? (UWHOLE)middle.lower - code : (UWHOLE)middle.upper + code);
#endif
}
