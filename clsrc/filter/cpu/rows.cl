/* For the kernels that take rows of windows, a vector at a time: the way through the rows, and storing their results. */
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
            ROLLED SCALAR_LOOP                                                                                         \
            for (uint lane = 0; lane < min(count, (uint)LANES); lane++)                                                \
                (to)[(distance_t)(lane * (stride))] = lanes[lane];                                                     \
        }                                                                                                              \
    } while (0)

/* The results of the `count` windows from `to` on, as far as a vector goes. */
INLINE void store_results(const filter *f, place to, uint count, results made)
{
    STORE_LANES(RESULT, f->out + to.at, f->grid->axes[0].out_stride, count, made);
}

/* The same where some windows may have no result, as `ranks` says by a 0, or where there is a `mask_out`. */
INLINE void store_with_gaps(const filter *f, place to, uint count, results made, VECTOR(uchar) ranks)
{
    store_results(f, to, count, CONVERT(RESULT, ranks) != (RESULT)0 ? made : (results)no_result(f));
    if (f->has_mask_out) {
        const index_t stride = index_in(&f->details->mask_out.strides[0]);
        STORE_LANES(uchar, f->mask_out + to.mask_at, stride, count, AS(uchar, ranks == (uchar)0) & (uchar)1);
    }
}

/* For windows that each want one rank, whose pixels these are. */
INLINE void store_pixels(const filter *f, place to, uint count, global const KEY *restrict pixels)
{
    global RESULT *restrict const out = f->out + to.at;
    const index_t stride = f->grid->axes[0].out_stride;
    ROLLED
    for (uint x = 0; x < count; x += LANES)
        STORE_LANES(RESULT, out + (distance_t)(x * stride), stride, count - x, result_of(UNALIGNED(keys, pixels + x)));
}

/* Each work-group up to the number of workers takes a run of neighbouring patches, which a CPU fetches ahead best. */
INLINE share share_of_patches(const ranked_numbers *numbers, uint worker)
{
    const index_t count = numbers->end_patch - numbers->first_patch, each = count / numbers->workers;
    const index_t longer = count % numbers->workers, from = numbers->first_patch + worker * each + min((index_t)worker, longer);
    const share mine = {from, worker < numbers->workers ? from + each + (worker < longer) : from};
    return mine;
}

/* Goes through a patch's rows of outputs. */
typedef struct {
    bool exists;
    uint corner; /* the first pixel of its first window */
    place out;
    uint along[WINDOW_AXES];
} row_walk;

INLINE row_walk first_output_row(const patch *b)
{
    const row_walk row = {true, 0, b->out, {0}};
    return row;
}

INLINE void next_output_row(const filter *f, const patch *b, row_walk *row)
{
    ROLLED
    for (uint axis = 1, step = b->pixels[0]; axis < AXES_OF(b); step *= b->pixels[axis++]) {
        const bool goes_on = row->along[axis] + 1 < b->outputs[axis];
        const index_t moved = goes_on ? 1 : -(index_t)row->along[axis];
        row->along[axis] += (uint)moved;
        row->corner += (uint)moved * step;
        row->out = move_output(f, row->out, axis, moved);
        if (goes_on)
            return;
    }
    row->exists = false;
}
