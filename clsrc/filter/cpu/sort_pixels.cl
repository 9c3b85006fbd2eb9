/* Sorts the pixels of a patch that are not missing, which gives each a rank of its own. */
#pragma once
#include "clsrc/filter/cpu/store.cl"

#define UKEY UNSIGNED(KEY_SIZE)

/* A pixel's number in `y`, and in `x` the 32 bits of its value that it is being sorted by. */
typedef uint2 sorted_pixel;

/* A radix sort of the low `bits`, least digit first. Returns whichever of the two arrays the result is in. */
INLINE global sorted_pixel *sort_by_digits(global sorted_pixel *from, global sorted_pixel *to, size_t count, uint bits,
                                           global uint *restrict counts)
{
    enum { FEW = 1024, FEW_DIGIT_BITS = 8 };
    if (bits == 0)
        return from;
    const uint passes = divide_up(bits, count < FEW ? FEW_DIGIT_BITS : MAX_DIGIT_BITS), width = divide_up(bits, passes);
    const uint last_digit = (1u << width) - 1;
    ROLLED
    for (size_t i = 0; i < passes << width; i++)
        counts[i] = 0;
    SCALAR_LOOP
    for (size_t i = 0; i < count; i++)
        counts[from[i].x & last_digit]++;
    ROLLED
    for (uint pass = 0, shift = 0; pass < passes; pass++, shift += width, counts += last_digit + 1) {
        SCALAR_LOOP
        for (uint digit = 0, before = 0; digit <= last_digit; digit++) {
            before += counts[digit];
            counts[digit] = before - counts[digit];
        }
        /* Each pass but the last counts the digits of the next. */
        global uint *const next_counts = counts + last_digit + 1;
        const uint next_shift = shift + width;
        if (pass + 1 < passes) {
            SCALAR_LOOP
            for (size_t i = 0; i < count; i++) {
                const uint sorted_by = from[i].x;
                to[counts[sorted_by >> shift & last_digit]++] = from[i];
                next_counts[sorted_by >> next_shift & last_digit]++;
            }
        } else {
            SCALAR_LOOP
            for (size_t i = 0; i < count; i++)
                to[counts[from[i].x >> shift]++] = from[i];
        }
        global sorted_pixel *const spare = from;
        from = to;
        to = spare;
    }
    return from;
}

#if KEY_SIZE == 8
/* Finishes the sort of pixels whose values, less `least`, agree but for their low `bits`. */
INLINE void sort_run(global sorted_pixel *run, global sorted_pixel *spare, size_t count, global const KEY *values,
                     KEY least, uint bits, global uint *counts)
{
    enum { MOST_INSERTED = 32 };
    uint differing = 0;
    ROLLED
    SCALAR_LOOP
    for (size_t i = 0; i < count; i++) {
        run[i].x = (uint)((UKEY)values[run[i].y] - (UKEY)least) & ~0u >> (32 - bits);
        differing |= run[i].x ^ run[0].x;
    }
    if (count > MOST_INSERTED) {
        const uint sorted_bits = 32 - clz(differing);
        ROLLED
        for (size_t i = 0; differing && i < count; i++)
            run[i].x &= ~0u >> (32 - sorted_bits);
        global const sorted_pixel *const sorted = sort_by_digits(run, spare, count, sorted_bits, counts);
        ROLLED
        for (size_t i = 0; sorted != run && i < count; i++)
            run[i] = sorted[i];
        return;
    }
    ROLLED
    for (size_t i = 1; i < count; i++) {
        const sorted_pixel next = run[i];
        size_t to = i;
        for (; to > 0 && run[to - 1].x > next.x; to--)
            run[to] = run[to - 1];
        run[to] = next;
    }
}
#endif

/* Steps of this size go through all the rows, and spread evenly over them from the start. */
INLINE uint choose_row_step(uint rows)
{
    for (uint step = mul_hi(rows, 0x9E3779B9u);; step++) {
        uint a = rows, b = step;
        for (uint rest; b > 0; a = b, b = rest)
            rest = a % b;
        if (a == 1)
            return step;
    }
}

