/* Large windows of any shape on a GPU. A work-group takes a patch through three steps:
 *
 * 1. divide.cl gives each pixel the number of a bucket, a range of keys that holds about as many pixels as any other.
 * 2. slide.cl keeps a histogram of those numbers for each window, which tells in which bucket its result is.
 * 3. search.cl sorts only the buckets that hold results, and finds each window's key there.
 *
 * Local memory holds nothing that grows with the window, and scratch memory only a byte or two for each pixel. */
#include "clsrc/filter/gpu/buckets/divide.cl"
#include "clsrc/filter/gpu/buckets/search.cl"
#include "clsrc/filter/gpu/buckets/slide.cl"

#define REGION_WORDS (BUCKETS * (LINES * 4 > SAMPLES_A_BUCKET * CODE_SIZE ? LINES : SAMPLES_A_BUCKET * CODE_SIZE / 4))
STATIC_ASSERT(a_batch_fits_the_region, (CODE_SIZE + 2 * PIXEL_NUMBER_SIZE) * LOCAL_BATCH <= 4 * REGION_WORDS);

INLINE KEY value_for(const workspace *w, uint query)
{
    return query >= PENDING ? (KEY)w->splitters[BUCKET_IN(query)] : value_of(w, query & ~FOUND);
}

INLINE void store_results(const workspace *w)
{
    global const patch_layout *const layout = &w->layout->patch;
    const own_outputs own = deal_outputs(w);
    const uint lines = layout->lines, length = w->b.outputs[SLIDING_AXIS];
    ROLLED
    for (uint line = own.line; line < lines; line += own.line_step) {
        uint corner;
        place out;
        if (!locate_line(w->f, layout, &w->b, line, &corner, &out))
            continue;
        ROLLED
        for (uint along = own.along; along < length; along += own.step) {
            global const uint *const queries = w->queries + OUTPUT_WORDS * (along * lines + line);
            const uint first = queries[0], last = queries[QUERIES - 1];
            const missing_count missing = {0, IS_QUANTILE ? queries[QUERIES] : 0};
            window_ranks wanted = wanted_ranks(w->f, layout->key_count, missing);
            wanted.count = first == 0 ? 0 : last == 0 ? 1 : QUERIES;
            const KEY lower = value_for(w, first), upper = wanted.count == 2 ? value_for(w, last) : lower;
            store_window(w->f, move_output(w->f, out, SLIDING_AXIS, along), &wanted, lower, upper);
        }
    }
}

KERNEL_WITHIN(64) clrs_kernel(FILTER_BUFFERS, global uint *scratch, const ranked_numbers numbers)
{
    LOCAL_VARIABLE uint region[REGION_WORDS] __attribute__((aligned(32)));
    LOCAL_VARIABLE CODE splitters[BUCKETS];
    LOCAL_VARIABLE uint sizes[BUCKETS], sums[BUCKETS], chunk_sums[BUCKETS / SCAN_CHUNK], pivots[LINES], changes[LINES];
    global const bucket_layout *const layout = (global const bucket_layout *)table;
    const filter f = OPEN_FILTER(&numbers.grid);
    const uint worker = worker_id(&numbers);
    global uint *const own = scratch + (index_t)worker * numbers.scratch_words;
#if LOCAL_BATCH
    local uint *const batch_memory = region;
#else
    global uint *const batch_memory = own + layout->batch_at;
#endif

    workspace w;
    w.f = &f;
    w.layout = layout;
    w.buckets = (global bucket_number *)own;
    w.queries = own + layout->queries_at;
    w.splitters = splitters;
    w.sizes = sizes;
    w.sums = sums;
    w.chunk_sums = chunk_sums;
    w.region = region;

    index_t number = first_patch_of(&numbers, worker);
    for (uint attempt = 0; number < numbers.end_patch;) {
        open_patch(&w, number);
        divide_pixels(&w, attempt);
        slide_windows(&w, pivots, changes);
        const bool is_done = answer_queries(&w, batch_memory);
        if (is_done)
            store_results(&w);
        SYNC();
        number += is_done ? numbers.workers : 0;
        attempt = is_done ? 0 : attempt + 1;
    }
}
