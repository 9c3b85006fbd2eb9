/* A partition reads a row once, keeps the words that lie strictly between two bounds, and counts the others. The bounds
 * come from a random sample, as in Floyd and Rivest's SELECT, so few words are kept however the keys are ordered or
 * crowded. Words that equal a bound are only counted, so that no number of ties can fill the workspace. */
#pragma once

#include "clsrc/select/cpu/parameters.h"
#include "clsrc/select/cpu/present.cl"
#include "clsrc/sort/cpu/long/sort_words.cl"

/* Without SKIP_NAN, a selection ranks NaNs like other keys, and one NaN decides a median or a quantile. */
#define COUNTS_NANS (ANY_TYPE || (HAS_NANS && (SKIP_NAN || FINDS_MIDDLE || OPERATION != OPERATION_SELECT)))

/* Ranks `first` to `last`, both included. */
typedef struct {
    uint first, last;
} rank_range;

/* What is known of a row: ranks [from, to) are the words between `low` and `high`. A bound is itself left out, except
 * at an end of the row, where there is no word beyond it. */
typedef struct {
    row_word low, high;
    uint from, to;
} interval;

typedef struct {
    row_word low, high;
    partition_counts counts;
} partition;

INLINE interval whole_interval(const row *of)
{
    const interval whole = {LEAST_WORD, GREATEST_WORD, 0, of->length};
    return whole;
}

/* The size of a sample from which to find a rank among `words`, `from_end` ranks from the nearer end. Sorting the
 * sample then costs about as much as sorting what the partition keeps: n^(2/3) for a median, and n^(1/2) for the first
 * few.
 */
INLINE uint sample_size(uint words, uint from_end)
{
    const uint bits = 32 - clz(words), end_bits = 32 - clz(from_end);
    return 1u << max(max((bits + end_bits) / 3, bits / 2 + 1), 4u);
}

INLINE VECTOR(uint) random_positions(uint draw, uint round, uint length)
{
    const VECTOR(uint) bits = SAMPLE_FRACTION(LANE_NUMBERS(uint) + draw, round);
#if HAS_INT64
    return CONVERT(uint, CONVERT(ulong, bits) * length >> 32); /* PoCL's mul_hi takes a lane at a time */
#else
    return mul_hi(bits, (VECTOR(uint))length);
#endif
}

/* Draws words of the interval into a workspace, about `wanted` of them and at most `capacity`. Returns how many, and
 * adds the NaNs and absent keys among all that it drew to `nans`. */
INLINE uint draw_sample(WORKSPACE row_word *sample, uint capacity, const row *of, const interval *within, uint wanted,
                        uint round, uint *nans)
{
    const uint draws = min(of->length / (within->to - within->from), of->length / wanted) * wanted;
    const row_words low = in_all_lanes(within->low), high = in_all_lanes(within->high);
    const lane_mask from_start = within->from == 0 ? -1 : 0, to_end = within->to == of->length ? -1 : 0;
    uint count = 0;
    limbs absent = 0;
    for (uint draw = 0; draw < draws && count + LANES <= capacity; draw += LANES) {
        const VECTOR(uint) positions = random_positions(draw, round, of->length);
        const keys drawn = gather_present_keys(of, positions, &absent);
        const row_words words = make_words(of, drawn, positions);
        count +=
            store_kept(sample + count, words, (precedes(low, words) | from_start) & (precedes(words, high) | to_end));
        *nans += count_lanes(nan_lanes(of, drawn));
    }
    *nans += sum_of_lanes(absent);
    store_words(sample + count, in_all_lanes(GREATEST_WORD));
    return count;
}

/* How far from `expected` a word's rank in a sample of `count` may well be. A miss costs another partition, so a long
 * row, whose large sample makes a wide margin cheap, gets four standard deviations. */
INLINE float margin_for(float expected, float count)
{
    return (count < 1024 ? 2.5f : 4.0f) * native_sqrt(fabs(expected * (count - expected)) / count) + 1;
}

/* Sets the bounds of a partition, which probably enclose the wanted ranks. With `among_numbers`, those were worked out
 * as if the row had no NaN or absent key, and are moved in proportion to the sample's share of numbers. */
OUTLINE void aim_partition(partition *aimed, const workspace *work, uint capacity, const row *of,
                           const interval *within, const rank_range *wanted, uint round, bool among_numbers)
{
    aimed->low = within->low;
    aimed->high = within->high;
    const uint words = within->to - within->from;
    if (words <= min(capacity / 2, of->length / 8))
        return;

    const uint first = wanted->first - within->from, last = min(wanted->last - within->from, words - 1);
    const uint size = min(sample_size(words, min(last + 1, words - first)), capacity / 2 / LANES * LANES);
    uint nans = 0;
    const uint count = draw_sample(work->words, capacity, of, within, size, round, &nans);
    if (count == 0)
        return;
    WORKSPACE const row_word *const sample = sort_workspace(*work, count, false).words;

    const float scale = (float)(among_numbers ? count - nans : count) / (float)words;
    const float lower = (float)first * scale, upper = (float)(last + 1) * scale;
    const float low = lower - margin_for(lower, (float)count), high = upper + margin_for(upper, (float)count);
    if (low >= 0)
        aimed->low = sample[min((uint)low, count - 1)];
    if (high < (float)count)
        aimed->high = sample[min((uint)high, count - 1)];
}

