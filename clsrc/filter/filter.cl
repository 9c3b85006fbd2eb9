/* What a filter's job means, whatever the method: which keys are absent, which ranks a window wants, and how its result
 * is made of their keys and stored. */
#pragma once
#include "clsrc/filter/grid.cl"

/* The buffers that every filter's kernel begins with, and the filter that they and the numbers make up. */
#define FILTER_BUFFERS                                                                                                 \
    global const KEY *restrict in, global RESULT *restrict out, global const uchar *restrict mask,                     \
        global uchar *restrict mask_out, global const uint *restrict table
#define OPEN_FILTER(grid) open_filter(in, out, mask, mask_out, (global const filter_details *)table, grid)

typedef struct {
    global const KEY *in;
    global RESULT *out;
    global const uchar *mask;
    global uchar *mask_out;
    global const filter_details *details;
    const grid_numbers *grid;

    /* The constants of these names, or in a general variant what stands for them. */
    bool is_median, is_quantile, skip_nan, shrinks, has_mask, has_nodata, has_mask_out;
    uint median;

    KEY nodata, nodata_bits; /* a key is absent if those bits of it are `nodata` */
} filter;

#define FILTER_OPTION(name, constant) (IS_GENERAL ? details->name : (constant))

INLINE filter open_filter(global const KEY *in, global RESULT *out, global const uchar *mask, global uchar *mask_out,
                          global const filter_details *details, const grid_numbers *grid)
{
    filter f;
    f.in = in;
    f.out = out;
    f.mask = mask;
    f.mask_out = mask_out;
    f.details = details;
    f.grid = grid;
    f.is_median = FILTER_OPTION(is_median, IS_MEDIAN);
    f.is_quantile = FILTER_OPTION(is_quantile, IS_QUANTILE);
    f.skip_nan = FILTER_OPTION(skip_nan, SKIP_NAN);
    f.shrinks = SHRINKS && (!IS_GENERAL || grid->border == BORDER_SHRINK);
    f.has_mask = FILTER_OPTION(has_mask, HAS_MASK);
    f.has_nodata = FILTER_OPTION(has_nodata, HAS_NODATA);
    f.has_mask_out = FILTER_OPTION(has_mask_out, HAS_MASK_OUT);
    f.median = FILTER_OPTION(median, MEDIAN);
    const KEY nodata = HAS_NODATA ? KEY_OF_HALVES(details->nodata.low, details->nodata.high) : 0;
    f.nodata_bits = IS_FLOAT && (KEY)(nodata & (SIGN_BIT - 1)) == 0 ? (KEY)(SIGN_BIT - 1) : (KEY)-1; /* -0 is +0 */
    f.nodata = nodata & f.nodata_bits;
    return f;
}

/* ---- The masks, which lie otherwise than the keys ---- */

INLINE index_t index_in(global const tabled_number *number)
{
#if INDEX_SIZE == 8
    return upsample(number->high, number->low);
#else
    return number->low;
#endif
}

/* The index of an element in the keys or the results, and in their mask. */
typedef struct {
    index_t at, mask_at;
} place;

INLINE place input_origin(const filter *f)
{
    const place origin = {f->grid->in_offset, HAS_MASK ? index_in(&f->details->mask.offset) : 0};
    return origin;
}

INLINE place output_origin(const filter *f)
{
    const place origin = {f->grid->out_offset, HAS_MASK_OUT ? index_in(&f->details->mask_out.offset) : 0};
    return origin;
}

/* These take a place so many `steps` further along an axis. Unlike the two below, they may stand in an UNROLLED loop
 * that has no branch. */
INLINE void step_input(const filter *f, place *moving, uint axis, index_t steps)
{
    moving->at += steps * f->grid->axes[axis].in_stride;
    moving->mask_at += HAS_MASK ? steps * index_in(&f->details->mask.strides[axis]) : 0;
}

INLINE void step_output(const filter *f, place *moving, uint axis, index_t steps)
{
    moving->at += steps * f->grid->axes[axis].out_stride;
    moving->mask_at += HAS_MASK_OUT ? steps * index_in(&f->details->mask_out.strides[axis]) : 0;
}

INLINE place move_input(const filter *f, place from, uint axis, index_t steps)
{
    step_input(f, &from, axis, steps);
    return from;
}

