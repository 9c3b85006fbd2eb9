/* Large rectangles of 8-bit keys on a CPU, at a cost that does not depend on their size, after Perreault and Hebert.
 * Each column of the patch has a histogram of its keys in the window's rows. A step to the right adds one column's
 * histogram to the window's and takes one away. The histograms are cumulative, so the key of a rank is the number of
 * bins that do not exceed it, and a whole step is one loop of vector instructions with no branch. */
#include "clsrc/common/stop.cl"
#include "clsrc/filter/ranked/patch.cl"

/* By itself the compiler may make vectors of half a register. */
#ifdef __clang__
#define PRAGMA(text) _Pragma(#text)
#define VECTORIZED_BY(width) PRAGMA(clang loop vectorize_width(width) interleave_count(1) unroll(disable))
#else
#define VECTORIZED_BY(width)
#endif

#define BINS 256

/* The bin of a pixel's key, or BINS if it is absent. */
INLINE uint bin_at(global const KEY *in, const grid_numbers *grid, const patch *b, index_t row_at, uint column)
{
    const index_t at = find_in_row(grid, b, row_at, column);
    return SHRINKS_IN(grid) && at == NOWHERE ? BINS : (uchar)(load_pixel(in, grid, at) ^ LEAST_PIXEL);
}

/* Adds one key's histogram to a column's and removes another's, and then moves the window on to that column. Returns
 * the bins of the ranks `lower` and `upper`. */
INLINE uint2 slide(local const uchar *restrict added, local const uchar *restrict removed,
                   global uchar *restrict entering, global const uchar *restrict leaving, local ushort *restrict window,
                   ushort lower, ushort upper)
{
    ushort lower_bin = 0, upper_bin = 0;
    VECTORIZED_BY(VECTOR_BYTES)
    for (uint i = 0; i < BINS; i++) {
        const uchar in_column = entering[i] + added[i] - removed[i];
        const ushort in_window = window[i] + in_column - leaving[i];
        entering[i] = in_column;
        window[i] = in_window;
        lower_bin += in_window <= lower;
        upper_bin += in_window <= upper;
    }
    return (uint2)(lower_bin, MEDIAN == MEDIAN_MEAN ? upper_bin : lower_bin);
}

KERNEL_OF_GROUP clrs_kernel(global const KEY *restrict in, global RESULT *restrict out,
                            global const uint *restrict table, global uint *scratch, const ranked_numbers numbers)
{
    global const patch_layout *const layout = (global const patch_layout *)table;
    const grid_numbers *const grid = &numbers.grid;
    const uint worker = worker_id(&numbers);
    const uint width = layout->pixels[0] - layout->outputs[0] + 1, height = layout->pixels[1] - layout->outputs[1] + 1;
    LOCAL_ARRAY(ushort, window, BINS);
    LOCAL_ARRAY(uchar, stair, 2 * BINS); /* the histogram of one key in bin i begins at BINS - i */
    for (uint i = 0; i < 2 * BINS; i++)
        stair[i] = i >= BINS;

    /* An empty histogram, and then those of the columns. */
    global uchar *const empty = (global uchar *)(scratch + (index_t)worker * numbers.scratch_words);
    global uchar *const columns = empty + BINS;

    for (index_t number = first_patch_of(&numbers, worker); number < numbers.end_patch && !IS_STOPPING();
         number += numbers.workers) {
        const patch b = locate_patch(grid, layout, number);
        for (uint i = 0; i < (b.outputs[0] + width) * BINS; i++)
            empty[i] = 0;
        for (uint y = 0; y < b.outputs[1] + height - 1 && !IS_STOPPING(); y++) {
            const index_t new_row = find_row(grid, &b, y), old_row = find_row(grid, &b, y < height ? y : y - height);
            const interval rows = part_inside(b.start[1] + y + 1 - height, height, grid->axes[1].inputs);
            for (uint i = 0; i < BINS; i++)
                window[i] = 0;
            for (uint x = 0; x < b.outputs[0] + width - 1; x++) {
                const interval part = part_inside(b.start[0] + x + 1 - width, width, grid->axes[0].inputs);
                const missing_count missing = {
                    0, SHRINKS_IN(grid) ? width * height - (part.to - part.from) * (rows.to - rows.from) : 0};
                uint rank;
                const uint ranks = ranks_of_window(grid, b.options, width * height, missing, &rank);
                const uint2 bins =
                    slide(stair + BINS - bin_at(in, grid, &b, new_row, x),
                          stair + BINS - (y < height ? BINS : bin_at(in, grid, &b, old_row, x)), columns + x * BINS,
                          x < width ? empty : columns + (x - width) * BINS, window, rank, rank + 1);
                if (y + 1 >= height && x + 1 >= width)
                    out[b.out_at + (x + 1 - width) * grid->axes[0].out_stride +
                        (y + 1 - height) * grid->axes[1].out_stride] =
                        result_of_ranks(ranks, (KEY)bins.x ^ LEAST_PIXEL, (KEY)bins.y ^ LEAST_PIXEL);
            }
        }
    }
}
