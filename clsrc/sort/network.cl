/* The networks that a work-item runs on its wires, as lib/plan/sort/kernels.c prints them:
 * - network() sorts WIRES words, as far as the job's ranks need;
 * - bitonic_network(), in the medium kernel, sorts RANKS words that rise and then fall;
 * - half_network(), there too, sorts the first WIRES / 2 words. */
#pragma once

#include "clsrc/common/by_sum.cl"
#include "clsrc/common/word.cl"

/* Quantiles need a whole sort and write little, so their comparators take longer than their memory. */
#if SUMS_ARE_IDLE && OPERATION == OPERATION_QUANTILE
INLINE void order_by_sum(word *low, word *high)
{
    const CODE a = low->code, b = high->code;
    low->code = a < b ? a : b;
    high->code = greater_by_sum(a, b, low->code);
}
#undef CE
#define CE(low, high)                                                                                                  \
    (((low) + (high)) % 3 < 2 ? order_by_sum(&wire[low], &wire[high]) : order(&wire[low], &wire[high]))
#endif

#include "generated/networks.cl"

#if WIRES > 64
/* More wires than the stored networks have. This sorts the first 64 and the rest, then merges them as bitonic
 * sequences. The wires that would make the second half whole would hold infinity, so they are left out. */
INLINE void network(word *wire)
{
    sort_first(wire);
    sort_rest(wire + 64);
    UNROLLED
    for (uint i = 0; i < WIRES - 64; i++)
        CE(63 - i, 64 + i);
    merge_first(wire);
    merge_rest(wire + 64);
}
#endif
