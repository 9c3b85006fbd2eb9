/* Medians of windows that have missing keys, where the wanted rank moves and a tile's graph is of no use. Few patches
 * have any.
 *
 * The includer defines `window_pixels` and `counts`, which are scalars or vectors of the same width, and
 * read_pixels(words, half), which gives those of one word in local memory. */

/* On vectors a conditional is several operations until the optimiser has seen through it, which slows a build. */
#define LESSER_PIXELS(a, b) (a < b ? a : b)
#define GREATER_PIXELS(a, b) (a < b ? b : a)
#ifdef __has_builtin
#if __has_builtin(__builtin_elementwise_min)
#undef LESSER_PIXELS
#undef GREATER_PIXELS
#define LESSER_PIXELS __builtin_elementwise_min
#define GREATER_PIXELS __builtin_elementwise_max
#endif
#endif

/* The part of a window's box that lies within the input. */
typedef struct {
    counts from_x, to_x;
    interval y, z;
} present_part;

#define IS_PRESENT(x_, y_, z_)                                                                                         \
    (part->y.from <= (y_) && (y_) < part->y.to && part->z.from <= (z_) && (z_) < part->z.to                            \
         ? part->from_x <= (counts)(x_) && (counts)(x_) < part->to_x                                                   \
         : NEVER)
#define NEVER ((counts)0 != (counts)0)
#define IS_NAN_PIXEL(pixel) (COUNTS_NANS ? (pixel) > (window_pixels)LAST_NUMBER_PIXEL : NEVER)

/* How many keys the window's median is taken of, or 0 if it has none. Absent pixels were loaded as zeros. */
INLINE counts count_numbers(local const local_word *corner, uint half_, const present_part *part, uint min_count)
{
    counts present = SHRINKS ? 0 : WINDOW_KEYS, nans = 0;
#define WINDOW_KEY(x, y, z)                                                                                            \
    if (SHRINKS)                                                                                                       \
        present += IS_PRESENT(x, y, z) ? (counts)1 : (counts)0;                                                        \
    nans += IS_NAN_PIXEL(read_pixels(corner + PIXEL_AT(x, y, z), half_)) ? (counts)1 : (counts)0
#include "generated/window_keys.inc"
#undef WINDOW_KEY
    return NUMBERS_IN(counts, SKIP_NAN, present, nans, min_count);
}

#define RANK_MOVES (SKIP_NAN || SHRINKS)

/* Fills the missing keys with the least and the greatest pixel by turns, which leaves the middle of the other keys in
 * the middle of the window. One fixed graph then finds it. */
INLINE void find_middle(local const local_word *corner, uint half_, const present_part *part, counts numbers,
                        window_pixels *lower, window_pixels *upper)
{
    window_pixels filler = HIDDEN_IF_BYTE(LEAST_PIXEL);
#define IS_MISSING(pixel, x, y, z) (IS_NAN_PIXEL(pixel) || (SHRINKS ? !IS_PRESENT(x, y, z) : NEVER))
#define INPUT(v, x, y, z)                                                                                              \
    window_pixels v##_read = read_pixels(corner + PIXEL_AT(x, y, z), half_);                                           \
    window_pixels v = IS_MISSING(v##_read, x, y, z) ? filler : v##_read;                                               \
    filler = IS_MISSING(v##_read, x, y, z) ? (window_pixels)~filler : filler
#define LESSER(v, a, b) window_pixels v = LESSER_PIXELS(a, b)
#define GREATER(v, a, b) window_pixels v = GREATER_PIXELS(a, b)
#define OUTPUT(x, y, z, low, high)                                                                                     \
    *lower = (numbers & (counts)1) == (counts)0 ? low : WINDOW_KEYS % 2 ? low : high;                                  \
    *upper = (numbers & (counts)1) == (counts)0 ? high : *lower
#include "generated/window_graph.inc"
#undef INPUT
#undef LESSER
#undef GREATER
#undef OUTPUT
}
