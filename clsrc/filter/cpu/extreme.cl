/* The least or the greatest key of windows of any size and shape, on a CPU.
 *
 * The planner lists steps, each of which takes the extreme of a few shifted copies of the patch. One step turns the
 * extremes of runs of some length into those of longer runs, so a box takes a number of steps that grows with the
 * logarithm of its sides. Any other window is cut into runs along axis 0, each of which is two shorter ones that
 * overlap, after Urbach and Wilkinson. Unlike van Herk's running extremes, every step fills whole vectors along any
 * axis. */
#include "clsrc/filter/cpu/rows.cl"

/* OpenCL C's vectors end at 16 lanes, but clang has longer ones, so that bytes fill a register too. */
#ifdef __clang__
#define WIDTH (VECTOR_BYTES / KEY_SIZE)
typedef KEY step_pixels __attribute__((ext_vector_type(WIDTH)));
#else
#define WIDTH LANES
typedef keys step_pixels;
#endif

#define BLOCK (OVERRUN_BYTES / KEY_SIZE / WIDTH) /* vectors that share the reading of a term */

/* A block is read before it is written, and no term is negative, so a step may overwrite the pixels that it reads. */
INLINE void take_step(global KEY *pixels, global const extreme_step *step, bool is_greatest)
{
    global const uint *const terms = (global const uint *)(step + 1);
    const size_t length = step->length, count = step->terms;
    global KEY *const to = pixels + step->to;
    uint unpolled = 0;
    for (size_t at = 0; at < length && !stops_before(&unpolled, count); at += BLOCK * WIDTH) {
        step_pixels extremes[BLOCK];
        UNROLLED
        for (uint i = 0; i < BLOCK; i++)
            extremes[i] = UNALIGNED(step_pixels, pixels + at + terms[0] + i * WIDTH);
        ROLLED
        for (size_t term = 1; term < count; term++) {
            UNROLLED
            for (uint i = 0; i < BLOCK; i++) {
                const step_pixels next = UNALIGNED(step_pixels, pixels + at + terms[term] + i * WIDTH);
                extremes[i] = (is_greatest ? next > extremes[i] : next < extremes[i]) ? next : extremes[i];
            }
        }
        UNROLLED
        for (uint i = 0; i < BLOCK; i++)
            UNALIGNED(step_pixels, to + at + i * WIDTH) = extremes[i];
    }
}

/* For the quantiles 0 and 1 of a box. Turns `missing` into a 1 for each window that has enough keys, at its first
 * pixel, and otherwise a 0. Along each axis in turn, a window's count is the difference of two running sums. */
INLINE void find_full_windows(const filter *f, global const patch_layout *layout, global uchar *restrict missing,
                              global uint *restrict counts)
{
    const size_t count = layout->pixel_count;
    ROLLED
    for (size_t i = 0; i < count; i++)
        counts[i] = missing[i] == 0;
    ROLLED
    for (size_t axis = 0, step = 1; axis < layout->window_axes; step *= layout->pixels[axis++]) {
        const size_t reach = (layout->pixels[axis] - layout->outputs[axis] + 1) * step;
        uint sum = 0;
        ROLLED
        SCALAR_LOOP
        for (size_t i = count; step == 1 && i-- > 0;)
            counts[i] = sum += counts[i];
        ROLLED
        SCALAR_LOOP
        for (size_t i = count - step; step > 1 && i-- > 0;)
            counts[i] += counts[i + step];
        ROLLED
        for (size_t i = 0; i + reach < count; i++)
            counts[i] -= counts[i + reach];
    }
    const uint least = f->grid->min_count;
    ROLLED
    for (size_t i = 0; i < count; i++)
        missing[i] = counts[i] >= least;
}

KERNEL_OF_GROUP clrs_kernel(FILTER_BUFFERS, global uint *scratch, const ranked_numbers numbers)
{
    global const cpu_layout *const all = (global const cpu_layout *)table;
    global const patch_layout *const layout = &all->patch;
    const filter f = OPEN_FILTER(&numbers.grid);
    const uint worker = worker_id(&numbers), count = layout->pixel_count;
    const bool is_greatest = numbers.grid.rank > 0;
    global uchar *memory = (global uchar *)(scratch + (index_t)worker * numbers.scratch_words);
    global KEY *const pixels = take_bytes(&memory, (all->result_at + count) * KEY_SIZE);
    global uchar *const missing = take_bytes(&memory, count);

    const share mine = share_of_patches(&numbers, worker);
    for (index_t number = mine.from; number < mine.to && !IS_STOPPING(); number++) {
        const patch b = locate_patch(&f, layout, number);
        const bool has_gaps = load_pixels(&f, &b, all->has_channels, count, pixels, missing) || f.has_mask_out ||
                              f.grid->min_count > layout->key_count;
        if (has_gaps) {
            replace_missing(pixels, missing, count, is_greatest ? LEAST_PIXEL : GREATEST_PIXEL);
            find_full_windows(&f, layout, missing, (global uint *)memory);
        }

        global const uint *next = LISTS_OF(all);
        for (uint i = 0; i < all->steps; i++) {
            global const extreme_step *const step = (global const extreme_step *)next;
            if (is_greatest)
                take_step(pixels, step, true);
            else
                take_step(pixels, step, false);
            next = (global const uint *)(step + 1) + step->terms;
        }

        for (row_walk row = first_output_row(&b, all->has_channels); row.exists; next_output_row(&f, &b, &row)) {
            global const KEY *const found = pixels + all->result_at + row.corner;
            output_line to = line_from(&f, row.out, 0);
            if (!has_gaps)
                STORE_PIXELS(global, &f, to, row.width, found);
            ROLLED
            for (uint x = 0; has_gaps && x < row.width; x += LANES, skip_outputs(&to, LANES))
                store_with_gaps(&f, &to, row.width - x, result_of(UNALIGNED(keys, found + x)),
                                UNALIGNED(VECTOR(uchar), missing + row.corner + x));
        }
    }
}
