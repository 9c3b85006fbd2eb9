/* Large rectangles of 8-bit keys on a CPU, at a cost that does not depend on their size, after Perreault and Hebert.
 * Each column of the patch has a histogram of its keys in the window's rows. A step to the right adds one column's
 * histogram to the window's and takes one away. The histograms are cumulative, so the key of a rank is the number of
 * bins that do not exceed it, and a whole step is one loop of vector instructions with no branch. */
#include "clsrc/common/stop.cl"
#include "clsrc/filter/ranked/patch.cl"

/* A vector of bins is a register of bytes. OpenCL C's vectors end at 16 lanes, but clang has longer ones. */
#ifdef __clang__
#define WIDTH VECTOR_BYTES
typedef uchar column_counts __attribute__((ext_vector_type(WIDTH)));
typedef short window_counts __attribute__((ext_vector_type(WIDTH)));
#define WIDEN(counts) __builtin_convertvector(counts, window_counts)
#else
#define WIDTH 16
typedef uchar16 column_counts;
typedef short16 window_counts;
#define WIDEN convert_short16
#endif

#define BINS_AT(space, vector, pointer)                                                                                \
    (((space struct __attribute__((packed, may_alias)) { vector items; } *)(pointer))->items)

/* Few CPUs compare unsigned vectors, so the window's counts start from here. */
#define NO_COUNT (-0x8000)

INLINE int sum_of_lanes(window_counts counts)
{
#if WIDTH == 64
    const short16 folded = (counts.lo + counts.hi).lo + (counts.lo + counts.hi).hi;
#elif WIDTH == 32
    const short16 folded = counts.lo + counts.hi;
#else
    const short16 folded = counts;
#endif
    const short4 four = (folded.lo + folded.hi).lo + (folded.lo + folded.hi).hi;
    return (short)((four.lo + four.hi).x + (four.lo + four.hi).y);
}

#define BINS 256

/* The bin of a pixel's key, or BINS if it is absent. */
INLINE uint bin_at(const filter *f, const patch *b, place row, uint column)
{
    const place from = find_in_row(f, b, row, column);
    return f->shrinks && from.at == NOWHERE ? BINS : (uchar)(load_pixel(f, from) ^ LEAST_PIXEL);
}

/* Adds one key's histogram to a column's and removes another's, and then moves the window on to that column. Returns
 * the bins of the ranks `lower` and `upper`. */
INLINE uint2 slide(local const uchar *restrict added, local const uchar *restrict removed,
                   global uchar *restrict entering, global const uchar *restrict leaving, local short *restrict window,
                   ushort lower, ushort upper)
{
    window_counts above_lower = 0, above_upper = 0;
    UNROLLED
    for (uint i = 0; i < BINS; i += WIDTH) {
        const column_counts in_column = BINS_AT(global, column_counts, entering + i) +
                                        BINS_AT(local, column_counts, added + i) -
                                        BINS_AT(local, column_counts, removed + i);
        const window_counts in_window = BINS_AT(local, window_counts, window + i) +
                                        (WIDEN(in_column) - WIDEN(BINS_AT(global, column_counts, leaving + i)));
        BINS_AT(global, column_counts, entering + i) = in_column;
        BINS_AT(local, window_counts, window + i) = in_window;
        above_lower += in_window > (short)(NO_COUNT + lower);
        above_upper += in_window > (short)(NO_COUNT + upper);
    }
    /* Each comparison that held added -1. */
    return (uint2)(BINS + sum_of_lanes(above_lower),
                   BINS + sum_of_lanes(MEDIAN == MEDIAN_MEAN ? above_upper : above_lower));
}

KERNEL_OF_GROUP clrs_kernel(FILTER_BUFFERS, global uint *scratch, const ranked_numbers numbers)
{
    global const patch_layout *const layout = (global const patch_layout *)table;
    const grid_numbers *const grid = &numbers.grid;
    const filter f = OPEN_FILTER(grid);
    const uint worker = worker_id(&numbers);
    const uint width = layout->pixels[0] - layout->outputs[0] + 1, height = layout->pixels[1] - layout->outputs[1] + 1;
    LOCAL_ARRAY(short, window, BINS);
    LOCAL_ARRAY(uchar, stair, 2 * BINS); /* the histogram of one key in bin i begins at BINS - i */
    for (uint i = 0; i < 2 * BINS; i++)
        stair[i] = i >= BINS;

    /* An empty histogram, and then those of the columns. */
    global uchar *const empty = (global uchar *)(scratch + (index_t)worker * numbers.scratch_words);
    global uchar *const columns = empty + BINS;

    for (index_t number = first_patch_of(&numbers, worker); number < numbers.end_patch && !IS_STOPPING();
         number += numbers.workers) {
        const patch b = locate_patch(&f, layout, number);
        for (uint i = 0; i < (b.outputs[0] + width) * BINS; i++)
            empty[i] = 0;
        for (uint y = 0; y < b.outputs[1] + height - 1 && !IS_STOPPING(); y++) {
            const place new_row = find_row(&f, &b, y), old_row = find_row(&f, &b, y < height ? y : y - height);
            const interval rows = part_inside(b.start[1] + y + 1 - height, height, grid->axes[1].inputs);
            for (uint i = 0; i < BINS; i++)
                window[i] = NO_COUNT;
            for (uint x = 0; x < b.outputs[0] + width - 1; x++) {
                const interval part = part_inside(b.start[0] + x + 1 - width, width, grid->axes[0].inputs);
                const missing_count missing = {
                    0, f.shrinks ? width * height - (part.to - part.from) * (rows.to - rows.from) : 0};
                const window_ranks wanted = wanted_ranks(&f, width * height, missing);
                const uint rank = wanted.rank;
                const uint2 bins =
                    slide(stair + BINS - bin_at(&f, &b, new_row, x),
                          stair + BINS - (y < height ? BINS : bin_at(&f, &b, old_row, x)), columns + x * BINS,
                          x < width ? empty : columns + (x - width) * BINS, window, rank, rank + 1);
                if (y + 1 >= height && x + 1 >= width)
                    store_window(&f, move_output(&f, move_output(&f, b.out, 0, x + 1 - width), 1, y + 1 - height),
                                 &wanted, (KEY)bins.x ^ LEAST_PIXEL, (KEY)bins.y ^ LEAST_PIXEL);
            }
        }
    }
}
