/* Sorts a team's words. Each member sorts its piece with a network. Then sorted runs of pieces are merged in pairs,
 * until one is left. Neither the team's size nor PIECE need be a power of two. */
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

/* Defines sort_piece, and sort_bitonic_piece for any rotation of words that rise and then fall. */
#include "generated/piece_networks.cl"

/* Merges pieces 0 and 1 of the team, 2 and 3, and so on. Each member compares its piece with the other's, reversed, and
 * keeps the lesser or the greater words. A last piece with no partner meets the high wall. */
INLINE void merge_neighbours(uword *piece, team mine, stage on)
{
    publish(piece, on, true);
    const uint partner = mine.member ^ 1;
    local const chunk *const theirs =
        on.pieces + (partner < mine.size ? (ITEM_ID - mine.member + partner) * PITCH : HIGH_WALL);
    uword others[PIECE];
    UNROLLED
    for (uint i = 0; i < PIECE_CHUNKS; i++)
        split_chunk(others + i * CHUNK_WORDS, REVERSED(theirs[PIECE_CHUNKS - 1 - i]));
    UNROLLED
    for (uint i = 0; i < PIECE; i++)
        piece[i] = (others[i] < piece[i]) == (mine.member < partner) ? others[i] : piece[i];
    sort_bitonic_piece(piece);
}

/* A sorted run of `count` published pieces, from that of work-item `first` on. */
typedef struct {
    uint first, count;
} run;

/* Piece `number` of a run. The low wall stands for number -1 and the high wall for `count`, in the banks that such a
 * piece would have, because those are the ones that the neighbouring work-items leave free. */
INLINE local const chunk *piece_in(run of, uint number, stage on)
{
    const uint at = (of.first + number) * PITCH;
    const uint wall = number == of.count ? HIGH_WALL : LOW_WALL;
    return on.pieces + (number < of.count ? at : wall + at % BANK_CHUNKS);
}

INLINE uword first_word_of(run of, uint number, stage on)
{
    return *words_of_team(on, of.first + number);
}

/* If the pieces of two runs are merged by their first words, how many of the first `taken` come from the left run. */
INLINE uint count_left_pieces(run left, run right, uint taken, stage on)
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

/* Gathers piece `number` of the merge of two runs, as a bitonic sequence.
 *
 * Write the runs' pieces below one another, those of the right run reversed. A bitonic merge would sort each column,
 * and row `number` would then be that piece. In every column, the split between the runs at that row is within one of
 * the split that the pieces' first words give. So the word is the greater of the two before that split, unless one of
 * the two after it is less. That takes four whole pieces, read in chunks and without bank conflicts, and no search for
 * single words. */
INLINE void gather_merged_piece(uword *piece, run left, run right, uint number, stage on)
{
    const uint lefts = count_left_pieces(left, right, number + 1, on), rights = number + 1 - lefts;
    local const chunk *const left_before = piece_in(left, lefts - 1, on), *const left_after = piece_in(left, lefts, on);
    local const chunk *const right_before = piece_in(right, rights - 1, on), *const right_after =
                                                                                 piece_in(right, rights, on);
    UNROLLED
    for (uint i = 0; i < PIECE_CHUNKS; i++) {
        const uint mirrored = PIECE_CHUNKS - 1 - i;
        const chunk before = max(left_before[i], REVERSED(right_before[mirrored]));
        split_chunk(piece + i * CHUNK_WORDS, min(min(before, left_after[i]), REVERSED(right_after[mirrored])));
    }
}

/* Leaves the least PIECE words in order in the first member's piece, the next in the second's, and so on. */
INLINE void sort_words(uword *piece, team mine, teams all, stage on)
{
    sort_piece(piece);
    merge_neighbours(piece, mine, on);
    ROLLED
    for (uint pieces = 2; pieces < all.largest_team; pieces *= 2) {
        const uint number = mine.member & (2 * pieces - 1), remaining = mine.size - (mine.member - number);
        const run left = {ITEM_ID - number, pieces},
                  right = {left.first + pieces, min(sub_sat(remaining, pieces), pieces)};
        publish(piece, on, right.count > 0);
        if (right.count > 0) {
            gather_merged_piece(piece, left, right, number, on);
            sort_bitonic_piece(piece);
        }
    }
}
