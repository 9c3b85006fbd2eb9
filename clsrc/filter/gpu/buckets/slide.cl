/* Slides the windows over the pixels' buckets, a strip at a time, and leaves the queries of every output.
 *
 * Each window of a strip has a histogram, which follows the keys that enter and leave at its edge. It also has a pivot,
 * the bucket of its latest result, and counts its keys below that, so the next result's bucket is a few steps away. */
#pragma once
#include "clsrc/filter/gpu/buckets/workspace.cl"

/* The histograms are interleaved, so that neighbouring work-items count in different banks. */
#define COUNT_OF(histogram, bucket) (*(local uint *)((local uchar *)(histogram) + (bucket)*UNKNOWN_FACTOR(4 * LINES)))

#define LINE_ID (ITEM_ID % LINES)
#define PART_ID (ITEM_ID / LINES)
#define PARTS (GROUP / LINES) /* work-items that share the edge of one window */

/* Returns how many more keys are below the pivot. */
INLINE int exchange(local uint *histogram, uint leaving, uint entering, uint pivot)
{
    atomic_add(&COUNT_OF(histogram, leaving), UINT_MAX);
    atomic_add(&COUNT_OF(histogram, entering), UNKNOWN_FACTOR(1));
    return (int)((entering - pivot) >> 31) - (int)((leaving - pivot) >> 31);
}

/* The buckets of four pixels from `first` on. Aligned loads fetch them, because where windows lie end to end each
 * work-item reads a cache line of its own. */
INLINE void read_four(global const bucket_number *aligned, uint first, uint buckets[4])
{
    global const four_buckets *const fours = (global const four_buckets *)aligned + first / 4;
    const four_buckets low = fours[0], high = fours[first % 4 > 0];
    const bool is_late = first & 2, is_odd = first & 1;
    const uint a = is_late ? low.s2 : low.s0, b = is_late ? low.s3 : low.s1, c = is_late ? high.s0 : low.s2;
    const uint d = is_late ? high.s1 : low.s3, e = is_late ? high.s2 : high.s0;
    buckets[0] = is_odd ? b : a;
    buckets[1] = is_odd ? c : b;
    buckets[2] = is_odd ? d : c;
    buckets[3] = is_odd ? e : d;
}

/* This work-item's part of moving the window whose first pixel has the bucket `*corner`. */
INLINE int move_window(const workspace *w, global const window_edge *edge, global const bucket_number *corner,
                       local uint *histogram, uint pivot)
{
    const uint pairs = edge->pairs;
    int change = 0;
    if (IS_INTERVAL) {
        ROLLED
        for (uint first = 4 * PART_ID; first < pairs; first += 4 * PARTS) {
            uint leaving[4], entering[4];
            read_four(corner, first, leaving);
            read_four(corner, first + max(edge->shift, w->layout->patch.reach), entering);
            UNROLLED
            for (uint i = 0; i < 4; i++)
                change += first + i < pairs ? exchange(histogram, leaving[i], entering[i], pivot) : 0;
        }
        return change;
    }
    global const uint4 *list = (global const uint4 *)w->layout + (edge->pairs_at / 4 + PART_ID * EDGE_CHUNK / 2);
    ROLLED
    for (uint first = PART_ID * EDGE_CHUNK; first < pairs;
         first += PARTS * EDGE_CHUNK, list += PARTS * EDGE_CHUNK / 2) {
        uint leaving[EDGE_CHUNK], entering[EDGE_CHUNK];
        UNROLLED
        for (uint i = 0; i < EDGE_CHUNK; i += 2) {
            const uint4 two = list[i / 2];
            leaving[i] = ELEMENT_OF(bucket_number, corner, two.s0);
            entering[i] = ELEMENT_OF(bucket_number, corner, two.s1);
            leaving[i + 1] = ELEMENT_OF(bucket_number, corner, two.s2);
            entering[i + 1] = ELEMENT_OF(bucket_number, corner, two.s3);
        }
        UNROLLED
        for (uint i = 0; i < EDGE_CHUNK; i++)
            change += exchange(histogram, leaving[i], entering[i], pivot);
    }
    return change;
}

