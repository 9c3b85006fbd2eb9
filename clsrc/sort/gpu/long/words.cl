/* Sorts a team's words. Each member sorts its slice with a network. Then sorted runs of slices are merged in pairs,
 * until one is left. Neither the team's size nor SLICE need be a power of two. */
#pragma once

#include "clsrc/common/by_sum.cl"
#include "clsrc/sort/gpu/long/team.cl"

/* Intel's CPU compiler crashes on long scalar networks of the built-in min and max. PoCL takes minutes to build the
 * conditional form without optimisation, as the tests do. */
#ifdef POCL_DEVICE_ADDRESS_BITS
#define LESSER min
#define GREATER max
#else
#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) < (b) ? (b) : (a))
#endif

/* The comparator, for functions that have `wire` and `least`. Where sums are idle, two in three use them. */
#define GOES_BY_SUM(low, high) (SUMS_ARE_IDLE && ((low) + (high)) % 3 < 2)
#define CE(low, high)                                                                                                  \
    least = LESSER(wire[low], wire[high]),                                                                             \
    wire[high] =                                                                                                       \
        GOES_BY_SUM(low, high) ? greater_by_sum(wire[low], wire[high], least) : GREATER(wire[low], wire[high]),        \
    wire[low] = least

/* Defines sort_slice, and sort_bitonic_slice for any rotation of words that rise and then fall. */
#include "generated/slice_networks.cl"

/* Merges slices 0 and 1 of the team, 2 and 3, and so on. Each member compares its slice with the other's, reversed, and
 * keeps the lesser or the greater words. A last slice with no partner meets the high sentinel. */
INLINE void merge_neighbours(uword *slice, team mine, local_tile on)
{
    publish(slice, on, true);
    const uint partner = mine.member ^ 1;
    local const vector *const theirs =
        on.slices + (partner < mine.size ? (ITEM_ID - mine.member + partner) * PITCH : HIGH_SENTINEL);
    uword others[SLICE];
    UNROLLED
    for (uint i = 0; i < SLICE_VECTORS; i++)
        split_vector(others + i * VECTOR_WORDS, REVERSED(theirs[SLICE_VECTORS - 1 - i]));
    UNROLLED
    for (uint i = 0; i < SLICE; i++)
        slice[i] = (others[i] < slice[i]) == (mine.member < partner) ? others[i] : slice[i];
    sort_bitonic_slice(slice);
}

/* A sorted run of `count` published slices, from that of work-item `first` on. */
typedef struct {
    uint first, count;
} run;

/* Slice `number` of a run. The low sentinel stands for number -1 and the high sentinel for `count`, in the banks that
 * such a slice would have, because those are the ones that the neighbouring work-items leave free. */
INLINE local const vector *slice_in(run of, uint number, local_tile on)
{
    const uint at = (of.first + number) * PITCH;
    const uint sentinel = number == of.count ? HIGH_SENTINEL : LOW_SENTINEL;
    return on.slices + (number < of.count ? at : sentinel + at % BANK_VECTORS);
}

INLINE uword first_word_of(run of, uint number, local_tile on)
{
    return *words_of_team(on, of.first + number);
}

/* If the slices of two runs are merged by their first words, how many of the first `taken` come from the left run. */
INLINE uint count_left_slices(run left, run right, uint taken, local_tile on)
{
    uint least = sub_sat(taken, right.count), most = min(taken, left.count);
    while (least < most) {
        const uint middle = (least + most) / 2;
        if (first_word_of(left, middle, on) <= first_word_of(right, taken - 1 - middle, on))
            least = middle + 1;
        else
            most = middle;
    }
    return least;
}

/* Gathers slice `number` of the merge of two runs, as a bitonic sequence.
 *
 * Write the runs' slices below one another, those of the right run reversed. A bitonic merge would sort each column,
 * and row `number` would then be that slice. In every column, the split between the runs at that row is within one of
 * the split that the slices' first words give. So the word is the greater of the two before that split, unless one of
 * the two after it is less. That takes four whole slices, read in vectors and without bank conflicts, and no search for
 * single words. */
INLINE void gather_merged_slice(uword *slice, run left, run right, uint number, local_tile on)
{
    const uint lefts = count_left_slices(left, right, number + 1, on), rights = number + 1 - lefts;
    local const vector *const left_before = slice_in(left, lefts - 1, on), *const left_after =
                                                                               slice_in(left, lefts, on);
    local const vector *const right_before = slice_in(right, rights - 1, on), *const right_after =
                                                                                  slice_in(right, rights, on);
    UNROLLED
    for (uint i = 0; i < SLICE_VECTORS; i++) {
        const uint mirrored = SLICE_VECTORS - 1 - i;
        const vector before = max(left_before[i], REVERSED(right_before[mirrored]));
        split_vector(slice + i * VECTOR_WORDS, min(min(before, left_after[i]), REVERSED(right_after[mirrored])));
    }
}

/* Leaves the least SLICE words in order in the first member's slice, the next in the second's, and so on. */
INLINE void sort_words(uword *slice, team mine, teams all, local_tile on)
{
    sort_slice(slice);
    merge_neighbours(slice, mine, on);
    ROLLED
    for (uint slices = 2; slices < all.largest_team; slices *= 2) {
        const uint number = mine.member & (2 * slices - 1), remaining = mine.size - (mine.member - number);
        const run left = {ITEM_ID - number, slices},
                  right = {left.first + slices, min(sub_sat(remaining, slices), slices)};
        publish(slice, on, right.count > 0);
        if (right.count > 0) {
            gather_merged_slice(slice, left, right, number, on);
            sort_bitonic_slice(slice);
        }
    }
}
