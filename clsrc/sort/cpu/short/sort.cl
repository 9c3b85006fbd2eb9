/* What the short and the medium kernel share: turning a tile into words, and sorted words into outputs. */
#pragma once

#include "clsrc/sort/cpu/short/views.cl"
#include "clsrc/sort/statistic.cl"

/* A tile's words between loading and storing are in registers if short, else in local memory. */
#if !IS_MEDIUM
#define ROWS_SPACE private
#else
#define ROWS_SPACE local
#endif

typedef union {
    KEY key;
    value_part value;
} spare_item;

/* How many keys each lane has in the WIRES columns from `start` on. */
INLINE codes lane_lengths(const job_t *job, const tile *of, uint start)
{
    if (!RAGGED)
        return (codes)(CODE)columns_before(job->length, start, WIRES);
    LANES_OF(CODE) lengths;
    for (uint lane = 0; lane < LANES; lane++)
        lengths.lane[lane] = (CODE)columns_before(array_in(job, of, lane).length, start, WIRES);
    return lengths.all;
}

/* Gives the lanes of a mask the greatest code, and a position after any key's. */
INLINE void pad_word(word *padded, VECTOR(SIGNED(CODE_SIZE)) where)
{
    padded->code = where ? (codes)(CODE)(STABLE && !PAIRED ? PADDING | 0xFFFF : PADDING) : padded->code;
#if PAIRED
    padded->position = where ? (positions)0xFFFF : padded->position;
#endif
}

/* Loads the slice from `start` on of each of the tile's arrays, as `loaded` and as words, and returns how many keys
 * each lane got. The first `repeated` of them are in another slice too, and become padding here. */
INLINE codes load_words(const job_t *job, const tile *of, uint start, uint repeated, keys *loaded, word *wire)
{
    keys_load(job, &job->keys, of, start, loaded);
    const codes held = EXACT ? (codes)WIRES : lane_lengths(job, of, start);
    const key_order order = order_of(job);
    UNROLLED
    for (uint i = 0; i < WIRES; i++)
        make_word(&wire[i], code_of(&order, loaded[i]), start + i);
    if (RAGGED || repeated > 0 || FIRST_LANE(held) < WIRES) {
        const codes first = (CODE)repeated;
        UNROLLED
        for (uint i = 0; i < WIRES; i++)
            pad_word(&wire[i], (first > (CODE)i) | (held <= (CODE)i));
    }
    return held;
}

#if GIVES_STATISTICS
/* Tells which of the keys that were `loaded` from `start` on are absent. */
INLINE void find_absent_keys(code_flags *lack, const job_t *job, const tile *of, uint start, const keys *loaded)
{
    VECTOR(uchar) mask[WIRES];
    UNROLLED
    for (uint i = 0; i < WIRES; i++)
        mask[i] = 0;
#if HAS_MASK
    if (MASKS_KEYS(job))
        mask_load(job, &job->mask, of, start, mask);
#endif
    UNROLLED
    for (uint i = 0; i < WIRES; i++)
        lack[i] = in_whole_lanes(are_absent(job, loaded[i], mask[i]));
}

/* The few columns of the short kernel are used up sooner. */
#define STACK_AHEAD (IS_MEDIUM ? COLUMN_AHEAD : 4 * COLUMN_AHEAD)

/* The keys of LANES arrays that lie side by side, from index `at` of their view on, and whether they are masked. */
INLINE keys column_of_keys(const job_t *job, index_t at)
{
#define ITEM KEY
    FETCH_AHEAD(&VECTOR_AT(LANES, &job->keys, at), STACK_AHEAD);
    return VECTOR_AT(LANES, &job->keys, at);
#undef ITEM
}

INLINE code_flags column_of_mask(const job_t *job, index_t at)
{
#define ITEM uchar
    FETCH_AHEAD(&VECTOR_AT(LANES, &job->mask, at), STACK_AHEAD);
    return in_whole_lanes(CONVERT(SIGNED(CODE_SIZE), VECTOR_AT(LANES, &job->mask, at))) != (SIGNED(CODE_SIZE))0;
#undef ITEM
}

INLINE bool has_adjacent_counts(const job_t *job)
{
    return OUT_INDEX_SIZE_IN(job) < 8 && job->counts_out.array_stride == 1;
}