/* Only a strip's first window counts all its keys. The others count how they differ from the one before. */
INLINE void start_histograms(const workspace *w, global const bucket_number *corner)
{
    global const bucket_layout *const layout = w->layout;
    for (uint i = ITEM_ID; i < BUCKETS * LINES / 4; i += GROUP)
        ((local uint4 *)w->region)[i] = MAKE(uint4)(0u);
    for (uint i = ITEM_ID; i < BUCKETS; i += GROUP)
        w->sums[i] = 0;
    SYNC();
    const member_set members = members_of_window(w);
    for (uint i = ITEM_ID; i < members.reach; i += GROUP)
        if (is_member(&members, i))
            atomic_inc(&w->sums[corner[i]]);
    if (LINE_ID > 0)
        move_window(w, &layout->across, corner + (LINE_ID - 1) * layout->across.shift, w->region + LINE_ID, 0);
    SYNC();
    for (uint bucket = ITEM_ID; bucket < BUCKETS; bucket += GROUP) {
        /* Work-items start one after another, to keep to different banks. */
        enum { DELAYS = LINES < 32 ? LINES : 32 };
        const uint delay = bucket * DELAYS / 32 % DELAYS;
        uint total = w->sums[bucket];
        for (uint turn = 0; turn < LINES + DELAYS - 1; turn++)
            if (turn - delay < LINES) {
                total += w->region[bucket * LINES + turn - delay];
                w->region[bucket * LINES + turn - delay] = total;
            }
    }
    SYNC();
}

typedef struct {
    local uint *histogram;
    uint pivot, below;
    uint latest; /* the bucket that it last marked as wanted */
} window;

/* Takes the pivot, by long steps, to at most the bucket that has `rank`. */
INLINE void approach(window *window_, uint rank)
{
    enum { STEP = 8 };
    while (window_->pivot + STEP < BUCKETS) {
        uint below = window_->below;
        UNROLLED
        for (uint i = 0; i < STEP; i++)
            below += COUNT_OF(window_->histogram, window_->pivot + i);
        if (below > rank)
            break;
        window_->below = below;
        window_->pivot += STEP;
    }
}

/* Takes the pivot to the bucket that has `rank`. */
INLINE uint make_query(const workspace *w, window *window_, uint rank)
{
    uint pivot = window_->pivot, below = window_->below, count = COUNT_OF(window_->histogram, pivot);
    while (rank - below >= count) {
        const bool goes_down = rank < below;
        below += goes_down ? 0 : count;
        pivot += goes_down ? -1 : 1;
        count = COUNT_OF(window_->histogram, pivot);
        below -= goes_down ? count : 0;
    }
    window_->pivot = pivot;
    window_->below = below;
    if (pivot != window_->latest)
        atomic_or(&w->sizes[pivot], WANTED);
    window_->latest = pivot;
    const uint before = rank - below, after = count - 1 - before;
    return PENDING | pivot << BEHIND_BITS | (after < before ? FROM_THE_END | after : before);
}

INLINE void make_queries(const workspace *w, window *window_, bool exists, uint queries[OUTPUT_WORDS])
{
    const missing_count missing = {COUNTS_NANS ? COUNT_OF(window_->histogram, NAN_BUCKET) : 0,
                                   HAS_ABSENT ? COUNT_OF(window_->histogram, ABSENT_BUCKET) : 0};
    const window_ranks wanted = wanted_ranks(w->f, w->layout->patch.key_count, missing);
    UNROLLED
    for (uint i = 0; i < QUERIES; i++)
        queries[i] = exists && i < wanted.count ? make_query(w, window_, wanted.rank + i) : 0;
    if (IS_QUANTILE)
        queries[QUERIES] = missing.nans + missing.absent;
}

