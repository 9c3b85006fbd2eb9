/* Reading a row that may have absent keys. Those are counted, and read as the greatest number, so that the keys which
 * are present have the first ranks. One of these that ties with them cannot be told from them, and need not be. */
#pragma once

#include "clsrc/sort/cpu/long/load.cl"

#if PADS_ABSENT_KEYS
#define GREATEST_NUMBER ((KEY)(IS_FLOAT ? INFINITY_BITS : IS_UNSIGNED ? (UCODE)-1 : SIGN_BIT - 1))

INLINE bool lacks_keys(const row *of)
{
    return of->absent.mask || of->absent.bits;
}

/* Counts the absent keys among the lanes that exist into `absent`. */
INLINE keys replace_absent(const row *of, keys key, VECTOR(uchar) mask, lane_mask exists, limbs *absent)
{
    const key_flags lacks = (CONVERT(KEY, mask) != (KEY)0) | ((key & of->absent.bits) == of->absent.nodata);
    *absent -= CONVERT(LIMB, lacks) & exists;
    return lacks ? (keys)GREATEST_NUMBER : key;
}

/* As read_keys. */
INLINE keys read_present_keys(const row *of, uint start, uint end, limbs *absent)
{
    const uint count = min(end - start, (uint)LANES);
    LANES_OR_BYTES(uchar) mask = {(VECTOR(uchar))0};
    if (count == LANES && of->stride == 1 && (!of->absent.mask || of->absent.stride == 1)) {
        const VECTOR(uchar) bytes =
            of->absent.mask ? UNALIGNED(global, VECTOR(uchar), mask_address(&of->absent, start)) : (VECTOR(uchar))0;
        return replace_absent(of, read_plain_keys(of, start), bytes, (lane_mask)-1, absent);
    }
    ROLLED
    for (uint lane = 0; lane < count && of->absent.mask; lane++)
        mask.lane[lane] = *mask_address(&of->absent, start + lane);
    return replace_absent(of, read_keys(of, start, end), mask.all, first_lanes((int)count), absent);
}

/* As gather_keys. */
INLINE keys gather_present_keys(const row *of, VECTOR(uint) positions, limbs *absent)
{
    const LANES_OR_BYTES(uint) at = {positions};
#define MASK_FOR(number, unused) *mask_address(&of->absent, at.lane[number])
    const VECTOR(uchar) mask = of->absent.mask ? (VECTOR(uchar))(EACH_LANE(MASK_FOR, 0)) : (VECTOR(uchar))0;
#undef MASK_FOR
    return replace_absent(of, gather_keys(of, positions), mask, (lane_mask)-1, absent);
}
#else
#define lacks_keys(of) false
#define read_present_keys(of, start, end, absent) read_keys(of, start, end)
#define gather_present_keys(of, positions, absent) gather_keys(of, positions)
#endif

/* As load_row for a whole row. Sets `absent` to how many of its keys are. */
OUTLINE_IF_GENERAL uint load_present_row(WORKSPACE row_word *to, const row *of_row, uint *absent)
{
    const row of = *of_row;
    limbs nans = 0, lacking = 0;
    for (uint start = 0; start < of.length; start += LANES) {
        const keys next = read_present_keys(&of, start, of.length, &lacking);
        nans -= nan_lanes(&of, next);
        store_words(to + start, pad_after(make_words(&of, next, LANE_NUMBERS(uint) + start), (int)(of.length - start)));
    }
    *absent = sum_of_lanes(lacking);
    return sum_of_lanes(nans);
}
