/* Large windows on a CPU, by Suomela's method. The window slides along each line of the patch, with a bit set for each
 * rank that it holds, so a step changes only the bits of its edges. The wanted rank is found from where the last one
 * was, by counting bits a word at a time. */
#include "clsrc/filter/cpu/load.cl"

#define KEY_BITS (8 * KEY_SIZE)
#define PASSES ((KEY_BITS + MAX_DIGIT_BITS - 1) / MAX_DIGIT_BITS)
#define DIGIT_BITS ((KEY_BITS + PASSES - 1) / PASSES)
#define DIGITS (1 << DIGIT_BITS)
#define DIGIT_OF(value, pass) (uint)((UCODE)AT_TOP((value) ^ LEAST_PIXEL) >> (SHIFT + (pass)*DIGIT_BITS) & (DIGITS - 1))

/* The pixels' values and their numbers, in one order. */
typedef struct {
    global KEY *values;
    global uint *pixels;
} pixel_list;

/* A radix sort, least digit first, between two lists. It leaves the result in `*sorted`, and swaps the two to do so. */
INLINE void sort_pixels(pixel_list *sorted, pixel_list *spare, uint count, global uint *restrict counters)
{
    for (uint i = 0; i < PASSES * DIGITS; i++)
        counters[i] = 0;
    SCALAR_LOOP
    for (uint i = 0; i < count; i++) {
        const KEY value = sorted->values[i];
        sorted->pixels[i] = i;
        UNROLLED
        for (uint pass = 0; pass < PASSES; pass++)
            counters[pass * DIGITS + DIGIT_OF(value, pass)]++;
    }
    ROLLED
    for (uint pass = 0; pass < PASSES; pass++, counters += DIGITS) {
        const pixel_list from = {sorted->values, sorted->pixels}, to = {spare->values, spare->pixels};
        if (counters[DIGIT_OF(from.values[0], pass)] == count)
            continue;
        for (uint digit = 0, before = 0; digit < DIGITS; digit++) {
            before += counters[digit];
            counters[digit] = before - counters[digit];
        }
        SCALAR_LOOP
        for (uint i = 0; i < count; i++) {
            const KEY value = from.values[i];
            const uint at = counters[DIGIT_OF(value, pass)]++;
            to.values[at] = value;
            to.pixels[at] = from.pixels[i];
        }
        *sorted = to;
        *spare = from;
    }
}

/* The ranks that a window holds. Summaries let a search skip long stretches, which bounds it by the logarithm of the
 * patch where the window's edges are too short to pay for more. */
typedef struct {
    global uint *bits;
    global uint *summaries[SUMMARIES + 1]; /* [i] counts the bits in each 32^(i + 1) words */
    uint word;                             /* where the last search ended */
    uint below;                            /* bits before that word */
    missing_count missing;
    int levels;     /* of summaries that are kept */
    bool has_flags; /* whether any mark may have one */
} window;

#define SUMMARY_SHIFT(level) (5 * ((level) + 1))

INLINE void empty(window *w, global uint *memory, uint count)
{
    uint words = count / 32 + 1;
    w->bits = memory;
    UNROLLED
    for (int level = 0; level < SUMMARIES && level < w->levels; level++) {
        w->summaries[level] = memory + words;
        words += (count / 32 >> SUMMARY_SHIFT(level)) + 1;
    }
    for (uint i = 0; i < words; i++)
        memory[i] = 0;
    w->below = w->missing.nans = w->missing.absent = 0;
}

INLINE void toggle(window *w, uint mark, int change)
{
    const uint word = (w->has_flags ? RANK_IN(mark) : mark) / 32;
    w->bits[word] ^= 1u << mark % 32;
    UNROLLED
    for (int level = 0; level < SUMMARIES && level < w->levels; level++)
        w->summaries[level][word >> SUMMARY_SHIFT(level)] += change;
    w->below += word < w->word ? change : 0;
    if (w->has_flags)
        count_missing(&w->missing, mark, change);
}

/* Which bit of the word is its `n`th one, from 0. */
INLINE uint nth_one(uint bits, uint n)
{
    uint at = 0;
    UNROLLED
    for (uint width = 16; width > 0; width /= 2) {
        const uint ones = popcount(bits >> at & ((1u << width) - 1));
        const uint is_above = -(uint)(n >= ones);
        at += width & is_above;
        n -= ones & is_above;
    }
    return at;
}

