/* Small windows on a CPU. Neighbouring outputs along x fill the lanes of a vector, so a tile is one window wide, and
 * the keys of a window are unaligned loads from the patch's loaded pixels. */
#include "clsrc/common/fetch.cl"
#include "clsrc/common/stop.cl"
#include "clsrc/filter/tile/patch.cl"

#define COUNT UNSIGNED(KEY_SIZE)

/* Codes and results are made LANES at a time, which OpenCL C limits to 16. The graphs need only operators, which clang
 * has for vectors of any WIDTH, so that narrow keys fill a register too. */
#ifdef __clang__
#define WIDTH (VECTOR_BYTES / KEY_SIZE)
typedef KEY window_pixels __attribute__((ext_vector_type(WIDTH)));
typedef COUNT counts __attribute__((ext_vector_type(WIDTH)));
#define UNALIGNED(type) typedef type unaligned_##type __attribute__((aligned(1), may_alias))
UNALIGNED(window_pixels);
UNALIGNED(counts);
UNALIGNED(keys);
UNALIGNED(results);
#define LOAD(space, type, from) (*(space const unaligned_##type *)(from))
#define STORE(space, type, to, vector) (*(space unaligned_##type *)(to) = (vector))
#else
#define WIDTH LANES
typedef keys window_pixels;
typedef VECTOR(COUNT) counts;
#define LOAD(space, type, from) VECTOR(vload)(0, from)
#define STORE(space, type, to, vector) VECTOR(vstore)(vector, 0, to)
#endif

typedef KEY local_word;

INLINE window_pixels read_pixels(local const KEY *at, uint half_)
{
    return LOAD(local, window_pixels, at);
}

#include "clsrc/filter/cpu/missing.cl"

/* A band is the rows of outputs that one row of tiles makes. */
#define BAND_ROWS (TILE_Y * TILE_Z)
#define BAND_AT(y, z) (((z)*TILE_Y + (y)) * PATCH_X)

typedef struct __attribute__((aligned(64))) {
    KEY pixels[LOADED_ROWS * PITCH];
    KEY lower[BAND_ROWS * PATCH_X], upper[BAND_ROWS * PATCH_X]; /* a band's wanted pixels, until they are stored */
    COUNT from_x[PATCH_X], to_x[PATCH_X]; /* the part of each column's window that a shrinking border leaves */
    COUNT numbers[PATCH_X];               /* in each window of the row that was mended last */
} workspace;

/* Each lane of `greatest` follows some of the loaded pixels, which tells whether there is a NaN among them. */
INLINE void stage_row(global const KEY *in, const grid_numbers *grid, const patch *b, uint row, local KEY *pixels,
                      codes *greatest)
{
    const uint columns = b->width + (WINDOW_X - 1) * CHANNELS;
    const index_t row_at = find_row(grid, b, row), stride = grid->axes[0].in_stride;
    const interval inside = part_inside(b->x, columns / CHANNELS, grid->axes[0].inputs);
    const uint from = inside.from * CHANNELS, count = row_at == NOWHERE ? 0 : inside.to * CHANNELS - from;
    global const KEY *const first = in + (count ? row_at + (b->x * CHANNELS + from) * stride : 0);
    size_t done = 0;
    ROLLED
    for (; !IS_FLOAT && stride == 1 && done + WIDTH <= count; done += WIDTH) /* an integer is its own pixel */
        STORE(local, window_pixels, pixels + from + done, LOAD(global, window_pixels, first + done));
    ROLLED
    for (; stride == 1 && done + LANES <= count; done += LANES) {
        const codes code = encode(LOAD(global, keys, first + done));
        STORE(local, keys, pixels + from + done, code);
        *greatest = *greatest < code ? code : *greatest;
    }

    KEY greatest_pixel = LEAST_PIXEL;
    ROLLED
    for (; done < count; done++) {
        pixels[from + done] = pixel_of(first[(distance_t)(done * stride)]);
        greatest_pixel = max(greatest_pixel, pixels[from + done]);
    }
    ROLLED
    for (uint i = 0; i < columns - count; i++) {
        const uint column = i < from ? i : i + count;
        pixels[column] = pixel_of(key_at(in, grid, row_at, find_column(grid, b, column)));
        greatest_pixel = max(greatest_pixel, pixels[column]);
    }
    *greatest = max(*greatest, (codes)greatest_pixel);
}

