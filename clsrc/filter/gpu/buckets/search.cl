/* Answers the queries. The pixels of the buckets that have any are listed and sorted, as many buckets at a time as a
 * batch holds. Each query then walks through its bucket, and counts the pixels that are in its window. */
#pragma once
#include "clsrc/filter/gpu/buckets/workspace.cl"

#if LOCAL_BATCH
#define BATCH_SPACE local
#else
#define BATCH_SPACE global
#endif

/* The buckets [from, to). Those that are wanted lie one after another, where `sums` says, less `start`. */
typedef struct {
    uint from, to, start, count;
    BATCH_SPACE CODE *values;
    BATCH_SPACE pixel_number *listed, *sorted;
} batch;

INLINE bool is_in_batch(const workspace *w, const batch *batch_, uint bucket)
{
    return bucket - batch_->from < batch_->to - batch_->from && w->sizes[bucket] > 0;
}

/* Leaves each bucket's sum at its end. */
INLINE void list_pixels(const workspace *w, const batch *batch_)
{
    const uint count = w->layout->patch.pixel_count;
    for (uint first = 4 * ITEM_ID; first < count; first += 4 * GROUP) {
        const four_buckets four = ((global const four_buckets *)w->buckets)[first / 4];
        const uint buckets[4] = {four.s0, four.s1, four.s2, four.s3};
        UNROLLED
        for (uint i = 0; i < 4; i++)
            if (buckets[i] - batch_->from < batch_->to - batch_->from)
                if (w->sizes[buckets[i]] > 0)
                    batch_->listed[atomic_inc(&w->sums[buckets[i]]) - batch_->start] = first + i;
    }
    SYNC();
    for (uint i = ITEM_ID; i < (batch_->count + SORTED_RUN - 1) / SORTED_RUN * SORTED_RUN; i += GROUP) {
        const uint pixel = i < batch_->count ? batch_->listed[i] : 0;
        batch_->values[i] = i < batch_->count ? (CODE)value_of(w, pixel) : (CODE)HIDDEN_IF_BYTE(GREATEST_PIXEL);
        batch_->sorted[i] = 0;
    }
    SYNC();
}

/* Sorts each SORTED_RUN pixels of the list in place, by counting for each how many come before it. The
 * greatest key is never listed, so any other has a successor. */
INLINE void sort_runs(const batch *batch_)
{
    typedef PASTE(CODE, 4) four_values;
    enum { AT_A_TIME = GROUP < SORTED_RUN ? SORTED_RUN / GROUP : 1 };
    ROLLED
    for (uint first = 0; first < batch_->count; first += AT_A_TIME * GROUP) {
        CODE values[AT_A_TIME];
        uint pixels[AT_A_TIME], places[AT_A_TIME];
        for (uint turn = 0, i = first + ITEM_ID; turn < AT_A_TIME && i < batch_->count; turn++, i += GROUP) {
            const uint run = i / SORTED_RUN * SORTED_RUN, own = i % SORTED_RUN / 4;
            BATCH_SPACE const four_values *const fours = (BATCH_SPACE const four_values *)(batch_->values + run);
            const CODE mine = batch_->values[i];
            const four_values near = fours[own];
            uint before = ((i % 4 > 0) & (near.s0 == mine)) + ((i % 4 > 1) & (near.s1 == mine)) +
                          ((i % 4 > 2) & (near.s2 == mine));
            UNROLLED
            for (uint j = 0; j < SORTED_RUN / 4; j++) {
                const four_values others = fours[j];
                const CODE bound = mine + (j < own);
                before += (others.s0 < bound) + (others.s1 < bound) + (others.s2 < bound) + (others.s3 < bound);
            }
            values[turn] = mine;
            pixels[turn] = batch_->listed[i];
            places[turn] = run + before;
        }
        SYNC();
        for (uint turn = 0, i = first + ITEM_ID; turn < AT_A_TIME && i < batch_->count; turn++, i += GROUP) {
            batch_->values[places[turn]] = values[turn];
            batch_->listed[places[turn]] = pixels[turn];
        }
    }
    SYNC();
}

/* How many values of a sorted run are below `bound`. */
INLINE uint count_below(BATCH_SPACE const CODE *run, CODE bound)
{
    uint below = 0;
    UNROLLED
    for (uint step = SORTED_RUN / 2; step > 0; step /= 2)
        below += run[below + step - 1] < bound ? step : 0;
    return below + (run[below] < bound);
}

/* Each pixel finds its place by a search of the other runs that its bucket reaches. Buckets are in order already. */
INLINE void merge_runs(const workspace *w, const batch *batch_)
{
    for (uint i = ITEM_ID; i < batch_->count; i += GROUP) {
        const uint pixel = batch_->listed[i], bucket = w->buckets[pixel], own = i / SORTED_RUN * SORTED_RUN;
        const uint end = w->sums[bucket] - batch_->start, first = (end - w->sizes[bucket]) / SORTED_RUN * SORTED_RUN;
        const CODE mine = batch_->values[i];
        uint before = first + i - own;
        for (uint run = first; run + SORTED_RUN < end; run += SORTED_RUN)
            before += count_below(batch_->values + (run < own ? run : run + SORTED_RUN), mine + (run < own));
        batch_->sorted[before] = pixel;
    }
    SYNC();
}

