/* Robust statistics of short arrays on a CPU: one array in each lane, sorted in local memory. */

#include "clsrc/robust/cpu/tile.cl"

/* The words that slices.cl sorts here are numbers, since floats have the quickest instructions for the least and the
 * greatest. Those give one operand where two zeros meet, which loses only a sign. */
typedef struct {
    numbers number;
} word;

typedef union {
    word all;
    NUMBER lane[LANES];
} word_row;

#define COPY_WORD(to, from) (to).number = (from).number

/* Where a conditional goes back to memory, clang makes it a masked store, which is slow with AVX. */
#if NUMBER_IS_REAL && defined(__clang__) && defined(__AVX__) && LANES * WHOLE_SIZE == 32
#define LESSER(a, b) PASTE(__builtin_ia32_min, PASTE(AVX_TYPE_, WHOLE_SIZE))(a, b)
#define GREATER(a, b) PASTE(__builtin_ia32_max, PASTE(AVX_TYPE_, WHOLE_SIZE))(a, b)
#define AVX_TYPE_4 ps256
#define AVX_TYPE_8 pd256
#else
#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))
#endif

INLINE void order(word *low, word *high)
{
    const numbers a = low->number, b = high->number;
    low->number = LESSER(a, b);
    high->number = GREATER(a, b);
}
#define CE(low, high) order(&wire[low], &wire[high])

#include "generated/networks.cl"

#include "clsrc/sort/cpu/short/slices.cl"

/* Loops take so many ranks at a time, and padding fills the last of those. */
#define STRIDE 4

typedef struct {
    local const word_row *words;
    uint length;           /* a multiple of STRIDE */
    local word_row *spare; /* MOST_GAPS words */
} sorted_row;

#if NUMBER_IS_REAL
#define FINDS_NEAREST
#endif

#include "clsrc/robust/cpu/outputs.cl"

/* PoCL unrolls only a loop whose bound is a constant before its function is inlined. */
#define FOR_WIRES(i, wires)                                                                                            \
    UNROLLED                                                                                                           \
    for (uint i = 0; i < WIRES; i++)                                                                                   \
        if (i < (wires))

#define NUMBERS_AT(row, rank) ((row)->words[rank].all.number)

INLINE bool in_any_row(ranks is_true)
{
    return any(is_true);
}