INLINE void run_tiles(local const KEY *restrict corner, local KEY *restrict lower, local KEY *restrict upper)
{
#define INPUT(v, x, y, z) window_pixels v = LOAD(local, window_pixels, corner + PIXEL_AT(x, y, z))
#define LESSER(v, a, b) window_pixels v = LESSER_PIXELS(a, b)
#define GREATER(v, a, b) window_pixels v = GREATER_PIXELS(a, b)
#define OUTPUT(x, y, z, low, high)                                                                                     \
    STORE(local, window_pixels, lower + BAND_AT(y, z), low);                                                           \
    if (WANTED_RANKS == 2)                                                                                             \
    STORE(local, window_pixels, upper + BAND_AT(y, z), high)
#include "generated/tile_graph.inc"
#undef INPUT
#undef LESSER
#undef GREATER
#undef OUTPUT
}

INLINE bool any_differs(local const COUNT *numbers, COUNT from)
{
    COUNT differences = 0;
    UNROLLED
    for (uint lane = 0; lane < WIDTH; lane++)
        differences |= numbers[lane] ^ from;
    return differences != 0;
}

/* Counts the numbers in each window of the patch's row (y, z), and finds the middle again where there are missing keys.
 */
INLINE void mend_row(const grid_numbers *grid, const patch *b, local workspace *memory, uint y, uint z,
                     local KEY *lower, local KEY *upper)
{
    ROLLED
    for (uint x = 0; x < b->width; x += WIDTH) {
        const present_part part = {LOAD(local, counts, memory->from_x + x), LOAD(local, counts, memory->to_x + x),
                                   part_inside(b->y + y, WINDOW_Y, grid->axes[1].inputs),
                                   part_inside(b->z + z, WINDOW_Z, grid->axes[2].inputs)};
        local const KEY *const corner = memory->pixels + PIXEL_AT(0, y, z) + x;
        const counts numbers = count_numbers(corner, 0, &part, grid->min_count);
        window_pixels low = LOAD(local, window_pixels, lower + x);
        window_pixels high = WANTED_RANKS == 2 ? LOAD(local, window_pixels, upper + x) : low;
        STORE(local, counts, memory->numbers + x, numbers);
        if (RANK_MOVES && any_differs(memory->numbers + x, WINDOW_KEYS))
            find_middle(corner, 0, &part, numbers, &low, &high);
        STORE(local, window_pixels, lower + x, low);
        STORE(local, window_pixels, upper + x, high);
    }
}

INLINE void store_row(global RESULT *to, index_t stride, uint width, local const KEY *lower, local const KEY *upper,
                      local const COUNT *numbers, bool is_mended)
{
    size_t x = 0;
#if !IS_FLOAT && !CONVERTED_SIZE && WANTED_RANKS == 1
    ROLLED
    for (; !is_mended && stride == 1 && x + WIDTH <= width; x += WIDTH)
        STORE(global, window_pixels, to + x, LOAD(local, window_pixels, lower + x));
#endif
    ROLLED
    for (; x < width; x += LANES) {
        const codes low = LOAD(local, keys, lower + x);
        results made = WANTED_RANKS == 2 || (RANK_MOVES && is_mended)
                           ? median_between(low, LOAD(local, keys, upper + x))
                           : result_of(low);
        if (is_mended)
            made = if_any(LOAD(local, keys, (local const KEY *)numbers + x) != (KEY)0 ? (codes)1 : (codes)0, made);
        if (stride == 1 && x + LANES <= width) {
            STORE(global, results, to + x, made);
        } else {
            RESULT lanes[LANES];
            STORE(private, results, lanes, made);
            ROLLED
            for (uint i = 0; i < min(width - (uint)x, (uint)LANES); i++)
                to[(distance_t)((x + i) * stride)] = lanes[i];
        }
    }
}

