/* Quantiles from a sorted copy of the keys: many of each array, or those whose ranks weigh.cl has found. A work-item
 * takes an array in each of its lanes, and some of their quantiles. */
#include "clsrc/common/statistic.cl"
#include "clsrc/quantile/pieces.cl"
#include "clsrc/quantile/small.cl"

/* Before the sort, if some keys may be absent: copies them all with the greatest key in place of those, and tallies the
 * others. */
INLINE void copy_keys(const job_t *job, const sorted_numbers *given, global uint *tallies, global KEY *copies)
{
    const KEY greatest = IS_TIME ? NOT_A_TIME : IS_UNSIGNED ? (KEY)-1 : (KEY)(SIGN_BIT - 1);
    const uint team = (uint)given->team;
    uint unpolled = 0;
    FOR_OWN_ITEMS(item, count_pieces(job, given, tallies) * team) {
        const piece now = find_piece(job, given, tallies, item / team);
        const index_t from = input_origin(job, &job->keys, now.of), to = first_slot(job, now.of);
        uint present = 0;
        for (uint i = now.start + (uint)(item % team); i < now.end; i += team) {
            if (stops_before(&unpolled, 1))
                return;
            const KEY key = ITEMS_OF(KEY, &job->keys)[(index_t)(from + i * job->keys.element_stride)];
            const bool is_present = !is_absent(job, now.of, i, key);
            copies[to + i] = is_present ? key : greatest;
            present += is_present;
        }
        if (present > 0)
            atomic_add(tallies + TALLIES_AT(now.of.number), present);
    }
}

