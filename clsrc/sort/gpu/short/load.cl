/* Loads one view's slices. views.cl includes this once for each input, after naming its functions: LOAD and
 * FETCH. Every work-item of the group must call them. */

#include "clsrc/sort/gpu/short/tile.cl"

#if ACCESS != ACCESS_NONE
INLINE void PASTE(LOAD, _directly)(const view *in, extent mine, ITEM *items)
{
    const ITEM zeros = {0};
    UNROLLED
    for (uint i = 0; i < COLUMNS; i++) {
        COPY(items[i], zeros);
        global const ITEM *const source = ITEMS_OF(ITEM, in) + (index_t)(mine.first + i * in->element_stride);
        if (i < mine.to)
#if PTX_CAPABILITY >= 8 && EXACT && ITEM_SIZE == 4
            /* Many columns are many streams of addresses, which memory serves better in longer bursts. */
            asm volatile("ld.global.L2::256B.u32 %0, [%1];" : "=r"(items[i]) : "l"(source));
#else
            COPY(items[i], *source);
#endif
    }
}

/* Here and below, all loads are issued before the first is waited for. */
INLINE void PASTE(LOAD, _range)(range all, local_memory memory)
{
    uint4 vectors[ROW_VECTORS] = {0};
    UNROLLED
    for (uint i = 0; i < ROW_VECTORS; i++)
        if (ITEM_ID + i * GROUP < all.vectors)
            vectors[i] = ((global const uint4 *)(all.data + all.head))[ITEM_ID + i * GROUP];

    for (uint i = ITEM_ID * EDGE_UNIT; i < all.edges; i += GROUP * EDGE_UNIT) {
        const uint at = i < all.head ? i : i + 16 * all.vectors;
        COPY_UNIT(local, memory.tile + RANGE_TO_TILE(all, at), global, all.data + at);
    }

    UNROLLED
    for (uint i = 0; i < ROW_VECTORS; i++) {
        const uint vector = ITEM_ID + i * GROUP, at = 16 * vector + (ACCESS == ACCESS_RAGGED ? all.head : 0);
        if (vector < all.vectors)
            *(local uint4 *)(memory.tile + RANGE_TO_TILE(all, at)) = vectors[i];
    }
}

INLINE void PASTE(LOAD, _rows)(const view *in, local_memory memory)
{
    const ITEM zeros = {0};
    EACH_BATCH(column, batch) {
        global const ITEM *const source = ITEMS_OF(ITEM, in) + (distance_t)(column * in->element_stride);
        ITEM items[SWEEP_BATCH];
        UNROLLED
        for (uint i = 0; i < SWEEP_BATCH; i++) {
            const uint2 where = IN_SWEEP(column, batch + i) ? memory.extents[SWEEP_ROW(batch + i)] : MAKE(uint2)(0);
            COPY(items[i], zeros);
            if (has_column(where, column))
                COPY(items[i], source[first_of(where)]);
        }
        UNROLLED
        for (uint i = 0; i < SWEEP_BATCH; i++)
            if (IN_SWEEP(column, batch + i))
                COPY(((local ITEM *)(memory.tile + SWEEP_ROW(batch + i) * PITCH))[column], items[i]);
    }
}

/* Brings the slices into the local tile, and returns this one's row. */
INLINE local const uchar *FETCH(const job_t *job, const view *in, const slice *mine, local_memory memory)
{
    const extent where = input_extent(job, in, mine->of, mine->start, COLUMNS);
    const range all = range_in(in, mine, sizeof(ITEM), ACCESS);
    local uchar *const row = memory.tile + MY_ROW(all, mine);
    SYNC();
#if ACCESS == ACCESS_DIRECT
    ITEM items[COLUMNS];
    PASTE(LOAD, _directly)(in, where, items);
    UNROLLED
    for (uint i = 0; i < COLUMNS; i++)
        COPY(((local ITEM *)row)[i], items[i]);
#else
#if ACCESS != ACCESS_PACKED
    if (!IN_RANGE(mine))
        memory.extents[ITEM_ID] = pack_extent(where);
    SYNC();
#endif
    if (IN_RANGE(mine))
        PASTE(LOAD, _range)(all, memory);
    else
        PASTE(LOAD, _rows)(in, memory);
#endif
    SYNC();
    return row;
}

/* Brings the slice into registers. Returns its row, unless the access is direct. */
INLINE local const uchar *LOAD(const job_t *job, const view *in, const slice *mine, local_memory memory, ITEM *items)
{
#if ACCESS == ACCESS_DIRECT
    PASTE(LOAD, _directly)(in, input_extent(job, in, mine->of, mine->start, COLUMNS), items);
    return memory.tile;
#else
    local const uchar *const row = FETCH(job, in, mine, memory);
#if WIDTH
    ROW_UNION copy;
    UNROLLED
    for (uint at = 0; at < ROW_BYTES; at += WIDTH)
        read_wide(copy.parts + at / 4, row + at, WIDTH);
#endif
    UNROLLED
    for (uint i = 0; i < COLUMNS; i++)
#if WIDTH
        COPY(items[i], copy.items[i]);
#else
        COPY(items[i], ((local const ITEM *)row)[i]);
#endif
    return row;
#endif
}
#endif

#undef LOAD
#undef FETCH
#undef ACCESS
#undef COLUMNS