/* In a short row, choosing among all its numbers takes less time than fetching each lane's by itself. */
INLINE numbers number_at(sorted_row *row, ranks rank)
{
    if (row->length <= 2 * LANES) {
        numbers found = 0;
        ROLLED
        for (uint i = 0; i < row->length; i += STRIDE, rank -= STRIDE) {
            const numbers lower = rank > 0 ? NUMBERS_AT(row, i + 1) : NUMBERS_AT(row, i);
            const numbers upper = rank > 2 ? NUMBERS_AT(row, i + 3) : NUMBERS_AT(row, i + 2);
            found = rank < 0 ? found : rank > 1 ? upper : lower;
        }
        return found;
    }
    const EACH_OF(UWHOLE) at = {AS(UWHOLE, rank)};
#define NUMBER_IN_LANE(i, unused) row->words[at.lane[i]].lane[i]
    return (numbers)(EACH_LANE(NUMBER_IN_LANE, 0));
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
/* Tells of each rank in turn whether a span has it, by one comparison: ranks are moved so that the span's are the least
 * of all integers. */
typedef struct {
    uwholes next;
    ranks end;
} span_walk;

INLINE span_walk walk_of(span over)
{
    const span_walk walk = {(UWHOLE)LEAST_WHOLE - AS(UWHOLE, over.from), (over.to - over.from) ^ LEAST_WHOLE};
    return walk;
}

INLINE ranks has_next_rank(span_walk *walk)
{
    const ranks has = AS(WHOLE, walk->next) < walk->end;
    walk->next += 1;
    return has;
}

INLINE sums sum_terms(sorted_row *row, span over, const terms *of)
{
    span_walk walk = walk_of(over);
    long_sums all = {{0, 0}, {0, 0}};
    for (uint i = 0; i < row->length;) {
        sums part = {0, 0};
        for (const uint part_end = min(i + 16 * STRIDE, row->length); i < part_end; i += STRIDE) {
            sums few = {-0.0f, -0.0f};
            UNROLLED
            for (uint j = 0; j < STRIDE; j++)
                add_terms(&few, term_of(of, NUMBERS_AT(row, i + j)), has_next_rank(&walk));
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

#ifdef FINDS_NEAREST
/* The gaps of `wires` ranks, and infinity for those outside the span. */
INLINE void find_gaps(word *wire, const uint wires, local const word_row *words, span_walk *walk, number_pair middle)
{
    FOR_WIRES(i, wires) {
        const numbers number = words[i].all.number, below = middle.lower - number, above = number - middle.upper;
        wire[i].number = has_next_rank(walk) ? GREATER(below, above) : LAST_PLACE;
    }
}

/* Gaps fall and then rise, so a bitonic merge sorts them. */
INLINE void sort_gaps(sorted_row *row, span of, number_pair middle)
{
    span_walk walk = walk_of(of);
    word wire[WIRES];
    if (row->length <= WIRES / 2) {
        find_gaps(wire, WIRES / 2, row->words, &walk, middle);
        half_bitonic_network(wire);
        FOR_WIRES(i, WIRES / 2)
            row->spare[i].all.number = wire[i].number;
        return;
    }
    ROLLED
    for (uint start = 0; start < row->length; start += WIRES) {
        find_gaps(wire, WIRES, row->words + start, &walk, middle);
        write_slice(row->spare + start, wire);
    }
    compare_slices(row->spare, (row->length + WIRES - 1) / WIRES, 1, false);
    ROLLED
    for (uint start = 0; start <= row->length / 2; start += WIRES) {
        read_slice(wire, row->spare + start);
        bitonic_network(wire);
        write_slice(row->spare + start, wire);
    }
}

/* Any number with the right gap will do for a key, and one on the side towards zero keeps all the gap's digits. */
INLINE number_pair numbers_at_gaps(number_pair middle, reals lesser, reals greater)
{
    const ranks is_positive = middle.lower > 0;
    const number_pair found = {is_positive ? middle.lower - lesser : middle.upper + lesser,
                               is_positive ? middle.lower - greater : middle.upper + greater};
    return found;
}

/* Each step of a search waits for the one before, so in a short row it is quicker to sort all the gaps, unless those
 * overflow. Both ways give the same numbers, since a lane's result must not depend on its neighbours. */
INLINE number_pair nearest_keys(sorted_row *row, span of, number_pair middle)
{
    if (row->length <= MOST_GAPS) {
        sort_gaps(row, of, middle);
        sorted_row sorted_gaps = {row->spare, (row->length / 2 + STRIDE) / STRIDE * STRIDE};
        const number_pair gap = middle_of(&sorted_gaps, span_of(0, of.to - of.from));
        const number_pair found = numbers_at_gaps(middle, gap.lower, gap.upper);
        if (!any(~is_finite(found.upper) & is_finite(middle.lower) & is_finite(middle.upper)))
            return found;
    }
    const number_pair searched = search_nearest(row, of, middle);
    const number_pair found = numbers_at_gaps(middle, gap_of(middle, searched.lower), gap_of(middle, searched.upper));
    const number_pair either = {is_finite(found.upper) ? found.lower : searched.lower,
                                is_finite(found.upper) ? found.upper : searched.upper};
    return either;
}
#endif

INLINE census read_numbers(const robust_job *job, const tile_keys *from, const bool complete, local word_row *words)
{
    census found = {0, 0};
    for (uint i = 0; i < from->longest; i++) {
        keys key;
        const ranks is_out = count_key(job, from, i, complete, &key, &found);
        words[i].all.number = is_out ? LAST_PLACE : number_of(job, key);
    }
    return found;
}

INLINE void sort_slice(local word_row *words, const uint wires)
{
    word wire[WIRES];
    FOR_WIRES(i, wires)
        wire[i].number = words[i].all.number;
    if (wires == WIRES / 4)
        quarter_network(wire);
    else if (wires == WIRES / 2)
        half_network(wire);
    else
        network(wire);
    FOR_WIRES(i, wires)
        words[i].all.number = wire[i].number;
}

INLINE void sort_numbers(local word_row *words, uint length)
{
    for (uint i = length; i < (length > WIRES / 2 ? (length + WIRES - 1) / WIRES * WIRES : WIRES / 2); i += STRIDE) {
        UNROLLED
        for (uint j = 0; j < STRIDE; j++)
            words[i + j].all.number = LAST_PLACE;
    }
    ROLLED
    for (uint start = 0; start < length; start += WIRES) {
        if (length - start <= WIRES / 4)
            sort_slice(words + start, WIRES / 4);
        else if (length - start <= WIRES / 2)
            sort_slice(words + start, WIRES / 2);
        else
            sort_slice(words + start, WIRES);
    }
    merge_slices(words, length);
}

KERNEL_OF_GROUP clrs_kernel(JOB_BUFFERS cpu_robust_numbers given)
{
    LOCAL_ARRAY(word_row, words, SHORT_WORDS(CAPACITY));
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
        const census counted = is_complete(&job, &its_keys) ? read_numbers(&job, &its_keys, true, words)
                                                            : read_numbers(&job, &its_keys, false, words);
        sort_numbers(words, next.longest);
        sorted_row row = {words, (max(next.longest, 1u) + STRIDE - 1) / STRIDE * STRIDE, words + CAPACITY + WIRES};
        const outcome found =
            describe_row(&job, &row, count_of(&job, counted), spoilt_in(&job, counted), centers_of(&job, &next));
        store_outcomes(&job, &next, &found);
#if !FINDS_MODE
        if (WRITES_MARKS(&job))
            store_marks(&job, &its_keys, found.least, found.greatest);
#endif
    }
}
