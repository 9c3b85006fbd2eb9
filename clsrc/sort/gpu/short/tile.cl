/* Each work-item holds one slice in its registers: a whole array, ARRAYS tiny ones, or
 * WIRES keys of a longer one that is rearranged. The work-group moves its slices between global memory and a tile in
 * local memory together, so that neighbouring work-items touch neighbouring addresses. The local tile has a row for
 * each slice. */
#pragma once

#include "clsrc/sort/extent.cl"

typedef struct {
    array of;
    uint start; /* of the slice in its array */

    /* All the work-group's arrays together, for views in which they lie back to back as one range. */
    index_t range_number; /* of the first of them */
    offset_t range_begin; /* its offset */
    uint range_arrays, range_keys;
    bool in_range; /* under ACCESS_RAGGED: whether they turned out to form a range */
} slice;

typedef struct {
    local uchar *tile;
    local uint2 *extents; /* where each row lies in global memory, for the work-items that move it */
} local_memory;

#define DECLARE_LOCAL_MEMORY(name)                                                                                     \
    LOCAL_VARIABLE uint4 tile_memory[TILE_BYTES / 16];                                                                 \
    LOCAL_VARIABLE uint2 extent_memory[GROUP];                                                                         \
    STATIC_ASSERT(as_planned, sizeof tile_memory + sizeof extent_memory == GPU_LOCAL_BYTES(TILE_BYTES, GROUP));        \
    const local_memory name = {(local uchar *)tile_memory, extent_memory}

/* Packs an extent into 8 bytes, because each item that is moved costs a read of this: `first` in the low 56 bits, and
 * `to` above them. Two shifts by 16 are defined for a 32-bit index_t too. */
INLINE uint2 pack_extent(extent row)
{
    return MAKE(uint2)((uint)row.first, ((uint)(row.first >> 16 >> 16) & 0xFFFFFF) | row.to << 24);
}

INLINE bool has_column(uint2 where, uint column)
{
    return where.s1 >= (column + 1) << 24;
}

INLINE index_t first_of(uint2 where)
{
    return (index_t)(where.s1 & 0xFFFFFF) << 16 << 16 | where.s0;
}

/* These move 4, 8 or 16 bytes in one access. Local memory is fastest at 16. */
INLINE void read_wide(uint *to, local const uchar *from, uint width)
{
    if (width == 16) {
        const uint4 parts = *(local const uint4 *)from;
        to[0] = parts.s0, to[1] = parts.s1, to[2] = parts.s2, to[3] = parts.s3;
    } else if (width == 8) {
        const uint2 parts = *(local const uint2 *)from;
        to[0] = parts.s0, to[1] = parts.s1;
    } else {
        to[0] = *(local const uint *)from;
    }
}

INLINE void write_wide(local uchar *to, const uint *from, uint width)
{
    if (width == 16)
        *(local uint4 *)to = MAKE(uint4)(from[0], from[1], from[2], from[3]);
    else if (width == 8)
        *(local uint2 *)to = MAKE(uint2)(from[0], from[1]);
    else
        *(local uint *)to = from[0];
}

/* Copies one unit of a range's unaligned edges. A buffer is aligned to its items, or to 4 bytes for wider ones. */
#define EDGE_UNIT (ITEM_SIZE < 4 ? ITEM_SIZE : 4)
#define COPY_UNIT(to_space, to, from_space, from)                                                                      \
    if (EDGE_UNIT == 4)                                                                                                \
        *(to_space uint *)(to) = *(from_space const uint *)(from);                                                     \
    else if (EDGE_UNIT == 2)                                                                                           \
        *(to_space ushort *)(to) = *(from_space const ushort *)(from);                                                 \
    else                                                                                                               \
        *(to) = *(from)

/* The bytes of a work-group's arrays, where they lie back to back: a head, aligned vectors of 16, and a tail. */
typedef struct {
    global uchar *data;
    uint head, vectors, edges; /* `edges` is the head and the tail together */
    uint shift;                /* from the start of the local tile, so that vectors are aligned there too */
} range;

