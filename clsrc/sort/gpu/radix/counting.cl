/* A counting sort, for keys of 8 or 16 bits that nothing travels with. It counts each code, and writes each key as many
 * times. Local memory has too few counters for 16 bits, so there each part is read by several work-groups at about the
 * same time, mostly from the cache, and each counts BINS of the values. */
#include "clsrc/sort/gpu/radix/part.cl"
#include "clsrc/sort/gpu/radix/rank.cl"

#define CODES (1U << 8 * KEY_SIZE)
#define READERS ((CODES + BINS - 1) / BINS)

typedef struct {
    local uint *bins;
    uint first; /* the bits of the key that the first bin counts */
} tally;

#include "clsrc/sort/gpu/radix/sweep.cl"

/* NVIDIA's GPUs count any number of keys in one bin at once, so there a spare bin is quicker than a branch. */
INLINE void count_key(uint key, tally into)
{
    const uint bin = READERS == 1 ? key : key - into.first;
    if (PTX_CAPABILITY >= 8 && READERS > 1)
        atomic_inc(into.bins + min(bin, (uint)BINS));
    else if (READERS == 1 || bin < BINS)
        atomic_inc(into.bins + bin);
}

INLINE void count_codes(global uint *counts, row keys, part mine, tally into)
{
    for (uint i = ITEM_ID; i < BINS; i += GROUP)
        into.bins[i] = 0;
    SYNC();
    count_keys(keys, mine.from, mine.to, into);
    SYNC();
    for (uint i = ITEM_ID; i < BINS; i += GROUP)
        if (into.bins[i])
            atomic_add(counts + unsigned_code(into.first + i), into.bins[i]);
}

/* The first of DIGITS ascending `ends` that lies past `position`. */
#define FIND_END(found, ends, position)                                                                                \
    UNROLLED                                                                                                           \
    for (uint step = DIGITS / 2; step > 0; step /= 2)                                                                  \
    (found) += (ends)[(found) + step - 1] <= (position) ? step : 0

/* `ends` has the position at which the keys with each leading digit end. For 16 bits, `totals` has a row for each such
 * digit, with the running total of its codes' counts. Each warp writes neighbouring keys, so that it seldom searches.
 */
INLINE void write_keys(row out, part mine, local const uint *ends, global const uint *totals)
{
    global key_bits *const keys = (global key_bits *)start_of(out, KEY_SIZE);
    const uint each = ((mine.to - mine.from) / GROUP + 1) * WARP, from = mine.from + ITEM_ID / WARP * each;
    const uint to = min(from + each, mine.to);
    for (uint position = from + LANE; position < to;) {
        uint code = 0;
        FIND_END(code, ends, position);
        uint end = ends[code];
        if (KEY_SIZE == 2) {
            const uint before = code > 0 ? ends[code - 1] : 0;
            code *= DIGITS;
            FIND_END(code, totals, position - before);
            end = before + totals[code];
        }
        const key_bits key = (key_bits)key_of(code);
        end = min(end, to);
        do {
            keys[(distance_t)(position * out.stride)] = key;
            position += WARP;
        } while (position < end);
    }
}

KERNEL_OF_GROUP clrs_kernel(JOB_BUFFERS RADIX_BUFFERS radix_numbers given)
{
    LOCAL_VARIABLE uint bins[BINS + 1], sums[SUMS_WORDS(GROUP, WARP)];
    const job_t job = JOB_FROM(given.job);
    const uint group = (uint)get_group_id(0), readers = given.phase == PHASE_COUNTS ? READERS : 1;
    const part mine = find_part(&job, &given, group / readers);
    global uint *const counts = (global uint *)counts_data + mine.of.number * CODES;
    global uint *const row_sums =
        KEY_SIZE == 1 ? counts : (global uint *)counts_data + job.count * CODES + mine.of.number * DIGITS;

    if (given.phase == PHASE_COUNTS) {
        const tally into = {bins, group % READERS * BINS};
        if (mine.number == 0 && into.first == 0 && ITEM_ID == 0)
            count_if_skipped(&job, mine.of);
        count_codes(counts, input_rows(&job, mine.of).keys, mine, into);
        END_SYNCED_BRANCH();
        return;
    }

    /* A sum has a part for each row of the counts. */
    global uint *const terms = given.phase == PHASE_SUMS ? counts + mine.number * DIGITS : row_sums;
    const uint total = bins[ITEM_ID] = total_up_to_digit(terms[ITEM_ID], sums);
    SYNC();
    if (given.phase == PHASE_WRITES) {
        write_keys(output_rows(&job, mine.of).keys, mine, bins, counts);
    } else {
        terms[ITEM_ID] = total;
        if (ITEM_ID == DIGITS - 1)
            row_sums[mine.number] = total;
    }
    END_SYNCED_BRANCH();
}