/* A batch, with the patch's ranks of its windows' wanted keys. Fetching the keys apart keeps the searches short. */
typedef struct {
    window_batch windows;
    uint lower[BATCH], upper[BATCH];
} ranked_batch;

typedef struct {
    global const KEY *values;    /* of each pixel */
    global const uchar *missing; /* likewise, or null if none is */
    uint reasons;                /* the bits that any of those has */
    global sorted_pixel *sorted, *spare;
    uint ranks; /* pixels that are not missing */
    window_ranks whole;
    bool has_gaps;
    ranked_batch *batch;
} ranked_patch;

/* A window without a result has rank 0, which is a pixel even if all are missing. */
INLINE void store_ranks(const filter *f, output_line *to, uint count, const ranked_patch *p)
{
    ranked_batch *const batch = p->batch;
    global const KEY *const values = p->values;
    global const sorted_pixel *const sorted = p->sorted;
    SCALAR_LOOP
    for (size_t i = 0; i < count; i++)
        batch->windows.lower[i] = values[sorted[batch->lower[i]].y];
    SCALAR_LOOP
    for (size_t i = 0; i < (p->has_gaps || p->whole.count == 2 ? count : 0); i++)
        batch->windows.upper[i] = values[sorted[batch->upper[i]].y];
    store_batch(f, to, count, &batch->windows, &p->whole, p->has_gaps);
}

/* Sets `ranks`, and may swap `sorted` and `spare`. Only the bits in which the values differ are sorted, and of those
 * first the upper 32. Pixels that tie are taken from the rows in a scattered order, since otherwise all those above a
 * window would be one long run of ranks that a search has to cross. */
INLINE void sort_pixels(ranked_patch *p, uint count, uint columns, uint row_step, global uint *counts)
{
    global const KEY *restrict const values = p->values;
    global const uchar *restrict const missing = p->missing;
    KEY least = GREATEST_PIXEL, greatest = LEAST_PIXEL;
    ROLLED
    for (size_t i = 0; i < (missing ? 0 : count); i++) {
        least = min(least, values[i]);
        greatest = max(greatest, values[i]);
    }
    ROLLED
    for (size_t i = 0; i < (missing ? count : 0); i++) {
        const KEY value = values[i];
        least = min(least, (KEY)(missing[i] ? GREATEST_PIXEL : value));
        greatest = max(greatest, (KEY)(missing[i] ? LEAST_PIXEL : value));
    }
    const UWIDE range = least < greatest ? (UKEY)((UKEY)greatest - (UKEY)least) : 0;
    const uint bits = WIDE_BITS - clz(range), low_bits = KEY_SIZE == 8 && bits > 32 ? bits - 32 : 0;

    global sorted_pixel *next = p->sorted;
    for (uint done = 0, first = 0; done < count; done += columns, first = (first + row_step * columns) % count) {
#define LISTED(i) (sorted_pixel)((uint)((UKEY)((UKEY)values[i] - (UKEY)least) >> low_bits), (uint)(i))
        if (missing) {
            SCALAR_LOOP
            for (size_t i = first; i < first + columns; i++) {
                *next = LISTED(i);
                next += missing[i] == 0;
            }
        } else {
            SCALAR_LOOP
            for (size_t i = first; i < first + columns; i++)
                *next++ = LISTED(i);
        }
    }
    p->ranks = next - p->sorted;
    global sorted_pixel *const sorted = sort_by_digits(p->sorted, p->spare, p->ranks, bits - low_bits, counts);
    p->spare = sorted == p->sorted ? p->spare : p->sorted;
    p->sorted = sorted;

#if KEY_SIZE == 8
    for (size_t end = 1; low_bits > 0 && end < p->ranks; end++) {
        if (sorted[end].x != sorted[end - 1].x)
            continue;
        const size_t start = end - 1;
        while (end < p->ranks && sorted[end].x == sorted[start].x)
            end++;
        sort_run(sorted + start, p->spare, end - start, values, least, low_bits, counts);
    }
#endif
}
