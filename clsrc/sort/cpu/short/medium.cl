/* The medium kernel on a CPU: arrays of up to CAPACITY keys, one in each lane, sorted in local memory. */

#include "clsrc/sort/cpu/short/sort.cl"

#include "clsrc/sort/cpu/short/slices.cl"
#include "clsrc/sort/cpu/short/stack.cl"

typedef struct {
    local word_row *rows;
    local spare_item *spare;
} local_memory;

#define DECLARE_LOCAL_MEMORY(name)                                                                                     \
    LOCAL_ARRAY(word_row, row_memory, CAPACITY);                                                                       \
    LOCAL_ARRAY(spare_item, spare_memory, CAPACITY);                                                                   \
    STATIC_ASSERT(as_planned, (sizeof(word_row) + sizeof(spare_item)) * CAPACITY <=                                    \
                                  CPU_LOCAL_BYTES(CAPACITY, sizeof(word), PART_SIZE));                                 \
    const local_memory name = {row_memory, spare_memory}

#if OUTPUT == OUTPUT_STATISTICS
INLINE quantile_point find_point(const job_t *job, uint j, uint numbers)
{
    if (GIVES_MEDIAN(job) || job->length > TABLED_LENGTHS)
        return point_of_statistic(job, j, numbers);
    global const quantile_point *const at = tabled_point(job, j, numbers);
    const quantile_point copy = {at->lower, at->upper, {at->weight[0], at->weight[1], at->weight[2], at->weight[3]}};
    return copy;
}

/* The mean of two integers of up to 32 bits is exact as a double. A general variant's CPU has doubles, and takes a
 * tenth of the instructions with them. */
#define MEANS_IN_DOUBLES (IS_GENERAL && !IS_FLOAT && KEY_SIZE <= 4 && CONVERTED_SIZE == 8)
#if MEANS_IN_DOUBLES
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double doubles __attribute__((ext_vector_type(LANES)));

INLINE results mean_in_doubles(codes lower, codes upper)
{
    const doubles sum = __builtin_convertvector(lower, doubles) + __builtin_convertvector(upper, doubles);
    return AS(long, sum * 0.5);
}
#endif

/* The code that each lane has at a rank of its own. */
INLINE codes codes_at(local const word_row *rows, VECTOR(int) ranks)
{
    const LANES_OF(int) each = {ranks};
#define CODE_IN(number, unused) rows[each.lane[number]].lane.code[number]
    return (codes)(EACH_LANE(CODE_IN, 0));
#undef CODE_IN
}

/* Rows whose `length` is not 0 hold that many keys and fillers. Otherwise the keys come first. */
typedef struct {
    local const word_row *rows;
    uint length;
} sorted_tile;

INLINE results medians_of(const job_t *job, sorted_tile of, VECTOR(int) numbers)
{
    const uint median = OPTION_OR(job, median, MEDIAN);
    codes lower, upper;
    if (of.length > 0) {
        lower = of.rows[sub_sat(of.length / 2, 1U)].all.code;
        upper = of.rows[of.length / 2].all.code;
        find_middle(&lower, &upper, CONVERT(CODE, 2 - (numbers & 1)), of.length);
    } else {
        lower = codes_at(of.rows, (numbers - 1) >> 1);
        upper = codes_at(of.rows, numbers >> 1);
    }
    lower = median == MEDIAN_UPPER ? upper : lower;
    upper = median == MEDIAN_LOWER ? lower : upper;
#if MEANS_IN_DOUBLES
    return mean_in_doubles(lower, upper);
#else
    return median_between(lower, upper);
#endif
}

/* Statistic j of each lane, which has `numbers` keys, at least one. */
INLINE results statistics_of(const job_t *job, uint j, sorted_tile of, VECTOR(int) numbers)
{
    const VECTOR(int) least_fillers = max((int)of.length - numbers, (VECTOR(int))0) >> 1;
    LANES_OF(CODE) lower, upper;
    LANES_OF(uint) parts[4];
    if (!(GIVES_MEDIAN(job) && of.length > 0) && all(numbers == FIRST_LANE(numbers))) {
        local const word_row *const rows = of.rows + FIRST_LANE(least_fillers);
        const quantile_point at = find_point(job, j, (uint)FIRST_LANE(numbers));
        lower.all = rows[at.lower].all.code;
        upper.all = rows[at.upper].all.code;
#if MEANS_IN_DOUBLES
        if (GIVES_MEDIAN(job) || at.lower == at.upper)
            return mean_in_doubles(lower.all, upper.all);
#endif
        if (at.lower == at.upper)
            return result_of(lower.all);
        UNROLLED
        for (uint i = 0; i < 4; i++)
            parts[i].all = at.weight[i];
    } else if (GIVES_MEDIAN(job)) {
        return medians_of(job, of, numbers);
    } else {
        const LANES_OF(int) each = {numbers}, first = {least_fillers};
        ROLLED
        for (uint lane = 0; lane < LANES; lane++) {
            local const word_row *const rows = of.rows + first.lane[lane];
            const quantile_point at = find_point(job, j, (uint)each.lane[lane]);
            lower.lane[lane] = rows[at.lower].lane.code[lane];
            upper.lane[lane] = rows[at.upper].lane.code[lane];
            UNROLLED
            for (uint i = 0; i < 4; i++)
                parts[i].lane[lane] = at.weight[i];
        }
    }
    const weights weight = {{parts[0].all, parts[1].all, parts[2].all, parts[3].all}};
    return statistic_between(job, lower.all, upper.all, &weight);
}

