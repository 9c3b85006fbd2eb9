/* The staged shape, for GPUs. Each work-item holds one piece in its registers: a whole array, ARRAYS tiny ones, or
 * WIRES keys of a longer one. The work-group moves its pieces between global memory and a tile of local memory
 * together, so that neighbours touch neighbouring addresses. */

#define ITEM_ID ((uint)get_local_id(0))

typedef struct {
    array of;
    uint start;        /* of the piece in its array */
    uint team, member; /* how many neighbouring work-items share the array, and which of them this is */

    /* The work-group's arrays together, for views in which they lie back to back. */
    index_t span_number;
    offset_t span_begin;
    uint span_arrays, span_keys;
    bool in_span; /* under ACCESS_RAGGED, whether they do */
} piece;

typedef struct {
    local uchar *tile;
    local uint2 *places; /* of each row, for the work-items that move it */
} stage;

#define DECLARE_STAGE(name)                                                                                            \
    local uint4 tile_memory[TILE_BYTES / 16];                                                                          \
    local uint2 place_memory[GROUP];                                                                                   \
    const stage name = {(local uchar *)tile_memory, place_memory}

/* A row's `first` in the low 56 bits and its `to` above, because each item moved costs a read of this. */
INLINE uint2 place_of(extent row)
{
    return (uint2)((uint)row.first, ((uint)(row.first >> 16 >> 16) & 0xFFFFFF) | row.to << 24);
}

INLINE bool has_column(uint2 place, uint column)
{
    return place.s1 >= (column + 1) << 24;
}

INLINE index_t first_of(uint2 place)
{
    return (index_t)(place.s1 & 0xFFFFFF) << 16 << 16 | place.s0;
}

/* Local memory is fastest in `unit`s of 16 bytes, and rows allow 4, 8 or 16. */
INLINE void read_unit(uint *to, local const uchar *from, uint unit)
{
    if (unit == 16) {
        const uint4 parts = *(local const uint4 *)from;
        to[0] = parts.s0, to[1] = parts.s1, to[2] = parts.s2, to[3] = parts.s3;
    } else if (unit == 8) {
        const uint2 parts = *(local const uint2 *)from;
        to[0] = parts.s0, to[1] = parts.s1;
    } else {
        to[0] = *(local const uint *)from;
    }
}

INLINE void write_unit(local uchar *to, const uint *from, uint unit)
{
    if (unit == 16)
        *(local uint4 *)to = (uint4)(from[0], from[1], from[2], from[3]);
    else if (unit == 8)
        *(local uint2 *)to = (uint2)(from[0], from[1]);
    else
        *(local uint *)to = from[0];
}

/* The bytes of a work-group's arrays, where they lie back to back: a head, aligned chunks of 16, and a tail. */
typedef struct {
    global uchar *data;
    uint head, chunks, narrow; /* `narrow` is the head and the tail together */
    uint shift;                /* from the start of the tile, so that chunks are aligned there too */
} span;

INLINE span span_in(const view *in, const piece *mine, uint size, uint access)
{
    span result;
    const index_t first = access == ACCESS_RAGGED ? (index_t)mine->span_begin : mine->span_number * in->array_stride;
    result.data = in->data + (size_t)(in->offset + first) * size;
    const uint bytes = (access == ACCESS_RAGGED ? mine->span_keys : mine->span_arrays * (uint)in->array_stride) * size;
    const uint skew = (uint)(size_t)result.data % 16;
    /* Packed rows are read in units, so they cannot shift: a skewed span is all head. */
    result.shift = access == ACCESS_RAGGED ? skew : 0;
    result.head = skew == 0 ? 0 : access == ACCESS_RAGGED ? min(bytes, 16 - skew) : bytes;
    result.chunks = (bytes - result.head) / 16;
    result.narrow = bytes - 16 * result.chunks;
    return result;
}

/* For the loads and stores, which are pasted once for each view with its own ITEM, COLUMNS, PITCH and ACCESS. */
#define ROW_BYTES (COLUMNS * (uint)sizeof(ITEM))
#define ROW_CHUNKS ((ROW_BYTES + 15) / 16)
#define IN_SPAN(mine) (ACCESS == ACCESS_PACKED || (ACCESS == ACCESS_RAGGED && (mine)->in_span))
#define SPAN_TO_TILE(all, at)                                                                                          \
    (ACCESS == ACCESS_PACKED ? (at) + (at) / ROW_BYTES * (PITCH - ROW_BYTES) : (all).shift + (at))
#define MY_ROW(all, mine)                                                                                              \
    (ACCESS == ACCESS_RAGGED && (mine)->in_span                                                                        \
         ? (all).shift + (uint)((mine)->of.begin - (mine)->span_begin) * (uint)sizeof(ITEM)                            \
         : ITEM_ID * PITCH)
/* Rows that lie anywhere move in sweeps. A work-item keeps to its column, so that few addresses need working out. */
#define SWEEP_COLUMNS (COLUMNS < GROUP ? COLUMNS : GROUP)
#define SWEEP_ROWS (GROUP / SWEEP_COLUMNS)
#define SWEEPS ((GROUP + SWEEP_ROWS - 1) / SWEEP_ROWS)
#define SWEEP_ROW(sweep) (ITEM_ID / SWEEP_COLUMNS + (sweep)*SWEEP_ROWS)
#define IN_SWEEP(column, sweep) ((column) < COLUMNS && ITEM_ID < SWEEP_ROWS * SWEEP_COLUMNS && SWEEP_ROW(sweep) < GROUP)

/* A batch of sweeps reads all its items and then writes them. Where rows are the exception, small batches save
 * registers. */
#define SWEEP_BATCH (ACCESS == ACCESS_RAGGED && SWEEPS > 8 ? 8 : SWEEPS)
#define EACH_BATCH(column, batch)                                                                                      \
    for (uint column##_base = 0; column##_base < COLUMNS; column##_base += SWEEP_COLUMNS)                              \
        ROLLED                                                                                                         \
    for (uint batch = 0, column = column##_base + ITEM_ID % SWEEP_COLUMNS; batch < SWEEPS; batch += SWEEP_BATCH)

#define ROW_UNION                                                                                                      \
    union {                                                                                                            \
        uint parts[(ROW_BYTES + 3) / 4];                                                                               \
        ITEM items[COLUMNS];                                                                                           \
    }
