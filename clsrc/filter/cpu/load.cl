/* Copies a patch's pixels, with their border, into a CPU's scratch memory. */
#pragma once
#include "clsrc/common/stop.cl"
#include "clsrc/filter/ranked/patch.cl"

/* The vector at any address that suits one of its items. */
#define UNALIGNED(vector, pointer)                                                                                     \
    (((global struct __attribute__((packed, may_alias)) { vector items; } *)(pointer))->items)

INLINE void load_pixels(const filter *f, const patch *b, uint count, global KEY *restrict values)
{
    global const KEY *const in = f->in;
    const grid_numbers *const grid = f->grid;
    const uint columns = b->pixels[0];
    const index_t stride = grid->axes[0].in_stride;
    const interval inside = part_inside(b->start[0], columns, grid->axes[0].inputs);
    for (uint row = 0; row * columns < count; row++, values += columns) {
        const place start = find_row(f, b, row);
        const index_t row_at = start.at;
        const uint present = row_at == NOWHERE || f->has_mask || f->has_nodata ? 0 : inside.to - inside.from;
        const index_t first = row_at + (b->start[0] + inside.from) * stride;
        uint done = 0;
        ROLLED
        for (; LANES > 1 && stride == 1 && done + LANES <= present; done += LANES)
            UNALIGNED(keys, values + inside.from + done) =
                CONVERT(KEY, encode(UNALIGNED(keys, in + (index_t)(first + done))));
        ROLLED
        for (; done < present; done++)
            values[inside.from + done] = pixel_of(in[(index_t)(first + done * stride)]);
        ROLLED
        for (uint i = 0; i < columns - present; i++) {
            const uint column = i < inside.from ? i : i + present;
            values[column] = load_pixel(f, find_in_row(f, b, start, column));
        }
    }
}
