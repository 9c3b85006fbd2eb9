/* For the kernels that take rows of windows, a vector at a time: the way through a patch's rows. */
#pragma once
#include "clsrc/filter/cpu/store.cl"

typedef struct {
    bool exists, has_channels;
    uint width;
    uint corner; /* the first pixel of its first window */
    place out;
    uint along[WINDOW_AXES];
} row_walk;

INLINE row_walk first_output_row(const patch *b, bool has_channels)
{
    const row_walk row = {true, has_channels, b->outputs[0] * (has_channels ? b->outputs[1] : 1), 0, b->out, {0}};
    return row;
}

INLINE void next_output_row(const filter *f, const patch *b, row_walk *row)
{
    uint step = b->pixels[0] * (row->has_channels ? b->pixels[1] : 1);
    ROLLED
    for (uint axis = 1 + row->has_channels; axis < AXES_OF(b); step *= b->pixels[axis++]) {
        const bool goes_on = row->along[axis] + 1 < b->outputs[axis];
        const index_t moved = goes_on ? 1 : -(index_t)row->along[axis];
        row->along[axis] += (uint)moved;
        row->corner += (uint)moved * step;
        row->out = move_output(f, row->out, axis, moved);
        if (goes_on)
            return;
    }
    row->exists = false;
}
