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

/* The run as far as rank `last`, which is known to have `least_length` numbers. */
INLINE equal_run run_up_to(sorted_row *row, uint last, uint least_length)
{
    const NUMBER number = number_at(row, last);
    uint start = last + 1 - least_length, reach = 1;
    for (; reach <= start && number_at(row, start - reach) == number; reach *= 2)
        start -= reach;
    while (reach /= 2)
        start -= reach <= start && number_at(row, start - reach) == number ? reach : 0;
    const equal_run found = {number, (int)(last + 1 - start)};
    return found;
}
#endif
