/* Robust statistics of short arrays on a CPU: one array in each lane, sorted in local memory. */

#include "clsrc/robust/cpu/tile.cl"
#include "clsrc/sort/cpu/short/lanes.cl"

/* Here a word holds the bits of a number, and floats have instructions of their own for the least and the greatest. */
#define NUMBERS_IN(word) AS(NUMBER, (word).code)
INLINE void order_numbers(word *low, word *high)
{
    const numbers a = NUMBERS_IN(*low), b = NUMBERS_IN(*high);
    low->code = AS(CODE, a < b ? a : b);
    high->code = AS(CODE, b > a ? b : a);
}
#define order order_numbers

#include "generated/networks.cl"

#include "clsrc/sort/cpu/short/slices.cl"

/* Loops take so many ranks at a time, and padding fills the last of those. */
#define STRIDE 4

typedef struct {
    local const word_row *words;
    uint length; /* a multiple of STRIDE */
} sorted_row;

#include "clsrc/robust/cpu/outputs.cl"

#define NUMBERS_AT(row, rank) NUMBERS_IN((row)->words[rank].all)

INLINE bool in_any_row(ranks is_true)
{
    return any(is_true);
}

INLINE numbers number_at(sorted_row *row, ranks rank)
{
    const EACH_OF(UWHOLE) at = {AS(UWHOLE, rank)};
#define CODE_IN_LANE(number, unused) row->words[at.lane[number]].lane.code[number]
    return AS(NUMBER, (codes)(EACH_LANE(CODE_IN_LANE, 0)));
}

#if FINDS_MODE
INLINE equal_run longest_run(sorted_row *row, ranks count)
{
    equal_run longest = {0, 0}, last = {0, 0};
    for (uint i = 0; i < row->length; i++)
        extend_runs(&longest, &last, NUMBERS_AT(row, i), count > (RANK)i);
    return longest;
}
#else
INLINE sums sum_terms(sorted_row *row, span over, const terms *of)
{
    /* Subtracting `from` makes the ranks of the span the least of all unsigned ones, and the flip the least signed. */
    const ranks end = (over.to - over.from) ^ LEAST_WHOLE;
    uwholes rank = (UWHOLE)LEAST_WHOLE - AS(UWHOLE, over.from);
    long_sums all = {{0, 0}, {0, 0}};
    for (uint i = 0; i < row->length;) {
        sums part = {0, 0};
        for (const uint part_end = min(i + 16 * STRIDE, row->length); i < part_end; i += STRIDE) {
            sums few = {-0.0f, -0.0f};
            UNROLLED
            for (uint j = 0; j < STRIDE; j++, rank += 1)
                add_terms(&few, term_of(of, NUMBERS_AT(row, i + j)), AS(WHOLE, rank) < end);
            part.first += few.first;
            part.second += few.second;
        }
        if (row->length <= 16 * STRIDE)
            return part;
        add_to_long_sums(&all, part);
    }
    return all.total;
}

/* Most keys are within the bounds, so the others are counted from each end. */
INLINE span span_within(sorted_row *row, ranks count, numbers low, numbers high)
{
    ranks from = 0, to = (RANK)row->length;
    for (uint i = 0; i < row->length; i += STRIDE) {
        UNROLLED
        for (uint j = 0; j < STRIDE; j++)
            from -= NUMBERS_AT(row, i + j) < low;
        if (!any(NUMBERS_AT(row, i + STRIDE - 1) < low))
            break;
    }
    for (uint i = row->length; i > 0; i -= STRIDE) {
        UNROLLED
        for (uint j = 1; j <= STRIDE; j++)
            to += NUMBERS_AT(row, i - j) > high;
        if (!any(NUMBERS_AT(row, i - STRIDE) > high))
            break;
    }
    return span_of(from, min(to, count));
}
#endif

INLINE census sort_keys(const robust_job *job, const tile_keys *from, local word_row *words)
{
    census found = {0, 0};
    for (uint i = 0; i < from->longest; i++) {
        keys key;
        const ranks is_out = count_key(job, from, i, &key, &found);
        words[i].all.code = AS(CODE, is_out ? LAST_PLACE : number_of(job, key));
    }
    UNROLLED
    for (uint i = 0; i < WIRES; i++)
        words[from->longest + i].all.code = AS(CODE, LAST_PLACE);

    ROLLED
    for (uint start = 0; start < from->longest; start += WIRES) {
        word wire[WIRES];
        read_slice(wire, words + start);
        if (from->longest - start <= WIRES / 2)
            half_network(wire);
        else
            network(wire);
        write_slice(words + start, wire);
    }
    merge_slices(words, from->longest);
    return found;
}

KERNEL_OF_GROUP clrs_kernel(JOB_BUFFERS cpu_robust_numbers given)
{
    LOCAL_ARRAY(word_row, words, CAPACITY + WIRES);
    robust_job job = ROBUST_JOB_FROM(given.robust);
    take_robust_options(&job, &given);

    const share tiles = share_of(divide_up(job.common.count, LANES));
    uint unpolled = 0;
    for (index_t first = tiles.from * LANES; first < tiles.to * LANES; first += LANES) {
        tile next;
        take_tile(&job.common, &given, first, &next);
        if (stops_before(&unpolled, LANES * (next.longest + 1)))
            return;
        tile_keys its_keys;
        place_tile(&its_keys, &job, &next);
        const census present = sort_keys(&job, &its_keys, words);
        sorted_row row = {words, (max(next.longest, 1u) + STRIDE - 1) / STRIDE * STRIDE};
        const outcome found = describe_row(&job, &row, present.count, present.spoilt, centers_of(&job, &next));
        store_outcomes(&job, &next, &found);
#if !FINDS_MODE
        if (WRITES_MARKS(&job))
            store_marks(&job, &its_keys, found.least, found.greatest);
#endif
    }
}
