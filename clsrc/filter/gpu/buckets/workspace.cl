/* What the steps of buckets.cl hand to one another. */
#pragma once
#include "clsrc/filter/ranked/patch.cl"

#include "clsrc/filter/gpu/buckets/parameters.h"

#define NAN_BUCKET (BUCKETS - 2)
#define ABSENT_BUCKET (BUCKETS - 1)

#if BUCKETS <= 256
typedef uchar bucket_number;
typedef uchar4 four_buckets;
#else
typedef ushort bucket_number;
typedef ushort4 four_buckets;
#endif
typedef UNSIGNED(PIXEL_NUMBER_SIZE) pixel_number;

/* An output has a query for each rank that it may need, or 0 where it needs none. A pending one says where in which
 * bucket its key is: behind so many other keys of the window, from the bucket's nearer end. A found one has its pixel.
 */
#define QUERIES (IS_QUANTILE || MEDIAN == MEDIAN_MEAN ? 2 : 1)
#define OUTPUT_WORDS (QUERIES + IS_QUANTILE) /* a quantile's weight also needs the count of missing keys */
#define PENDING (1u << 31)
#define FOUND (1u << 30)
#define FROM_THE_END (1u << 30)
#define BEHIND_BITS 20
#define BUCKET_IN(query) ((query) >> BEHIND_BITS & (BUCKETS - 1))

/* Set in a bucket's size once a query lies in it. */
#define WANTED (1u << 31)

#define SCAN_CHUNK 16

typedef struct {
    const filter *f;
    global const bucket_layout *layout;
    patch b;
    bool is_inside;                /* the input, so that no border applies */
    place first;                   /* of its pixel 0, if so */
    uint reciprocals[WINDOW_AXES]; /* UINT_MAX / pixels */

    global bucket_number *buckets; /* of each pixel */
    global uint *queries;          /* OUTPUT_WORDS for each output, with the patch's lines fastest */

    local CODE *splitters; /* bucket i has the keys above splitter i - 1, up to splitter i */
    local uint *sizes;     /* of each bucket */
    local uint *sums;      /* one for each bucket, for any step's use */
    local uint *chunk_sums;
    local uint *region; /* BUCKETS * LINES words, for any step's use */
} workspace;

/* NVIDIA's compiler takes two or three instructions for an address that one multiplication gives, unless it does not
 * know the factor. */
#define UNKNOWN_FACTOR(factor) ((uint)(factor) * (PTX_CAPABILITY ? OPAQUE_ONE : 1))
#define ELEMENT_OF(type, array, i) (*(global const type *)((global const uchar *)(array) + bytes_of(i, sizeof(type))))

INLINE size_t bytes_of(uint count, uint size)
{
#if PTX_CAPABILITY
    ulong bytes;
    __asm__("mul.wide.u32 %0, %1, %2;" : "=l"(bytes) : "r"(count), "r"(UNKNOWN_FACTOR(size)));
    return bytes;
#else
    return (size_t)count * size;
#endif
}

INLINE void open_patch(workspace *w, index_t number)
{
    w->b = locate_patch(w->f, &w->layout->patch, number);
    w->first = w->b.in;
    w->is_inside = true;
    UNROLLED
    for (uint i = 0; i < WINDOW_AXES; i++) {
        w->is_inside = w->is_inside && is_inside(w->b.start[i], w->b.pixels[i], w->f->grid->axes[i].inputs);
        w->reciprocals[i] = UINT_MAX / w->b.pixels[i];
        step_input(w->f, &w->first, i, w->b.start[i]);
    }
}

/* Finds what find_pixel would, far sooner, in a patch that is inside. */
INLINE void find_inside(const workspace *w, uint pixel, place *found)
{
    found->at = w->first.at;
    found->mask_at = w->first.mask_at;
    UNROLLED
    for (int i = 0; i < SLIDING_AXIS; i++) {
        const uint estimate = mul_hi(pixel, w->reciprocals[i]), pixels = w->b.pixels[i];
        const uint rest = estimate + (pixel - estimate * pixels >= pixels);
        step_input(w->f, found, i, pixel - rest * pixels);
        pixel = rest;
    }
    step_input(w->f, found, SLIDING_AXIS, pixel);
}

INLINE KEY value_of(const workspace *w, uint pixel)
{
    place found;
    if (w->is_inside)
        find_inside(w, pixel, &found);
    else
        found = find_pixel(w->f, &w->b, pixel);
    return load_pixel(w->f, found);
}

/* The outputs of a patch that a work-item takes where they need not be in any order: in every `line_step`-th line from
 * `line` on, every `step`-th from `along` on. */
typedef struct {
    uint line, line_step, along, step;
} own_outputs;

/* Neighbouring work-items take a block of outputs, whose results are likelier to share a bucket than those of a row. */
INLINE own_outputs deal_outputs(const workspace *w)
{
    enum { DOWN = 4 * LINES <= GROUP && LINES >= 8 ? 4 : 1, ACROSS = DOWN > 1 ? 8 : LINES };
    const uint me = ITEM_ID;
    const own_outputs in_turn = {0, 1, me, GROUP};
    const own_outputs in_blocks = {me % ACROSS + me % (DOWN * LINES) / (DOWN * ACROSS) * ACROSS, LINES,
                                   me / ACROSS % DOWN + me / (DOWN * LINES) * DOWN, GROUP / LINES};
    if (WINDOW_AXES == 1 || w->layout->is_end_to_end)
        return in_turn;
    return in_blocks;
}

/* A bucket between two equal splitters has only that key, and so needs no search. */
INLINE bool is_uniform(const workspace *w, uint bucket)
{
    return bucket > 0 && w->splitters[bucket - 1] == w->splitters[bucket];
}

/* The keys of a window, by their distances from its first pixel. */
typedef struct {
    global const uint *bits;
    uint reach;
} member_set;

INLINE member_set members_of_window(const workspace *w)
{
    const member_set members = {(global const uint *)w->layout + w->layout->members_at, w->layout->patch.reach};
    return members;
}

/* 1 or 0. */
INLINE uint is_member(const member_set *members, uint distance)
{
    if (IS_INTERVAL)
        return distance < members->reach;
    const uint at = min(distance, members->reach); /* the bit at `reach` is clear */
    const uint word = ELEMENT_OF(uint, members->bits, at / 32);
    /* The first form becomes a funnel shift, which Oclgrind lacks. */
    return PTX_CAPABILITY ? word << at % 32 >> 31 : word >> ~at % 32 & 1;
}

/* Replaces each of the `sums` with the total of those before it. */
INLINE void accumulate_sums(const workspace *w)
{
    SYNC();
    for (uint chunk = ITEM_ID; chunk < BUCKETS / SCAN_CHUNK; chunk += GROUP) {
        uint total = 0;
        for (uint i = 0; i < SCAN_CHUNK; i++) {
            const uint term = w->sums[chunk * SCAN_CHUNK + i];
            w->sums[chunk * SCAN_CHUNK + i] = total;
            total += term;
        }
        w->chunk_sums[chunk] = total;
    }
    SYNC();
    for (uint i = ITEM_ID; i < BUCKETS; i += GROUP) {
        uint total = w->sums[i];
        for (uint chunk = 0; chunk < i / SCAN_CHUNK; chunk++)
            total += w->chunk_sums[chunk];
        w->sums[i] = total;
    }
    SYNC();
}
