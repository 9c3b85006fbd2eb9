/* Copies a patch's pixels, with their border, into a CPU's scratch memory, and finds the missing ones. */
#pragma once
#include "clsrc/common/fetch.cl"
#include "clsrc/common/stop.cl"
#include "clsrc/filter/cpu/parameters.h"
#include "clsrc/filter/ranked/patch.cl"

/* The vector at any address that suits one of its items. */
#define UNALIGNED_IN(space, vector, pointer)                                                                           \
    (((space struct __attribute__((packed, may_alias)) { vector items; } *)(pointer))->items)
#define UNALIGNED(vector, pointer) UNALIGNED_IN(global, vector, pointer)

/* How far ahead the input and the output are fetched. */
#define BYTES_AHEAD 2048

/* Returns the next array of a worker's scratch memory, and moves on past it. */
INLINE global void *take_bytes(global uchar **memory, uint bytes)
{
    *memory += WITH_OVERRUN(bytes);
    return *memory - WITH_OVERRUN(bytes);
}

/* A worker takes a run of neighbouring patches, which a CPU fetches ahead best, and which may share cache lines. */
INLINE share share_of_patches(const ranked_numbers *numbers, uint worker)
{
    const index_t count = numbers->end_patch - numbers->first_patch, each = count / numbers->workers;
    const index_t longer = count % numbers->workers,
                  from = numbers->first_patch + worker * each + min((index_t)worker, longer);
    const share mine = {from, worker < numbers->workers ? from + each + (worker < longer) : from};
    return mine;
}

/* A row of a patch. Its pixels [from, to) are elements of the input, from `first` on, and the others its border. */
typedef struct {
    place start, first;
    uint from, to, columns;
    bool has_channels;
} patch_row;

INLINE patch_row locate_row(const filter *f, const patch *b, uint number, bool has_channels)
{
    const uint last = has_channels, channels = has_channels ? b->pixels[0] : 1;
    const interval inside = part_inside(b->start[last], b->pixels[last], f->grid->axes[last].inputs);
    patch_row row;
    row.start = b->in;
    ROLLED
    for (uint axis = last + 1; axis < AXES_OF(b); axis++) {
        const bool is_last = axis + 1 == AXES_OF(b);
        row.start = find_along(f, b, row.start, axis, is_last ? number : number % b->pixels[axis]);
        number = is_last ? 0 : number / b->pixels[axis];
    }
    row.first = move_input(f, row.start, last, b->start[last] + inside.from);
    row.from = inside.from * channels;
    row.to = row.start.at == NOWHERE ? row.from : inside.to * channels;
    row.columns = b->pixels[last] * channels;
    row.has_channels = has_channels;
    return row;
}

INLINE place find_column(const filter *f, const patch *b, const patch_row *row, uint column)
{
    if (!row->has_channels)
        return find_along(f, b, row->start, 0, column);
    return find_along(f, b, find_along(f, b, row->start, 1, column / b->pixels[0]), 0, column % b->pixels[0]);
}

/* Absent keys are loaded like any others. */
INLINE void load_row(const filter *f, const patch *b, const patch_row *row, global KEY *restrict values)
{
    const index_t stride = f->grid->axes[0].in_stride;
    const size_t count = row->to - row->from;
    global const KEY *restrict const first = f->in + (count ? row->first.at : 0);
    global KEY *restrict const inside = values + row->from;
    size_t done = 0;
    ROLLED
    for (; stride == 1 && done + LANES <= count; done += LANES) {
        FETCH_AHEAD(first + done, BYTES_AHEAD);
        UNALIGNED(keys, inside + done) = encode(UNALIGNED(keys, first + done));
    }
    ROLLED
    SCALAR_LOOP
    for (; done < count; done++)
        inside[done] = pixel_of(first[(distance_t)(done * stride)]);
    ROLLED
    SCALAR_LOOP
    for (uint i = 0; i < row->columns - count; i++) {
        const uint column = i < row->from ? i : i + count;
        values[column] = pixel_of(read_key(f, find_column(f, b, row, column)));
    }
}

/* Why a pixel is missing. */
#define IS_NAN 1
#define IS_ABSENT 2

/* Sets a byte for each pixel of a loaded row: 0, or why it is missing. Returns the bits that any of them has. */
INLINE uint find_missing(const filter *f, const patch *b, const patch_row *row, global const KEY *restrict values,
                         global uchar *restrict missing)
{
    const size_t columns = row->columns, count = row->to - row->from;
    const KEY nodata = pixel_of(f->nodata), other_zero = pixel_of(f->nodata | ~f->nodata_bits);
    const KEY last_number = COUNTS_NANS && f->is_median ? LAST_NUMBER_PIXEL : GREATEST_PIXEL;
    const uchar of_nodata = f->has_nodata ? IS_ABSENT : 0;
    ROLLED
    for (size_t i = 0; i < columns; i++)
        missing[i] = (values[i] > last_number ? IS_NAN : 0) |
                     (((values[i] == nodata) | (values[i] == other_zero)) ? of_nodata : 0);

    if (f->has_mask && count > 0) {
        const index_t stride = index_in(&f->details->mask.strides[0]);
        global const uchar *restrict const mask = f->mask + row->first.mask_at;
        global uchar *restrict const inside = missing + row->from;
        size_t done = 0;
        ROLLED
        for (; stride == 1 && done + 16 <= count; done += 16)
            UNALIGNED(uchar16, inside + done) =
                UNALIGNED(uchar16, mask + done) != (uchar)0 ? (uchar16)IS_ABSENT : UNALIGNED(uchar16, inside + done);
        ROLLED
        SCALAR_LOOP
        for (; done < count; done++)
            inside[done] = mask[(distance_t)(done * stride)] ? IS_ABSENT : inside[done];
    }
    ROLLED
    SCALAR_LOOP
    for (uint i = 0; (f->shrinks || f->has_mask) && i < columns - count; i++) {
        const uint column = i < row->from ? i : i + count;
        const place from = find_column(f, b, row, column);
        missing[column] = is_absent(f, from, read_key(f, from)) ? IS_ABSENT : missing[column];
    }

    uchar found = 0;
    ROLLED
    for (size_t i = 0; i < columns; i++)
        found |= missing[i];
    return found;
}

/* Loads all `count` pixels. For a median or a quantile it fills in `missing` too, and returns the bits that any has. */
INLINE uint load_pixels(const filter *f, const patch *b, bool has_channels, uint count, global KEY *values,
                        global uchar *missing)
{
    uint found = 0;
    ROLLED
    for (uint number = 0, at = 0; at < count; number++) {
        const patch_row row = locate_row(f, b, number, has_channels);
        load_row(f, b, &row, values + at);
        if (f->is_median)
            found |= find_missing(f, b, &row, values + at, missing + at);
        at += row.columns;
    }
    return found;
}

/* Makes every missing pixel this one. */
INLINE void replace_missing(global KEY *restrict values, global const uchar *restrict missing, size_t count, KEY pixel)
{
    ROLLED
    for (size_t i = 0; i < count; i++)
        values[i] = missing[i] ? pixel : values[i];
}
