/* The least or the greatest key of a box on a GPU, one axis after another.
 *
 * A work-item first goes down its columns of the patch. Neighbouring windows there share all but their ends, so it
 * takes the minimum of what they share once, and then running minima outwards, as van Herk does. Along axis 0 each
 * minimum then doubles its span in every round, through local memory. */
#include "clsrc/filter/ranked/patch.cl"

#define WIDTH (COLUMNS * GROUP)
#define HELD (LAYERS * ROWS) /* minima of a column */

/* Its own inverse. The greatest key has the least complement. */
INLINE KEY turned(KEY pixel)
{
    return IS_GREATEST ? (KEY)~pixel : pixel;
}

INLINE uint window_along(global const patch_layout *layout, uint axis)
{
    return layout->pixels[axis] - layout->outputs[axis] + 1;
}

/* With `is_clear`, the patch meets no border along axis 1, and the column exists. */
INLINE CODE load_in_row(const filter *f, const patch *b, place column, uint row, bool is_clear)
{
#if WINDOW_AXES > 1
    if (is_clear)
        return turned(pixel_of(f->in[column.at + (b->start[1] + row) * f->grid->axes[1].in_stride]));
    column = find_along(f, b, column, 1, row);
#endif
    return turned(pixel_of(read_key(f, column)));
}

/* Sets the minimum of each of the ROWS windows along axis 1, which are `height` long. */
INLINE void go_down_column(const filter *f, const patch *b, place column, uint height, bool is_clear, CODE least[ROWS])
{
    enum { AT_A_TIME = 8 }; /* loads, since each one alone would wait for the one before */
    CODE shared = load_in_row(f, b, column, ROWS - 1, is_clear);
    ROLLED
    for (uint row = ROWS; row < height; row += AT_A_TIME) {
        UNROLLED
        for (uint i = 0; i < AT_A_TIME; i++)
            shared = min(shared, load_in_row(f, b, column, min(row + i, height - 1), is_clear));
    }
    least[ROWS - 1] = shared;
    UNROLLED
    for (uint i = 1; i < ROWS; i++)
        least[ROWS - 1 - i] = min(least[ROWS - i], load_in_row(f, b, column, ROWS - 1 - i, is_clear));
    UNROLLED
    for (uint i = 1; i < ROWS; i++) {
        shared = min(shared, load_in_row(f, b, column, height - 1 + i, is_clear));
        least[i] = min(least[i], shared);
    }
}

/* Sets the minima over all axes but axis 0. */
INLINE void reduce_column(const filter *f, global const patch_layout *layout, const patch *b, uint x, CODE least[HELD])
{
    const place column = find_along(f, b, b->in, 0, x);
    const uint height = WINDOW_AXES > 1 ? window_along(layout, 1) : 1;
    const uint depth = WINDOW_AXES > 2 ? window_along(layout, 2) : 1;
    const uint planes = WINDOW_AXES > 2 ? layout->pixels[2] * layout->pixels[3] * layout->pixels[4] : 1;
    const bool is_clear =
        WINDOW_AXES > 1 && is_inside(b->start[1 % WINDOW_AXES], layout->pixels[1], f->grid->axes[1].inputs);
    UNROLLED
    for (uint i = 0; i < HELD; i++)
        least[i] = HIDDEN_IF_BYTE(GREATEST_PIXEL);
    ROLLED
    for (uint plane = 0; plane < planes; plane++) {
        place top = column;
        uint rest = plane;
        UNROLLED
        for (uint axis = 2; axis < WINDOW_AXES; axis++) {
            top = find_along(f, b, top, axis, rest % b->pixels[axis]);
            rest /= b->pixels[axis];
        }
        CODE in_plane[ROWS];
        if (is_clear && top.at != NOWHERE)
            go_down_column(f, b, top, height, true, in_plane);
        else
            go_down_column(f, b, top, height, false, in_plane);
        UNROLLED
        for (uint i = 0; i < HELD; i++)
            if (LAYERS == 1 || plane % layout->pixels[2] - i / ROWS < depth)
                least[i] = min(least[i], in_plane[i % ROWS]);
    }
}

INLINE void store_column(const filter *f, const patch *b, uint x, const CODE least[HELD])
{
    const window_ranks one = {0, 1, {0, 0, 0, 0}};
    const uint rows = WINDOW_AXES > 1 ? b->outputs[1 % WINDOW_AXES] : 1;
    const uint layers = WINDOW_AXES > 2 ? b->outputs[2 % WINDOW_AXES] : 1;
    const place top = move_output(f, b->out, 0, x);
    UNROLLED
    for (uint i = 0; i < HELD; i++)
        if (x < b->outputs[0] && i % ROWS < rows && i / ROWS < layers)
            store_window(f, move_output(f, move_output(f, top, 1, i % ROWS), 2, i / ROWS), &one, turned(least[i]), 0);
}

KERNEL_OF_GROUP clrs_kernel(FILTER_BUFFERS, global uint *scratch, const ranked_numbers numbers)
{
    LOCAL_VARIABLE CODE minima[HELD][WIDTH];
    global const patch_layout *const layout = (global const patch_layout *)table;
    const filter f = OPEN_FILTER(&numbers.grid);
    const uint width = window_along(layout, 0);
    for (index_t number = first_patch_of(&numbers, worker_id(&numbers)); number < numbers.end_patch;
         number += numbers.workers) {
        const patch b = locate_patch(&f, layout, number);
        CODE least[COLUMNS][HELD];
        SYNC();
        ROLLED
        for (uint x = ITEM_ID; x < WIDTH; x += GROUP) {
            reduce_column(&f, layout, &b, x, least[0]);
            UNROLLED
            for (uint i = 0; i < HELD; i++)
                minima[i][x] = least[0][i];
        }
        UNROLLED
        for (uint i = 0; i < COLUMNS * HELD; i++)
            least[i / HELD][i % HELD] = minima[i % HELD][i / HELD * GROUP + ITEM_ID];
        ROLLED
        for (uint span = 1; span < width; span *= 2) {
            const uint distance = min(span, width - span);
            SYNC();
            UNROLLED
            for (uint i = 0; i < COLUMNS * HELD; i++) {
                const uint further = min(i / HELD * GROUP + ITEM_ID + distance, (uint)WIDTH - 1);
                least[i / HELD][i % HELD] = min(least[i / HELD][i % HELD], minima[i % HELD][further]);
            }
            SYNC();
            UNROLLED
            for (uint i = 0; i < COLUMNS * HELD; i++)
                minima[i % HELD][i / HELD * GROUP + ITEM_ID] = least[i / HELD][i % HELD];
        }
        UNROLLED
        for (uint column = 0; column < COLUMNS; column++)
            store_column(&f, &b, column * GROUP + ITEM_ID, least[column]);
        END_SYNCED_BRANCH();
    }
}