/* A window that is an interval has one key at each end, so there is nothing to share and no work-item waits for
 * another. `existing` of its `run` outputs exist. */
INLINE void slide_alone(const workspace *w, window *mine, global const bucket_number *corner, uint existing,
                        global uint *queries)
{
    const uint reach = w->layout->patch.reach;
    ROLLED
    for (uint along = 0; PART_ID == 0 && along < existing; along += 4) {
        uint leaving[4], entering[4], made[4 * OUTPUT_WORDS];
        read_four(corner, along, leaving);
        read_four(corner, along + reach, entering);
        UNROLLED
        for (uint i = 0; i < 4; i++) {
            make_queries(w, mine, along + i < existing, made + i * OUTPUT_WORDS);
            mine->below += exchange(mine->histogram, leaving[i], entering[i], mine->pivot);
        }
        UNROLLED
        for (uint i = 0; i < 4 * OUTPUT_WORDS; i += 4)
            ((global uint4 *)queries)[(along * OUTPUT_WORDS + i) / 4] =
                MAKE(uint4)(made[i], made[i + 1], made[i + 2], made[i + 3]);
    }
}

/* Any other window has work-items that share its edge. `pivots` and `changes` have a word for each window. */
INLINE void slide_together(const workspace *w, window *mine, global const bucket_number *corner, uint existing,
                           global uint *queries, local uint *pivots, local uint *changes)
{
    global const bucket_layout *const layout = w->layout;
    const uint run = min(layout->run, w->b.outputs[SLIDING_AXIS]), step = layout->along.shift;
    ROLLED
    for (uint along = 0; along < run; along++, corner += step) {
        if (PART_ID == 0) {
            uint made[OUTPUT_WORDS];
            mine->below += along > 0 ? changes[LINE_ID] : 0;
            make_queries(w, mine, along < existing, made);
            UNROLLED
            for (uint i = 0; i < OUTPUT_WORDS; i++)
                queries[along * layout->patch.lines * OUTPUT_WORDS + i] = made[i];
            pivots[LINE_ID] = mine->pivot;
            changes[LINE_ID] = 0;
        }
        SYNC();
        if (along + 1 < run)
            atomic_add(&changes[LINE_ID],
                       (uint)move_window(w, &layout->along, corner, mine->histogram, pivots[LINE_ID]));
        SYNC();
    }
}

INLINE void slide_strip(const workspace *w, uint strip, local uint *pivots, local uint *changes)
{
    global const bucket_layout *const layout = w->layout;
    const bool is_end_to_end = WINDOW_AXES == 1 || layout->is_end_to_end;
    const uint line = is_end_to_end ? strip : strip * LINES + LINE_ID, from = is_end_to_end ? LINE_ID * layout->run : 0;
    uint first_pixel;
    place out;
    const bool exists = locate_line(w->f, &layout->patch, &w->b, line, &first_pixel, &out);
    const uint existing = exists ? min(sub_sat(w->b.outputs[SLIDING_AXIS], from), layout->run) : 0;
    global const bucket_number *const corner = w->buckets + first_pixel + from * layout->along.shift;
    global uint *const queries = w->queries + OUTPUT_WORDS * (line + from * layout->patch.lines);
    window mine = {w->region + LINE_ID, 0, 0, BUCKETS};

    start_histograms(w, corner - LINE_ID * layout->across.shift);
    if (PART_ID == 0)
        approach(&mine, (uint)w->f->grid->rank);
#if IS_INTERVAL
    slide_alone(w, &mine, corner, existing, queries);
#else
    slide_together(w, &mine, corner, existing, queries, pivots, changes);
#endif
    SYNC();
}

INLINE void slide_windows(const workspace *w, local uint *pivots, local uint *changes)
{
    const uint lines = w->layout->patch.lines, strips = w->layout->is_end_to_end ? lines : lines / LINES;
    ROLLED
    for (uint strip = 0; strip < strips; strip++)
        slide_strip(w, strip, pivots, changes);
}
