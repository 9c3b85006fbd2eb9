/* The frame of a GPU's kernels for large windows: a work-group loads a patch and sorts it. The includer defines
 * EXTRA_WORDS, REGISTERS, and filter_patch, which makes the patch's outputs. */
#pragma once
#include "clsrc/filter/ranked/patch.cl"

/* A work-group's memory: local if the patch fits, and otherwise its own part of a scratch buffer. */
typedef struct {
    SPACE uint
        *region; /* the pixels' values, and once they have been read for the last time, whatever is needed next */
    SPACE pixel_index *order; /* the pixel of each rank */
    SPACE pixel_index *spare;
    local uint *extra; /* EXTRA_WORDS, which are local in either case */
} workspace;

INLINE void filter_patch(const filter *f, global const patch_layout *layout, const patch *b, const workspace *memory);

/* Lists the pixels from `first` on in order, by counting for each how many come before it. */
INLINE void sort_slice(SPACE const KEY *values, uint count, uint first, SPACE pixel_index *order)
{
    KEY value[ITEM_PIXELS];
    uint before[ITEM_PIXELS];
    UNROLLED
    for (uint i = 0; i < ITEM_PIXELS; i++) {
        value[i] = first + i < count ? values[first + i] : HIDDEN_IF_BYTE(GREATEST_PIXEL);
        before[i] = i;
        UNROLLED
        for (uint j = 0; j < ITEM_PIXELS; j++)
            if (j < i) {
                before[j] += value[i] < value[j];
                before[i] -= value[i] < value[j];
            }
    }
    UNROLLED
    for (uint i = 0; i < ITEM_PIXELS; i++)
        if (first + i < count)
            order[first + before[i]] = first + i;
}

/* Writes ITEM_PIXELS indices from `first` on, of the merge of the two runs of `width` that hold `first`. */
INLINE void merge_slice(SPACE const KEY *values, uint count, uint width, uint first, SPACE const pixel_index *from,
                        SPACE pixel_index *to)
{
    const uint start = first - first % (2 * width), middle = min(start + width, count),
               end = min(middle + width, count);

    /* Search for how much of the left run comes before `first`. */
    uint left = first - start > end - middle ? first - (end - middle) : start;
    for (uint limit = min(first, middle); left < limit;) {
        const uint probe = (left + limit) / 2;
        if (values[from[probe]] <= values[from[middle + first - probe - 1]])
            left = probe + 1;
        else
            limit = probe;
    }

    uint right = middle + first - left;
    uint left_pixel = from[min(left, end - 1)], right_pixel = from[min(right, end - 1)];
    KEY left_value = values[left_pixel], right_value = values[right_pixel];
    for (uint at = first; at < min(first + ITEM_PIXELS, end); at++) {
        const bool takes_left = right >= end || (left < middle && left_value <= right_value);
        to[at] = takes_left ? left_pixel : right_pixel;
        left += takes_left;
        right += !takes_left;
        const uint pixel = from[min(takes_left ? left : right, end - 1)];
        const KEY value = values[pixel];
        left_pixel = takes_left ? pixel : left_pixel;
        left_value = takes_left ? value : left_value;
        right_pixel = takes_left ? right_pixel : pixel;
        right_value = takes_left ? right_value : value;
    }
}

/* A merge sort of the pixels' numbers, which leaves their values where they are. */
INLINE void sort_pixels(workspace *memory, uint count)
{
    SPACE const KEY *const values = (SPACE const KEY *)memory->region;
    for (uint first = ITEM_ID * ITEM_PIXELS; first < count; first += GROUP * ITEM_PIXELS)
        sort_slice(values, count, first, memory->order);
    for (uint width = ITEM_PIXELS; width < count; width *= 2) {
        SYNC();
        SPACE pixel_index *const runs = memory->order;
        memory->order = memory->spare;
        memory->spare = runs;
        for (uint first = ITEM_ID * ITEM_PIXELS; first < count; first += GROUP * ITEM_PIXELS)
            merge_slice(values, count, width, first, runs, memory->order);
    }
}

KERNEL_WITHIN(REGISTERS)
clrs_kernel(FILTER_BUFFERS, global uint *scratch, const ranked_numbers numbers)
{
    global const patch_layout *const layout = (global const patch_layout *)table;
    const filter f = OPEN_FILTER(&numbers.grid);
    const uint worker = worker_id(&numbers);
    const uint count = layout->pixel_count;
    LOCAL_VARIABLE uint extra[EXTRA_WORDS];
#if LOCAL_PIXELS
    LOCAL_VARIABLE uint region[LOCAL_REGION] __attribute__((aligned(8)));
    LOCAL_VARIABLE pixel_index indices[2 * LOCAL_PIXELS];
#else
    global uint *const region = scratch + (index_t)worker * numbers.scratch_words;
    global pixel_index *const indices = region + layout->region_words;
#endif
    for (index_t number = first_patch_of(&numbers, worker); number < numbers.end_patch; number += numbers.workers) {
        const patch b = locate_patch(&f, layout, number);
        workspace memory = {region, indices, indices + count, extra};
        SYNC();
        for (uint pixel = ITEM_ID; pixel < count; pixel += GROUP)
            ((SPACE KEY *)region)[pixel] = load_pixel(&f, find_pixel(&f, &b, pixel));
        SYNC();
        sort_pixels(&memory, count);
        SYNC();
        filter_patch(&f, layout, &b, &memory);
        END_SYNCED_BRANCH();
    }
}
