/* Ranks of long arrays, from the keys and the positions that a stable sort has left in scratch. A work-group takes a
 * part of an array at a time, and each of its work-items a stretch of that. parameters.h describes the steps. */

#include "clsrc/common/fetch.cl"
#include "clsrc/ranking/common.cl"
#include "clsrc/ranking/tally.cl"

/* Ranks are written all over the array, so a CPU asks for their places this many keys ahead. */
#define RANKS_AHEAD 24

typedef UNSIGNED(KEY_SIZE) key_bits;

typedef struct {
    array of;
    key_bits magnitude, infinity; /* those bits of a float. For integers, both have every bit set. */
    global const KEY *keys;
    global const uint *positions;
    index_t first, ranks; /* where the array starts in scratch, and in the output */
} sorted_array;

INLINE sorted_array open_sorted(const job_t *job, array of, global const uchar *keys, global const uchar *positions)
{
    const index_t first = RAGGED_BY(job) == RAGGED_OFFSETS ? (index_t)of.begin : of.number * job->length;
    const uint fraction_bits = OPTION_OR(job, fraction_bits, FRACTION_BITS);
    const key_bits magnitude = fraction_bits ? (key_bits)(SIGN_BIT - 1) : (key_bits)-1;
    const sorted_array opened = {of,
                                 magnitude,
                                 (key_bits)(magnitude >> fraction_bits << fraction_bits),
                                 (global const KEY *)keys + first,
                                 (global const uint *)positions + first,
                                 first,
                                 output_origin(job, &job->keys_out, of)};
    return opened;
}

/* Keys are in order already, so all that matters is which ones tie. Those have the same bits here, unless they are NaN.
 */
INLINE key_bits bits_at(const sorted_array *in, uint i)
{
    const key_bits bits = (key_bits)in->keys[i];
    return bits & in->magnitude ? bits : 0;
}

INLINE bool is_nan_in(const sorted_array *in, key_bits bits)
{
    return (bits & in->magnitude) > in->infinity;
}

/* Arrays that overlap have raced with each other in the sort, so no position is trusted. */
INLINE uint position_at(const sorted_array *in, uint i)
{
    return min(in->positions[i], in->of.length - 1);
}

INLINE bool is_masked_at(const job_t *job, const sorted_array *in, uint i)
{
    return MASKS_KEYS(job) && is_masked(job, in->of, position_at(in, i));
}

INLINE tally tally_keys(const job_t *job, const sorted_array *in, uint begin, uint end)
{
    tally sum = {0};
    key_bits previous = begin > 0 && begin < end ? bits_at(in, begin - 1) : 0;
    ROLLED
    for (uint i = begin; i < end; i++) {
        const key_bits bits = bits_at(in, i);
        const bool is_there = !is_masked_at(job, in, i) && !is_nodata(job, in->keys[i]);
        const bool is_nan = is_nan_in(in, bits), starts = bits != previous || i == 0;
        const uint counts = is_there && !is_nan;
        sum.runs += starts & sum.starts & (sum.tail > 0);
        sum.starts |= starts;
        sum.nans += is_there && is_nan && !SKIPS_NANS(job);
        sum.keys += counts;
        sum.head += sum.starts ? 0 : counts;
        sum.tail = (starts ? 0 : sum.tail) + counts;
        previous = bits;
    }
    return sum;
}

/* Where the NaNs start in a stretch, since the sort has put them last. */
INLINE uint first_nan(const sorted_array *in, uint begin, uint end)
{
    while (end > begin && is_nan_in(in, bits_at(in, end - 1)))
        end--;
    return end;
}

/* tally_keys where none is absent, in loops that suit a CPU. Only dense ranks need `runs`. */
INLINE tally tally_present_keys(const job_t *job, const sorted_array *in, uint begin, uint end, uint ties)
{
    const uint stop = first_nan(in, begin, end);
    uint first = begin, last = stop; /* where runs start */
    while (first > 0 && first < stop && bits_at(in, first) == bits_at(in, first - 1))
        first++;
    while (last > first && bits_at(in, last - 1) == bits_at(in, stop - 1))
        last--;
    tally sum = {stop - begin,
                 first - begin,
                 stop - (first < stop ? last : begin),
                 0,
                 first < stop,
                 SKIPS_NANS(job) ? 0 : end - stop};
    for (uint i = first + 1; ties == TIES_DENSE && i <= last; i++)
        sum.runs += bits_at(in, i) != bits_at(in, i - 1);
    return sum;
}

