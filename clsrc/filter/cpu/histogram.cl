/* Large rectangles of 8-bit keys on a CPU, at a cost that does not depend on their size, after Perreault and Hebert.
 *
 * Each column of the patch has histograms of its keys in the window's rows: a coarse one of their upper four bits, and
 * for each bin of that a fine one of the lower four. A step to the right adds one column's coarse histogram to the
 * window's and takes one away. A fine histogram of the window catches up only when a wanted rank falls in it. All are
 * cumulative and fill a vector, so the bin of a rank is the number of lanes that do not exceed it. */
#include "clsrc/filter/cpu/lane_bits.cl"
#include "clsrc/filter/cpu/store.cl"

#define ALL_BINS (short16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)

/* Each kind of histogram is an array with one for each column, so that catching up reads on through memory. */
typedef struct {
    global short16 *coarse;
    global short16 *fine; /* for bin 0, and `pitch` further on for each next */
    uint pitch;
    uint count;
} column_histograms;

/* `change` is 1 for a row that enters the windows, and -1 for one that leaves. A missing key has the bin BINS, which
 * the coarse histogram does not count. */
INLINE void count_row(const column_histograms *columns, global const KEY *restrict values,
                      global const uchar *restrict missing, local const short16 *restrict stairs, short change)
{
    ROLLED
    SCALAR_LOOP
    for (size_t x = 0; x < columns->count; x++) {
        const uint key = missing && missing[x] ? BINS * BINS : (uchar)(values[x] ^ LEAST_PIXEL);
        columns->coarse[x] += stairs[key / BINS] * change;
        columns->fine[key / BINS * columns->pitch + x] += stairs[key % BINS] * change;
    }
}

/* The fine histograms of the window, each as it was at some place in the row. */
typedef struct {
    int16 counts[BINS];
    int at[BINS];
} fine_histograms;

INLINE int16 sum_columns(global const short16 *first, uint count)
{
    int16 sum = 0;
    ROLLED
    for (size_t i = 0; i < count; i++)
        sum += convert_int16(first[i]);
    return sum;
}

INLINE uint bins_within(int16 counts, uint rank)
{
    return BINS - popcount(lane_bits(convert_char16(counts > (int)rank)));
}

/* The key of a rank in the window whose first column is `x`. `below` has 0 and then its coarse histogram. */
INLINE KEY find_key(const column_histograms *columns, local fine_histograms *fine, int x, int width, int16 coarse,
                    local const int *below, uint rank)
{
    const uint bin = bins_within(coarse, rank);
    global const short16 *const of_bin = columns->fine + bin * columns->pitch;
    int16 counts = fine->counts[bin];
    if (2 * (x - fine->at[bin]) > width) {
        counts = sum_columns(of_bin + x, width);
    } else {
        ROLLED
        for (int left = fine->at[bin]; left < x; left++)
            counts += convert_int16(of_bin[left + width] - of_bin[left]);
    }
    fine->counts[bin] = counts;
    fine->at[bin] = x;
    return (KEY)(bin * BINS + bins_within(counts, rank - below[bin])) ^ LEAST_PIXEL;
}

typedef struct {
    fine_histograms fine;
    short16 stairs[BINS + 1]; /* the histogram of one key in each bin */
    int below[2 * BINS];
} workspace;

/* `has_missing` says whether any key of the patch has been so far. */
INLINE void filter_row(const filter *f, output_line to, uint outputs, uint width, uint count,
                       const column_histograms *columns, bool has_missing, local workspace *own)
{
    for (uint bin = 0; bin < BINS; bin++)
        own->fine.at[bin] = -(int)width;
    int16 coarse = sum_columns(columns->coarse, width);
    const window_ranks whole = ranks_of_whole(f, count);
    const bool has_gaps = leaves_gaps(f, &whole, has_missing);
    window_batch batch;
    last_wanted wanted = {{0, 0}, whole};
    local const int *const below = own->below + BINS - 1;
    for (uint first = 0; first < outputs; first += BATCH) {
        const uint batched = min(outputs - first, (uint)BATCH);
        ROLLED
        for (uint i = 0, x = first; i < batched; i++, x++) {
            UNALIGNED_IN(local, int16, own->below + BINS) = coarse;
            if (has_gaps) {
                const missing_count missing = {0, count - coarse.sf};
                update_wanted(f, count, missing, &wanted);
                NOTE_WANTED(&batch, i, wanted.ranks);
            }
            if (wanted.ranks.count > 0)
                batch.lower[i] = batch.upper[i] =
                    find_key(columns, &own->fine, x, width, coarse, below, wanted.ranks.rank);
            if (wanted.ranks.count > 1)
                batch.upper[i] = find_key(columns, &own->fine, x, width, coarse, below, wanted.ranks.rank + 1);
            coarse += convert_int16(columns->coarse[x + width] - columns->coarse[x]);
        }
        store_batch(f, &to, batched, &batch, &whole, has_gaps);
    }
}

KERNEL_OF_GROUP clrs_kernel(FILTER_BUFFERS, global uint *scratch, const ranked_numbers numbers)
{
    LOCAL_ARRAY(workspace, own, 1);
    global const patch_layout *const layout = (global const patch_layout *)table;
    const filter f = OPEN_FILTER(&numbers.grid);
    const uint worker = worker_id(&numbers), pitch = (layout->pixels[0] + 1) | 1; /* odd, to spread over the cache */
    const uint width = layout->pixels[0] - layout->outputs[0] + 1, height = layout->pixels[1] - layout->outputs[1] + 1;
    global uchar *memory = (global uchar *)(scratch + (index_t)worker * numbers.scratch_words);
    global short16 *const histograms = take_bytes(&memory, pitch * COLUMN_BYTES);
    global KEY *const values = take_bytes(&memory, pitch);
    global uchar *const missing = take_bytes(&memory, pitch);
    own->below[BINS - 1] = 0;
    for (short bin = 0; bin <= BINS; bin++)
        own->stairs[bin] = -(ALL_BINS >= bin);

    const share mine = share_of_patches(&numbers, worker);
    for (index_t number = mine.from; number < mine.to && !IS_STOPPING(); number++) {
        const patch b = locate_patch(&f, layout, number);
        const column_histograms columns = {histograms, histograms + pitch, pitch, b.outputs[0] + width - 1};
        for (uint i = 0; i < pitch * (BINS + 2); i++)
            histograms[i] = 0;
        bool has_missing = false;
        for (uint y = 0; y < b.outputs[1] + height - 1 && !IS_STOPPING(); y++) {
            ROLLED
            for (uint enters = y < height; enters < 2; enters++) {
                const patch_row row = locate_row(&f, &b, enters ? y : y - height, false);
                load_row(&f, &b, &row, values);
                const bool lacks_keys = f.is_median && find_missing(&f, &b, &row, values, missing);
                has_missing |= lacks_keys;
                if (lacks_keys)
                    count_row(&columns, values, missing, own->stairs, enters ? 1 : -1);
                else if (enters)
                    count_row(&columns, values, 0, own->stairs, 1);
                else
                    count_row(&columns, values, 0, own->stairs, -1);
            }
            if (y + 1 >= height)
                filter_row(&f, line_from(&f, move_output(&f, b.out, 1, y + 1 - height), 0), b.outputs[0], width,
                           width * height, &columns, has_missing, own);
        }
    }
}
