/* How a GPU's results reach global memory: from registers where each work-item has whole aligned vectors of them, and
 * otherwise through local memory, from which the work-group stores them in the order of their addresses. */
#include "clsrc/filter/tile/patch.cl"

#define RESULT_ROWS (PATCH_Y * PATCH_Z)
#define RESULT_AT(x, y, z) (((z)*PATCH_Y + (y)) * PATCH_X + (x))

/* Whether each row of the patch is contiguous, and begins at a multiple of so many results. */
INLINE bool is_aligned_to(global const RESULT *first, const grid_numbers *grid, uint count)
{
    const axis_numbers *const axes = grid->axes;
    const uint starts = (uint)(size_t)first / RESULT_SIZE | (uint)axes[1].out_stride | (uint)axes[2].out_stride;
    return starts % count == 0 && axes[0].out_stride == 1;
}

INLINE bool is_whole(const patch *b)
{
    return b->width == PATCH_X && b->height == PATCH_Y && b->depth == PATCH_Z;
}

INLINE global RESULT *row_of(global RESULT *first, const grid_numbers *grid, uint y, uint z)
{
    return first + (distance_t)((PATCH_Y == 1 ? 0 : y * grid->axes[1].out_stride) +
                                (PATCH_Z == 1 ? 0 : z * grid->axes[2].out_stride));
}

/* Stores the result at (x, y, z) of the patch, if the grid has that element. */
INLINE void store_one(global RESULT *first, const grid_numbers *grid, const patch *b, uint x, uint y, uint z,
                      RESULT result)
{
    if (x < b->width && y < b->height && z < b->depth)
        row_of(first, grid, y, z)[(distance_t)(x * grid->axes[0].out_stride)] = result;
}

/* Stores the results of the tile at (x, y, z), which is four wide. */
INLINE void store_tile(global RESULT *first, const grid_numbers *grid, const patch *b, uint x, uint y, uint z,
                       const RESULT *made)
{
    typedef PASTE(RESULT, 4) four_results;
    if (is_aligned_to(first, grid, 4) && is_whole(b)) {
        UNROLLED
        for (uint row = 0; row < TILE_Y * TILE_Z; row++) {
            /* The same address. CUDA's compiler keeps the store whole only in the first form, and OpenCL's is faster
             * with the second. */
            global RESULT *const start = row_of(first, grid, y + row % TILE_Y, z + row / TILE_Y);
            *(IS_CUDA ? (global four_results *)start + x / 4 : (global four_results *)(start + x)) =
                MAKE(four_results)(made[4 * row], made[4 * row + 1], made[4 * row + 2], made[4 * row + 3]);
        }
    } else {
        UNROLLED
        for (uint i = 0; i < 4 * TILE_Y * TILE_Z; i++)
            store_one(first, grid, b, x + i % 4, y + i / 4 % TILE_Y, z + i / 4 / TILE_Y, made[i]);
    }
}

/* ROW_ITEMS work-items store a row of any alignment. Narrow results go four bytes at a time, but for the row's ends. */
INLINE void store_row(global RESULT *to, index_t stride, local const RESULT *from, uint width)
{
    uint head = 0, body = 0;
#if RESULT_SIZE < 4
#if RESULT_SIZE == 1
#define IN_WORD 4
#else
#define IN_WORD 2
#endif
    if (stride == 1) {
        head = min(-(uint)(size_t)to % 4 / RESULT_SIZE, width);
        body = (width - head) / IN_WORD * IN_WORD;
    }
    for (uint x = head + ITEM_ID % ROW_ITEMS * IN_WORD; x < head + body; x += ROW_ITEMS * IN_WORD)
        *(global PASTE(RESULT, IN_WORD) *)(to + x) = PASTE(vload, IN_WORD)(0, from + x);
#endif
    for (uint i = ITEM_ID % ROW_ITEMS; i < width - body; i += ROW_ITEMS) {
        const uint x = i < head ? i : i + body;
        to[(distance_t)(x * stride)] = from[x];
    }
}

INLINE void store_patch(global RESULT *first, const grid_numbers *grid, const patch *b, local const RESULT *outputs)
{
    enum { TOGETHER = sizeof(uint4) / RESULT_SIZE, STORES = RESULT_ROWS * PATCH_X / TOGETHER };
    if (PATCH_X % TOGETHER == 0 && is_aligned_to(first, grid, TOGETHER) && is_whole(b)) {
        UNROLLED
        for (uint i = 0; i < (STORES + GROUP - 1) / GROUP; i++) {
            const uint at = (ITEM_ID + i * GROUP) * TOGETHER, row = at / PATCH_X;
            if ((i + 1) * GROUP <= STORES || ITEM_ID + i * GROUP < STORES)
                *(global uint4 *)(row_of(first, grid, row % PATCH_Y, row / PATCH_Y) + at % PATCH_X) =
                    *(local const uint4 *)(outputs + at);
        }
    } else {
        for (uint row = ITEM_ID / ROW_ITEMS; row < RESULT_ROWS; row += GROUP / ROW_ITEMS)
            if (row % PATCH_Y < b->height && row / PATCH_Y < b->depth)
                store_row(row_of(first, grid, row % PATCH_Y, row / PATCH_Y), grid->axes[0].out_stride,
                          outputs + row * PATCH_X, b->width);
    }
}