INLINE range range_in(const view *in, const slice *mine, uint size, uint access)
{
    range result;
    const index_t first = access == ACCESS_RAGGED ? (index_t)mine->range_begin : mine->range_number * in->array_stride;
    result.data = in->data + (size_t)(in->offset + first) * size;
    const uint bytes =
        (access == ACCESS_RAGGED ? mine->range_keys : mine->range_arrays * (uint)in->array_stride) * size;
    const uint skew = (uint)(size_t)result.data % 16;
    /* Packed rows are read several items at a time, so they cannot shift: a skewed range is all head. */
    result.shift = access == ACCESS_RAGGED ? skew : 0;
    result.head = skew == 0 ? 0 : access == ACCESS_RAGGED ? min(bytes, 16 - skew) : bytes;
    result.vectors = (bytes - result.head) / 16;
    result.edges = bytes - 16 * result.vectors;
    return result;
}

/* ---- For load.cl and store.cl. These depend on the macros that views.cl defines anew for each view. ---- */

#define ROW_BYTES (1U * COLUMNS * ITEM_SIZE)
#define PITCH ROW_PITCH(ACCESS, COLUMNS, ITEM_SIZE)
#define WIDTH ROW_WIDTH(ACCESS, ROW_BYTES)
#define ROW_VECTORS ((ROW_BYTES + 15) / 16)

/* Whether the group moves this view as one range, where byte `at` of that lies in the local tile, and where this row
 * does. */
#define IN_RANGE(mine) (ACCESS == ACCESS_PACKED || (ACCESS == ACCESS_RAGGED && (mine)->in_range))
#define RANGE_TO_TILE(all, at)                                                                                         \
    (ACCESS == ACCESS_PACKED ? (at) + (at) / ROW_BYTES * (PITCH - ROW_BYTES) : (all).shift + (at))
#define MY_ROW(all, mine)                                                                                              \
    (ACCESS == ACCESS_RAGGED && (mine)->in_range                                                                       \
         ? (all).shift + (uint)((mine)->of.begin - (mine)->range_begin) * (uint)sizeof(ITEM)                           \
         : ITEM_ID * PITCH)

/* Rows that lie anywhere move in sweeps, each over as many rows as the group has work-items for.
 * A work-item keeps to its column, so that few addresses need working out. */
#define SWEEP_COLUMNS (COLUMNS < GROUP ? COLUMNS : GROUP)
#define SWEEP_ROWS (GROUP / SWEEP_COLUMNS)
#define SWEEPS ((GROUP + SWEEP_ROWS - 1) / SWEEP_ROWS)
#define SWEEP_ROW(sweep) (ITEM_ID / SWEEP_COLUMNS + (sweep)*SWEEP_ROWS)
#define IN_SWEEP(column, sweep) ((column) < COLUMNS && ITEM_ID < SWEEP_ROWS * SWEEP_COLUMNS && SWEEP_ROW(sweep) < GROUP)

/* A batch of sweeps reads all its items and then writes them. A ragged view seldom needs sweeps, so there small
 * batches save registers. */
#define SWEEP_BATCH (ACCESS == ACCESS_RAGGED && SWEEPS > 8 ? 8 : SWEEPS)
#define EACH_BATCH(column, batch)                                                                                      \
    for (uint column##_base = 0; column##_base < COLUMNS; column##_base += SWEEP_COLUMNS)                              \
        ROLLED                                                                                                         \
    for (uint batch = 0, column = column##_base + ITEM_ID % SWEEP_COLUMNS; batch < SWEEPS; batch += SWEEP_BATCH)

/* A row in registers, as items and as the 32-bit parts that read_wide and write_wide move. */
#define ROW_UNION                                                                                                      \
    union {                                                                                                            \
        uint parts[(ROW_BYTES + 3) / 4];                                                                               \
        ITEM items[COLUMNS];                                                                                           \
    }
