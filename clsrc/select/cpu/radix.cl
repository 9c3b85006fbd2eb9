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

/* Ranks [from, to) are the words from `low` to `high`, both included. */
typedef struct {
    split_word low, high;
    uint from, to;
} bucket;

typedef struct {
    uint counts[DIGITS_IN_HISTOGRAM];
    LIMB least, greatest; /* of the limbs that were counted */
} histogram;

/* Counts the words of a bucket by how far one of their limbs is above its least, in steps of 2^shift. */
INLINE void count_digits(histogram *made, WORKSPACE row_word *aside, const row *of, const bucket *within, uint limb,
                         uint shift)
{
    const row_words low = in_all_lanes(within->low.word), high = in_all_lanes(within->high.word);
    const uint plain_end = end_of_plain_vectors(of, 0, of->length);
    const ULIMB base = within->low.limb[limb];
    LIMB least = within->high.limb[limb], greatest = within->low.limb[limb];
    KEPT_SMALL
    for (uint digit = 0; digit < DIGITS_IN_HISTOGRAM; digit++)
        made->counts[digit] = 0;
    for (uint start = 0; start < of->length;) {
        uint count = 0;
        for (; start < of->length && count < COUNTED_TOGETHER; start += LANES) {
            const keys next = start < plain_end ? read_plain_keys(of, start) : read_keys(of, start, of->length);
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
    made->least = least;
    made->greatest = greatest;
}

/* Finds a bucket that holds `rank`, and either at most `most` words or only equal ones. */
OUTLINE void find_bucket(bucket *found, WORKSPACE row_word *aside, const row *of_row, uint rank, uint most)
{
    const row of = *of_row;
    bucket now = {{LEAST_WORD}, {GREATEST_WORD}, 0, of.length};
    histogram digits;
    for (uint limb = 0; limb < LIMBS_IN_WORD && now.to - now.from > most;) {
        const ULIMB base = now.low.limb[limb];
        const uint shift = sub_sat(8 * LIMB_SIZE - (uint)clz((ULIMB)now.high.limb[limb] - base), (uint)DIGIT_BITS);
        count_digits(&digits, aside, &of, &now, limb, shift);

        uint digit = 0;
        while (digit + 1 < DIGITS_IN_HISTOGRAM && now.from + digits.counts[digit] <= rank)
            now.from += digits.counts[digit++];
        now.to = now.from + digits.counts[digit];
        const ULIMB below = (ULIMB)digit << shift, up_to = below | (((ULIMB)1 << shift) - 1);
        now.low.limb[limb] = max((LIMB)(base + below), digits.least);
        now.high.limb[limb] = (LIMB)(base + min(up_to, (ULIMB)digits.greatest - base));
        limb += now.low.limb[limb] >= now.high.limb[limb];
    }
    *found = now;
}

/* Sets bounds that enclose the wanted ranks, with at most `capacity` words between them if those ranks are at most half
 * as many. */
INLINE void aim_by_digits(partition *aimed, workspace work, uint capacity, const row *of, rank_range wanted)
{
    bucket found;
    find_bucket(&found, work.words, of, wanted.first, capacity / 4);
    aimed->low = found.low.word;
    if (wanted.last >= found.to)
        find_bucket(&found, work.words, of, wanted.last, capacity / 4);
    aimed->high = found.high.word;
}