INLINE void put_rank(const job_t *job, const sorted_array *in, uint i, uint twice, uint ranks_as)
{
    global uchar *const ranks = job->keys_out.data;
    const index_t stride = job->keys_out.element_stride;
    const uint rank_size = ranks_as == RANKS_AS_U32 || ranks_as == RANKS_AS_F32 ? 4 : 8;
    if (TARGET == TARGET_CPU && i + RANKS_AHEAD < in->of.length)
        FETCH_AHEAD(ranks, (in->ranks + in->positions[i + RANKS_AHEAD] * stride) * rank_size);
    store_rank(ranks, in->ranks + position_at(in, i) * stride, ranks_as, twice);
}

/* Most keys are usually neither absent, NaN nor tied, and then every kind of rank just goes up by one. This ranks such
 * keys from the start of a run on, but never the last before `end`. Returns where it stopped. */
INLINE uint rank_lone_keys(const job_t *job, const sorted_array *in, uint i, uint end, uint twice, uint ranks_as)
{
    key_bits bits = bits_at(in, i);
    ROLLED
    for (; i + 1 < end; i++, twice += 2) {
        const key_bits next = bits_at(in, i + 1);
        if (next == bits || is_nan_in(in, next))
            break;
        put_rank(job, in, i, twice, ranks_as);
        bits = next;
    }
    return i;
}

/* Writes the ranks of a stretch. Returns the keys that count, from the array's start to the stretch's end. */
INLINE uint rank_keys(const job_t *job, const sorted_array *in, uint begin, uint end, surroundings around, uint ties,
                      uint ranks_as)
{
    const bool is_spoilt = around.before.nans > 0;
    const bool continues = begin > 0 && begin < end && bits_at(in, begin - 1) == bits_at(in, begin);
    uint seen = around.before.keys;
    uint below = continues ? seen - around.before.tail : seen; /* the keys that are less than the run's */
    uint runs_below = around.before.runs + (!continues && around.before.tail > 0);
    for (uint i = begin; i < end;) {
        if (TARGET == TARGET_CPU && !HAS_ABSENT_KEYS(job) && !is_spoilt && below == seen) {
            const uint lone =
                rank_lone_keys(job, in, i, end, twice_the_run(ties, seen, seen + 1, runs_below), ranks_as) - i;
            i += lone;
            runs_below += lone;
            below = seen += lone;
        }
        const key_bits bits = bits_at(in, i);
        uint stop = i + 1;
        while (stop < end && bits_at(in, stop) == bits)
            stop++;
        const bool run_counts = !is_nan_in(in, bits) && !is_nodata(job, in->keys[i]);
        uint through = seen + (run_counts ? stop - i : 0) + (stop == end ? around.following : 0);
        for (uint j = i; j < stop && run_counts && MASKS_KEYS(job); j++)
            through -= is_masked_at(job, in, j);

        const bool has_ranks = run_counts && !is_spoilt;
        const uint step = has_ranks && ties == TIES_ORDINAL ? 2 : 0;
        uint twice = has_ranks ? twice_the_run(ties, step ? seen : below, through, runs_below) : 0;
        ROLLED
        for (; i < stop; i++) {
            const bool counts = !is_masked_at(job, in, i);
            put_rank(job, in, i, counts ? twice : 0, ranks_as);
            twice += counts ? step : 0;
        }
        seen = through - (stop == end ? around.following : 0);
        runs_below += through > below;
        below = through;
    }
    return seen;
}

/* ---- Parts ---- */

INLINE tally tally_parts(global const listed_part *parts, uint begin, uint end)
{
    tally sum = {0};
    ROLLED
    for (uint i = begin; i < end; i++)
        sum = joined(sum, parts[i].own);
    return sum;
}

