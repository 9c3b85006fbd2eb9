/* Large windows. A work-group sorts the pixels of a patch once, which gives each a rank of its own, whatever the type
 * and the ties. What is left is to find the k-th rank within each window, and the kernels that include this differ in
 * how.
 */
#pragma once
#include "clsrc/filter/filter.cl"

#define SLIDING_AXIS (WINDOW_AXES - 1)

/* The same for a kernel that may be general. */
#if IS_GENERAL && WINDOW_AXES > 2
#define AXES_OF(b) ((b)->window_axes)
#else
#define AXES_OF(b) WINDOW_AXES
#endif

/* A pixel_index is a pixel's number or its rank. A mark is a rank with flags for a missing key. */
#if LOCAL_PIXELS
#define SPACE local
typedef ushort pixel_index;
#else
#define SPACE global
typedef uint pixel_index;
#endif
#define NAN_FLAG (1u << (8 * sizeof(pixel_index) - 1))
#define ABSENT_FLAG (NAN_FLAG >> 1)
#define RANK_IN(mark) (HAS_MISSING ? (mark) & (ABSENT_FLAG - 1) : (mark))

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
        out = move_output(f, out, i, at);
        if (i < (int)AXES_OF(&b)) {
            b.start[i] = at + axis->first;
            b.pixels[i] = layout->pixels[i];
            b.outputs[i] = min(axis->outputs - at, (index_t)layout->outputs[i]);
        } else {
            in = move_input(f, in, i, at);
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

/* `value` is what load_pixel gave. */
INLINE uint flags_of(const filter *f, const patch *b, uint pixel, KEY value)
{
    if (HAS_ABSENT && value == GREATEST_PIXEL) {
        const place from = find_pixel(f, b, pixel);
        if (is_absent(f, from, read_key(f, from)))
            return ABSENT_FLAG;
    }
    return COUNTS_NANS && f->is_median && value > LAST_NUMBER_PIXEL ? NAN_FLAG : 0;
}

/* `change` is 1 for a key that enters, and -1 for one that leaves. */
INLINE void count_missing(missing_count *missing, uint mark, int change)
{
    missing->nans += COUNTS_NANS ? change * (mark / NAN_FLAG) : 0;
    missing->absent += HAS_ABSENT ? change * (mark / ABSENT_FLAG & 1) : 0;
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
        *out = move_output(f, *out, i, along);
        step *= b->pixels[i];
    }
    return exists;
}

/* The lists that follow the layout in the table. */
#define KEYS_OF(layout) ((global const uint *)(layout) + sizeof(patch_layout) / sizeof(uint))
#define LEAVING_OF(layout) (KEYS_OF(layout) + (layout)->key_count)
#define ENTERING_OF(layout) (LEAVING_OF(layout) + (layout)->edge_count)
#define MEMBERS_OF(layout) (ENTERING_OF(layout) + (layout)->edge_count)
