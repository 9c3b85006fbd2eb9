/* Large windows of any shape on a GPU. Each work-item slides a window along a line, and counts its keys by buckets of
 * neighbouring ranks, which takes one step for each key that enters or leaves. The counts tell which bucket holds the
 * wanted rank, and a walk through that bucket's pixels finds it. Both searches are about as long as the square root of
 * the patch, whatever the keys are. */
#define EXTRA_WORDS (LOCAL_BUCKETS ? (LOCAL_BUCKETS * GROUP + 1) / 2 : 1)
#define REGISTERS 0
#include "clsrc/filter/gpu/group.cl"

#if LOCAL_BUCKETS
typedef local ushort *count_pointer;
#define COUNTS_IN(memory) (count_pointer)(memory)->extra
#else
typedef SPACE pixel_index *count_pointer;
#define COUNTS_IN(memory) (count_pointer)(memory)->region
#endif

/* The work-items' counts are interleaved, so that they fall in different banks. */
#define COUNT_OF(counts, bucket) (counts)[(bucket)*GROUP]

typedef struct {
    count_pointer counts;
    SPACE const pixel_index *marks; /* from the window's first pixel */
    missing_count missing;
    uint shift;
} window;

/* Loads come so many at a time, because each one alone would wait for the one before. */
#define AT_A_TIME 4

INLINE void count_key(window *w, uint mark, int change)
{
    COUNT_OF(w->counts, RANK_IN(mark) >> w->shift) += change;
    count_missing(&w->missing, mark, change);
}

INLINE void count_keys(window *w, global const uint *keys, uint count, int change)
{
    uint done = 0;
    ROLLED
    for (; done + AT_A_TIME <= count; done += AT_A_TIME) {
        uint marks[AT_A_TIME];
        UNROLLED
        for (uint i = 0; i < AT_A_TIME; i++)
            marks[i] = w->marks[keys[done + i]];
        UNROLLED
        for (uint i = 0; i < AT_A_TIME; i++)
            count_key(w, marks[i], change);
    }
    ROLLED
    for (; done < count; done++)
        count_key(w, w->marks[keys[done]], change);
}

/* The pixel that has `rank` among the keys of the window at `corner`. */
INLINE uint find_rank(const window *w, global const patch_layout *layout, SPACE const pixel_index *order, uint corner,
                      uint rank)
{
    uint bucket = 0;
    for (uint count; (count = COUNT_OF(w->counts, bucket)) <= rank; bucket++)
        rank -= count;

    global const uint *const members = MEMBERS_OF(layout);
    const uint reach = layout->reach, last = layout->pixel_count - 1;
    uint pixel = 0;
    for (uint at = bucket << w->shift, passed = 0; passed <= rank; at += AT_A_TIME) {
        UNROLLED
        for (uint i = 0; i < AT_A_TIME; i++) {
            const uint next = order[min(at + i, last)],
                       distance = min(next - corner, reach); /* the bit at `reach` is clear */
            pixel = passed <= rank ? next : pixel;
            passed += members[distance / 32] >> distance % 32 & 1;
        }
    }
    return pixel;
}

INLINE void filter_patch(const filter *f, global const patch_layout *layout, const patch *b, const workspace *memory)
{
    const uint count = layout->pixel_count, me = ITEM_ID;
    for (uint rank = me; rank < count; rank += GROUP) {
        const uint pixel = memory->order[rank];
        memory->spare[pixel] = rank | flags_of(f, b, pixel, ((SPACE const KEY *)memory->region)[pixel]);
    }
    SYNC();

    const uint lines = layout->lines, run = layout->run, length = b->outputs[SLIDING_AXIS];
    for (uint task = me; task / lines * run < length; task += GROUP) {
        uint corner;
        place out;
        if (!locate_line(f, layout, b, task % lines, &corner, &out))
            continue;
        const uint from = task / lines * run, to = min(from + run, length);
        corner += from * layout->step;
        window w = {COUNTS_IN(memory) + me, memory->spare + corner, {0, 0}, layout->bucket_shift};
        for (uint bucket = 0; bucket <= (count - 1) >> w.shift; bucket++)
            COUNT_OF(w.counts, bucket) = 0;
        count_keys(&w, KEYS_OF(layout), layout->key_count, 1);

        for (uint along = from; along < to; along++) {
            if (along > from) {
                count_keys(&w, LEAVING_OF(layout), layout->edge_count, -1);
                count_keys(&w, ENTERING_OF(layout), layout->edge_count, 1);
                w.marks += layout->step;
                corner += layout->step;
            }
            const window_ranks wanted = wanted_ranks(f, layout->key_count, w.missing);
            KEY lower = 0, upper = 0;
            ROLLED
            for (uint i = 0; i < wanted.count; i++) {
                upper = load_pixel(f, find_pixel(f, b, find_rank(&w, layout, memory->order, corner, wanted.rank + i)));
                lower = i == 0 ? upper : lower;
            }
            store_window(f, move_output(f, out, SLIDING_AXIS, along), &wanted, lower, upper);
        }
    }
}
