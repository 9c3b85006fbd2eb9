/* The total of what a team's members have found, in a fixed order. Whoever includes this has defined the type `partial`
 * and the function `add_partial(partial *to, const partial *other)`. */
#pragma once

#include "clsrc/common/base.cl"

enum { COLLECTORS = 16 };

INLINE partial add_up(local const partial *slots, uint first, uint end, uint step)
{
    partial total = slots[first];
    for (uint i = first + step; i < end; i += step) {
        const partial next = slots[i];
        add_partial(&total, &next);
    }
    return total;
}

/* All the work-group calls this, with a slot for each work-item. Member 0 gets its team's total, and the others what
 * they gave. A barrier must come between two calls. */
INLINE partial total_of_team(partial own, uint member, uint size, local partial *slots)
{
    local partial *const of_team = slots + (ITEM_ID - member);
    of_team[member] = own;
    SYNC();
    if (member < COLLECTORS)
        of_team[member] = add_up(of_team, member, size, COLLECTORS);
    SYNC();
    if (member == 0)
        own = add_up(of_team, 0, min(size, (uint)COLLECTORS), 1);
    return own;
}
