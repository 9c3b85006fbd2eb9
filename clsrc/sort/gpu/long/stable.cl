/* Finds the stable order of a team's array.
 *
 * A code beside its position would take two registers, and three times the work to compare. So a word holds the
 * position in its low bits, and above them as much of the code as fits. That is all of a narrow key. For the others,
 * the few keys that differ only in the bits that were left out end up next to each other, and are put right afterwards.
 * If there turn out to be many, two more sorts order the array exactly, so no input costs more than about three times
 * the usual. */
#pragma once

#include "clsrc/sort/gpu/long/move.cl"
#include "clsrc/sort/gpu/long/words.cl"

#define CODE_FITS_BESIDE_POSITION (KEY_SIZE < CODE_SIZE)

/* Turns codes into words of the same order, with the bits in which they differ at the top. Without this, small integers
 * or readings around one level would all tie. `pivot` is any of the array's codes. */
INLINE void spread_codes(uword *code, CODE pivot, local_tile on)
{
    CODE least = pivot, greatest = pivot;
    UNROLLED
    for (uint i = 0; i < SLICE; i++) {
        least = LESSER(least, (CODE)code[i]);
        greatest = GREATER(greatest, (CODE)code[i]);
    }
    SYNC();
    if (ITEM_ID == 0) {
        on.agreed->shift = WORD_BITS;
        on.agreed->busy_round = 0;
    }
    SYNC();
    atomic_min(&on.agreed->shift, (uint)clz(((uword)pivot - (uword)least) | ((uword)greatest - (uword)pivot)));
    SYNC();

    /* Every code is at most `reach` from its pivot, so they all fit in one more bit than that has. */
    const uint shift = sub_sat(on.agreed->shift, 1U);
    const uword reach = GREATEST_WORD >> shift >> 1;
    const uword lowest = (shift > 0 ? sub_sat((uword)pivot ^ CODE_SIGN, reach) : 0) ^ CODE_SIGN;
    UNROLLED
    for (uint i = 0; i < SLICE; i++)
        code[i] = (code[i] - lowest) << shift;
}

INLINE void order_neighbours(uword *code, uint *positions, uint i)
{
    const uword a = code[i], b = code[i + 1];
    const uint first = positions[i], second = positions[i + 1];
    code[i] = b < a ? b : a;
    code[i + 1] = b < a ? a : b;
    positions[i] = b < a ? second : first;
    positions[i + 1] = b < a ? first : second;
}

/* Orders each member's last code with the next one's first. Returns whether that changed this slice. */
INLINE bool order_ends(uword *code, uint *positions, team mine, local_tile on)
{
    local uword *const first_code = words_of_team(on, 0) + ITEM_ID, *const first_position = first_code + GROUP;
    local uword *const last_code = first_position + GROUP, *const last_position = last_code + GROUP;
    *first_code = code[0], *first_position = positions[0];
    *last_code = code[SLICE - 1], *last_position = positions[SLICE - 1];
    SYNC();
    const bool takes_first = mine.member > 0 && last_code[-1] > code[0];
    const bool takes_last = mine.member + 1 < mine.size && first_code[1] < code[SLICE - 1];
    if (takes_first)
        code[0] = last_code[-1], positions[0] = (uint)last_position[-1];
    if (takes_last)
        code[SLICE - 1] = first_code[1], positions[SLICE - 1] = (uint)first_position[1];
    return takes_first || takes_last;
}

/* Up to `rounds` of odd-even transposition, which moves a key by two places a round and keeps equal ones in their
 * order. Returns whether all the group's arrays are then known to be sorted. */
INLINE bool mend_ties(uword *code, uint *positions, team mine, uint rounds, local_tile on)
{
    uint round = 0, last_busy_round = 0;
    SYNC();
    while (last_busy_round == round && round < rounds) {
        round++;
        bool is_busy = order_ends(code, positions, mine, on);
        UNROLLED
        for (uint i = 0; i + 1 < SLICE; i++)
            is_busy |= code[i + 1] < code[i];
        if (is_busy) {
            atomic_max(&on.agreed->busy_round, round);
            UNROLLED
            for (uint i = 0; i < SLICE; i += 2)
                order_neighbours(code, positions, i);
            UNROLLED
            for (uint i = 1; i + 1 < SLICE; i += 2)
                order_neighbours(code, positions, i);
        }
        SYNC();
        last_busy_round = on.agreed->busy_round;
    }
    return last_busy_round != round;
}

/* A stable sort by the codes' low `position_bits`, and then one by the rest. It leaves `code` undefined. */
INLINE void sort_by_digits(uword *code, uint *positions, team mine, teams all, local_tile on, uint position_bits)
{
    const uint mask = (1U << position_bits) - 1;
    local const uword *const published = words_of_team(on, ITEM_ID - mine.member);
    uword words[SLICE];
    /* The low digit goes into the first words, which frees its bits of the code to carry the position along. */
    UNROLLED
    for (uint i = 0; i < SLICE; i++) {
        words[i] = code[i] << (WORD_BITS - position_bits);
        code[i] = (code[i] & ~(uword)mask) | positions[i];
    }
    ROLLED
    for (uint pass = 0; pass < 2; pass++) {
        UNROLLED
        for (uint i = 0; i < SLICE; i++)
            words[i] |= mine.member * SLICE + i;
        sort_words(words, mine, all, on);
        publish(code, on, true);
        UNROLLED
        for (uint i = 0; i < SLICE; i++) {
            code[i] = published[published_at((uint)words[i] & mask)];
            words[i] = code[i] & ~(uword)mask;
        }
    }
    UNROLLED
    for (uint i = 0; i < SLICE; i++)
        positions[i] = (uint)code[i] & mask;
}

/* The codes were dealt, with `pivot`, the array's first, in the places past its end. Gives each member the `positions`
 * of its slice of the sorted array. Those past the array's end come last, and still lie within the team's slices. */
INLINE void find_stable_order(uint *positions, uword *code, CODE pivot, team mine, teams all, local_tile on)
{
    const uint position_bits = 32 - clz(all.largest_team * SLICE - 1), mask = (1U << position_bits) - 1;
#if CODE_FITS_BESIDE_POSITION
    UNROLLED
    for (uint i = 0; i < SLICE; i++)
        code[i] ^= CODE_SIGN;
#else
    spread_codes(code, pivot, on);
#endif
    uword words[SLICE];
    UNROLLED
    for (uint i = 0; i < SLICE; i++) {
        code[i] = is_dealt(mine, i) ? code[i] : GREATEST_WORD;
        words[i] = (code[i] & ~(uword)mask) | dealt_position(mine, i);
    }
    sort_words(words, mine, all, on);
    UNROLLED
    for (uint i = 0; i < SLICE; i++)
        positions[i] = (uint)words[i] & mask;

#if !CODE_FITS_BESIDE_POSITION
    pick_dealt(code, positions, mine, on);
    /* Longer arrays have longer runs of ties, and more to lose by giving up. */
    if (!mend_ties(code, positions, mine, max(position_bits, 6U) - 2, on))
        sort_by_digits(code, positions, mine, all, on, position_bits);
#endif
}
