/* The arrays by offsets that are too long for the short kernel, which it leaves to later ones. */
#pragma once

#include "clsrc/sort/gpu/long/owners.cl"

INLINE bool is_too_long(array found)
{
    return DEFERS && found.length > CAPACITY;
}

INLINE void leave_for_later(const job_t *job, global uchar *lists_data, sort_numbers given, array found)
{
    global uint *const list = (global uint *)(lists_data + given.list_at);
    if (given.tile && found.length > given.tile)
        own_tiles(open_owners(lists_data, job, (uint)given.tile), found);
    else
        list[atomic_inc(&((global sort_counters *)lists_data)->listed_arrays)] = (uint)found.number;
}