/* A partition in progress, with a count in each lane. */
typedef struct {
    row_words low, high;
    limbs below, above_low, above, nans, absent;
    uint inside;
} partitioning;

/* Stable words never tie, so there the bounds themselves count as inside, which saves half the comparisons. */
INLINE void partition_vector(partitioning *now, WORKSPACE row_word *inside, uint capacity, const row *of, keys next,
                             uint start, lane_mask exists)
{
    const row_words words = make_words(of, next, LANE_NUMBERS(uint) + start);
    const lane_mask is_below = precedes(words, now->low) & exists, is_above = precedes(now->high, words) & exists;
    const lane_mask is_above_low = STABLE ? ~is_below & exists : precedes(now->low, words) & exists;
    const lane_mask is_inside = is_above_low & (STABLE ? ~is_above : precedes(words, now->high));
    now->below -= is_below;
    now->above_low -= is_above_low;
    now->above -= is_above;
    now->nans -= nan_lanes(of, next);
    now->inside += store_kept(inside + min(now->inside, capacity), words, is_inside);
}

/* A top-k of a long row keeps so few keys that most runs of keys have none. Where a vector holds only four words, it
 * pays to sift those runs out by their codes alone. That needs stable words, whose partition does not count the keys
 * above it. */
#define SIFTS (OPERATION == OPERATION_SELECT && STABLE && LANES == 4)
#define RUN_KEYS (2 * LANES)
#define SIFTED_RUNS 64
#define SHORTEST_SIFTED_ROW 512

/* Partitions `runs` runs of plain vectors. They are listed and then partition, since a branch for each would often be
 * mispredicted.
 */
INLINE void sift_and_partition(partitioning *now, WORKSPACE row_word *inside, uint capacity, const row *of, uint start,
                               uint runs)
{
    const codes high = codes_of(now->high);
    limbs nans = now->nans;
    uint listed[SIFTED_RUNS], count = 0;
    for (uint at = start; at < start + runs * RUN_KEYS; at += RUN_KEYS) {
        const keys first = read_plain_keys(of, at), second = read_plain_keys(of, at + LANES);
        nans -= nan_lanes(of, first) + nan_lanes(of, second);
        listed[count] = at;
        count += count_lanes(
                     CONVERT(LIMB, (code_of(&of->order, first) <= high) | (code_of(&of->order, second) <= high))) > 0;
    }
    for (uint i = 0; i < count; i++) {
        UNROLLED
        for (uint at = 0; at < RUN_KEYS; at += LANES)
            partition_vector(now, inside, capacity, of, read_plain_keys(of, listed[i] + at), listed[i] + at,
                             (lane_mask)-1);
    }
    now->nans = nans;
}

/* Partitions the keys [begin, end) of a row. If more than `capacity` words lie inside, they are counted but not kept.
 * An interrupt cuts it short, and then its counts mean nothing. */
OUTLINE void make_partition(partition *made, WORKSPACE row_word *inside, uint capacity, const row *of_row, uint begin,
                            uint end)
{
    const row of = *of_row;
    partitioning now = {in_all_lanes(made->low), in_all_lanes(made->high)};
    for (uint start = begin; start < end;) {
        if (start > begin && IS_STOPPING())
            return;
        const uint next_poll = start + min(end - start, KEYS_BETWEEN_POLLS);
        const uint plain_end = end_of_plain_vectors(&of, start, next_poll);
        for (; lacks_keys(&of) && start < next_poll; start += LANES)
            partition_vector(&now, inside, capacity, &of, read_present_keys(&of, start, end, &now.absent), start,
                             first_lanes((int)(end - start)));
        while (SIFTS && of.length >= SHORTEST_SIFTED_ROW && plain_end - start >= RUN_KEYS) {
            const uint runs = min((plain_end - start) / RUN_KEYS, (uint)SIFTED_RUNS);
            sift_and_partition(&now, inside, capacity, &of, start, runs);
            start += runs * RUN_KEYS;
        }
        for (; start < plain_end; start += LANES)
            partition_vector(&now, inside, capacity, &of, read_plain_keys(&of, start), start, (lane_mask)-1);
        for (; start < next_poll; start += LANES)
            partition_vector(&now, inside, capacity, &of, read_keys(&of, start, end), start,
                             first_lanes((int)(end - start)));
    }
    store_words(inside + min(now.inside, capacity), in_all_lanes(GREATEST_WORD));

    partition_counts *const counts = &made->counts;
    counts->inside = now.inside;
    counts->below = sum_of_lanes(now.below);
    counts->above_low = STABLE ? end - begin - counts->below : sum_of_lanes(now.above_low);
    counts->above = STABLE ? counts->above_low - now.inside : sum_of_lanes(now.above);
    counts->nans = COUNTS_NANS ? sum_of_lanes(now.nans) : 0;
    counts->absent = sum_of_lanes(now.absent);
}
