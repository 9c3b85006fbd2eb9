/* Small windows on a GPU. A work-group loads its patch in local memory, and each work-item then runs the graph of a
 * tile in registers. */
#include "clsrc/common/by_sum.cl"
#include "clsrc/filter/gpu/tile_load.cl"
#include "clsrc/filter/gpu/tile_missing.cl"
#include "clsrc/filter/gpu/tile_store.cl"

#define TILES_X (HALF_X / TILE_X)
#define TILES_Y (PATCH_Y / TILE_Y)
#define TILES (TILES_X * TILES_Y * (PATCH_Z / TILE_Z))
#define TILE_WINDOWS (TILE_X * TILE_Y * TILE_Z)

/* The result of a window without missing keys, from the first and the last rank that the tile's graph gives. The
 * general result_of_ranks in each of a tile's windows would be slow to build. */
INLINE RESULT whole_window_result(const filter *f, KEY lower, KEY upper)
{
#if WANTED_RANKS == 1
    return pixel_result(lower);
#elif IS_QUANTILE
    weights weight;
    UNROLLED
    for (uint i = 0; i < 4; i++)
        weight.part[i] = f->details->whole.weight[i];
    return quantile_between(AT_TOP(lower), AT_TOP(upper), &weight);
#else
    return pixels_median(lower, upper);
#endif
}

/* Two comparators in three use sums, which gains about an eighth. A line's graph is too small to gain. A larger
 * window's is held up by fetching its instructions, and loses by having more of them. */
#if SUMS_ARE_IDLE && WINDOW_KEYS <= 128 && WINDOW_Y * WINDOW_Z > 1
#undef BOTH
#define BOTH(low, high, a, b)                                                                                          \
    LESSER(low, a, b);                                                                                                 \
    local_word high = __COUNTER__ % 3 < 2 ? greater_by_sum(a, b, low) : MAX_OF(a, b)
#endif

#define LESSER(v, a, b) local_word v = MIN_OF(a, b)
#define GREATER(v, a, b) local_word v = MAX_OF(a, b)
#define WINDOW_AT(x, y, z) (((z)*TILE_Y + (y)) * TILE_X + (x))
#if STORES_TILES
#define RESULT_FOR(x, y, z, h) made[h][WINDOW_AT(x, y, z)]
#else
#define RESULT_FOR(x, y, z, h) outputs[RESULT_AT((x)*CHANNELS + (h)*HALF_X, y, z)]
#endif

/* Leaves the results in `made` if the kernel STORES_TILES, and otherwise in `outputs`. */
INLINE void run_tile(const filter *f, local const local_word *corner, RESULT made[HALVES][TILE_WINDOWS],
                     local RESULT *outputs)
{
#define INPUT(v, x, y, z) local_word v = corner[PIXEL_AT(x, y, z)]
#define OUTPUT(x, y, z, low, high)                                                                                     \
    RESULT_FOR(x, y, z, 0) = whole_window_result(f, pixel_in(low, 0), pixel_in(high, 0));                              \
    if (HALVES == 2)                                                                                                   \
    RESULT_FOR(x, y, z, HALVES - 1) = whole_window_result(f, pixel_in(low, 1), pixel_in(high, 1))
#include "generated/tile_graph.inc"
#undef INPUT
#undef OUTPUT
}

/* The same for a tile that may have missing keys. Clears the bit in `unfinished` of each window whose result is right.
 */
INLINE void run_tile_with_missing(const filter *f, const loaded_pixels *tile, RESULT made[HALVES][TILE_WINDOWS],
                                  local RESULT *outputs, uint unfinished[HALVES])
{
    uint missing[HALVES][CELL_WORDS] = {{0}};
#define NOTE_MISSING(v, x, y, z, h)                                                                                    \
    missing[h][CELL_AT(x, y, z) / 32] |=                                                                               \
        (uint)(SKIP_NAN ? is_nan_pixel(pixel_in(v, h)) : is_flagged(tile, PIXEL_AT(x, y, z), h))                       \
        << CELL_AT(x, y, z) % 32
#define INPUT(v, x, y, z)                                                                                              \
    local_word v = tile->words[PIXEL_AT(x, y, z)];                                                                     \
    NOTE_MISSING(v, x, y, z, 0);                                                                                       \
    if (HALVES == 2)                                                                                                   \
    NOTE_MISSING(v, x, y, z, HALVES - 1)
#define PICK(x, y, z, h)                                                                                               \
    is_right = pick_result(f, ranks, h, missing_in_window(missing[h], CELL_AT(x, y, z)), &result);                     \
    RESULT_FOR(x, y, z, h) = result;                                                                                   \
    unfinished[h] -= (uint)is_right << WINDOW_AT(x, y, z)
#define RANK(i, v) ranks[i] = v
#define OUTPUT(x, y, z, low, high)                                                                                     \
    RANK(0, low), RANK(RANKS - 1, high);                                                                               \
    PICK(x, y, z, 0);                                                                                                  \
    if (HALVES == 2) {                                                                                                 \
        PICK(x, y, z, HALVES - 1);                                                                                     \
    }
    local_word ranks[RANKS];
    RESULT result;
    bool is_right;
#include "generated/spare_graph.inc"
}

