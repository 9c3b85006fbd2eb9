/* Sums across a work-group. */
#pragma once

#include "clsrc/common/base.cl"

/* The sum of `term` over this work-item and those before it. `sums` has GROUP + GROUP / 16 entries. */
INLINE uint running_total(uint term, local uint *sums)
{
    local uint *const sums_of_16 = sums + GROUP;
    SYNC();
    sums[ITEM_ID] = term;
    SYNC();
    uint total = 0;
    for (uint i = ITEM_ID / 16 * 16; i <= ITEM_ID; i++)
        total += sums[i];
    if (ITEM_ID % 16 == 15)
        sums_of_16[ITEM_ID / 16] = total;
    SYNC();
    for (uint i = 0; i < ITEM_ID / 16; i++)
        total += sums_of_16[i];
    return total;
}