INLINE void surround_parts(global listed_part *parts, uint begin, uint end, surroundings around)
{
    const uint nans = around.before.nans;
    ROLLED
    for (uint i = begin; i < end; i++) {
        parts[i].around.before = around.before;
        parts[i].around.before.nans = nans;
        around.before = joined(around.before, parts[i].own);
    }
    ROLLED
    for (uint i = end; i > begin; i--) {
        parts[i - 1].around.following = around.following;
        around.following = continuing(parts[i - 1].own, around.following);
    }
}

/* Does one step for an array, or for the part of it in that slot. */
INLINE void take_step(const job_t *job, const ranking_numbers *given, const sorted_array *in, global listed_part *parts,
                      uint slot, local tally *sums)
{
    const uint step = (uint)given->step, part_length = (uint)given->part_length, length = in->of.length;
    const uint part_count = (uint)divide_up(length, part_length);
    const bool is_listed = part_count > 1;
    const uint first_slot = is_listed ? (uint)FIRST_SLOT(in->first, part_length) : slot;
    const uint part = step == RANK_WHOLE_ARRAYS ? 0 : slot - first_slot;

    /* What the work-items share out: a part's keys, or from the group that has the first part, all the array's slots.
     */
    const bool takes_slots = step == SCAN_PARTS || (step == RANK_WHOLE_ARRAYS && is_listed);
    const uint first = takes_slots ? first_slot : part * part_length;
    const uint count = !takes_slots ? min(length - first, part_length) : part == 0 ? part_count : 0;
    const uint each = (uint)divide_up(count, GROUP);
    const uint begin = first + min(ITEM_ID * each, count), end = first + min(ITEM_ID * each + each, count);

    /* A lone work-item learns nothing from its own tally, but for the NaNs of a whole array. */
    tally own = {0}, whole;
    if (step == SCAN_PARTS)
        own = tally_parts(parts, begin, end);
    else if (TARGET == TARGET_CPU && step == TALLY_PARTS && !HAS_ABSENT_KEYS(job))
        own = tally_present_keys(job, in, begin, end, (uint)given->ties);
    else if (!takes_slots && (GROUP > 1 || step != RANK_PARTS))
        own = tally_keys(job, in, GROUP > 1 || is_listed ? begin : first_nan(in, 0, end), end);
    surroundings outer = {{0}};
    if (step == RANK_PARTS)
        outer = parts[slot].around;
    const surroundings around = scan_tallies(sums, own, outer, &whole);

    const bool is_last_item = ITEM_ID == GROUP - 1;
    if (step == SCAN_PARTS) {
        surround_parts(parts, begin, end, around);
    } else if (takes_slots) {
        ROLLED
        for (uint i = begin; i < end; i++)
            parts[i].array_after = (uint)in->of.number + 1;
    } else if (step == TALLY_PARTS) {
        if (is_last_item)
            parts[slot].own = whole;
    } else {
        uint counted;
        WITH_RANKS_AS(given->ranks_as, counted = rank_keys(job, in, begin, end, around, (uint)given->ties, known_as));
        if (is_last_item && end == length && in->of.present)
            store_count(job, in->of, counted + around.before.nans);
    }
}

KERNEL_OF_GROUP clrs_kernel(JOB_BUFFERS RANKING_BUFFERS ranking_numbers given)
{
#if TARGET == TARGET_CPU
    LOCAL_ARRAY(tally, sums, 2);
#else
    LOCAL_VARIABLE tally sums[2 * GROUP];
#endif
    job_t job = JOB_FROM(given.job);
    take_options(&job, &given.job, (uint)given.options);
    global listed_part *const parts = (global listed_part *)parts_data;
    const bool takes_arrays = given.step == RANK_WHOLE_ARRAYS;
    const share own = share_of(takes_arrays ? job.count : given.slots);
    uint unpolled = 0;
    for (index_t i = own.from; i < own.to; i++) {
        const array of = find_array(&job, takes_arrays ? i : parts[i].array_after - (index_t)1);
        if (stops_before(&unpolled, of.length + 1))
            break;
        const sorted_array in = open_sorted(&job, of, sorted_keys, sorted_positions);
        take_step(&job, &given, &in, parts, (uint)i, sums);
    }
}
