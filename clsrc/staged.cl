/* The staged shape, for GPUs. Each work-item holds one piece in its registers: a whole array, ARRAYS tiny ones, or
 * WIRES keys of a longer one. The work-group moves its pieces between global memory and a tile of local memory
 * together, so that neighbours touch neighbouring addresses. */

#define ITEM_ID ((uint)get_local_id(0))

typedef struct {
    array of;
    uint start;        /* of the piece in its array */
    uint team, member; /* how many neighbouring work-items share the array, and which of them this is */

    /* The work-group's arrays together, for views in which they lie back to back. */
    index_t span_number, span_begin;
    uint span_arrays, span_keys;
    bool in_span; /* under ACCESS_RAGGED, whether they do */
} piece;

typedef struct {
    local uchar *tile;
    local index2 *places; /* the `first` and `to` of each row, for the work-items that move it */
} stage;

#define DECLARE_STAGE(name)                                                                                            \
    local uint4 tile_memory[TILE_BYTES / 16];                                                                          \
    local index2 place_memory[GROUP];                                                                                  \
    const stage name = {(local uchar *)tile_memory, place_memory}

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
    const index_t first = access == ACCESS_RAGGED ? mine->span_begin : mine->span_number * in->array_stride;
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
#define IN_SWEEP(sweep) ((sweep)*SWEEP_ROWS + SWEEP_ROWS <= GROUP || SWEEP_ROW(sweep) < GROUP)
#define EACH_OF_MY_COLUMNS(column)                                                                                     \
    for (uint column = ITEM_ID % SWEEP_COLUMNS; column < COLUMNS && ITEM_ID < SWEEP_ROWS * SWEEP_COLUMNS;              \
         column += SWEEP_COLUMNS)

#define ROW_UNION                                                                                                      \
    union {                                                                                                            \
        uint parts[(ROW_BYTES + 3) / 4];                                                                               \
        ITEM items[COLUMNS];                                                                                           \
    }