/* Sets the bytes of the tile at (x, y, z) in the mask of the results. `empty` has a bit for each window with none. */
INLINE void store_tile_mask(const filter *f, const patch *b, uint x, uint y, uint z, uint empty)
{
    const axis_numbers *const axes = f->grid->axes;
    const index_t at[GRID_AXES] = {(b->x - axes[0].first) * CHANNELS + x, b->y - axes[1].first + y,
                                   b->z - axes[2].first + z, b->batch[0], b->batch[1]};
    place first = output_origin(f);
    UNROLLED
    for (uint i = 0; i < GRID_AXES; i++)
        step_output(f, &first, i, at[i]);
    ROLLED
    for (uint i = 0; i < TILE_WINDOWS; i++) {
        const uint right = i % TILE_X * CHANNELS, down = i / TILE_X % TILE_Y, back = i / TILE_X / TILE_Y;
        if (x + right < b->width && y + down < b->height && z + back < b->depth)
            f->mask_out[move_output(f, move_output(f, move_output(f, first, 0, right), 1, down), 2, back).mask_at] =
                empty >> i & 1;
    }
}

/* Within this, three work-groups run the graph of a 7 x 7 window of pairs at a time. */
#define REGISTERS (HALVES == 2 && TILE_WINDOWS == 16 && WINDOW_KEYS > 36 && WINDOW_KEYS <= 49 ? 168 : 0)

KERNEL_WITHIN(REGISTERS) clrs_kernel(FILTER_BUFFERS, const tile_numbers numbers)
{
    LOCAL_VARIABLE vector vectors[VECTORS];
    LOCAL_VARIABLE RESULT outputs[STORES_TILES ? 1 : RESULT_ROWS * PATCH_X] __attribute__((aligned(16)));
    LOCAL_VARIABLE uchar flags[HAS_FLAGS ? LOADED_ROWS * PITCH : 1];
    LOCAL_VARIABLE uint has_missing;
    const grid_numbers *const grid = &numbers.grid;
    const filter f = OPEN_FILTER(grid);
    const patch b = locate_patch(&numbers, get_group_id(0));
    global RESULT *const first = out + b.out_at;

#if HAS_MISSING
    if (ITEM_ID == 0)
        has_missing = false;
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    if (load_patch(in, grid, &b, vectors))
        atomic_or(&has_missing, true);
    barrier(CLK_LOCAL_MEM_FENCE);
    const loaded_pixels all = {(local const local_word *)vectors, flags,
                               HAS_MASK || HAS_NODATA || (SHRINKS && meets_border(grid, &b))};
#if HAS_ABSENT
    if (all.has_flags && mark_absent(&f, &b, (local local_word *)vectors, flags))
        atomic_or(&has_missing, true);
    barrier(CLK_LOCAL_MEM_FENCE);
#endif

    ROLLED
    for (uint tile = ITEM_ID; tile < TILES; tile += GROUP) {
        /* Neighbouring work-items take the channels of one pixel. */
        const uint column = tile % TILES_X, x = column / CHANNELS * (CHANNELS * TILE_X) + column % CHANNELS;
        const uint y = tile / TILES_X % TILES_Y * TILE_Y, z = tile / TILES_X / TILES_Y * TILE_Z;
        RESULT made[HALVES][TILE_WINDOWS];
        local RESULT *const own_outputs = outputs + (STORES_TILES ? 0 : RESULT_AT(x, y, z));
        const loaded_pixels pixels = pixels_from(&all, LEAD + PIXEL_AT(0, y, z) + x);
        uint unfinished[HALVES];
        unfinished[0] = unfinished[HALVES - 1] = HAS_MISSING && has_missing ? bits_below(TILE_WINDOWS) : 0;
        if (SPARE_RANKS && has_missing)
            run_tile_with_missing(&f, &pixels, made, own_outputs, unfinished);
        else
            run_tile(&f, pixels.words, made, own_outputs);
#if STORES_TILES
        UNROLLED
        for (uint h = 0; h < HALVES; h++)
            store_tile(first, grid, &b, x + h * HALF_X, y, z, made[h]);
#endif
        uint empty[HALVES] = {0};
#if HAS_MISSING
        ROLLED
        while (unfinished[0] | unfinished[HALVES - 1]) {
            const uint h = HALVES == 2 && unfinished[0] == 0, windows = h ? unfinished[HALVES - 1] : unfinished[0];
            const uint i = 31 - clz(windows), bits[2] = {h ? 0 : 1u << i, h ? 1u << i : 0};
            const uint at_x = x + i % TILE_X * CHANNELS, at_y = y + i / TILE_X % TILE_Y, at_z = z + i / TILE_X / TILE_Y;
            const loaded_pixels window = pixels_from(&all, LEAD + PIXEL_AT(0, at_y, at_z) + at_x);
            RESULT result;
            bool has_result = true;
            if (mend(&f, &window, h, &result, &has_result)) {
                if (STORES_TILES)
                    store_one(first, grid, &b, at_x + h * HALF_X, at_y, at_z, result);
                else
                    outputs[RESULT_AT(at_x + h * HALF_X, at_y, at_z)] = result;
            }
            UNROLLED
            for (uint j = 0; j < HALVES; j++) {
                unfinished[j] -= bits[j];
                empty[j] |= has_result ? 0 : bits[j];
            }
        }
#endif
        UNROLLED
        for (uint h = 0; h < HALVES * HAS_MASK_OUT; h++)
            store_tile_mask(&f, &b, x + h * HALF_X, y, z, empty[h]);
    }
#if !STORES_TILES
    barrier(CLK_LOCAL_MEM_FENCE);
    store_patch(first, grid, &b, outputs);
#endif
}
