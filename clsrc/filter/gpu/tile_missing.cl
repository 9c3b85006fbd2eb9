/* Small windows with missing keys on a GPU. Those keys are loaded as the greatest, so they only lower the ranks that a
 * window wants. A second graph of the tile therefore gives SPARE_RANKS more below the usual ones. A window that has too
 * many missing keys for that runs a graph of its own. */
#include "clsrc/filter/gpu/tile_load.cl"

/* Where NaNs are skipped an absent key is one, and otherwise it has a flag. */
#define HAS_FLAGS (HAS_ABSENT && !SKIP_NAN)
#define RANK_MOVES (SKIP_NAN || HAS_ABSENT)

/* The patch's pixels from some corner on. */
typedef struct {
    local const local_word *words;
    local const uchar *flags; /* for each word, a bit for each half that is absent */
    bool has_flags;
} loaded_pixels;

INLINE loaded_pixels pixels_from(const loaded_pixels *all, uint corner)
{
    const loaded_pixels moved = {all->words + corner, all->flags + (HAS_FLAGS ? corner : 0), all->has_flags};
    return moved;
}

INLINE bool is_flagged(const loaded_pixels *pixels, uint at, uint half_)
{
    return HAS_FLAGS && pixels->has_flags && (pixels->flags[at] >> half_ & 1);
}

INLINE bool is_nan_pixel(KEY pixel)
{
    return COUNTS_NANS && pixel > LAST_NUMBER_PIXEL;
}

/* Only its `mask_at` is right, and whether it is NOWHERE. */
INLINE place find_in_mask(const filter *f, const patch *b, uint row, uint column)
{
    const grid_numbers *const grid = f->grid;
    const index_t at[GRID_AXES] = {
        find_column(grid, b, column), apply_border(b->y + row % LOADED_Y, grid->axes[1].inputs, grid->border),
        apply_border(b->z + row / LOADED_Y, grid->axes[2].inputs, grid->border), b->batch[0], b->batch[1]};
    place found = input_origin(f);
    UNROLLED
    for (uint i = 0; i < GRID_AXES; i++)
        step_input(f, &found, i, at[i]);
    const place bordered = {at[0] == NOWHERE || at[1] == NOWHERE || at[2] == NOWHERE ? NOWHERE : 0, found.mask_at};
    return bordered;
}

/* Makes the absent pixels the greatest, and sets all the flags. Returns whether this work-item found any. */
INLINE bool mark_absent(const filter *f, const patch *b, local local_word *words, local uchar *flags)
{
    enum { WORDS = LOADED_ROWS * PITCH, AT_A_TIME = HAS_MASK ? 4 : 1 };
    const bool needs_places = HAS_MASK || (SHRINKS && meets_border(f->grid, b));
    uint any = 0;
    ROLLED
    for (uint first = ITEM_ID; first < WORDS; first += AT_A_TIME * GROUP) {
        uint absent[AT_A_TIME] = {0};
        UNROLLED
        for (uint i = 0; i < AT_A_TIME * HALVES; i++) {
            const uint at = first + i / HALVES * GROUP < WORDS ? first + i / HALVES * GROUP : first, h = i % HALVES;
            const place from = needs_places ? find_in_mask(f, b, at / PITCH, at % PITCH + h * HALF_X) : input_origin(f);
            absent[i / HALVES] |= (uint)is_absent(f, from, decode(AT_TOP(pixel_in(words[at], h)))) << h;
        }
        UNROLLED
        for (uint i = 0; i < AT_A_TIME; i++) {
            const uint at = first + i * GROUP;
            if (at < WORDS && absent[i])
                words[at] = with_greatest(words[at], absent[i]);
            if (at < WORDS && HAS_FLAGS)
                flags[at] = absent[i];
            any |= absent[i];
        }
    }
    return any;
}

/* ---- One window ---- */

INLINE missing_count count_missing(const loaded_pixels *window, uint half_)
{
    missing_count missing = {0, 0};
#define WINDOW_KEY(x, y, z)                                                                                            \
    missing.absent += is_flagged(window, PIXEL_AT(x, y, z), half_);                                                    \
    missing.nans += is_nan_pixel(pixel_in(window->words[PIXEL_AT(x, y, z)], half_))
#include "generated/window_keys.inc"
#undef WINDOW_KEY
    missing.nans -= COUNTS_NANS ? missing.absent : 0;
    return missing;
}

/* The graph gives two fixed ranks. Each missing key that is made the least moves the others up by one, until the wanted
 * ones are there. */
