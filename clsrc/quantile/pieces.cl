/* Arrays are cut into pieces, so that a long one keeps many work-items busy. With offsets only the device knows how
 * many each has, so a first step lists those that follow an array's first. */
#pragma once

#include "clsrc/common/absent.cl"
#include "clsrc/quantile/items.cl"
#include "clsrc/quantile/parameters.h"

typedef struct {
    array of;
    uint start, end;
} piece;

/* The list has room for all the pieces, unless arrays overlap. */
INLINE void list_pieces(const job_t *job, const sorted_numbers *given, global uint *tallies)
{
    global uint *const list = tallies + TALLIES_AT(job->count);
    FOR_OWN_ITEMS(number, job->count) {
        const uint further = sub_sat(find_array(job, number).length, 1U) >> (uint)given->piece_bits;
        const index_t first = further > 0 ? atomic_add(tallies, further) : 0;
        for (uint i = 0; i < further && first + i < given->most_pieces; i++) {
            list[2 * (first + i)] = (uint)number;
            list[2 * (first + i) + 1] = i + 1;
        }
    }
}

INLINE index_t count_pieces(const job_t *job, const sorted_numbers *given, global const uint *tallies)
{
    return RAGGED_BY(job) == RAGGED_OFFSETS ? job->count + min((index_t)tallies[0], (index_t)given->most_pieces)
                                            : job->count * given->most_pieces;
}

/* It may be empty. */
INLINE piece find_piece(const job_t *job, const sorted_numbers *given, global const uint *tallies, index_t number)
{
    index_t array_number = number;
    uint place = 0;
    if (RAGGED_BY(job) != RAGGED_OFFSETS && given->most_pieces > 1) {
        array_number = number / given->most_pieces;
        place = (uint)(number - array_number * given->most_pieces);
    } else if (number >= job->count) {
        array_number = tallies[TALLIES_AT(number)];
        place = tallies[TALLIES_AT(number) + 1];
    }
    const array of = find_array(job, array_number);
    const uint start = min(place << (uint)given->piece_bits, of.length);
    const piece found = {of, start, start + min(of.length - start, 1U << (uint)given->piece_bits)};
    return found;
}

/* Where the array starts in scratch memory that has a slot for every key. */
INLINE index_t first_slot(const job_t *job, array of)
{
    return RAGGED_BY(job) == RAGGED_OFFSETS ? (index_t)of.begin : of.number * job->length;
}

INLINE bool is_nan_key(const job_t *job, KEY key)
{
    const uint fraction_bits = OPTION_OR(job, fraction_bits, FRACTION_BITS);
    const UCODE magnitude = SIGN_BIT - 1;
    if (OPTION_OR(job, is_time, IS_TIME))
        return key == NOT_A_TIME;
    return fraction_bits > 0 && ((UCODE)key & magnitude) > magnitude >> fraction_bits << fraction_bits;
}
