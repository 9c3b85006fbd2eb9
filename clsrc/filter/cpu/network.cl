/* Small windows of any shape on a CPU that has no graph for them. Neighbouring outputs along axis 0 fill the lanes of a
 * vector, and a network sorts all of each window's keys, whose distances are in the table. */
#include "clsrc/common/word.cl"
#include "clsrc/filter/cpu/rows.cl"

#define WIRES NETWORK_WIRES
#include "generated/networks.cl"

#include "clsrc/sort/cpu/short/slices.cl"

/* A row of windows, and where the pixels of their wanted ranks go. */
typedef struct {
    global const KEY *corner;
    global const uint *distances;
    uint keys, width;
    global KEY *lower, *upper;
} window_row;

/* With a constant `count`, the compiler drops the comparators of the padding. */
INLINE void sort_few(local word_row *rows, global const KEY *corner, const uint *distances, const uint count)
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

INLINE void take_ranks(local const word_row *rows, const window_row *row, size_t x, const window_ranks *wanted)
{
    UNALIGNED(keys, row->lower + x) = rows[wanted->rank].all.code;
    if (wanted->count == 2)
        UNALIGNED(keys, row->upper + x) = rows[wanted->rank + 1].all.code;
}

/* For a row without missing keys. False if its windows have too many keys for a loop of their own. */
INLINE bool find_ranks_of_few(local word_row *rows, const window_row *row, const window_ranks *wanted)
{
    UNROLLED
    for (uint few = 2; few < WIRES / 2; few++)
        if (row->keys == few) {
            uint distances[WIRES / 2];
            UNROLLED
            for (uint i = 0; i < WIRES / 2; i++)
                distances[i] = i < few ? row->distances[i] : 0;
            ROLLED
            for (size_t x = 0; x < row->width; x += LANES) {
                sort_few(rows, row->corner + x, distances, few);
                take_ranks(rows, row, x, wanted);
            }
            return true;
        }
    return false;
}

/* How many keys each window's result is taken of, or 0 if a NaN spreads. */
INLINE VECTOR(uchar) count_numbers(const filter *f, const window_row *row, global const uchar *missing)
{
    uchar16 numbers = (uchar)row->keys, reasons = 0;
    ROLLED
    for (uint i = 0; i < row->keys; i++) {
        const uchar16 next = UNALIGNED(uchar16, missing + row->distances[i]);
        numbers += as_uchar16(next != (uchar)0);
        reasons |= next;
    }
    numbers = (reasons & (uchar)(f->skip_nan ? 0 : IS_NAN)) != (uchar)0 ? (uchar16)0 : numbers;
    return UNALIGNED_IN(private, VECTOR(uchar), &numbers);
}

/* The ranks that windows want, by how many keys their results are taken of. */
INLINE void list_wanted_ranks(const filter *f, uint count, local window_ranks *wanted)
{
    ROLLED
    for (uint numbers = 0; numbers <= count; numbers++) {
        const missing_count missing = {0, count - numbers};
        wanted[numbers] = wanted_ranks(f, count, missing);
        wanted[numbers].rank = wanted[numbers].count ? wanted[numbers].rank : 0;
    }
}

/* For sorted windows that want different ranks. */
INLINE void take_own_ranks(local const word_row *rows, const window_row *row, size_t x, global const uchar *numbers,
                           local const window_ranks *by_numbers)
{
    UNROLLED
    for (uint lane = 0; lane < LANES; lane++) {
        local const window_ranks *const wanted = &by_numbers[numbers[lane]];
        row->lower[x + lane] = rows[wanted->rank].lane.code[lane];
        row->upper[x + lane] = rows[wanted->rank + wanted->count / 2].lane.code[lane];
    }
}