INLINE void find_ranks(const filter *f, const loaded_pixels *window, uint half_, uint rank, KEY *lower, KEY *upper)
{
    uint shortfall = min((uint)f->grid->rank, (uint)WINDOW_KEYS - 2) - rank;
#define INPUT(v, x, y, z)                                                                                              \
    CODE v = pixel_in(window->words[PIXEL_AT(x, y, z)], half_);                                                        \
    const bool v##_sinks =                                                                                             \
        (shortfall > 0) & (SKIP_NAN ? is_nan_pixel(v) : is_flagged(window, PIXEL_AT(x, y, z), half_));                 \
    v = v##_sinks ? HIDDEN_IF_BYTE(LEAST_PIXEL) : v;                                                                   \
    shortfall -= v##_sinks
#define LESSER(v, a, b) CODE v = a < b ? a : b
#define GREATER(v, a, b) CODE v = a < b ? b : a
#define OUTPUT(x, y, z, low, high) *lower = low, *upper = high
#include "generated/window_graph.inc"
#undef INPUT
#undef LESSER
#undef GREATER
#undef OUTPUT
}

/* Sets `*result` and `*has_result`, and returns true, unless the result of the tile's usual graph stands. */
INLINE bool mend(const filter *f, const loaded_pixels *window, uint half_, RESULT *result, bool *has_result)
{
    const missing_count missing = count_missing(window, half_);
    if (!SPARE_RANKS && missing.nans + missing.absent == 0)
        return false;
    *result = no_result(f);
    *has_result = false;
#if RANK_MOVES
    const window_ranks wanted = wanted_ranks(f, WINDOW_KEYS, missing);
    if (wanted.count > 0) {
        KEY lower, upper;
        find_ranks(f, window, half_, wanted.rank, &lower, &upper);
        *result = result_of_ranks(f, &wanted, lower, upper);
        *has_result = true;
    }
#endif
    return true;
}

/* ---- A tile's windows, which are boxes with only one kind of missing key ---- */

#define CELLS_X (TILE_X + WINDOW_X - 1)
#define CELLS_Y (TILE_Y + WINDOW_Y - 1)
#define CELL_AT(x, y, z) (((z)*CELLS_Y + (y)) * CELLS_X + (x))
#define CELL_WORDS (CELL_AT(0, 0, TILE_Z + WINDOW_Z - 1) / 32 + 1)
#define RANKS (SPARE_RANKS + WANTED_RANKS)

/* The bits of a word that are below bit `end`, which may be outside it. */
INLINE uint bits_below(int end)
{
    const uint count = clamp(end, 0, 32);
    return (1u << count / 2 << (count + 1) / 2) - 1;
}

/* `missing` has a bit for each of the tile's pixels. All but the counting folds into constants. */
INLINE uint missing_in_window(const uint missing[CELL_WORDS], int first_cell)
{
    uint count = 0;
    UNROLLED
    for (int word = 0; word < CELL_WORDS; word++) {
        uint window = 0;
        UNROLLED
        for (int row = 0; row < WINDOW_Y * WINDOW_Z; row++) {
            const int from = first_cell + CELL_AT(0, row % WINDOW_Y, row / WINDOW_Y) - 32 * word;
            window |= bits_below(from + WINDOW_X) & ~bits_below(from);
        }
        count += popcount(missing[word] & window);
    }
    return count;
}

/* Returns false where the mean of two floats needs the slower sum in integers, because one in floats could overflow or
 * meet a denormal. */
INLINE bool try_median(KEY lower, KEY upper, RESULT *result)
{
#if MEDIAN == MEDIAN_MEAN && FRACTION_BITS == 23 && !CONVERTED_SIZE && PTX_CAPABILITY
    const int a = pixel_result(lower), b = pixel_result(upper), greater = max(a & INT_MAX, b & INT_MAX);
    *result = a == b ? a : as_int((as_float(a) + as_float(b)) * 0.5f);
    return (a == b) | ((greater >= as_int(0x1p-90f)) & (greater < as_int(0x1p126f)));
#else
    *result = MEDIAN == MEDIAN_MEAN ? pixels_median(lower, upper) : pixel_result(lower);
    return true;
#endif
}

/* Returns false if the window's median is not among the `ranks`, or if it has none. */
INLINE bool pick_result(const filter *f, const local_word ranks[RANKS], uint half_, uint missing_keys, RESULT *result)
{
    enum { IS_LOW = MEDIAN != MEDIAN_UPPER, FIRST_RANK = (WINDOW_KEYS - IS_LOW) / 2 - SPARE_RANKS };
    const uint numbers = WINDOW_KEYS - missing_keys;
    const uint low = (numbers - IS_LOW) / 2 - FIRST_RANK, high = numbers / 2 - FIRST_RANK;
    /* Of conditionals, NVIDIA's OpenCL would make an index, and so keep the ranks in memory. */
    local_word lower = 0, upper = 0;
    UNROLLED
    for (uint i = 0; i < RANKS; i++) {
        lower |= ranks[i] & -(local_word)(low == i);
        upper |= ranks[i] & -(local_word)(high == i);
    }
    const bool is_made = try_median(pixel_in(lower, half_), pixel_in(upper, half_), result);
    return is_made & (numbers >= (uint)f->grid->min_count) & (low < RANKS);
}
