/* Short arrays on a CPU. A work-item, alone in its group, takes a tile of LANES arrays at a time and sorts one in
 * each lane of the CPU's vectors. */
#pragma once

#include "clsrc/common/fetch.cl"
#include "clsrc/common/stop.cl"
#include "clsrc/sort/cpu/order.cl"
#include "clsrc/sort/cpu/short/lanes.cl"
#include "clsrc/sort/cpu/short/parameters.h"
#include "clsrc/sort/extent.cl"
#include "clsrc/sort/shuffle.cl"

/* Whether a tile is just the next LANES arrays of the batch, all of one length. */
#define PLAIN_TILES (!RAGGED)

typedef struct {
#if PLAIN_TILES
    index_t first;
#else
    array lanes[LANES];
#endif
} tile;

/* Takes the LANES arrays from number `first` on. A tile may be taken once for each of its slices, and only one of
 * those calls `counts` the arrays that are skipped. */
INLINE void take_tile(const job_t *job, index_t first, bool counts, tile *taken)
{
#if PLAIN_TILES
    taken->first = first;
#else
    ROLLED
    for (uint lane = 0; lane < LANES; lane++) {
        const array found = find_array(job, first + lane);
        if (counts)
            count_if_skipped(job, found);
        taken->lanes[lane] = found;
    }
#endif
}

INLINE array array_in(const job_t *job, const tile *of, uint lane)
{
#if PLAIN_TILES
    return find_array(job, of->first + lane);
#else
    return of->lanes[lane];
#endif
}

/* Whether the tile fills all lanes from one group of the batch, so that its arrays are evenly spaced. */
INLINE bool is_regular(const job_t *job, const tile *of, uint access)
{
#if PLAIN_TILES
    if (of->first + LANES <= (access == ACCESS_PACKED ? job->count : job->group_size))
        return true;
    return of->first + LANES <= job->count && of->first % job->group_size + LANES <= job->group_size;
#else
    return false;
#endif
}

/* The `count` items from index `first` of a view, as a vector of any alignment. PoCL's vstoren stores narrow items
 * one by one. */
#define VECTOR_AT(count, of, first)                                                                                    \
    (((global struct __attribute__((packed)) {                                                                         \
         PASTE(ITEM, count)                                                                                            \
         items;                                                                                                        \
     } *)(ITEMS_OF(ITEM, of) + (index_t)(first)))                                                                      \
         ->items)

/* How many bytes ahead memory is fetched. */
#define RANGE_AHEAD 2048
#define COLUMN_AHEAD 256

/* ---- For load.cl and store.cl. These depend on the macros that views.cl defines anew for each view. ---- */

/* CPUs shuffle fastest within 16 bytes, so a vector is divided into PARTS of PART_LANES lanes. Each part takes
 * PART_LANES rows, which are COLUMNS strips of PART_LANES items. Riffling the first half of those items into the
 * second, log2(PART_LANES) times, transposes them, whatever COLUMNS is. */
#define PART_LANES PASTE(PART_LANES_OF_, ITEM_SIZE)
#if LANES >= 16
#define PART_LANES_OF_1 16
#define PART_LANES_OF_8 4 /* so that there are at most four parts */
#else
#define PART_LANES_OF_1 LANES
#define PART_LANES_OF_8 2
#endif
#if LANES >= 8
#define PART_LANES_OF_2 8
#else
#define PART_LANES_OF_2 LANES
#endif
#if LANES >= 4
#define PART_LANES_OF_4 4
#else
#define PART_LANES_OF_4 LANES
#endif
#define PARTS (LANES / PART_LANES)
#define STRIP_AT(part, i, pitch) (((part)*PART_LANES + (i)*PART_LANES / COLUMNS) * (pitch) + (i)*PART_LANES % COLUMNS)

/* Two patterns within each part. RIFFLED alternates a half of `a` with a half of `b`. DEALT undoes that: every other
 * lane of `a`, and then every other lane of `b`. Bit 0 of `which` chooses the upper half or the odd lanes of `a`, and
 * bit 1 of `b`. */
#define IN_PART(lane) ((lane) % PART_LANES)
#define FROM_PART(lane, from_b, within) ((from_b)*LANES + (lane)-IN_PART(lane) + (within))
#define RIFFLED(lane, which)                                                                                           \
    FROM_PART(lane, (lane) % 2, IN_PART(lane) / 2 + ((which) >> (lane) % 2 & 1) * PART_LANES / 2)
#define DEALT(lane, which)                                                                                             \
    FROM_PART(lane, 2 * IN_PART(lane) / PART_LANES,                                                                    \
              IN_PART(2 * (lane)) + ((which) >> 2 * IN_PART(lane) / PART_LANES & 1))

/* The same for choices that are constants only once a loop is unrolled. */
#define SHUFFLE_PARTS(pattern, a, of_a, b, of_b)                                                                       \
    ((of_b)   ? (of_a) ? SHUFFLE(ITEM_SIZE, a, b, pattern, 3) : SHUFFLE(ITEM_SIZE, a, b, pattern, 2)                   \
       : (of_a) ? SHUFFLE(ITEM_SIZE, a, b, pattern, 1)                                                                 \
              : SHUFFLE(ITEM_SIZE, a, b, pattern, 0))

/* For the strips that start a cache line's worth of a packed tile. */
#define FETCH_STRIP_AHEAD(of, first, i)                                                                                \
    if (ACCESS == ACCESS_PACKED && (i)*LANES * sizeof(ITEM) % 64 == 0)                                                 \
    FETCH_AHEAD(ITEMS_OF(ITEM, of) + (first) + (i)*LANES, RANGE_AHEAD)

/* For rows that are apart: the same columns of the next tile. */
#define FETCH_ROWS_AHEAD(of, first)                                                                                    \
    UNROLLED                                                                                                           \
    for (uint line = 0; IS_MEDIUM && line < COLUMNS * sizeof(ITEM); line += 64)                                        \
        UNROLLED                                                                                                       \
    for (uint lane = 0; lane < LANES; lane++)                                                                          \
    FETCH_AHEAD(ITEMS_OF(ITEM, of) + (index_t)((first) + (LANES + lane) * (of)->array_stride), line)

/* A strip that crosses from one row into the next needs the rows back to back. */
#define HAS_STRIPS(of) (ACCESS == ACCESS_PACKED || (COLUMNS % PART_LANES == 0 && (of)->element_stride == 1))
#define HAS_COLUMNS(of) ((ACCESS == ACCESS_DIRECT || ACCESS == ACCESS_EITHER) && (of)->array_stride == 1)
#define ARRAY_PITCH(of) (ACCESS == ACCESS_PACKED ? COLUMNS : (of)->array_stride)
