/* Finds the wanted ranks in a sorted patch by Suomela's method, for windows of any shape. The window slides along each
 * line of the patch, with a bit set for each rank that it holds, so a step changes only the bits of its edges. The
 * wanted rank is found from where the last one was, by counting bits a word at a time. */
#pragma once
#include "clsrc/filter/cpu/lane_bits.cl"
#include "clsrc/filter/cpu/sort_pixels.cl"

/* A pixel's mark is its rank. A missing pixel has one in a word after all others, and above that why it is missing. */
#define FLAG_SHIFT 30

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
    uint words = count / 32 + 2;
    w->bits = memory;
    UNROLLED
    for (int level = 0; level < SUMMARIES && level < w->levels; level++) {
        w->summaries[level] = memory + words;
        words += ((count / 32 + 1) >> SUMMARY_SHIFT(level)) + 1;
    }
    for (uint i = 0; i < words; i++)
        memory[i] = 0;
    w->below = w->missing.nans = w->missing.absent = 0;
}

INLINE void toggle(window *w, uint mark, int change)
{
    const uint word = (w->has_flags ? mark % (1u << FLAG_SHIFT) : mark) / 32;
    w->bits[word] ^= 1u << mark % 32;
    UNROLLED
    for (int level = 0; level < SUMMARIES && level < w->levels; level++)
        w->summaries[level][word >> SUMMARY_SHIFT(level)] += change;
    w->below += word < w->word ? change : 0;
    if (w->has_flags) {
        w->missing.nans += COUNTS_NANS ? change * (mark >> FLAG_SHIFT & IS_NAN) : 0;
        w->missing.absent += change * ((mark >> FLAG_SHIFT) / IS_ABSENT);
    }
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

INLINE void slide_bits(const filter *f, place out, global const cpu_layout *all, const patch *b, const ranked_patch *p,
                       global const uint *restrict marks, window *w)
{
    const uint count = all->patch.key_count, edge = all->patch.edge_count, step = all->patch.step;
    global const uint *restrict const leaving = LISTS_OF(all) + count, *restrict const entering = leaving + edge;
    const uint length = b->outputs[AXES_OF(b) - 1];
    ranked_batch *const batch = p->batch;
    output_line to = line_from(f, out, AXES_OF(b) - 1);
    last_wanted wanted = {{0, 0}, p->whole};
    ROLLED
    for (uint i = 0; i < count; i++)
        toggle(w, marks[LISTS_OF(all)[i]], 1);
    for (uint along = 0;; marks += step) {
        const uint at = along % BATCH;
        if (w->has_flags) {
            update_wanted(f, count, w->missing, &wanted);
            NOTE_WANTED(&batch->windows, at, wanted.ranks);
        }
        batch->lower[at] = batch->upper[at] = wanted.ranks.count > 0 ? find_rank(w, wanted.ranks.rank) : 0;
        if (wanted.ranks.count > 1)
            batch->upper[at] = find_rank(w, wanted.ranks.rank + 1);
        if (++along == length || at == BATCH - 1)
            store_ranks(f, &to, at + 1, p);
        if (along == length)
            return;
        ROLLED
        for (uint i = 0; i < edge; i++) {
            toggle(w, marks[leaving[i]], -1);
            toggle(w, marks[entering[i]], 1);
        }
    }
}

INLINE void slide_lines(const filter *f, global const cpu_layout *all, const patch *b, const ranked_patch *p,
                        global const uint *marks, global uint *bits, int levels, bool has_flags)
{
    global const patch_layout *const layout = &all->patch;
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
        empty(&w, bits, p->ranks);
        slide_bits(f, out, all, b, p, marks + corner, &w);
    }
}

/* `bits` has room for a bit for each pixel, and their summaries. */
INLINE void filter_by_bitset(const filter *f, global const cpu_layout *all, const patch *b, const ranked_patch *p,
                             global uint *bits)
{
    global uint *restrict const marks = (global uint *)p->spare;
    const uint after_all = (p->ranks / 32 + 1) * 32;
    ROLLED
    for (size_t pixel = 0; p->missing && pixel < all->patch.pixel_count; pixel++)
        marks[pixel] = (uint)p->missing[pixel] << FLAG_SHIFT | after_all;
    SCALAR_LOOP
    for (size_t rank = 0; rank < p->ranks; rank++)
        marks[p->sorted[rank].y] = rank;

    /* Nearly all patches get the first loop, in which constants leave out what they do not need. */
    if (!p->has_gaps && all->patch.summaries == 0)
        slide_lines(f, all, b, p, marks, bits, 0, false);
    else
        slide_lines(f, all, b, p, marks, bits, (int)all->patch.summaries, true);
}
