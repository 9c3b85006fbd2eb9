/* Sorts vectors of words in local memory, each lane by itself: slices of WIRES words by a network in registers, and
 * then bitonic merges of the slices. The includer has defined bitonic_network(), and its words as lanes.cl does. */
#pragma once

#include "clsrc/common/key.cl"

INLINE void read_slice(word *wire, local const word_row *rows)
{
    UNROLLED
    for (uint i = 0; i < WIRES; i++)
        COPY_WORD(wire[i], rows[i].all);
}

INLINE void write_slice(local word_row *rows, const word *wire)
{
    UNROLLED
    for (uint i = 0; i < WIRES; i++)
        COPY_WORD(rows[i].all, wire[i]);
}

/* One layer of comparators between each slice and number `slice ^ mask`, wire to wire or `mirrored`. A slice past
 * the end would be all padding, so its comparators would change nothing. */
INLINE void compare_slices(local word_row *rows, uint slices, uint mask, bool mirrored)
{
    for (uint slice = 0; slice < slices; slice++) {
        const uint partner = slice ^ mask;
        if (partner < slice || partner >= slices)
            continue;
        local word_row *const lower = rows + slice * WIRES, *const upper = rows + partner * WIRES;
        UNROLLED
        for (uint i = 0; i < WIRES; i++) {
            const uint j = mirrored ? WIRES - 1 - i : i;
            word low, high;
            COPY_WORD(low, lower[i].all);
            COPY_WORD(high, upper[j].all);
            order(&low, &high);
            COPY_WORD(lower[i].all, low);
            COPY_WORD(upper[j].all, high);
        }
    }
}

/* The slices that hold the first `length` rows are each sorted already. */
INLINE void merge_slices(local word_row *rows, uint length)
{
    const uint slices = (length + WIRES - 1) / WIRES;
    for (uint run = 1; run < slices; run *= 2) {
        compare_slices(rows, slices, 2 * run - 1, true);
        for (uint distance = run / 2; distance > 0; distance /= 2)
            compare_slices(rows, slices, distance, false);
        for (uint start = 0; start < length; start += WIRES) {
            word wire[WIRES];
            read_slice(wire, rows + start);
            bitonic_network(wire);
            write_slice(rows + start, wire);
        }
    }
}

#if !STABLE && HAS_NANS
/* How many of the first `length` sorted rows are neither NaN nor padding, in each lane. */
INLINE VECTOR(int) count_sorted_numbers(local const word_row *rows, uint length)
{
    VECTOR(int) numbers = (int)length;
    for (uint i = length; i > 0 && any(rows[i - 1].all.code > LAST_NUMBER); i--)
        numbers += CONVERT(int, rows[i - 1].all.code > LAST_NUMBER);
    return numbers;
}
#endif
