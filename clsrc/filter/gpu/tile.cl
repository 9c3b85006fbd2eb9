/* Small windows on a GPU. A work-group loads its patch in local memory, and each work-item then runs the graph of a
 * tile in registers. */
#include "clsrc/common/by_sum.cl"
#include "clsrc/filter/gpu/tile_load.cl"
#include "clsrc/filter/gpu/tile_store.cl"

#define TILES_X (HALF_X / TILE_X)
#define TILES_Y (PATCH_Y / TILE_Y)
#define TILES (TILES_X * TILES_Y * (PATCH_Z / TILE_Z))
#define TILE_WINDOWS (TILE_X * TILE_Y * TILE_Z)

/* The result of a window without missing keys, from the first and the last rank that the tile's graph gives. */
INLINE RESULT whole_window_result(KEY lower, KEY upper)
{
    return WANTED_RANKS == 1 ? pixel_result(lower) : pixels_median(lower, upper);
}

/* Two comparators in three use sums, which gains about an eighth. A line's graph is too small to gain. A larger
 * window's is held up by fetching its instructions, and loses by having more of them. */
#if SUMS_ARE_IDLE && WINDOW_KEYS <= 128 && WINDOW_Y * WINDOW_Z > 1
#undef BOTH
#define BOTH(low, high, a, b)                                                                                          \
    LESSER(low, a, b);                                                                                                 \
    local_word high = __COUNTER__ % 3 < 2 ? greater_by_sum(a, b, low) : MAX_OF(a, b)
#endif

/* Leaves the results in `made` if the kernel STORES_TILES, and otherwise in `outputs`. */
INLINE void run_tile(local const local_word *corner, RESULT made[HALVES][TILE_WINDOWS], local RESULT *outputs)
{
#define INPUT(v, x, y, z) local_word v = corner[PIXEL_AT(x, y, z)]
#define LESSER(v, a, b) local_word v = MIN_OF(a, b)
#define GREATER(v, a, b) local_word v = MAX_OF(a, b)
#if STORES_TILES
#define RESULT_FOR(x, y, z, h) made[h][((z)*TILE_Y + (y)) * TILE_X + (x)]
#else
#define RESULT_FOR(x, y, z, h) outputs[RESULT_AT((x)*CHANNELS + (h)*HALF_X, y, z)]
#endif
#define OUTPUT(x, y, z, low, high)                                                                                     \
    RESULT_FOR(x, y, z, 0) = whole_window_result(pixel_in(low, 0), pixel_in(high, 0));                                 \
    if (HALVES == 2)                                                                                                   \
    RESULT_FOR(x, y, z, HALVES - 1) = whole_window_result(pixel_in(low, 1), pixel_in(high, 1))
#include "generated/tile_graph.inc"
#undef INPUT
#undef LESSER
#undef GREATER
#undef OUTPUT
}

typedef CODE window_pixels;
typedef uint counts;

INLINE window_pixels read_pixels(local const local_word *at, uint half_)
{
    return pixel_in(*at, half_);
}

#include "clsrc/filter/tile/missing.cl"

/* Sets `*result` and returns true if the window of the output at (x, y, z) of the patch has missing keys. */
INLINE bool mend(const grid_numbers *grid, const patch *b, local const local_word *words, uint x, uint y, uint z,
                 RESULT *result)
{
    const interval along_x = part_inside(b->x + x / CHANNELS, WINDOW_X, grid->axes[0].inputs);
    const present_part part = {along_x.from, along_x.to, part_inside(b->y + y, WINDOW_Y, grid->axes[1].inputs),
                               part_inside(b->z + z, WINDOW_Z, grid->axes[2].inputs)};
    local const local_word *const corner = words + LEAD + PIXEL_AT(0, y, z) + x % HALF_X;
    const uint numbers = count_numbers(corner, x / HALF_X, &part, grid->min_count);
    *result = NO_RESULT;
    if (RANK_MOVES && numbers > 0 && numbers < WINDOW_KEYS) {
        window_pixels lower, upper;
        find_middle(corner, x / HALF_X, &part, numbers, &lower, &upper);
        *result = pixels_median(lower, upper);
    }
    return numbers < WINDOW_KEYS;
}

/* Within this, three work-groups run the graph of a 7 x 7 window of pairs at a time. */
#define REGISTERS (HALVES == 2 && TILE_WINDOWS == 16 && WINDOW_KEYS > 36 && WINDOW_KEYS <= 49 ? 168 : 0)

KERNEL_WITHIN(REGISTERS)
clrs_kernel(global const KEY *restrict in, global RESULT *restrict out, const tile_numbers numbers)
{
    LOCAL_VARIABLE vector vectors[VECTORS];
    LOCAL_VARIABLE RESULT outputs[STORES_TILES ? 1 : RESULT_ROWS * PATCH_X] __attribute__((aligned(16)));
    LOCAL_VARIABLE uint has_nans;
    local const local_word *const words = (local const local_word *)vectors;
    const grid_numbers *const grid = &numbers.grid;
    const patch b = locate_patch(&numbers, get_group_id(0));
    global RESULT *const first = out + b.out_at;

#if COUNTS_NANS
    if (ITEM_ID == 0)
        has_nans = false;
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    if (load_patch(in, grid, &b, vectors))
        atomic_or(&has_nans, true);
    barrier(CLK_LOCAL_MEM_FENCE);

    ROLLED
    for (uint tile = ITEM_ID; tile < TILES; tile += GROUP) {
        /* Neighbouring work-items take the channels of one pixel. */
        const uint column = tile % TILES_X, x = column / CHANNELS * (CHANNELS * TILE_X) + column % CHANNELS;
        const uint y = tile / TILES_X % TILES_Y * TILE_Y, z = tile / TILES_X / TILES_Y * TILE_Z;
        RESULT made[HALVES][TILE_WINDOWS];
        run_tile(words + LEAD + PIXEL_AT(0, y, z) + x, made, outputs + (STORES_TILES ? 0 : RESULT_AT(x, y, z)));
#if STORES_TILES
        UNROLLED
        for (uint h = 0; h < HALVES; h++)
            store_tile(first, grid, &b, x + h * HALF_X, y, z, made[h]);
#endif
#if HAS_MISSING
        const bool has_missing = (COUNTS_NANS && has_nans) || (SHRINKS && meets_border(grid, &b));
        ROLLED
        for (uint i = 0; has_missing && i < HALVES * TILE_WINDOWS; i++) {
            const uint at_x = x + i % TILE_X * CHANNELS + i / TILE_WINDOWS * HALF_X;
            const uint at_y = y + i / TILE_X % TILE_Y, at_z = z + i / TILE_X / TILE_Y % TILE_Z;
            RESULT result;
            if (!mend(grid, &b, words, at_x, at_y, at_z, &result))
                continue;
            if (STORES_TILES)
                store_one(first, grid, &b, at_x, at_y, at_z, result);
            else
                outputs[RESULT_AT(at_x, at_y, at_z)] = result;
        }
#endif
    }
#if !STORES_TILES
    barrier(CLK_LOCAL_MEM_FENCE);
    store_patch(first, grid, &b, outputs);
#endif
}
