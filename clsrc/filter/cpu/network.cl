/* Small windows of any shape on a CPU that cannot compile a graph for them. Neighbouring outputs along axis 0 fill the
 * lanes of a vector, and a network sorts all of each window's keys, whose distances are in the table.
 *
 * An absent key looks like a NaN here, so this takes a shrinking border only where NaNs are skipped. */
#include "clsrc/common/fetch.cl"
#include "clsrc/common/word.cl"
#include "clsrc/filter/cpu/load.cl"

#define WIRES NETWORK_WIRES
#include "generated/networks.cl"

#include "clsrc/sort/cpu/short/slices.cl"

#define OUTPUT_AHEAD 1024 /* bytes */

/* With a constant `count`, the compiler drops the comparators of the padding. */
INLINE void sort_few(local word_row *rows, global const KEY *corner, global const uint *distances, const uint count)
{
    word wire[WIRES / 2];
    UNROLLED
    for (uint i = 0; i < WIRES / 2; i++)
        wire[i].code = i < count ? UNALIGNED(keys, corner + distances[i]) : (codes)PADDING;
    half_network(wire);
    UNROLLED
    for (uint i = 0; i < WIRES / 2; i++)
        if (i < count)
            COPY_WORD(rows[i].all, wire[i]);
}

INLINE void sort_windows(local word_row *rows, global const KEY *corner, global const uint *distances, uint count)
{
    UNROLLED
    for (uint few = 2; few < WIRES / 2; few++)
        if (count == few) {
            sort_few(rows, corner, distances, few);
            return;
        }
    for (uint start = 0; start < count; start += WIRES) {
        word wire[WIRES];
        UNROLLED
        for (uint i = 0; i < WIRES; i++)
            wire[i].code = start + i < count ? UNALIGNED(keys, corner + distances[start + i]) : (codes)PADDING;
        if (count - start <= WIRES / 2)
            half_network(wire);
        else
            network(wire);
        write_slice(rows + start, wire);
    }
    merge_slices(rows, count);
}

INLINE results result_of_rows(const filter *f, local const word_row *rows, uint count)
{
    const missing_count none = {0, 0};
    window_ranks wanted = wanted_ranks(f, count, none);
    uint ranks = wanted.count, rank = wanted.rank;
    LANES_OF(CODE) lower, upper, has_result;
#if IS_FLOAT
    if (f->is_median && any(rows[count - 1].all.code > LAST_NUMBER)) {
        const LANES_OF(int) numbers = {count_sorted_numbers(rows, count)};
        ROLLED
        for (uint lane = 0; lane < LANES; lane++) {
            const missing_count missing = {count - (uint)numbers.lane[lane], 0};
            wanted = wanted_ranks(f, count, missing);
            ranks = wanted.count;
            rank = wanted.rank;
            lower.lane[lane] = rows[ranks > 0 ? rank : 0].lane.code[lane];
            upper.lane[lane] = rows[ranks > 0 ? rank + ranks - 1 : 0].lane.code[lane];
            has_result.lane[lane] = (CODE)ranks;
        }
        return if_any(has_result.all, median_between(lower.all, upper.all));
    }
#endif
    return ranks == 0   ? (results)NO_RESULT
           : ranks == 1 ? result_of(rows[rank].all.code)
                        : median_between(rows[rank].all.code, rows[rank + 1].all.code);
}

INLINE void store_results(global RESULT *to, index_t stride, uint count, results made)
{
    if (stride == 1 && count >= LANES) {
        UNALIGNED(results, to) = made;
        return;
    }
    const LANES_OF(RESULT) each = {made};
    ROLLED
    for (uint lane = 0; lane < min(count, (uint)LANES); lane++)
        to[(distance_t)(lane * stride)] = each.lane[lane];
}

KERNEL_OF_GROUP clrs_kernel(FILTER_BUFFERS, global uint *scratch, const ranked_numbers numbers)
{
    LOCAL_ARRAY(word_row, rows, MOST_NETWORK_KEYS);
    global const patch_layout *const layout = (global const patch_layout *)table;
    const grid_numbers *const grid = &numbers.grid;
    const filter f = OPEN_FILTER(grid);
    const axis_numbers *const axes = grid->axes;
    const uint worker = get_group_id(0), count = layout->key_count;
    global KEY *const pixels = (global KEY *)(scratch + (index_t)worker * numbers.scratch_words);

    /* Each work-group is a worker. Its patches are neighbours, which the CPU fetches ahead best. */
    const share mine = share_of(numbers.end_patch - numbers.first_patch);
    uint unpolled = 0;
    for (index_t number = mine.from; number < mine.to && !stops_before(&unpolled, layout->pixel_count); number++) {
        const patch b = locate_patch(&f, layout, numbers.first_patch + number);
        const uint height = AXES_OF(&b) > 1 ? b.outputs[1] : 1, depth = AXES_OF(&b) > 2 ? b.outputs[2] : 1;
        load_pixels(&f, &b, layout->pixel_count, pixels);
        for (uint line = 0; line < height * depth; line++) {
            const uint y = line % height, z = line / height;
            global const KEY *const corner = pixels + (z * layout->pixels[1] + y) * layout->pixels[0];
            const index_t out_at = b.out.at + y * axes[1].out_stride + z * axes[2].out_stride;
            for (uint x = 0; x < b.outputs[0]; x += LANES) {
                FETCH_AHEAD(out + (index_t)(out_at + x), OUTPUT_AHEAD);
                sort_windows(rows, corner + x, KEYS_OF(layout), count);
                store_results(out + (index_t)(out_at + x * axes[0].out_stride), axes[0].out_stride, b.outputs[0] - x,
                              result_of_rows(&f, rows, count));
            }
        }
    }
}
