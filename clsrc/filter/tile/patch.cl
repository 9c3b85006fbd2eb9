/* Where a work-group's patch lies. Patches span the axes x, y and z, and one element of the other two. */
#pragma once
#include "clsrc/filter/grid.cl"

#define LOADED_Y (PATCH_Y + WINDOW_Y - 1)
#define LOADED_Z (PATCH_Z + WINDOW_Z - 1)
#define LOADED_ROWS (LOADED_Y * LOADED_Z)

/* How far a pixel of a tile is from the tile's first, in local memory. */
#define PIXEL_AT(x, y, z) (((z)*LOADED_Y + (y)) * PITCH + (x)*CHANNELS)

/* Along x the arguments count all CHANNELS of a pixel as one, but their strides are those of one channel. */
typedef struct {
    index_t x, y, z;           /* coordinates in the input of the first window's first key */
    index_t in_at;             /* the index of the input's element (0, 0, 0) */
    index_t out_at;            /* the index of the patch's first output */
    index_t batch[2];          /* its coordinates on the other two axes */
    uint width, height, depth; /* of the outputs that exist; `width` in elements */
} patch;

INLINE patch locate_patch(const tile_numbers *numbers, uint number)
{
    const axis_numbers *const axes = numbers->grid.axes;
    index_t at[GRID_AXES];
    uint rest = number;
    UNROLLED
    for (uint i = 0; i < GRID_AXES - 1; i++) {
        /* A CPU divides quickly, and PoCL repeats the work of its mul_hi in the innermost loops. */
        const uint patches = axes[i].patches, estimate = mul_hi(rest, (uint)numbers->reciprocals[i]);
        const uint quotient = TARGET == TARGET_CPU ? rest / patches : estimate + (rest - estimate * patches >= patches);
        at[i] = rest - quotient * patches;
        rest = quotient;
    }
    at[4] = rest;
    const index_t x = at[0] * (PATCH_X / CHANNELS), y = at[1] * PATCH_Y, z = at[2] * PATCH_Z;

    patch b;
    b.x = x + axes[0].first;
    b.y = y + axes[1].first;
    b.z = z + axes[2].first;
    b.batch[0] = at[3];
    b.batch[1] = at[4];
    b.in_at = numbers->grid.in_offset + at[3] * axes[3].in_stride + at[4] * axes[4].in_stride;
    b.out_at = numbers->grid.out_offset + x * CHANNELS * axes[0].out_stride + y * axes[1].out_stride +
               z * axes[2].out_stride + at[3] * axes[3].out_stride + at[4] * axes[4].out_stride;
    b.width = CHANNELS * (uint)min(axes[0].outputs - x, (index_t)(PATCH_X / CHANNELS));
    b.height = min(axes[1].outputs - y, (index_t)PATCH_Y);
    b.depth = min(axes[2].outputs - z, (index_t)PATCH_Z);
    return b;
}

/* Whether any window of the patch reaches beyond a border. */
INLINE bool meets_border(const grid_numbers *grid, const patch *b)
{
    return !is_inside(b->x, b->width / CHANNELS + WINDOW_X - 1, grid->axes[0].inputs) ||
           !is_inside(b->y, b->height + WINDOW_Y - 1, grid->axes[1].inputs) ||
           !is_inside(b->z, b->depth + WINDOW_Z - 1, grid->axes[2].inputs);
}

/* The index of element 0 of the input's row that fills one of the patch's loaded rows, or NOWHERE. */
INLINE index_t find_row(const grid_numbers *grid, const patch *b, uint row)
{
    const index_t y = apply_border(b->y + row % LOADED_Y, grid->axes[1].inputs, grid->border);
    const index_t z = apply_border(b->z + row / LOADED_Y, grid->axes[2].inputs, grid->border);
    return y == NOWHERE || z == NOWHERE ? NOWHERE
                                        : b->in_at + y * grid->axes[1].in_stride + z * grid->axes[2].in_stride;
}

/* Which element of such a row fills one of the patch's loaded columns, or NOWHERE. */
INLINE index_t find_column(const grid_numbers *grid, const patch *b, uint column)
{
    const uint shifted = column + LEAD * (CHANNELS - 1); /* from LEAD pixels before the first window */
    const index_t x = apply_border(b->x - LEAD + shifted / CHANNELS, grid->axes[0].inputs, grid->border);
    return x == NOWHERE ? NOWHERE : x * CHANNELS + shifted % CHANNELS;
}

INLINE KEY key_at(global const KEY *in, const grid_numbers *grid, index_t row_at, index_t element)
{
    return row_at == NOWHERE || element == NOWHERE ? fill_of(grid) : in[row_at + element * grid->axes[0].in_stride];
}

/* For the generated graphs, whose other macros each kernel defines. Their values are not `const`, because clang would
 * then try to fold each one through all that come before it, which takes seconds. */
#define BOTH(low, high, a, b)                                                                                          \
    LESSER(low, a, b);                                                                                                 \
    GREATER(high, a, b)