/* The patch's rank of the key that has `rank` in the window. */
INLINE uint find_rank(window *w, uint rank)
{
    while (w->below > rank) {
        uint words = 1, ones = popcount(w->bits[w->word - 1]);
        UNROLLED
        for (int level = 0; level < SUMMARIES && level < w->levels; level++) {
            const uint stretch = 1u << SUMMARY_SHIFT(level);
            if (w->word % stretch == 0 && w->below - w->summaries[level][w->word / stretch - 1] > rank) {
                words = stretch;
                ones = w->summaries[level][w->word / stretch - 1];
            }
        }
        w->word -= words;
        w->below -= ones;
    }
    for (uint ones; w->below + (ones = popcount(w->bits[w->word])) <= rank;) {
        uint words = 1;
        UNROLLED
        for (int level = 0; level < SUMMARIES && level < w->levels; level++) {
            const uint stretch = 1u << SUMMARY_SHIFT(level);
            if (w->word % stretch == 0 && w->below + w->summaries[level][w->word / stretch] <= rank) {
                words = stretch;
                ones = w->summaries[level][w->word / stretch];
            }
        }
        w->word += words;
        w->below += ones;
    }
    return 32 * w->word + nth_one(w->bits[w->word], rank - w->below);
}

INLINE void filter_line(const filter *f, place out, global const patch_layout *restrict layout, const patch *b,
                        global const KEY *restrict sorted, global const uint *restrict marks, window *w)
{
    global const uint *const leaving = LEAVING_OF(layout), *const entering = ENTERING_OF(layout);
    const uint keys = layout->key_count, edge = layout->edge_count, step = layout->step;
    const uint length = b->outputs[AXES_OF(b) - 1];
    ROLLED
    for (uint i = 0; i < keys; i++)
        toggle(w, marks[KEYS_OF(layout)[i]], 1);
    for (uint along = 0;; marks += step) {
        const window_ranks wanted = wanted_ranks(f, keys, w->missing);
        const uint ranks = wanted.count, rank = wanted.rank;
        const KEY lower = ranks > 0 ? sorted[find_rank(w, rank)] : 0;
        const KEY upper = ranks > 1 ? sorted[find_rank(w, rank + 1)] : 0;
        store_window(f, move_output(f, out, AXES_OF(b) - 1, along), &wanted, lower, upper);
        if (++along == length)
            return;
        ROLLED
        for (uint i = 0; i < edge; i++) {
            toggle(w, marks[leaving[i]], -1);
            toggle(w, marks[entering[i]], 1);
        }
    }
}

INLINE void filter_lines(const filter *f, global const patch_layout *restrict layout, const patch *b,
                         global const KEY *restrict sorted, global const uint *restrict marks, global uint *bits,
                         int levels, bool has_flags)
{
    window w;
    w.word = 0;
    w.levels = levels;
    w.has_flags = has_flags;
    uint unpolled = 0;
    for (uint line = 0; line < layout->lines && !stops_before(&unpolled, layout->key_count); line++) {
        uint corner;
        place out;
        if (!locate_line(f, layout, b, line, &corner, &out))
            continue;
        empty(&w, bits, layout->pixel_count);
        filter_line(f, out, layout, b, sorted, marks + corner, &w);
    }
}

KERNEL_OF_GROUP clrs_kernel(FILTER_BUFFERS, global uint *scratch, const ranked_numbers numbers)
{
    global const patch_layout *const layout = (global const patch_layout *)table;
    const grid_numbers *const grid = &numbers.grid;
    const filter f = OPEN_FILTER(grid);
    const uint worker = worker_id(&numbers);
    const uint count = layout->pixel_count, region = layout->region_words;
    global uint *const memory = scratch + (index_t)worker * numbers.scratch_words;
    global uint *const counters = memory + 2 * (region + count);

    for (index_t number = first_patch_of(&numbers, worker); number < numbers.end_patch && !IS_STOPPING();
         number += numbers.workers) {
        const patch b = locate_patch(&f, layout, number);
        pixel_list sorted = {(global KEY *)memory, memory + 2 * region};
        pixel_list spare = {(global KEY *)(memory + region), memory + 2 * region + count};
        load_pixels(&f, &b, count, sorted.values);
        sort_pixels(&sorted, &spare, count, counters);

        global uint *const marks = spare.pixels;
        uint flags = 0;
        SCALAR_LOOP
        for (uint rank = 0; rank < count; rank++)
            marks[sorted.pixels[rank]] = rank;
        /* Missing keys have the greatest pixels. */
        ROLLED
        for (uint rank = count;
             rank-- > 0 && sorted.values[rank] > (IS_FLOAT ? LAST_NUMBER_PIXEL : GREATEST_PIXEL - 1);) {
            const uint flag = flags_of(&f, &b, sorted.pixels[rank], sorted.values[rank]);
            marks[sorted.pixels[rank]] |= flag;
            flags |= flag;
        }

        /* Nearly all patches get the first loop, in which constants leave out what they do not need. */
        if (flags == 0 && layout->summaries == 0)
            filter_lines(&f, layout, &b, sorted.values, marks, counters, 0, false);
        else
            filter_lines(&f, layout, &b, sorted.values, marks, counters, (int)layout->summaries, true);
    }
}