/* How many of the first `count` sorted keys are not NaN. */
INLINE uint count_before_nans(const job_t *job, global const KEY *sorted, uint count)
{
    if (count == 0 || !is_nan_key(job, sorted[count - 1]))
        return count;
    uint low = 0;
    for (count--; low < count;) {
        const uint middle = (low + count) / 2;
        if (is_nan_key(job, sorted[middle]))
            count = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* An array in each lane. Those past the batch repeat the last, and write its results again. */
typedef struct {
    global const KEY *sorted[LANES];
    global const uint *ranks[LANES]; /* with weights */
    index_t results[LANES];
    uint numbers[LANES]; /* at least 1 */
    bool is_present[LANES];
    IN_LANES(CODE) has_any;
    bool are_alike; /* in their numbers */
} lanes;

INLINE void take_arrays(lanes *all, const job_t *job, index_t first, bool stores_counts, global const uint *tallies,
                        global const uint *ranks)
{
    all->are_alike = !ranks;
    ROLLED
    FOR_LANES(lane) {
        const array of = find_array(job, min(first + lane, job->count - 1));
        const uint present = tallies && of.present ? min(tallies[TALLIES_AT(of.number)], of.length) : of.length;
        all->sorted[lane] = ITEMS_OF(KEY, &job->keys) + (of.length > 0 ? first_slot(job, of) : 0);
        const uint numbers = count_before_nans(job, all->sorted[lane], present);
        all->ranks[lane] = ranks + (ranks ? of.number * job->k : 0);
        all->results[lane] = origin(job, &job->keys_out, of.number);
        all->numbers[lane] = max(numbers, 1U);
        all->is_present[lane] = of.present;
        all->has_any.lane[lane] = numbers > 0 && (SKIPS_NANS(job) || numbers == present);
        all->are_alike &= all->numbers[lane] == all->numbers[0];
        if (stores_counts && of.present)
            store_count(job, of, SKIPS_NANS(job) ? numbers : present);
    }
}

/* Doubles are what NumPy gives for an array of quantiles of floats. Unless a float is denormal or infinite, its double
 * only has another bias, which saves most of a CPU's work on each result. */
#if LANES > 1 && FRACTION_BITS == 23 && CONVERTED_SIZE == 8
INLINE wides as_double_bits(keys key)
{
    const wides magnitude = CONVERT(long, key &INT_MAX), bias = (wides)((long)(1023 - 127) << 52);
    return with_sign(magnitude == 0L ? magnitude : (magnitude << 29L) + bias, CONVERT(long, key));
}

INLINE keys is_normal_or_zero(keys key)
{
    const keys magnitude = key & INT_MAX;
    return (magnitude == 0) | ((magnitude > (KEY)FRACTION_MASK) & (magnitude < (KEY)INFINITY_BITS));
}

INLINE results between_keys(keys lower, keys upper, const weights *weight)
{
    const bool is_easy = all(is_normal_or_zero(lower) & is_normal_or_zero(upper));
    return interpolate(is_easy ? as_double_bits(lower) : widened_result(lower),
                       is_easy ? as_double_bits(upper) : widened_result(upper), weight);
}
#else
#define between_keys(lower, upper, weight) quantile_between(encode(lower), encode(upper), weight)
#endif

INLINE results weighted_quantiles(const job_t *job, const lanes *all, uint j)
{
    IN_LANES(KEY) found;
    IN_LANES(CODE) has_any;
    FOR_LANES(lane) {
        const uint rank = all->ranks[lane][j];
        has_any.lane[lane] = rank != UINT_MAX;
        found.lane[lane] = all->sorted[lane][rank != UINT_MAX ? rank : 0];
    }
    return if_any_numbers(job, has_any.all, result_of(encode(found.all)));
}

INLINE results plain_quantiles(const job_t *job, const lanes *all, uint j)
{
    const quantile q = quantile_at((global const quantile *)job->table + j);
    IN_LANES(KEY) lower, upper;
    IN_LANES(uint) parts[4];
    if (all->are_alike || LANES == 1) {
        const quantile_point at = point_among(q, all->numbers[0]);
        FOR_LANES(lane)
            lower.lane[lane] = all->sorted[lane][at.lower];
        if (at.lower == at.upper)
            return if_any_numbers(job, all->has_any.all, result_of(encode(lower.all)));
        FOR_LANES(lane)
            upper.lane[lane] = all->sorted[lane][at.upper];
        UNROLLED
        for (uint i = 0; i < 4; i++)
            parts[i].all = at.weight[i];
    } else {
        uint lower_ranks[LANES], upper_ranks[LANES];
        FOR_LANES(lane) {
            const quantile_point at = point_among(q, all->numbers[lane]);
            lower_ranks[lane] = at.lower;
            upper_ranks[lane] = at.upper;
            UNROLLED
            for (uint i = 0; i < 4; i++)
                parts[i].lane[lane] = at.weight[i];
        }
        FOR_LANES(lane) {
            lower.lane[lane] = all->sorted[lane][lower_ranks[lane]];
            upper.lane[lane] = all->sorted[lane][upper_ranks[lane]];
        }
    }
    const weights weight = {{parts[0].all, parts[1].all, parts[2].all, parts[3].all}};
    return if_any_numbers(job, all->has_any.all, between_keys(lower.all, upper.all, &weight));
}

/* A GPU's team takes an array's quantiles in turn, and a CPU's in runs. */
INLINE void pick_keys(const job_t *job, const sorted_numbers *given, global const uint *tallies,
                      global const uint *ranks)
{
    const uint team = (uint)given->team, abreast = (uint)given->abreast;
    const uint run = (job->k - 1) / team + 1, step = TARGET == TARGET_GPU ? team : 1;
    uint unpolled = 0;
    FOR_OWN_ITEMS(item, divide_up(job->count, abreast * LANES) * abreast * team) {
        const index_t first = (item / abreast / team * abreast + item % abreast) * LANES;
        const uint member = (uint)(item / abreast % team), from = TARGET == TARGET_GPU ? member : member * run;
        if (first >= job->count)
            continue;
        lanes all;
        take_arrays(&all, job, first, member == 0 && !ranks, tallies, ranks);
        for (uint j = from; j < (TARGET == TARGET_GPU ? job->k : min(from + run, job->k)); j += step) {
            if (stops_before(&unpolled, LANES))
                return;
            IN_LANES(RESULT) found;
            found.all = ranks ? weighted_quantiles(job, &all, j) : plain_quantiles(job, &all, j);
            FOR_LANES(lane)
                if (all.is_present[lane])
                    ITEMS_OF(RESULT, &job->keys_out)
            [(index_t)(all.results[lane] + j * job->keys_out.element_stride)] = found.lane[lane];
        }
    }
}

KERNEL_OF_GROUP clrs_kernel(JOB_BUFFERS SORTED_BUFFERS sorted_numbers given)
{
    job_t job = JOB_FROM(given.job);
    take_options(&job, &given.job, (uint)given.options);
    global uint *const tallies = (global uint *)tallies_data;
    if (given.step == STEP_PICK_KEYS)
        pick_keys(&job, &given, tallies, (global const uint *)ranks_data);
#if IS_GENERAL
    else if (given.step == STEP_FINISH_SMALL_GROUPS)
        finish_small_groups(&job);
#endif
    else if (MAY_LACK_KEYS && given.step == STEP_COPY_KEYS)
        copy_keys(&job, &given, tallies, (global KEY *)slots_data);
    else if (MAY_LACK_KEYS)
        list_pieces(&job, &given, tallies);
}
