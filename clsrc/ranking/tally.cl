/* Tallies of neighbouring stretches add up to the tally of both. So each stretch learns from a scan what its ranks
 * start from, however long a run of ties is. */
#pragma once

#include "clsrc/common/base.cl"
#include "clsrc/ranking/parameters.h"

INLINE tally joined(tally a, tally b)
{
    const tally both = {a.keys + b.keys,
                        a.starts ? a.head : a.keys + b.head,
                        b.starts ? b.tail : a.tail + b.keys,
                        a.runs + b.runs + (a.starts && b.starts && a.tail + b.head > 0),
                        a.starts | b.starts,
                        a.nans + b.nans};
    return both;
}

/* The keys from the start of a stretch on that tie with the key before it. */
INLINE uint continuing(tally of, uint following)
{
    return of.head + (of.starts ? 0 : following);
}

/* The work-items of a group hold the tallies of consecutive stretches, which together have the surroundings `outer`.
 * Each gets those of its own, and the tally of all in `whole`. `sums` has room for 2 * GROUP. */
INLINE surroundings scan_tallies(local tally *sums, tally own, surroundings outer, tally *whole)
{
    const tally none = {0};
    local tally *const up_to = sums, *const from = sums + GROUP;
    up_to[ITEM_ID] = own;
    from[ITEM_ID] = own;
    SYNC();
    ROLLED
    for (uint reach = 1; reach < GROUP; reach *= 2) {
        const tally left = joined(ITEM_ID >= reach ? up_to[ITEM_ID - reach] : none, up_to[ITEM_ID]);
        const tally right = joined(from[ITEM_ID], ITEM_ID + reach < GROUP ? from[ITEM_ID + reach] : none);
        SYNC();
        up_to[ITEM_ID] = left;
        from[ITEM_ID] = right;
        SYNC();
    }
    *whole = from[0];
    surroundings found = {joined(outer.before, ITEM_ID > 0 ? up_to[ITEM_ID - 1] : none),
                          continuing(ITEM_ID + 1 < GROUP ? from[ITEM_ID + 1] : none, outer.following)};
    found.before.nans = outer.before.nans ? outer.before.nans : whole->nans;
    SYNC();
    return found;
}
