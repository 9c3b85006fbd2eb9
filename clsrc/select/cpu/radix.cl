/* Bounds for a partition that no input can lead astray, as one can a sample. They come from histograms of the words'
 * digits, the most significant first. Each histogram reads the row once, and settles at least DIGIT_BITS of a word. */
#pragma once

#include "clsrc/select/cpu/partition.cl"

#define DIGIT_BITS 11
#define DIGITS_IN_HISTOGRAM (1u << DIGIT_BITS)
#define LIMBS_IN_WORD (IS_PAIR ? 2 : 1)
#define ULIMB UNSIGNED(LIMB_SIZE)

/* Words that are set aside before they are counted, so that the others cost no scalar work. */
#define COUNTED_TOGETHER 256

typedef union {
    row_word word;
    LIMB limb[LIMBS_IN_WORD];
} split_word;

/* Ranks [from, to) are the words from `low` to `high`, both included. Those two agree in the limbs before `limb`. */
typedef struct {
    split_word low, high;
    uint from, to, limb;
} bucket;

/* Counts the words of a bucket by how far their open limb is above its least, in steps of 2^shift. */
typedef struct {
    bucket of;
    uint shift;
    LIMB least, greatest; /* of the limbs that were counted */
    uint counts[DIGITS_IN_HISTOGRAM];
} histogram;

/* A row's searches go up its ranks, so they can start from an earlier one's histograms: the latest of a bucket with a
 * quarter of the row or more, which is costly to count, and the latest of a smaller one. */
typedef struct {
    histogram large, small;
} histograms;

INLINE void forget_histograms(histograms *kept)
{
    kept->large.of.from = kept->large.of.to = kept->small.of.from = kept->small.of.to = 0;
}

INLINE void count_digits(histogram *made, WORKSPACE row_word *aside, const row *of, bucket within)
{
    const row_words low = in_all_lanes(within.low.word), high = in_all_lanes(within.high.word);
    limbs absent = 0;
    const uint plain_end = lacks_keys(of) ? 0 : end_of_plain_vectors(of, 0, of->length),
               limb = IS_PAIR ? within.limb : 0;
    const ULIMB base = within.low.limb[limb];
    const uint shift = sub_sat(8 * LIMB_SIZE - (uint)clz((ULIMB)within.high.limb[limb] - base), (uint)DIGIT_BITS);
    LIMB least = within.high.limb[limb], greatest = within.low.limb[limb];
    KEPT_SMALL
    for (uint digit = 0; digit < DIGITS_IN_HISTOGRAM; digit++)
        made->counts[digit] = 0;
    for (uint start = 0; start < of->length;) {
        uint count = 0;
        for (; start < of->length && count < COUNTED_TOGETHER; start += LANES) {
            const keys next =
                start < plain_end ? read_plain_keys(of, start) : read_present_keys(of, start, of->length, &absent);
            const row_words words = make_words(of, next, LANE_NUMBERS(uint) + start);
            const lane_mask is_outside = precedes(words, low) | precedes(high, words);
            count += store_kept(aside + count, words, first_lanes((int)(of->length - start)) & ~is_outside);
        }
        SCALAR_LOOP
        for (uint i = 0; i < count; i++) {
            const split_word one = {aside[i]};
            made->counts[((ULIMB)one.limb[limb] - base) >> shift]++;
            least = min(least, one.limb[limb]);
            greatest = max(greatest, one.limb[limb]);
        }
    }
    made->of = within;
    made->shift = shift;
    made->least = least;
    made->greatest = greatest;
}

INLINE bool holds(const histogram *counted, uint rank)
{
    return counted->of.from <= rank && rank < counted->of.to;
}

/* The bucket of one digit, which holds `rank`. */
INLINE bucket bucket_in(const histogram *counted, uint rank)
{
    bucket found = counted->of;
    uint digit = 0;
    while (digit + 1 < DIGITS_IN_HISTOGRAM && found.from + counted->counts[digit] <= rank)
        found.from += counted->counts[digit++];
    found.to = found.from + counted->counts[digit];

    const uint limb = IS_PAIR ? found.limb : 0;
    const ULIMB base = found.low.limb[limb], below = (ULIMB)digit << counted->shift;
    const ULIMB up_to = below | (((ULIMB)1 << counted->shift) - 1);
    found.low.limb[limb] = max((LIMB)(base + below), counted->least);
    found.high.limb[limb] = (LIMB)(base + min(up_to, (ULIMB)counted->greatest - base));
    found.limb += found.low.limb[limb] >= found.high.limb[limb];
    return found;
}

/* Finds a bucket that holds `rank`, and either at most `most` words or only equal ones. */
OUTLINE void find_bucket(bucket *found, histograms *kept, WORKSPACE row_word *aside, const row *of_row, uint rank,
                         uint most)
{
    const row of = *of_row;
    bucket now = {{LEAST_WORD}, {GREATEST_WORD}, 0, of.length, 0};
    if (holds(&kept->small, rank) || holds(&kept->large, rank))
        now = bucket_in(holds(&kept->small, rank) ? &kept->small : &kept->large, rank);
    while (now.limb < LIMBS_IN_WORD && now.to - now.from > most) {
        histogram *const made = now.to - now.from >= of.length / 4 ? &kept->large : &kept->small;
        count_digits(made, aside, &of, now);
        now = bucket_in(made, rank);
    }
    *found = now;
}

/* Sets bounds that enclose the wanted ranks, with at most `capacity` words between them if those ranks are at most half
 * as many. */
INLINE void aim_by_digits(partition *aimed, histograms *kept, workspace work, uint capacity, const row *of,
                          rank_range wanted)
{
    bucket found;
    find_bucket(&found, kept, work.words, of, wanted.first, capacity / 4);
    aimed->low = found.low.word;
    if (wanted.last >= found.to)
        find_bucket(&found, kept, work.words, of, wanted.last, capacity / 4);
    aimed->high = found.high.word;
}
