/* Counts the digits of a radix sort. Under LOOKS_BACK, one read gives each array's totals for all the passes.
 *
 * Otherwise each pass is counted before it runs, and each tile gets a row: the counts from the start of its part to the
 * tile's end. A second launch makes the last row of each part count from the start of the array. */
#include "clsrc/sort/gpu/radix/part.cl"

#define HISTOGRAMS (LOOKS_BACK ? MOST_PASSES(KEY_SIZE) : 1)

typedef struct {
    local uint *histograms;
    uint pass;
} tally;

#include "clsrc/sort/gpu/radix/sweep.cl"

INLINE void count_key(UCODE key, tally into)
{
    const UCODE code = into.pass == 0 ? unsigned_code(key) : key;
    UNROLLED
    for (uint i = 0; i < HISTOGRAMS; i++)
        atomic_inc(into.histograms + i * DIGITS + digit_of(code, into.pass + i));
}

#define ROWS_AT_ONCE 16

/* `counts` is this work-item's word in the array's first row. */
INLINE void sum_parts(global uint *counts, uint tiles, uint tiles_in_part)
{
    const uint parts = (tiles + tiles_in_part - 1) / tiles_in_part;
    uint total = 0;
    for (uint first = 0; first < parts; first += ROWS_AT_ONCE) {
        uint terms[ROWS_AT_ONCE];
        UNROLLED
        for (uint i = 0; i < ROWS_AT_ONCE; i++)
            terms[i] = counts[(min((first + i + 1) * tiles_in_part, tiles) - 1) * DIGITS];
        UNROLLED
        for (uint i = 0; i < ROWS_AT_ONCE; i++)
            if (first + i < parts)
                counts[(min((first + i + 1) * tiles_in_part, tiles) - 1) * DIGITS] = total += terms[i];
    }
}

KERNEL_OF_GROUP clrs_kernel(JOB_BUFFERS RADIX_BUFFERS radix_numbers given)
{
    LOCAL_VARIABLE uint histograms[HISTOGRAMS * DIGITS];
    const job_t job = JOB_FROM(given.job);
    const ping_pong scratch = PING_PONG_FROM(given.first_array);
    const part mine = find_part(&job, &given, (uint)get_group_id(0));
    const tally into = {histograms, LOOKS_BACK ? 0 : (uint)given.pass};
    const index_t first_row = LOOKS_BACK ? TOTALS_ROW(mine.of.number, KEY_SIZE)
                                         : (mine.of.number - given.first_array) * tiles_for(job.length);
    global uint *const counts = (global uint *)counts_data + first_row * DIGITS + ITEM_ID;
    if (!LOOKS_BACK && given.phase == PHASE_SUMS) {
        sum_parts(counts, tiles_for(mine.of.length), (uint)given.counted_tiles);
        return;
    }
    if (into.pass == 0 && mine.number == 0 && ITEM_ID == 0)
        count_if_skipped(&job, mine.of);

    const row keys = rows_before(into.pass, (uint)given.passes, &job, &scratch, mine.of).keys;
    for (uint i = 0; i < HISTOGRAMS; i++)
        histograms[i * DIGITS + ITEM_ID] = 0;
#if LOOKS_BACK
    SYNC();
    count_keys(keys, mine.from, mine.to, into);
    SYNC();
    for (uint i = 0; i < HISTOGRAMS; i++)
        if (histograms[i * DIGITS + ITEM_ID])
            atomic_add(counts + i * DIGITS, histograms[i * DIGITS + ITEM_ID]);
#else
    for (uint from = mine.from; from < mine.to; from += TILE) {
        SYNC();
        count_keys(keys, from, min(from + TILE, mine.to), into);
        SYNC();
        counts[from / TILE * DIGITS] = histograms[ITEM_ID];
    }
    END_SYNCED_BRANCH();
#endif
}
