/* How the long arrays of a job with offsets are found again, by the kernels that sort and merge their tiles.
 *
 * The buffers are divided into stretches as long as a tile. Each full tile claims the stretch in which it starts. An
 * array's last tile, if it is shorter, makes a second kind of claim on the stretch of the tile before it. Two arrays
 * make the same claim only if they overlap, and then their contents are undefined anyway. So whatever the offsets are,
 * no list can overflow, other arrays stay right, and a step has at most two tiles to do for each stretch. */
#pragma once

#include "clsrc/common/job.cl"
#include "clsrc/sort/gpu/long/parameters.h"

typedef struct {
    global long_tally *counters;
    uint tile, stretches;
    global uint *claims; /* of full tiles, then of shorter ones: 1 + an array's number, or 0 */
    global uint *made;   /* the places of those that are not 0, listed as their tiles are sorted */
} tile_claims;

INLINE tile_claims open_claims(global uchar *lists_data, const job_t *job, uint tile)
{
    const uint stretches = (uint)(job->limit / tile);
    global uint *const claims = (global uint *)(lists_data + CLAIMS_AT);
    const tile_claims opened = {(global long_tally *)(lists_data + sizeof(sort_counters)), tile, stretches, claims,
                                claims + 2 * stretches};
    return opened;
}

INLINE void claim_tiles(tile_claims all, array of)
{
    atomic_max(&all.counters->longest, of.length);
    const uint first = (uint)(of.begin / all.tile), full_tiles = of.length / all.tile;
    for (uint i = 0; i < full_tiles; i++)
        all.claims[first + i] = (uint)of.number + 1;
    if (of.length % all.tile)
        all.claims[all.stretches + first + full_tiles - 1] = (uint)of.number + 1;
}

/* The array that made a claim, and in `start` the position of the tile that it was for. */
INLINE array claimant(const job_t *job, tile_claims all, uint claim, uint *start)
{
    const array of = find_array(job, all.claims[claim] - 1);
    *start = all.tile * (claim < all.stretches ? claim - (uint)(of.begin / all.tile) : of.length / all.tile);
    return of;
}