INLINE void store_adjacent_counts(const job_t *job, index_t at, VECTOR(int) counts)
{
    if (OUT_INDEX_SIZE_IN(job) == 1) {
#define ITEM uchar
        VECTOR_AT(LANES, &job->counts_out, at) = CONVERT(uchar, min(counts, (VECTOR(int))255));
#undef ITEM
    } else {
#define ITEM int
        VECTOR_AT(LANES, &job->counts_out, at) = counts;
#undef ITEM
    }
}

INLINE void store_counts(const job_t *job, const tile *of, VECTOR(int) counts)
{
    if (!WRITES_COUNTS(job))
        return;
    if (has_adjacent_counts(job) && is_regular(job, of, ACCESS_DIRECT)) {
        store_adjacent_counts(job, origin(job, &job->counts_out, array_in(job, of, 0).number), counts);
        return;
    }
    const LANES_OF(int) each = {counts};
    ROLLED
    for (uint lane = 0; lane < LANES; lane++)
        if (array_in(job, of, lane).present)
            store_count(job, array_in(job, of, lane), (uint)each.lane[lane]);
}
#endif

#if OUTPUT != OUTPUT_STATISTICS
/* Stores those outputs that the words of RANKS ranks from `start` on hold in themselves. */
INLINE void store_words(const job_t *job, const tile *of, uint start, const word *wire)
{
#if HAS_KEYS_OUT && !MAY_GATHER_KEYS
    const key_order order = order_of(job);
    keys sorted[RANKS];
    UNROLLED
    for (uint i = 0; i < RANKS; i++)
        sorted[i] = key_of(&order, wire[i].code);
    keys_out_store(job, &job->keys_out, of, start, sorted);
#endif
#if HAS_INDICES
    VECTOR(OUT_INDEX) indices[RANKS];
    UNROLLED
    for (uint i = 0; i < RANKS; i++)
        indices[i] = CONVERT(OUT_INDEX, CONVERT(uint, position_of(&wire[i])));
    indices_out_store(job, &job->indices_out, of, start, indices);
#endif
}

#if PAIRED
#define POSITION_AT(row, of_lane) ((uint)(row).lane.position[of_lane])
#else
#define POSITION_AT(row, of_lane) ((uint)(row).lane.code[of_lane] & 0xFFFF)
#endif

/* Copies each array's items from `in` to `out`, in the order of the positions in `rows`. They go through `spare`,
 * because the output may be the input. */
#define GATHER(type, member, in, out)                                                                                  \
    ROLLED                                                                                                             \
    for (uint lane = 0; lane < LANES; lane++) {                                                                        \
        const array one = array_in(job, of, lane);                                                                     \
        const extent at = output_extent(job, out, one, start, count);                                                  \
        const index_t first = input_origin(job, in, one);                                                              \
        for (uint i = at.from; i < at.to; i++)                                                                         \
            spare[i].member = ITEMS_OF(type, in)[first + POSITION_AT(rows[i], lane) * (in)->element_stride];           \
        for (uint i = at.from; i < at.to; i++)                                                                         \
            ITEMS_OF(type, out)[at.first + i * (out)->element_stride] = spare[i].member;                               \
    }

/* Stores the other outputs; `rows` holds `count` ranks from `start` on. One view at a time, because going to and fro
 * between buffers at equal offsets thrashes some CPUs' first cache. */
INLINE void store_gathered(const job_t *job, const tile *of, uint start, uint count, ROWS_SPACE const word_row *rows,
                           ROWS_SPACE spare_item *spare)
{
    if (MAY_GATHER_KEYS && WRITES_KEYS(job))
        GATHER(KEY, key, &job->keys, &job->keys_out)
    for (uint part_number = 0; part_number < VALUE_PARTS; part_number++) {
        const view in = part_view(job->values, part_number), out = part_view(job->values_out, part_number);
        GATHER(value_part, value, &in, &out)
    }
    for (uint lane = 0; lane < LANES && OUTPUT == OUTPUT_RANKS; lane++) {
        /* Skipped NaNs were stored like any key. They come last, so they are overwritten as the end of the array. */
        array one = array_in(job, of, lane);
        for (uint i = min(count, sub_sat(one.length, start)); i > 0 && IS_SKIPPED(rows[i - 1].lane.code[lane]); i--)
            one.length = start + i - 1;
        fill_missing_ranks(job, one, 0, 1);
    }
}
#endif
