/* What all of the filters' kernels share: borders, and the way from keys to results.
 *
 * Between loading a key and storing a result, kernels hold it as a pixel: a KEY whose order as an integer is the
 * order of the keys. A missing key is one that a median must treat apart: a NaN, or one that is absent, by
 * the mask, by `nodata` or beyond a shrinking border. */
#pragma once
#include "clsrc/common/median.cl"
#include "clsrc/filter/parameters.h"

#define COUNTS_NANS (IS_MEDIAN && IS_FLOAT)
#define HAS_ABSENT (SHRINKS || HAS_MASK || HAS_NODATA)
#define HAS_MISSING (COUNTS_NANS || HAS_ABSENT)

#define PIXEL_OF_CODE(code) ((KEY)((code) >> SHIFT))
#define GREATEST_PIXEL PIXEL_OF_CODE(PADDING)
#define LEAST_PIXEL ((KEY)~GREATEST_PIXEL)
#define LAST_NUMBER_PIXEL PIXEL_OF_CODE(LAST_NUMBER)

INLINE KEY pixel_of(KEY key)
{
    return PIXEL_OF_CODE(FIRST_LANE(encode((keys)key)));
}

INLINE RESULT pixel_result(KEY pixel)
{
    return FIRST_LANE(result_of((codes)AT_TOP(pixel)));
}

INLINE RESULT pixels_median(KEY lower, KEY upper)
{
    return FIRST_LANE(median_between((codes)AT_TOP(lower), (codes)AT_TOP(upper)));
}

#if KEY_SIZE == 8
#define KEY_OF_HALVES(low, high) ((KEY)upsample((uint)(high), (uint)(low)))
#else
#define KEY_OF_HALVES(low, high) ((KEY)(low))
#endif

INLINE KEY fill_of(const grid_numbers *grid)
{
    return KEY_OF_HALVES(grid->fill_low, grid->fill_high);
}

/* How many keys a median is taken of, in a window with `present` keys of which `nans` are NaN. 0 if it has no result.
 * A macro, to serve scalars and vectors of any width. */
#define NUMBERS_IN(type, skips_nans, present, nans, min_count)                                                         \
    (((skips_nans) ? (present) - (nans) < (type)(min_count) : (nans) > (type)0 || (present) < (type)(min_count))       \
         ? (type)0                                                                                                     \
         : (present) - (nans))

/* No pixel of a patch is further than this before the start of an axis, where coordinates wrap round. */
#define MAX_OVERHANG (1u << 28)
#define IS_BEFORE_START(at) ((at) >= (index_t)0 - MAX_OVERHANG)

/* A coordinate beyond a constant or a shrinking border. */
#define NOWHERE ((index_t)-1)

/* Where along an axis of `count` elements the key of coordinate `at` is to be found. */
INLINE index_t apply_border(index_t at, index_t count, uint border)
{
    if (at < count)
        return at;
    if (border >= BORDER_CONSTANT)
        return NOWHERE;

    /* Measure from the nearer end, back into the axis. Only a window wider than the data goes round more than once. */
    const bool is_before = IS_BEFORE_START(at);
    const uint skipped = border == BORDER_MIRROR && count > 1;
    uint back = border == BORDER_NEAREST ? 0 : (uint)(is_before ? ~at : at - count) + skipped;
    if (back >= count) {
        const uint period = border == BORDER_WRAP ? (uint)count : 2 * ((uint)count - skipped);
        back %= period;
        back = back < count ? back : period - back - (1 - skipped);
    }
    return is_before != (border == BORDER_WRAP) ? back : count - 1 - back;
}

/* Whether `length` pixels, which begin at coordinate `at`, all lie within an axis of `count`. */
INLINE bool is_inside(index_t at, uint length, index_t count)
{
    return at < count && count - at >= length;
}

/* The part [from, to) of `length` pixels, which begin at coordinate `at`, that lies within an axis of `count`. */
typedef struct {
    uint from, to;
} interval;

INLINE interval part_inside(index_t at, uint length, index_t count)
{
    interval part;
    part.from = IS_BEFORE_START(at) ? min((uint)-at, length) : 0;
    part.to = IS_BEFORE_START(at) || at < count ? (uint)min(count - at, (index_t)length) : 0;
    return part;
}
