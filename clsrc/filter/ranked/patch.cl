/* Where a work-group's patch lies, for the kernels whose window comes with the job and is not a constant. */
#pragma once
#include "clsrc/filter/filter.cl"

#define SLIDING_AXIS (WINDOW_AXES - 1)

/* The same for a kernel that may be general. */
#if IS_GENERAL && WINDOW_AXES > 2
#define AXES_OF(b) ((b)->window_axes)
#else
#define AXES_OF(b) WINDOW_AXES
#endif

typedef struct {
    index_t start[WINDOW_AXES]; /* coordinates in the input of pixel 0 */
    uint pixels[WINDOW_AXES];
    uint outputs[WINDOW_AXES]; /* that exist, which are fewer than the layout's at the grid's end */
    place in;                  /* of the input's element whose first WINDOW_AXES coordinates are 0 */
    place out;                 /* of the first output */
    uint window_axes;
} patch;

/* This work-group's number among the workers, or more than any if it is idle. The workers are spread over the launch,
 * because a CPU's driver gives neighbouring groups to one thread. */
INLINE uint worker_id(const ranked_numbers *numbers)
{
    const uint spacing = (uint)get_num_groups(0) / (uint)numbers->workers, group = get_group_id(0);
    return group % spacing ? UINT_MAX : group / spacing;
}

INLINE index_t first_patch_of(const ranked_numbers *numbers, uint worker)
{
    return worker < numbers->workers ? numbers->first_patch + worker : numbers->end_patch;
}

/* Patches are numbered with the last axis fastest, so that the channels of one pixel run at the same time. */
INLINE patch locate_patch(const filter *f, global const patch_layout *layout, index_t number)
{
    patch b;
    b.window_axes = IS_GENERAL ? layout->window_axes : WINDOW_AXES;
    place in = input_origin(f), out = output_origin(f);
    UNROLLED
    for (int i = GRID_AXES - 1; i >= 0; i--) {
        const axis_numbers *const axis = &f->grid->axes[i];
        const index_t at = axis->patches == 1 ? 0 : number % axis->patches * layout->outputs[i];
        number = axis->patches == 1 ? number : number / axis->patches;
        step_output(f, &out, i, at);
        if (i < (int)AXES_OF(&b)) {
            b.start[i] = at + axis->first;
            b.pixels[i] = layout->pixels[i];
            b.outputs[i] = min(axis->outputs - at, (index_t)layout->outputs[i]);
        } else {
            step_input(f, &in, i, at);
        }
    }
    b.in = in;
    b.out = out;
    return b;
}

/* From a place whose coordinate along `axis` is 0, or that is NOWHERE, to a pixel of the patch along that axis. */
INLINE place find_along(const filter *f, const patch *b, place from, uint axis, uint pixel)
{
    const index_t coordinate = apply_border(b->start[axis] + pixel, f->grid->axes[axis].inputs, f->grid->border);
    const place moved = move_input(f, from, axis, coordinate);
    const place found = {from.at == NOWHERE || coordinate == NOWHERE ? NOWHERE : moved.at, moved.mask_at};
    return found;
}

/* Pixels that differ only along axis 0 are a row. Returns the place of its element 0 in the input. */
INLINE place find_row(const filter *f, const patch *b, uint row)
{
    place found = b->in;
    UNROLLED
    for (uint i = 1; i < WINDOW_AXES; i++) {
        if (i >= AXES_OF(b))
            break;
        found = find_along(f, b, found, i, i == AXES_OF(b) - 1 ? row : row % b->pixels[i]);
        row /= b->pixels[i];
    }
    return found;
}

INLINE place find_in_row(const filter *f, const patch *b, place row, uint column)
{
    return find_along(f, b, row, 0, column);
}

INLINE place find_pixel(const filter *f, const patch *b, uint pixel)
{
    if (AXES_OF(b) == 1)
        return find_in_row(f, b, b->in, pixel);
    return find_in_row(f, b, find_row(f, b, pixel / b->pixels[0]), pixel % b->pixels[0]);
}

/* Finds the first pixel and the first output of a line along the sliding axis. False if it is beyond the grid's end. */
INLINE bool locate_line(const filter *f, global const patch_layout *layout, const patch *b, uint line, uint *corner,
                        place *out)
{
    bool exists = true;
    uint step = 1;
    *corner = 0;
    *out = b->out;
    UNROLLED
    for (int i = 0; i < SLIDING_AXIS; i++) {
        if (i >= (int)AXES_OF(b) - 1)
            break;
        const uint along = line % layout->outputs[i];
        line /= layout->outputs[i];
        exists = exists && along < b->outputs[i];
        *corner += along * step;
        step_output(f, out, i, along);
        step *= b->pixels[i];
    }
    return exists;
}
