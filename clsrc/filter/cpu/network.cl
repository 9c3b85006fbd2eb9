/* Small windows of any shape on a CPU that has no graph for them. Neighbouring outputs along axis 0 fill the lanes of a
 * vector, and a network sorts all of each window's keys, whose distances are in the table. */
#include "clsrc/filter/cpu/lane_bits.cl"
#include "clsrc/filter/cpu/rows.cl"
#include "clsrc/sort/cpu/short/lanes.cl"

#define WIRES NETWORK_WIRES
STATIC_ASSERT(networks_are_named_for_16_wires, WIRES == 16);
#include "generated/networks.cl"

#include "clsrc/sort/cpu/short/slices.cl"

/* The windows of a batch. */
typedef struct {
    global const KEY *corner;
    global const uint *distances;
    uint keys, width;
    window_batch *batch;
} window_row;

/* `count` is a constant. */
INLINE void sort_few(local word_row *rows, global const KEY *corner, const uint *distances, const uint count)
{
    word wire[WIRES / 2];
    UNROLLED
    for (uint i = 0; i < WIRES / 2; i++)
        if (i < count)
            wire[i].code = UNALIGNED(keys, corner + distances[i]);
#define IF_OF(wires)                                                                                                   \
    if (count == wires)                                                                                                \
    network_of_##wires(wire)
    IF_OF(2);
    IF_OF(3);
    IF_OF(4);
    IF_OF(5);
    IF_OF(6);
    IF_OF(7);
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
            network_of_8(wire);
        else
            network(wire);
        write_slice(rows + start, wire);
    }
    merge_slices(rows, count);
}

INLINE void take_ranks(local const word_row *rows, const window_row *row, size_t x, const window_ranks *wanted)
{
    UNALIGNED_IN(private, keys, row->batch->lower + x) = rows[wanted->rank].all.code;
    if (wanted->count == 2)
        UNALIGNED_IN(private, keys, row->batch->upper + x) = rows[wanted->rank + 1].all.code;
}

/* For a batch without missing keys. False if its windows have too many keys for a loop of their own. */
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
INLINE uchar16 count_numbers(const filter *f, const window_row *row, global const uchar *missing)
{
    uchar16 numbers = (uchar)row->keys, reasons = 0;
    ROLLED
    for (uint i = 0; i < row->keys; i++) {
        const uchar16 next = UNALIGNED(uchar16, missing + row->distances[i]);
        numbers += as_uchar16(next != (uchar)0);
        reasons |= next;
    }
    return (reasons & (uchar)(f->skip_nan ? 0 : IS_NAN)) != (uchar)0 ? (uchar16)0 : numbers;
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

/* For sorted windows that may want different ranks. Along a border, or away from missing keys, they do not. */
INLINE void take_own_ranks(local const word_row *rows, const window_row *row, size_t x, uchar16 numbers,
                           local const window_ranks *by_numbers)
{
    const union {
        uchar16 all;
        uchar lane[16];
    } each = {numbers};
    if ((lane_bits(numbers != each.lane[0]) & ((1u << LANES) - 1)) == 0) {
        const window_ranks wanted = by_numbers[each.lane[0]];
        UNALIGNED_IN(private, keys, row->batch->lower + x) = rows[wanted.rank].all.code;
        UNALIGNED_IN(private, keys, row->batch->upper + x) = rows[wanted.rank + wanted.count / 2].all.code;
        UNALIGNED_IN(private, VECTOR(uchar), row->batch->ranks + x) = (uchar)wanted.count;
        UNROLLED
        for (uint part = 0; part < 4; part++)
            UNALIGNED_IN(private, VECTOR(uint), row->batch->weight[part] + x) = wanted.weight[part];
        return;
    }
    ROLLED
    SCALAR_LOOP
    for (uint lane = 0; lane < LANES; lane++) {
        local const window_ranks *const wanted = &by_numbers[each.lane[lane]];
        row->batch->lower[x + lane] = rows[wanted->rank].lane.code[lane];
        row->batch->upper[x + lane] = rows[wanted->rank + wanted->count / 2].lane.code[lane];
        NOTE_WANTED(row->batch, x + lane, *wanted);
    }
}

typedef struct {
    word_row rows[MOST_NETWORK_KEYS];
    window_ranks by_numbers[MOST_NETWORK_KEYS + 1];
} workspace;

/* `missing` begins at the windows' corner, and is null if the batch has no gaps. */
INLINE void fill_batch(const filter *f, const window_row *row, global const uchar *missing, const window_ranks *whole,
                       local workspace *own)
{
    if (!missing && find_ranks_of_few(own->rows, row, whole))
        return;
    ROLLED
    for (size_t x = 0; x < row->width; x += LANES) {
        sort_windows(own->rows, row->corner + x, row->distances, row->keys);
        if (missing)
            take_own_ranks(own->rows, row, x, count_numbers(f, row, missing + x), own->by_numbers);
        else
            take_ranks(own->rows, row, x, whole);
    }
}

KERNEL_OF_GROUP clrs_kernel(FILTER_BUFFERS, global uint *scratch, const ranked_numbers numbers)
{
    LOCAL_ARRAY(workspace, own, 1);
    window_batch batch;
    global const cpu_layout *const all = (global const cpu_layout *)table;
    global const patch_layout *const layout = &all->patch;
    const filter f = OPEN_FILTER(&numbers.grid);
    const uint worker = worker_id(&numbers), count = layout->pixel_count;
    global uchar *memory = (global uchar *)(scratch + (index_t)worker * numbers.scratch_words);
    global KEY *const pixels = take_bytes(&memory, count * KEY_SIZE);
    global uchar *const missing = memory;
    const window_ranks whole = ranks_of_whole(&f, layout->key_count);
    bool has_list = false;

    const share mine = share_of_patches(&numbers, worker);
    uint unpolled = 0;
    for (index_t number = mine.from; number < mine.to && !stops_before(&unpolled, count); number++) {
        const patch b = locate_patch(&f, layout, number);
        const bool has_gaps = leaves_gaps(&f, &whole, load_pixels(&f, &b, all->has_channels, count, pixels, missing));
        if (has_gaps)
            replace_missing(pixels, missing, count, GREATEST_PIXEL);
        if (has_gaps && !has_list)
            list_wanted_ranks(&f, layout->key_count, own->by_numbers);
        has_list |= has_gaps;

        for (row_walk walk = first_output_row(&b, all->has_channels); walk.exists; next_output_row(&f, &b, &walk)) {
            output_line to = line_from(&f, walk.out, 0);
            for (uint x = 0; x < walk.width; x += BATCH) {
                const window_row row = {pixels + walk.corner + x, LISTS_OF(all), layout->key_count,
                                        min(walk.width - x, (uint)BATCH), &batch};
                fill_batch(&f, &row, has_gaps ? missing + walk.corner + x : 0, &whole, own);
                store_batch(&f, &to, row.width, &batch, &whole, has_gaps);
            }
        }
    }
}