/* Each lane has `present` keys that are not absent, of which `numbers` are not NaN. */
INLINE void store_statistics(const job_t *job, const tile *of, sorted_tile sorted, VECTOR(int) present,
                             VECTOR(int) numbers)
{
    const VECTOR(int) ranked = SKIPS_NANS(job) ? numbers : present;
    store_counts(job, of, ranked);
    const codes has_any = CONVERT(CODE, (numbers > 0) & (numbers == ranked)) & (CODE)1;

    view column = job->keys_out;
    ROLLED
    for (uint j = 0; j < count_statistics(job); j++, column.offset += column.element_stride) {
        results found = if_any_numbers(job, has_any, statistics_of(job, j, sorted, max(ranked, (VECTOR(int))1)));
        keys_out_store(job, &column, of, 0, &found);
    }
}
#endif

#if OUTPUT == OUTPUT_RANKS && STABLE
INLINE void store_middles(const job_t *job, const tile *of, local const word_row *rows)
{
    const key_order order = order_of(job);
    ROLLED
    for (uint lane = 0; lane < LANES; lane++) {
        const array one = array_in(job, of, lane);
        uint numbers = one.length;
        while (numbers > 0 && is_past_numbers(&order, rows[numbers - 1].lane.code[lane]))
            numbers--;
        if (one.length > 0)
            store_rank(job, one, 0, POSITION_AT(rows[first_wanted_rank(job, one.length, numbers)], lane));
        fill_missing_ranks(job, one, 0, 1);
    }
}
#endif

INLINE void sort_slice(local word_row *slice, word *wire, uint longest)
{
    if (IS_GENERAL && longest <= WIRES / 2)
        half_network(wire);
    else
        network(wire);
    write_slice(slice, wire);
}

/* Fills `rows` with sorted slices, and returns how many keys each lane has that are not absent. Only whole slices are
 * moved by shuffles, so the last one overlaps the one before, as it is loaded and stored. */
INLINE VECTOR(int) load_slices(const job_t *job, const tile *of, local word_row *rows, uint longest)
{
    VECTOR(int) present = 0;
    for (uint start = 0; start < longest; start += WIRES) {
        const uint from = min(start, sub_sat(longest, (uint)WIRES));
        word wire[WIRES];
        keys loaded[WIRES];
        const codes held = load_words(job, of, from, start - from, loaded, wire);
#if OUTPUT == OUTPUT_STATISTICS
        const codes first = (CODE)(start - from), end = max(held, first);
        if (HAS_ABSENT_KEYS(job)) {
            code_flags lack[WIRES];
            find_absent_keys(lack, job, of, from, loaded);
            present += CONVERT(int, pad_absent_keys(wire, lack, first, end));
        } else {
            present += CONVERT(int, end - first);
        }
#endif
        sort_slice(rows + start, wire, longest);
    }
    return present;
}

INLINE void sort_tile(const job_t *job, const tile *of, local_memory memory)
{
    uint longest = RAGGED ? 0 : job->length;
    for (uint lane = 0; RAGGED && lane < LANES; lane++)
        longest = max(longest, array_in(job, of, lane).length);

#if OUTPUT == OUTPUT_STATISTICS
    const bool stacks = is_stack(job, of);
    VECTOR(int) present, numbers;
    if (stacks) {
        stack from = open_stack(job, of);
        for (uint start = 0; start < longest; start += WIRES) {
            word wire[WIRES];
            read_stack(job, &from, memory.rows + start, min(longest - start, (uint)WIRES));
            read_slice(wire, memory.rows + start);
            sort_slice(memory.rows + start, wire, longest);
        }
        present = (int)longest - from.absent;
        numbers = (int)longest - from.left_out;
    } else {
        present = numbers = load_slices(job, of, memory.rows, longest);
    }
    merge_slices(memory.rows, longest);
#if HAS_NANS
    if (!stacks)
        numbers = count_sorted_numbers(memory.rows, longest);
#endif
    const sorted_tile sorted = {memory.rows, stacks && fills_stacks(job) ? longest : 0};
    store_statistics(job, of, sorted, present, numbers);
#else
    load_slices(job, of, memory.rows, longest);
    merge_slices(memory.rows, longest);
#if OUTPUT == OUTPUT_RANKS && STABLE
    if (WANTS_MIDDLE(job)) {
        store_middles(job, of, memory.rows);
        return;
    }
#endif
    const uint end = OUTPUT == OUTPUT_RANKS ? min(longest, job->rank + job->k) : longest;
    for (uint start = OUTPUT == OUTPUT_RANKS ? job->rank : 0; start < end; start += WIRES) {
        const uint from = min(start, sub_sat(end, (uint)WIRES));
        word wire[WIRES];
        read_slice(wire, memory.rows + from);
        store_words(job, of, from, wire);
    }
    store_gathered(job, of, 0, longest, memory.rows, memory.spare);
#endif
}

KERNEL_OF_GROUP clrs_kernel(JOB_BUFFERS cpu_short_numbers given)
{
    DECLARE_LOCAL_MEMORY(memory);
    job_t job = JOB_FROM(given.job);
    take_options(&job, &given.job, (uint)given.options);

    const share tiles = share_of(divide_up(job.count, LANES));
    uint unpolled = 0;
    for (index_t first = tiles.from * LANES; first < tiles.to * LANES; first += LANES) {
        if (stops_before(&unpolled, LANES * (job.length + job.k)))
            return;
        tile next;
        take_tile(&job, first, true, &next);
        sort_tile(&job, &next, memory);
    }
}
