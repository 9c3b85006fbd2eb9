/* Large windows. A work-group sorts the pixels of a patch once, which gives each a rank of its own, whatever the type
 * and the ties. What is left is to find the k-th rank within each window, and the kernels that include this differ in
 * how.
 */
#pragma once
#include "clsrc/filter/grid.cl"

#define SLIDING_AXIS (WINDOW_AXES - 1)

/* The same for a kernel that may be general. */
#if IS_GENERAL && WINDOW_AXES > 2
#define AXES_OF(b) ((b)->options.window_axes)
#else
#define AXES_OF(b) WINDOW_AXES
#endif
#define SHRINKS_IN(grid) (SHRINKS && (!IS_GENERAL || (grid)->border == BORDER_SHRINK))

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
    index_t in_at;             /* the index of the input's element whose first WINDOW_AXES coordinates are 0 */
    index_t out_at;            /* the index of the first output */
    window_options options;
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
INLINE patch locate_patch(const grid_numbers *grid, global const patch_layout *layout, index_t number)
{
    patch b;
    b.options.window_axes = IS_GENERAL ? layout->options.window_axes : WINDOW_AXES;
    b.options.is_median = IS_GENERAL ? layout->options.is_median : IS_MEDIAN;
    b.options.median = IS_GENERAL ? layout->options.median : MEDIAN;
    b.options.skip_nan = IS_GENERAL ? layout->options.skip_nan : SKIP_NAN;
    b.options.summaries = IS_GENERAL ? layout->options.summaries : 0;
    b.in_at = grid->in_offset;
    b.out_at = grid->out_offset;
    UNROLLED
    for (int i = GRID_AXES - 1; i >= 0; i--) {
        const axis_numbers *const axis = &grid->axes[i];
        const index_t at = axis->patches == 1 ? 0 : number % axis->patches * layout->outputs[i];
        number = axis->patches == 1 ? number : number / axis->patches;
        b.out_at += at * axis->out_stride;
        if (i < (int)AXES_OF(&b)) {
            b.start[i] = at + axis->first;
            b.pixels[i] = layout->pixels[i];
            b.outputs[i] = min(axis->outputs - at, (index_t)layout->outputs[i]);
        } else {
            b.in_at += at * axis->in_stride;
        }
    }
    return b;
}

/* Pixels that differ only along axis 0 are a row. Returns the index of its element 0 in the input, or NOWHERE. */
INLINE index_t find_row(const grid_numbers *grid, const patch *b, uint row)
{
    index_t at = b->in_at;
    bool exists = true;
    UNROLLED
    for (uint i = 1; i < WINDOW_AXES; i++) {
        if (i >= AXES_OF(b))
            break;
        const uint along = i == AXES_OF(b) - 1 ? row : row % b->pixels[i];
        const index_t coordinate = apply_border(b->start[i] + along, grid->axes[i].inputs, grid->border);
        row /= b->pixels[i];
        exists = exists && coordinate != NOWHERE;
        at += coordinate * grid->axes[i].in_stride;
    }
    return exists ? at : NOWHERE;
}

/* The index of a pixel's key in the input, or NOWHERE. */
INLINE index_t find_in_row(const grid_numbers *grid, const patch *b, index_t row_at, uint column)
{
    const index_t coordinate = apply_border(b->start[0] + column, grid->axes[0].inputs, grid->border);
    return row_at == NOWHERE || coordinate == NOWHERE ? NOWHERE : row_at + coordinate * grid->axes[0].in_stride;
}

INLINE index_t find_pixel(const grid_numbers *grid, const patch *b, uint pixel)
{
    if (AXES_OF(b) == 1)
        return find_in_row(grid, b, b->in_at, pixel);
    return find_in_row(grid, b, find_row(grid, b, pixel / b->pixels[0]), pixel % b->pixels[0]);
}

/* An absent key is taken for the greatest, so that it moves no rank of a number. */
INLINE KEY load_pixel(global const KEY *in, const grid_numbers *grid, index_t at)
{
    return at != NOWHERE      ? pixel_of(in[at])
           : SHRINKS_IN(grid) ? HIDDEN_IF_BYTE(GREATEST_PIXEL)
                              : pixel_of(fill_of(grid));
}

INLINE uint flags_of(const grid_numbers *grid, const patch *b, uint pixel, KEY value)
{
    if (SHRINKS_IN(grid) && value == GREATEST_PIXEL && find_pixel(grid, b, pixel) == NOWHERE)
        return ABSENT_FLAG;
    return COUNTS_NANS && b->options.is_median && value > LAST_NUMBER_PIXEL ? NAN_FLAG : 0;
}

/* The missing keys in a window. */
typedef struct {
    uint nans, absent;
} missing_count;

/* `change` is 1 for a key that enters, and -1 for one that leaves. */
INLINE void count_missing(missing_count *missing, uint mark, int change)
{
    missing->nans += COUNTS_NANS ? change * (mark / NAN_FLAG) : 0;
    missing->absent += SHRINKS ? change * (mark / ABSENT_FLAG & 1) : 0;
}

/* Sets the ranks [*rank, *rank + count) that make a window's result, and returns `count`: 0 if it has none. */
INLINE uint ranks_of_window(const grid_numbers *grid, window_options options, uint keys, missing_count missing,
                            uint *rank)
{
    *rank = grid->rank;
    if (!options.is_median)
        return 1;
    const uint numbers = NUMBERS_IN(uint, options.skip_nan, keys - missing.absent, missing.nans, grid->min_count);
    *rank = options.median == MEDIAN_UPPER ? numbers / 2 : (numbers - 1) / 2;
    return numbers == 0 ? 0 : options.median == MEDIAN_MEAN && numbers % 2 == 0 ? 2 : 1;
}

/* The same in a variant that is not general. */
INLINE uint wanted_ranks(const grid_numbers *grid, uint keys, missing_count missing, uint *rank)
{
    const window_options constants = {WINDOW_AXES, IS_MEDIAN, MEDIAN, SKIP_NAN, 0};
    return ranks_of_window(grid, constants, keys, missing, rank);
}

INLINE RESULT result_of_ranks(uint count, KEY lower, KEY upper)
{
    return count == 0 ? HIDDEN_IF_BYTE(NO_RESULT) : count == 1 ? pixel_result(lower) : pixels_median(lower, upper);
}

/* Finds the first pixel and the first output of a line along the sliding axis. False if it is beyond the grid's end. */
INLINE bool locate_line(const grid_numbers *grid, global const patch_layout *layout, const patch *b, uint line,
                        uint *corner, index_t *out_at)
{
    bool exists = true;
    uint step = 1;
    *corner = 0;
    *out_at = b->out_at;
    UNROLLED
    for (int i = 0; i < SLIDING_AXIS; i++) {
        if (i >= (int)AXES_OF(b) - 1)
            break;
        const uint along = line % layout->outputs[i];
        line /= layout->outputs[i];
        exists = exists && along < b->outputs[i];
        *corner += along * step;
        *out_at += along * grid->axes[i].out_stride;
        step *= b->pixels[i];
    }
    return exists;
}

/* The lists that follow the layout in the table. */
#define KEYS_OF(layout) ((global const uint *)(layout) + sizeof(patch_layout) / sizeof(uint))
#define LEAVING_OF(layout) (KEYS_OF(layout) + (layout)->key_count)
#define ENTERING_OF(layout) (LEAVING_OF(layout) + (layout)->edge_count)
#define MEMBERS_OF(layout) (ENTERING_OF(layout) + (layout)->edge_count)