INLINE place move_output(const filter *f, place from, uint axis, index_t steps)
{
    step_output(f, &from, axis, steps);
    return from;
}

/* ---- Absent keys ---- */

/* The key at a place of the input, which is NOWHERE beyond a constant or a shrinking border. */
INLINE KEY read_key(const filter *f, place from)
{
    return from.at != NOWHERE ? f->in[from.at] : fill_of(f->grid);
}

INLINE bool is_nodata(const filter *f, KEY key)
{
    return f->has_nodata && (KEY)(key & f->nodata_bits) == f->nodata;
}

/* `key` is the one at that place. */
INLINE bool is_absent(const filter *f, place from, KEY key)
{
    return (from.at == NOWHERE ? f->shrinks : f->has_mask && f->mask[from.mask_at] != 0) | is_nodata(f, key);
}

/* An absent key is taken for the greatest, so that it moves no rank of a number. */
INLINE KEY load_pixel(const filter *f, place from)
{
    const KEY key = read_key(f, from);
    return is_absent(f, from, key) ? HIDDEN_IF_BYTE(GREATEST_PIXEL) : pixel_of(key);
}

/* ---- Results ---- */

/* The missing keys in a window. A NaN that is absent counts as that alone. */
typedef struct {
    uint nans, absent;
} missing_count;

/* The ranks [rank, rank + count) make a window's result. `count` is 1 or 2, or 0 if it has none. */
typedef struct {
    uint rank, count;
    uint weight[4]; /* of a quantile's point */
} window_ranks;

/* For a window that has so many `keys`, with the missing ones. A quantile costs some dozens of instructions where any
 * is missing. */
INLINE window_ranks wanted_ranks(const filter *f, uint keys, missing_count missing)
{
    window_ranks wanted = {f->grid->rank, 1, {0, 0, 0, 0}};
    if (!f->is_median)
        return wanted;
    const uint numbers = NUMBERS_IN(uint, f->skip_nan, keys - missing.absent, missing.nans, f->grid->min_count);
    if (!f->is_quantile) {
        wanted.rank = f->median == MEDIAN_UPPER ? numbers / 2 : (numbers - 1) / 2;
        wanted.count = f->median == MEDIAN_MEAN && numbers % 2 == 0 ? 2 : 1;
    } else if (numbers == keys) {
        wanted.count = f->details->whole.upper - wanted.rank + 1;
        UNROLLED
        for (uint i = 0; i < 4; i++)
            wanted.weight[i] = f->details->whole.weight[i];
    } else if (numbers > 0) {
        const quantile_point point = point_among(quantile_at(&f->details->quantile), numbers);
        wanted.rank = point.lower;
        wanted.count = point.upper - point.lower + 1;
        UNROLLED
        for (uint i = 0; i < 4; i++)
            wanted.weight[i] = point.weight[i];
    }
    wanted.count = numbers == 0 ? 0 : wanted.count;
    return wanted;
}

/* Integers have no NaN, so there `nodata` stands for no result. */
INLINE RESULT no_result(const filter *f)
{
    return !IS_FLOAT && !CONVERTED_SIZE && f->has_nodata ? (RESULT)f->nodata : HIDDEN_IF_BYTE(NO_RESULT);
}

/* `lower` and `upper` are the pixels of the wanted ranks, as far as there are any. */
INLINE RESULT result_of_ranks(const filter *f, const window_ranks *wanted, KEY lower, KEY upper)
{
    if (wanted->count < 2)
        return wanted->count == 0 ? no_result(f) : pixel_result(lower);
    if (!f->is_quantile)
        return pixels_median(lower, upper);
    weights weight;
    UNROLLED
    for (uint i = 0; i < 4; i++)
        weight.part[i] = wanted->weight[i];
    return FIRST_LANE(quantile_between((codes)AT_TOP(lower), (codes)AT_TOP(upper), &weight));
}

INLINE void store_window(const filter *f, place to, const window_ranks *wanted, KEY lower, KEY upper)
{
    f->out[to.at] = result_of_ranks(f, wanted, lower, upper);
    if (f->has_mask_out)
        f->mask_out[to.mask_at] = wanted->count == 0;
}
