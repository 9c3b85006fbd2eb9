/* Medians and quantiles, from the wires of a network. */
#pragma once

#include "clsrc/common/statistic.cl"
#include "clsrc/sort/extent.cl"
#include "clsrc/sort/network.cl"

/* Whether all the wires always hold keys, or else a NaN spoils the array. */
#define FILLS_WIRES (EXACT && !SKIP_NAN && !MAY_LACK_KEYS)

#if GIVES_STATISTICS
/* What comparing codes gives: all ones in the lanes where it holds, or 1 if there is only one lane. */
typedef VECTOR(SIGNED(CODE_SIZE)) code_flags;

INLINE codes one_if(code_flags holds)
{
    return LANES == 1 ? AS(CODE, holds) : AS(CODE, -holds);
}

/* The same flags, of which clang no longer knows that each lane is one bit. Before AVX-512 it packs such bits together
 * wherever they cross a branch, which costs more than all that is done with them. */
INLINE code_flags in_whole_lanes(code_flags flags)
{
#if IS_GENERAL && defined(__AVX2__) && !defined(__AVX512F__) && (LANES * CODE_SIZE == 16 || LANES * CODE_SIZE == 32)
    __asm__("" : "+x"(flags));
#endif
    return flags;
}

/* Padding is among them. */
INLINE code_flags are_nans(codes code)
{
    return HAS_NANS ? (code_flags)(code > LAST_NUMBER) : (code_flags)0;
}

/* Keys that are left out of a median give way to fillers, which are the greatest and the least code in turn. Then the
 * middle stays where it is, so a network need only find two ranks. `filler` starts as PADDING. */
INLINE codes fill_if(code_flags is_left_out, codes code, codes *filler)
{
    const codes filled = is_left_out ? *filler : code;
#if LANES == 1
    *filler ^= is_left_out ? KEY_MASK : 0;
#else
    *filler ^= AS(CODE, is_left_out);
#endif
    return filled;
}

/* Turns the codes of ranks length / 2 - 1 and length / 2, among `numbers` keys and their fillers, into the middle ones
 * of those keys. Without any they are equal, which makes their mean quick. */
INLINE void find_middle(codes *lower, codes *upper, codes numbers, uint length)
{
    const code_flags has_two = ((numbers & (CODE)1) == (CODE)0) & (numbers > (CODE)0);
    if (length % 2)
        *lower = has_two ? *lower : *upper;
    else
        *upper = has_two ? *upper : *lower;
}

/* Pads the wires from `first` to `end` that `lack` their keys, and returns how many of those wires have one. */
INLINE codes pad_absent_keys(word *wire, const code_flags *lack, codes first, codes end)
{
    codes present = end - first;
    UNROLLED
    for (uint i = 0; i < WIRES && MAY_LACK_KEYS; i++) {
        wire[i].code = lack[i] ? (codes)PADDING : wire[i].code;
        present -= one_if(EXACT ? lack[i] : lack[i] & (first <= (CODE)i) & (end > (CODE)i));
    }
    return present;
}
#endif

#if GIVES_STATISTICS && !IS_MEDIUM
/* Of an array's keys: those that the job counts, and those that have ranks, which are none if a NaN spoils it. */
typedef struct {
    codes counted, numbers;
} key_counts;

INLINE void count_keys(key_counts *found, const job_t *job, codes present, codes numbers)
{
    found->counted = SKIPS_NANS(job) ? numbers : present;
    found->numbers = numbers == found->counted ? numbers : (codes)0;
}

/* Puts a filler in each wire that has no key or a NaN, and counts the keys, and the numbers among them. */
INLINE void fill_wires(word *wire, const code_flags *lack, codes length, codes *present, codes *numbers)
{
    codes filler = PADDING, with_key = WIRES, with_number = WIRES;
    UNROLLED
    for (uint i = 0; i < WIRES; i++) {
        const code_flags has_no_key =
            (MAY_LACK_KEYS ? lack[i] : (code_flags)0) | (EXACT ? (code_flags)0 : length <= (CODE)i);
        const code_flags is_nan = are_nans(wire[i].code); /* as the padding past `length` is */
        const code_flags is_left_out = in_whole_lanes(HAS_NANS && !MAY_LACK_KEYS ? is_nan : has_no_key | is_nan);
        with_key -= one_if(has_no_key);
        with_number -= one_if(is_left_out);
        wire[i].code = fill_if(is_left_out, wire[i].code, &filler);
    }
    *present = with_key;
    *numbers = with_number;
}

/* Readies the wires for the network. Those from `length` on hold padding, and `lack` says which keys are absent. */
INLINE void leave_out_keys(key_counts *found, const job_t *job, word *wire, const code_flags *lack, codes length)
{
#if OPERATION == OPERATION_MEDIAN && !FILLS_WIRES
    codes present, numbers;
    fill_wires(wire, lack, length, &present, &numbers);
    count_keys(found, job, MAY_LACK_KEYS ? present : length, HAS_NANS || MAY_LACK_KEYS ? numbers : length);
#elif HAS_NANS && (SKIP_NAN || MAY_LACK_KEYS)
    const codes present = pad_absent_keys(wire, lack, (codes)0, length);
    codes numbers = 0;
    UNROLLED
    for (uint i = 0; i < WIRES; i++)
        numbers += one_if(wire[i].code <= LAST_NUMBER);
    count_keys(found, job, present, numbers);
#elif HAS_NANS
    codes greatest = wire[0].code;
    UNROLLED
    for (uint i = 1; i < WIRES; i++)
        greatest = max(greatest, EXACT ? wire[i].code : length > (CODE)i ? wire[i].code : greatest);
    found->counted = length;
    found->numbers = greatest <= LAST_NUMBER ? length : (codes)0;
#else
    found->counted = found->numbers = pad_absent_keys(wire, lack, (codes)0, length);
#endif
}
#endif

#if OPERATION == OPERATION_MEDIAN && !IS_MEDIUM
/* Runs the network on wires that leave_out_keys has readied, and returns the median. */
INLINE results median_of_wires(const job_t *job, word *wire, codes numbers)
{
    /* This changes no result. It makes the count come first: Intel's compiler would put it last, and spill its inputs.
     */
    if (IS_FLOAT && WIRES > 32)
        wire[0].code = numbers > (CODE)0 ? wire[0].code : (codes)PADDING;
    network(wire);

    codes lower = wire[FILLS_WIRES || WIRES == 1 ? (WIRES - 1) / 2 : WIRES / 2 - 1].code, upper = wire[WIRES / 2].code;
    if (!FILLS_WIRES)
        find_middle(&lower, &upper, numbers, WIRES);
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
