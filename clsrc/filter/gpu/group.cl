/* The frame of a GPU's kernels for large windows: a work-group loads a block and sorts it. The includer defines
 * EXTRA_WORDS, and filter_block, which makes the block's outputs. */
#include "clsrc/filter/ranked/block.cl"

/* A work-group's memory: local if the block fits, and otherwise its own part of a scratch buffer. */
typedef struct {
    SPACE uint *region; /* the cells' values, and once they have been read for the last time, whatever is needed next */
    SPACE ordinal *order; /* the cell of each rank */
    SPACE ordinal *spare;
    local uint *extra; /* EXTRA_WORDS, which are local in either case */
} workspace;

INLINE void filter_block(global const KEY *in, global RESULT *out, const grid_numbers *grid,
                         global const block_layout *layout, const block *b, const workspace *memory);

/* Lists the cells from `first` on in order, by counting for each how many come before it. */
INLINE void sort_chunk(SPACE const KEY *values, uint count, uint first, SPACE ordinal *order)
{
    KEY value[CHUNK];
    uint before[CHUNK];
    UNROLLED
    for (uint i = 0; i < CHUNK; i++) {
        value[i] = first + i < count ? values[first + i] : HIDDEN_IF_BYTE(GREATEST_CELL);
        before[i] = i;
        UNROLLED
        for (uint j = 0; j < CHUNK; j++)
            if (j < i) {
                before[j] += value[i] < value[j];
                before[i] -= value[i] < value[j];
            }
    }
    UNROLLED
    for (uint i = 0; i < CHUNK; i++)
        if (first + i < count)
            order[first + before[i]] = first + i;
}

/* Writes CHUNK ordinals from `first` on, of the merge of the two runs of `width` that hold `first`. */
INLINE void merge_chunk(SPACE const KEY *values, uint count, uint width, uint first, SPACE const ordinal *from,
                        SPACE ordinal *to)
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
    uint left_cell = from[min(left, end - 1)], right_cell = from[min(right, end - 1)];
    KEY left_value = values[left_cell], right_value = values[right_cell];
    for (uint at = first; at < min(first + CHUNK, end); at++) {
        const bool takes_left = right >= end || (left < middle && left_value <= right_value);
        to[at] = takes_left ? left_cell : right_cell;
        left += takes_left;
        right += !takes_left;
        const uint cell = from[min(takes_left ? left : right, end - 1)];
        const KEY value = values[cell];
        left_cell = takes_left ? cell : left_cell;
        left_value = takes_left ? value : left_value;
        right_cell = takes_left ? right_cell : cell;
        right_value = takes_left ? right_value : value;
    }
}

/* A merge sort of the cells' numbers, which leaves their values where they are. */
INLINE void sort_cells(workspace *memory, uint count)
{
    SPACE const KEY *const values = (SPACE const KEY *)memory->region;
    for (uint first = ITEM_ID * CHUNK; first < count; first += GROUP * CHUNK)
        sort_chunk(values, count, first, memory->order);
    for (uint width = CHUNK; width < count; width *= 2) {
        SYNC();
        SPACE ordinal *const runs = memory->order;
        memory->order = memory->spare;
        memory->spare = runs;
        for (uint first = ITEM_ID * CHUNK; first < count; first += GROUP * CHUNK)
            merge_chunk(values, count, width, first, runs, memory->order);
    }
}

KERNEL_OF_GROUP clrs_kernel(global const KEY *restrict in, global RESULT *restrict out,
                            global const uint *restrict table, global uint *scratch, const ranked_numbers numbers)
{
    global const block_layout *const layout = (global const block_layout *)table;
    const grid_numbers *const grid = &numbers.grid;
    const uint worker = worker_id(&numbers);
    const uint count = layout->cell_count;
    local uint extra[EXTRA_WORDS];
#if LOCAL_CELLS
    local uint region[LOCAL_REGION] __attribute__((aligned(8)));
    local ordinal ordinals[2 * LOCAL_CELLS];
#else
    global uint *const region = scratch + (index_t)worker * numbers.scratch_words;
    global ordinal *const ordinals = region + layout->region_words;
#endif
    for (index_t number = first_block_of(&numbers, worker); number < numbers.end_block; number += numbers.workers) {
        const block b = locate_block(grid, layout, number);
        workspace memory = {region, ordinals, ordinals + count, extra};
        SYNC();
        for (uint cell = ITEM_ID; cell < count; cell += GROUP)
            ((SPACE KEY *)region)[cell] = load_cell(in, grid, find_cell(grid, &b, cell));
        SYNC();
        sort_cells(&memory, count);
        SYNC();
        filter_block(in, out, grid, layout, &b, &memory);
        END_SYNCED_BRANCH();
    }
}