/* A bit for each pixel of a block that is in the window at `corner`. */
INLINE uint members_of_block(const member_set *window, const batch *batch_, uint block, uint corner)
{
    enum { LOADS = BLOCK_PIXELS * PIXEL_NUMBER_SIZE / 16, IN_WORD = 4 / PIXEL_NUMBER_SIZE };
    uint members = 0;
    UNROLLED
    for (uint load = LOADS; load-- > 0;) {
        const uint4 four = ((BATCH_SPACE const uint4 *)batch_->sorted)[block * LOADS + load];
        const uint words[4] = {four.s0, four.s1, four.s2, four.s3};
        UNROLLED
        for (uint i = 4 * IN_WORD; i-- > 0;) {
#ifdef __ENDIAN_LITTLE__
            const uint pixel = (pixel_number)(words[i / IN_WORD] >> i % IN_WORD * 16);
#else
            const uint pixel = (pixel_number)(words[i / IN_WORD] >> (IN_WORD - 1 - i % IN_WORD) * 16);
#endif
            members = members << 1 | is_member(window, pixel - corner);
        }
    }
    return members;
}

/* Returns the pixel. */
INLINE uint answer(const workspace *w, const member_set *window, const batch *batch_, uint query, uint corner)
{
    const bool goes_down = query & FROM_THE_END;
    const uint bucket = BUCKET_IN(query), end = w->sums[bucket] - batch_->start;
    const uint first = goes_down ? end - 1 : end - w->sizes[bucket];
    uint behind = query & ((1u << BEHIND_BITS) - 1), block = first / BLOCK_PIXELS;
    uint members = goes_down ? (2u << first % BLOCK_PIXELS) - 1 : UINT_MAX << first % BLOCK_PIXELS;
    ROLLED
    for (;; members = UINT_MAX) {
        members &= members_of_block(window, batch_, block, corner);
        if (popcount(members) > behind)
            break;
        behind -= popcount(members);
        block += goes_down ? -1 : 1;
    }
    ROLLED
    for (uint i = goes_down ? popcount(members) - 1 - behind : behind; i > 0; i--)
        members &= members - 1;
    return batch_->sorted[block * BLOCK_PIXELS + 31 - clz(members & -members)];
}

INLINE void answer_batch(const workspace *w, const batch *batch_)
{
    global const patch_layout *const layout = &w->layout->patch;
    const member_set window = members_of_window(w);
    const own_outputs own = deal_outputs(w);
    const uint lines = layout->lines, step = layout->step;
    ROLLED
    for (uint line = own.line; line < lines; line += own.line_step) {
        uint corner;
        place out;
        locate_line(w->f, layout, &w->b, line, &corner, &out);
        ROLLED
        for (uint along = own.along; along < w->b.outputs[SLIDING_AXIS]; along += own.step) {
            global uint *const queries = w->queries + OUTPUT_WORDS * (along * lines + line);
            const uint first = queries[0], last = queries[QUERIES - 1];
            ROLLED
            for (uint i = 0; i < QUERIES; i++) {
                const uint query = i == 0 ? first : last;
                if (query >= PENDING && is_in_batch(w, batch_, BUCKET_IN(query)))
                    queries[i] = FOUND | answer(w, &window, batch_, query, corner + along * step);
            }
        }
    }
    SYNC();
}

/* The last bucket, from `from` on, that begins no later than `limit`. */
INLINE uint last_bucket_within(const workspace *w, uint from, uint limit)
{
    for (uint step = BUCKETS / 2; step > 0; step /= 2)
        from += from + step < BUCKETS && w->sums[from + step] <= limit ? step : 0;
    return from;
}

/* Leaves pending only the queries in uniform buckets. False if an unlucky sample has left a bucket too large for a
 * batch. `memory` holds one. */
INLINE bool answer_queries(const workspace *w, BATCH_SPACE uint *memory)
{
    const uint capacity = LOCAL_BATCH ? LOCAL_BATCH : w->layout->batch;
    for (uint i = ITEM_ID; i < BUCKETS; i += GROUP)
        w->sums[i] = w->sizes[i] = w->sizes[i] >= WANTED && !is_uniform(w, i) ? w->sizes[i] - WANTED : 0;
    accumulate_sums(w);

    batch batch_;
    batch_.values = (BATCH_SPACE CODE *)memory;
    batch_.listed = (BATCH_SPACE pixel_number *)(batch_.values + capacity);
    batch_.sorted = batch_.listed + capacity;
    batch_.to = batch_.start = 0;
    const uint total = w->sums[BUCKETS - 1];
    while (batch_.start < total) {
        batch_.from = last_bucket_within(w, batch_.to, batch_.start);
        batch_.to = last_bucket_within(w, batch_.from, batch_.start + capacity);
        batch_.count = w->sums[batch_.to] - batch_.start;
        SYNC();
        if (batch_.count == 0)
            break;
        list_pixels(w, &batch_);
        sort_runs(&batch_);
        merge_runs(w, &batch_);
        answer_batch(w, &batch_);
        batch_.start += batch_.count;
    }
    END_SYNCED_BRANCH();
    return batch_.start == total;
}
