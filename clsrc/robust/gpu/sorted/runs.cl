/* The longest run of equal numbers in a sorted row that many work-items share. */
#pragma once

#include "clsrc/robust/row.cl"

#if FINDS_MODE
typedef equal_run partial;

INLINE void add_partial(partial *to, const partial *other)
{
    if (other->length > to->length || (other->length == to->length && other->number < to->number))
        to->number = other->number, to->length = other->length;
}

/* The first of the longest runs that end at rank `first`, `first + step` and so on. A run is measured only if it is
 * longer than any before it, which is seldom. */
INLINE equal_run longest_ending_at(sorted_row *row, uint first, uint step, uint count)
{
    equal_run longest = {0, 0};
    for (uint last = first; last < count; last += step) {
        const NUMBER number = number_at(row, last);
        if (last < (uint)longest.length || number_at(row, last - longest.length) != number ||
            (last + 1 < count && number_at(row, last + 1) == number))
            continue;
        uint start = last - longest.length, reach = 1;
        for (; reach <= start && number_at(row, start - reach) == number; reach *= 2)
            start -= reach;
        while (reach /= 2)
            start -= reach <= start && number_at(row, start - reach) == number ? reach : 0;
        longest.number = number;
        longest.length = last + 1 - start;
    }
    return longest;
}
#endif
