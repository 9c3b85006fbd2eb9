/* How the long arrays of a job with offsets are found again, by the kernels that sort and merge their tiles.
 *
 * The buffers are divided into intervals as long as a tile, and a table has two slots for each. A full tile owns the
 * first slot of the interval in which it starts. An array's last tile, if it is shorter, owns the second slot of the
 * tile before it. Two arrays want one slot only if they overlap, and then their contents are undefined anyway. So
 * whatever the offsets are, no list can overflow, other arrays stay right, and a step has at most two tiles to do for
 * each interval. */
#pragma once

#include "clsrc/common/job.cl"
#include "clsrc/sort/gpu/long/parameters.h"

typedef struct {
    global long_counters *counters;
    uint tile, intervals;
    global uint *slots; /* of full tiles, then of shorter ones: 1 + an array's number, or 0 */
    global uint *used;  /* the indices of those that are not 0, listed as their tiles are sorted */
} tile_owners;

INLINE tile_owners open_owners(global uchar *lists_data, const job_t *job, uint tile)
{
    const uint intervals = (uint)(job->limit / tile);
    global uint *const slots = (global uint *)(lists_data + SLOTS_AT);
    const tile_owners opened = {(global long_counters *)(lists_data + sizeof(sort_counters)), tile, intervals, slots,
                                slots + 2 * intervals};
    return opened;
}

INLINE void own_tiles(tile_owners all, array of)
{
    atomic_max(&all.counters->longest, of.length);
    const uint first = (uint)(of.begin / all.tile), full_tiles = of.length / all.tile;
    for (uint i = 0; i < full_tiles; i++)
        all.slots[first + i] = (uint)of.number + 1;
    if (of.length % all.tile)
        all.slots[all.intervals + first + full_tiles - 1] = (uint)of.number + 1;
}

/* The array that owns a slot, and in `start` the position of the tile that it was for. */
INLINE array owner_of(const job_t *job, tile_owners all, uint slot, uint *start)
{
    const array of = find_array(job, all.slots[slot] - 1);
    *start = all.tile * (slot < all.intervals ? slot - (uint)(of.begin / all.tile) : of.length / all.tile);
    return of;
}