/* `numbers` is null if all the windows are `whole`. */
INLINE void store_row(const filter *f, place to, const window_row *row, const window_ranks *whole,
                      global const uchar *numbers, local const window_ranks *by_numbers)
{
    weights weight;
    UNROLLED
    for (uint i = 0; i < 4; i++)
        weight.part[i] = whole->weight[i];
    ROLLED
    for (uint x = 0; x < row->width; x += LANES) {
        LANES_OF(uchar) ranks;
        if (numbers) {
            LANES_OF(uint) parts[4];
            UNROLLED
            for (uint lane = 0; lane < LANES; lane++) {
                local const window_ranks *const wanted = &by_numbers[numbers[x + lane]];
                ranks.lane[lane] = wanted->count;
                UNROLLED
                for (uint i = 0; i < 4; i++)
                    parts[i].lane[lane] = wanted->weight[i];
            }
            UNROLLED
            for (uint i = 0; i < 4; i++)
                weight.part[i] = parts[i].all;
        }
        const codes lower = UNALIGNED(keys, row->lower + x), upper = UNALIGNED(keys, row->upper + x);
        const results made = f->is_quantile ? quantile_between(lower, upper, &weight) : median_between(lower, upper);
        if (numbers)
            store_with_gaps(f, move_output(f, to, 0, x), row->width - x, made, ranks.all);
        else
            store_results(f, move_output(f, to, 0, x), row->width - x, made);
    }
}

KERNEL_OF_GROUP clrs_kernel(FILTER_BUFFERS, global uint *scratch, const ranked_numbers numbers)
{
    typedef struct {
        word_row rows[MOST_NETWORK_KEYS];
        window_ranks by_numbers[MOST_NETWORK_KEYS + 1];
    } workspace;
    LOCAL_ARRAY(workspace, own, 1);
    global const cpu_layout *const all = (global const cpu_layout *)table;
    global const patch_layout *const layout = &all->patch;
    const filter f = OPEN_FILTER(&numbers.grid);
    const uint worker = worker_id(&numbers), count = layout->pixel_count, width = layout->outputs[0];
    global uchar *memory = (global uchar *)(scratch + (index_t)worker * numbers.scratch_words);
    global KEY *const pixels = take_bytes(&memory, count * KEY_SIZE);
    global uchar *const missing = take_bytes(&memory, count), *const counted = take_bytes(&memory, width);
    window_row row = {pixels, LISTS_OF(all), layout->key_count};
    row.lower = take_bytes(&memory, width * KEY_SIZE);
    row.upper = take_bytes(&memory, width * KEY_SIZE);
    const missing_count none = {0, 0};
    const window_ranks whole = wanted_ranks(&f, row.keys, none);
    bool has_list = false;

    const share mine = share_of_patches(&numbers, worker);
    uint unpolled = 0;
    for (index_t number = mine.from; number < mine.to && !stops_before(&unpolled, count); number++) {
        const patch b = locate_patch(&f, layout, number);
        const bool has_gaps = load_pixels(&f, &b, count, pixels, missing) || f.has_mask_out || whole.count == 0;
        if (has_gaps)
            replace_missing(pixels, missing, count, GREATEST_PIXEL);
        if (has_gaps && !has_list)
            list_wanted_ranks(&f, row.keys, own->by_numbers);
        has_list |= has_gaps;

        row.width = b.outputs[0];
        for (row_walk walk = first_output_row(&b); walk.exists; next_output_row(&f, &b, &walk)) {
            row.corner = pixels + walk.corner;
            const bool is_done = !has_gaps && find_ranks_of_few(own->rows, &row, &whole);
            ROLLED
            for (size_t x = 0; !is_done && x < row.width; x += LANES) {
                sort_windows(own->rows, row.corner + x, row.distances, row.keys);
                if (has_gaps) {
                    UNALIGNED(VECTOR(uchar), counted + x) = count_numbers(&f, &row, missing + walk.corner + x);
                    take_own_ranks(own->rows, &row, x, counted + x, own->by_numbers);
                } else {
                    take_ranks(own->rows, &row, x, &whole);
                }
            }
            if (has_gaps || whole.count == 2)
                store_row(&f, walk.out, &row, &whole, has_gaps ? counted : 0, own->by_numbers);
            else
                store_pixels(&f, walk.out, row.width, row.lower);
        }
    }
}
