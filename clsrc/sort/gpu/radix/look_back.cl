/* How a tile learns where its keys with each digit go, while the tiles before it are still at work (Merrill and
 * Garland's decoupled look-back).
 *
 * A tile has a word for each digit. It first shows its own count there, and later the place at which its keys end. It
 * finds where they begin by adding up the counts before it, back to the nearest tile that shows an end. Tiles are
 * numbered as their work-groups start, so each waits only for groups that are running. A word holds its own state, so
 * no fence is needed. */
#pragma once

#include "clsrc/sort/gpu/radix/part.cl"

/* The states go round, so that the ends of one pass mean nothing to the next, and no word has to be cleared. */
#define SHOWS_NOTHING 0
#define SHOWS_COUNT 1
#define SHOWS_END 2
#define IN_STATE(state, pass) (((state) + 2 * (pass)) % 4 << 30)

/* `words` is the digit's word of the array's first tile. */
INLINE void show(volatile global uint *words, uint tile, uint pass, uint state, uint number)
{
    words[tile * DIGITS] = IN_STATE(state, pass) | number;
}

/* The first tile shows an end or nothing. Reading several tiles' words at once measured slower. */
INLINE uint look_back(volatile global uint *words, uint tile, uint pass)
{
    uint sum = 0, word;
    do {
        word = words[(tile - 1) * DIGITS] - IN_STATE(SHOWS_NOTHING, pass);
        if (word >> 30 != SHOWS_NOTHING) {
            sum += word;
            tile--;
        }
    } while (word >> 30 != SHOWS_END);
    return sum % LONGEST_LOOKING_BACK;
}
