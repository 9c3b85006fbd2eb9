/* Medians and quantiles, from the wires of a network. */
#pragma once

#include "clsrc/common/statistic.cl"
#include "clsrc/sort/extent.cl"
#include "clsrc/sort/network.cl"

/* Whether all the wires always hold keys, or else a NaN spoils the array. */
#define FILLS_WIRES (EXACT && !SKIP_NAN && !MAY_LACK_KEYS)

#if GIVES_STATISTICS && !IS_MEDIUM
/* How many wires hold keys that count, where `length` hold keys and the others padding. 0 if a NaN spoils the array.
 * Only absent keys put padding before a key. */
INLINE codes count_numbers(const job_t *job, const word *wire, codes length)
{
#if HAS_NANS && (SKIP_NAN || MAY_LACK_KEYS)
    codes numbers = 0;
    UNROLLED
    for (uint i = 0; i < WIRES; i++)
        numbers += wire[i].code <= LAST_NUMBER ? (codes)1 : (codes)0;
    return SKIPS_NANS(job) ? numbers : numbers == length ? length : (codes)0;
#elif HAS_NANS
    codes greatest = wire[0].code;
    UNROLLED
    for (uint i = 1; i < WIRES; i++)
        greatest = max(greatest, EXACT ? wire[i].code : length > (CODE)i ? wire[i].code : greatest);
    return greatest <= LAST_NUMBER ? length : (codes)0;
#else
    return length;
#endif
}
#endif

#if OPERATION == OPERATION_MEDIAN && !IS_MEDIUM
/* Runs the network and returns the median of the least `numbers` wires. */
INLINE results median_of_wires(const job_t *job, word *wire, codes numbers)
{
    /* This changes no result. It makes the count come first: Intel's compiler would put it last, and spill its inputs.
     */
    if (IS_FLOAT && WIRES > 32)
        wire[0].code = numbers > (CODE)0 ? wire[0].code : (codes)PADDING;
    network(wire);

    codes lower = wire[(WIRES - 1) / 2].code, upper = wire[WIRES / 2].code;
#if !FILLS_WIRES
    /* The ranks are known only now, and an index that is not a constant would put the wires in memory. */
    UNROLLED
    for (uint i = WIRES / 2; i-- > 0;) {
        lower = numbers <= (CODE)(2 * i + 2) ? wire[i].code : lower;
        upper = numbers <= (CODE)(2 * i + 1) ? wire[i].code : upper;
    }
#endif
    return if_any_numbers(job, numbers, median_between(lower, upper));
}
#endif

#if OPERATION == OPERATION_QUANTILE && !IS_MEDIUM
/* The greatest power of two below WIRES, or 1. */
#define TOP_STEP (WIRES > 32 ? 32 : WIRES > 16 ? 16 : WIRES > 8 ? 8 : WIRES > 4 ? 4 : WIRES > 2 ? 2 : 1)

/* Both are read before one is chosen. Given a conditional, clang reads one by a computed index, which spills them all.
 */
INLINE codes choose(codes bits, codes if_any_set, codes if_none_set)
{
    return bits != (CODE)0 ? if_any_set : if_none_set;
}

/* The quantile at a point among sorted wires, of which `numbers` count. The point's upper rank is `step` above its
 * lower.
 *
 * An index that is not a constant would put the wires in memory. So they are shifted down by each bit of the rank in
 * turn, the highest first, keeping only those that can still arrive at the first two. */
INLINE results quantile_of_wires(const job_t *job, const word *wire, codes numbers, codes rank, codes step,
                                 const weights *weight)
{
    codes near[TOP_STEP + 1];
    UNROLLED
    for (uint i = 0; i <= TOP_STEP; i++) {
        const codes kept = wire[i % WIRES].code, moved = wire[i + TOP_STEP < WIRES ? i + TOP_STEP : i % WIRES].code;
        near[i] = choose(rank & (CODE)TOP_STEP, moved, kept);
    }
    UNROLLED
    for (uint bit = TOP_STEP / 2; bit > 0; bit /= 2) {
        UNROLLED
        for (uint i = 0; i <= TOP_STEP / 2; i++)
            if (i <= bit)
                near[i] = choose(rank & (CODE)bit, near[i + bit], near[i]);
    }
    return if_any_numbers(job, numbers, quantile_between(near[0], choose(step, near[1], near[0]), weight));
}

/* Where an array's quantile j is in the table. An array without numbers gets some point, which goes unused. */
INLINE global const quantile_point *point_for(const job_t *job, uint j, CODE numbers)
{
    return tabled_point(job, j, FILLS_WIRES ? WIRES : max((uint)numbers, 1U));
}
#endif
