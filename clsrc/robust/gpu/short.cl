/* Arrays of up to WIRES keys. A work-item loads one as the sort's short kernel does, and sorts its numbers in
 * registers. Sums are taken from there. Ranks are known only at run time, so they are looked up in a copy in local
 * memory, where each work-item has a column. */
#include "clsrc/common/by_sum.cl"
#include "clsrc/robust/gpu/marks.cl"
#include "clsrc/sort/gpu/short/views.cl"

#define LOADS_TOGETHER (KEYS_ACCESS != ACCESS_DIRECT || (HAS_MASK && MASK_ACCESS != ACCESS_DIRECT))

typedef struct {
    NUMBER wire[WIRES];
    local NUMBER *column;
} sorted_row;

#include "clsrc/robust/gpu/finish.cl"
#include "clsrc/robust/gpu/moments.cl"

/* Clipping's sums keep busy the unit that `by_sum` would use. */
INLINE void order_numbers(NUMBER *low, NUMBER *high, bool by_sum)
{
    const NUMBER a = *low, b = *high;
#if NUMBER_IS_REAL
    *low = fmin(a, b), *high = fmax(a, b);
#else
    *low = a < b ? a : b, *high = a < b ? b : a;
#endif
#if SUMS_ARE_IDLE && OPERATION != OPERATION_SIGMA_CLIP
    if (by_sum)
        *high = AS(NUMBER, greater_by_sum(as_uint(a), as_uint(b), as_uint(*low)));
#endif
}

#define CE(low, high) order_numbers(&wire[low], &wire[high], ((low) + (high)) % 3 < 2)

/* Defines sort_wires. */
#include "generated/number_network.cl"

INLINE numbers number_at(sorted_row *row, ranks rank)
{
    return row->column[rank * GROUP];
}

#if FINDS_MODE
INLINE equal_run longest_run(sorted_row *row, ranks count)
{
    equal_run longest = {0, 0}, last = {0, 0};
    UNROLLED
    for (int i = 0; i < WIRES; i++)
        extend_runs(&longest, &last, row->wire[i], i < count);
    return longest;
}
#else
INLINE sums sum_terms(sorted_row *row, span over, const terms *of)
{
    sums total = {0, 0};
    UNROLLED
    for (int first = 0; first < WIRES; first += 16) {
        const uint wanted = bits_of_span(over, first, 16);
        sums part = {0, 0};
        UNROLLED
        for (int i = 0; i < 16; i++) {
            const sums term = term_of(of, row->wire[(first + i) % WIRES]);
            if (first + i < WIRES && has_bit(wanted, i))
                add_sums(&part, term);
        }
        add_sums(&total, part);
    }
    return total;
}

/* Few keys lie outside, so walking in from the ends beats a binary search. */
INLINE span span_within(sorted_row *row, ranks count, numbers low, numbers high)
{
    int from = 0, to = count;
    ROLLED
    while (from < to && number_at(row, from) < low)
        from++;
    ROLLED
    while (from < to && number_at(row, to - 1) > high)
        to--;
    return span_of(from, to);
}
#endif

KERNEL_OF_GROUP clrs_kernel(GPU_ROBUST_PARAMETERS)
{
    DECLARE_LOCAL_MEMORY(memory);
    const robust_job job = ROBUST_JOB_FROM(given.robust);
    slice mine = {.range_number = (index_t)get_group_id(0) * GROUP};
    mine.range_arrays = (uint)min(job.common.count - mine.range_number, (index_t)GROUP);
    mine.of =
        take_or_leave(&job.common, find_array(&job.common, mine.range_number + ITEM_ID), WIRES, true, 0, state_data);
    if (!LOADS_TOGETHER && !mine.of.present)
        return;

    KEY loaded[WIRES];
    keys_load(&job.common, &job.common.keys, &mine, memory, loaded);
    uchar mask[WIRES];
#if HAS_MASK
    mask_load(&job.common, &job.common.mask, &mine, memory, mask);
#endif
    sorted_row row;
    int count = 0, spoilt = 0;
    UNROLLED
    for (uint i = 0; i < WIRES; i++) {
        const bool is_held = (EXACT || i < mine.of.length) && !(HAS_MASK && mask[i]);
        const bool counts = is_held & !is_nodata(&job.common, loaded[i]) & !is_left_out(&job, loaded[i]);
        row.wire[i] = counts ? number_of(&job, loaded[i]) : LAST_PLACE;
        count += counts;
        spoilt |= counts & spoils(&job, loaded[i]);
    }
    sort_wires(row.wire);

    if (LOADS_TOGETHER)
        SYNC();
    row.column = (local NUMBER *)memory.tile + ITEM_ID;
    UNROLLED
    for (uint i = 0; i < (FINDS_MODE ? 0 : WIRES); i++)
        row.column[i * GROUP] = row.wire[i];
    const outcome found = describe_row(&job, &row, count, spoilt, center_of(&job, mine.of));
    finish_array(&job, mine.of, &found, ranges_data);

#if !FINDS_MODE
    if (WRITES_MARKS(&job) && !ranges_data)
        mark_keys(&job, mine.of, 0, 1, found.least, found.greatest);
#endif
}
