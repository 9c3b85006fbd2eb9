/* Makes the results of neighbouring windows, a vector at a time, from the pixels of their wanted ranks. */
#pragma once
#include "clsrc/filter/cpu/load.cl"

/* A vector, of which the first `count` lanes count, to elements that are `stride` apart. */
#define STORE_LANES(scalar, to, stride, count, vector)                                                                 \
    do {                                                                                                               \
        if ((stride) == 1 && (count) >= LANES) {                                                                       \
            UNALIGNED(VECTOR(scalar), to) = (vector);                                                                  \
        } else {                                                                                                       \
            scalar lanes[LANES];                                                                                       \
            UNALIGNED_IN(private, VECTOR(scalar), lanes) = (vector);                                                   \
            ROLLED                                                                                                     \
            SCALAR_LOOP                                                                                                \
            for (uint lane = 0; lane < min(count, (uint)LANES); lane++)                                                \
                (to)[(distance_t)(lane * (stride))] = lanes[lane];                                                     \
        }                                                                                                              \
    } while (0)

/* Outputs from one place on, along one axis. */
typedef struct {
    place first, stride;
} output_line;

INLINE output_line line_from(const filter *f, place first, uint axis)
{
    const place origin = {0, 0};
    const output_line line = {first, move_output(f, origin, axis, 1)};
    return line;
}

INLINE void skip_outputs(output_line *line, index_t count)
{
    line->first.at += count * line->stride.at;
    line->first.mask_at += count * line->stride.mask_at;
}

/* The first `count` results of a vector, or all. `ranks` is 0 for a window that has none. */
INLINE void store_with_gaps(const filter *f, const output_line *to, uint count, results made, VECTOR(uchar) ranks)
{
    made = CONVERT(RESULT, ranks) != (RESULT)0 ? made : (results)no_result(f);
    STORE_LANES(RESULT, f->out + to->first.at, to->stride.at, count, made);
    if (f->has_mask_out)
        STORE_LANES(uchar, f->mask_out + to->first.mask_at, to->stride.mask_at, count,
                    AS(uchar, ranks == (uchar)0) & (uchar)1);
}

/* For windows whose results are these pixels, in a job without a `mask_out`. */
#define STORE_PIXELS(space, f, to, count, pixels)                                                                      \
    do {                                                                                                               \
        global RESULT *restrict const first = (f)->out + (to).first.at;                                                \
        const size_t all = (count), in_vectors = (to).stride.at == 1 ? all / LANES * LANES : 0;                        \
        ROLLED                                                                                                         \
        for (size_t x = 0; x < in_vectors; x += LANES) {                                                               \
            FETCH_AHEAD(first + x, BYTES_AHEAD);                                                                       \
            UNALIGNED(results, first + x) = result_of(UNALIGNED_IN(space, keys, (pixels) + x));                        \
        }                                                                                                              \
        ROLLED                                                                                                         \
        for (uint x = in_vectors; x < all; x += LANES)                                                                 \
            STORE_LANES(RESULT, first + (distance_t)(x * (to).stride.at), (to).stride.at, (uint)all - x,               \
                        result_of(UNALIGNED_IN(space, keys, (pixels) + x)));                                           \
    } while (0)

/* Windows whose results are yet to be made. A batch is private, because PoCL 3.1 crashes on local memory in a function
 * that is not inlined. */
#define BATCH 256

typedef struct __attribute__((aligned(64))) {
    KEY lower[BATCH], upper[BATCH]; /* `upper` counts only in a batch that has gaps or wants two ranks */
    uint weight[4][BATCH];          /* these two count only in a batch that has gaps */
    uchar ranks[BATCH];
} window_batch;

/* Whether a batch has gaps: its windows may want other ranks than a `whole` one, or have no result to store. */
INLINE bool leaves_gaps(const filter *f, const window_ranks *whole, bool has_missing)
{
    return has_missing || f->has_mask_out || whole->count == 0;
}

INLINE window_ranks ranks_of_whole(const filter *f, uint count)
{
    const missing_count none = {0, 0};
    return wanted_ranks(f, count, none);
}

/* For each window of a batch that has gaps. */
#define NOTE_WANTED(batch, i, wanted)                                                                                  \
    do {                                                                                                               \
        (batch)->ranks[i] = (wanted).count;                                                                            \
        UNROLLED                                                                                                       \
        for (uint part = 0; part < 4; part++)                                                                          \
            (batch)->weight[part][i] = (wanted).weight[part];                                                          \
    } while (0)

/* Stores the first `count` of a batch, and moves the line on. Making a result takes much code, so there is one copy. */
static __attribute__((noinline)) void store_batch(const filter *given, output_line *line, uint count,
                                                  const window_batch *batch, const window_ranks *whole, bool has_gaps)
{
    const filter own = *given, *const f = &own;
    output_line to = *line;
    skip_outputs(line, count);
    if (!has_gaps && whole->count == 1) {
        STORE_PIXELS(private, f, to, count, batch->lower);
        return;
    }
    ROLLED
    for (uint x = 0; x < count; x += LANES, skip_outputs(&to, LANES)) {
        weights weight;
        UNROLLED
        for (uint i = 0; i < 4; i++)
            weight.part[i] = has_gaps ? UNALIGNED_IN(private, VECTOR(uint), batch->weight[i] + x) : whole->weight[i];
        const codes lower = UNALIGNED_IN(private, keys, batch->lower + x),
                    upper = UNALIGNED_IN(private, keys, batch->upper + x);
        store_with_gaps(f, &to, count - x,
                        f->is_quantile ? quantile_between(lower, upper, &weight) : median_between(lower, upper),
                        has_gaps ? UNALIGNED_IN(private, VECTOR(uchar), batch->ranks + x) : (uchar)2);
    }
}

/* What the last window wanted, which the next usually wants too. */
typedef struct {
    missing_count missing;
    window_ranks ranks;
} last_wanted;

INLINE void update_wanted(const filter *f, uint count, missing_count missing, last_wanted *wanted)
{
    if (missing.nans != wanted->missing.nans || missing.absent != wanted->missing.absent) {
        wanted->missing = missing;
        wanted->ranks = wanted_ranks(f, count, missing);
    }
}