/* The next patch is usually the next along x. Asking for its rows now lets memory work while this patch is computed. */
INLINE void fetch_next_patch(global const KEY *in, global const RESULT *out, const grid_numbers *grid, const patch *b,
                             uint x, uint y, uint z)
{
    const axis_numbers *const axes = grid->axes;
    UNROLLED
    for (uint row = 0; row < BAND_ROWS; row++) {
        const uint row_y = y + row % TILE_Y, row_z = z + row / TILE_Y;
        FETCH_AHEAD(in, KEY_SIZE * (distance_t)(b->in_at + (b->x + WINDOW_X - 1) * CHANNELS + PATCH_X + x +
                                                (b->y + WINDOW_Y - 1 + row_y) * axes[1].in_stride +
                                                (b->z + WINDOW_Z - 1 + row_z) * axes[2].in_stride));
        FETCH_AHEAD(out, sizeof(RESULT) * (distance_t)(b->out_at + PATCH_X + x + row_y * axes[1].out_stride +
                                                       row_z * axes[2].out_stride));
    }
}

INLINE void filter_patch(global const KEY *in, global RESULT *out, const grid_numbers *grid, const patch *b,
                         local workspace *memory)
{
    const axis_numbers *const axes = grid->axes;

    /* Pixels that only outputs beyond the grid's end would need are not loaded, and may hold anything. */
    codes greatest = LEAST_PIXEL;
    for (uint z = 0; z < b->depth + WINDOW_Z - 1; z++)
        for (uint y = 0; y < b->height + WINDOW_Y - 1; y++)
            stage_row(in, grid, b, z * LOADED_Y + y, memory->pixels + PIXEL_AT(0, y, z), &greatest);
    const bool has_missing = (COUNTS_NANS && any(greatest > LAST_NUMBER)) || (SHRINKS && meets_border(grid, b));
    ROLLED
    for (uint x = 0; SHRINKS && has_missing && x < b->width; x++) {
        const interval part = part_inside(b->x + x / CHANNELS, WINDOW_X, axes[0].inputs);
        memory->from_x[x] = part.from;
        memory->to_x[x] = part.to;
    }

    for (uint z = 0; z < b->depth; z += TILE_Z)
        for (uint y = 0; y < b->height; y += TILE_Y) {
            ROLLED
            for (uint x = 0; x < b->width; x += WIDTH) {
                fetch_next_patch(in, out, grid, b, x, y, z);
                run_tiles(memory->pixels + PIXEL_AT(0, y, z) + x, memory->lower + x, memory->upper + x);
            }
            ROLLED
            for (uint row = 0; row < BAND_ROWS; row++) {
                const uint row_y = y + row % TILE_Y, row_z = z + row / TILE_Y;
                if (row_y >= b->height || row_z >= b->depth)
                    continue;
                local KEY *const lower = memory->lower + row * PATCH_X, *const upper = memory->upper + row * PATCH_X;
                if (has_missing)
                    mend_row(grid, b, memory, row_y, row_z, lower, upper);
                store_row(out + (b->out_at + row_y * axes[1].out_stride + row_z * axes[2].out_stride),
                          axes[0].out_stride, b->width, lower, upper, memory->numbers, has_missing);
            }
        }
}

KERNEL_OF_GROUP clrs_kernel(global const KEY *restrict in, global RESULT *restrict out, const tile_numbers numbers)
{
    LOCAL_ARRAY(workspace, memory, 1);
    const share mine = share_of(numbers.patches);
    uint unpolled = 0;
    for (uint number = mine.from; number < mine.to && !stops_before(&unpolled, PATCH_X * PATCH_Y * PATCH_Z); number++) {
        const patch b = locate_patch(&numbers, number);
        filter_patch(in, out, &numbers.grid, &b, memory);
    }
}
