/* Stores one view's slices. views.cl includes this once for each output, after naming its function: STORE. Every
 * work-item of the group must call that. */

#include "clsrc/sort/gpu/short/tile.cl"

#if ACCESS != ACCESS_NONE
INLINE void PASTE(STORE, _range)(range all, local_memory memory)
{
    UNROLLED
    for (uint i = 0; i < ROW_VECTORS; i++) {
        const uint vector = ITEM_ID + i * GROUP, at = 16 * vector + (ACCESS == ACCESS_RAGGED ? all.head : 0);
        if (vector < all.vectors)
            ((global uint4 *)(all.data + all.head))[vector] =
                *(local const uint4 *)(memory.tile + RANGE_TO_TILE(all, at));
    }
    for (uint i = ITEM_ID * EDGE_UNIT; i < all.edges; i += GROUP * EDGE_UNIT) {
        const uint at = i < all.head ? i : i + 16 * all.vectors;
        COPY_UNIT(global, all.data + at, local, memory.tile + RANGE_TO_TILE(all, at));
    }
}

INLINE void PASTE(STORE, _rows)(const view *out, local_memory memory)
{
    EACH_BATCH(column, batch) {
        global ITEM *const target = ITEMS_OF(ITEM, out) + (distance_t)(column * out->element_stride);
        ITEM items[SWEEP_BATCH];
        UNROLLED
        for (uint i = 0; i < SWEEP_BATCH; i++) {
            const uint row = min(SWEEP_ROW(batch + i), GROUP - 1U);
            COPY(items[i], ((local const ITEM *)(memory.tile + row * PITCH))[min(column, COLUMNS - 1U)]);
        }
        UNROLLED
        for (uint i = 0; i < SWEEP_BATCH; i++) {
            const uint2 where = IN_SWEEP(column, batch + i) ? memory.extents[SWEEP_ROW(batch + i)] : MAKE(uint2)(0);
            if (has_column(where, column))
                COPY(target[first_of(where)], items[i]);
        }
    }
}

/* A column seldom starts on a cache line, and writing part of a line costs a read. So each column is rotated among
 * the work-items until neighbours write whole lines. */
INLINE void PASTE(STORE, _columns)(const view *out, const slice *mine, local_memory memory, const ITEM *items)
{
    local ITEM *const held = (local ITEM *)memory.tile;
    const uint batch = PITCH / sizeof(ITEM);
    UNROLLED
    for (uint first = 0; first < COLUMNS; first += batch) {
        SYNC();
        UNROLLED
        for (uint i = 0; i < batch; i++)
            if (first + i < COLUMNS)
                COPY(held[i * GROUP + ITEM_ID], items[first + i]);
        SYNC();
        UNROLLED
        for (uint i = 0; i < batch; i++) {
            const index_t start = out->offset + mine->range_number + (first + i) * out->element_stride;
            global ITEM *const column = ITEMS_OF(ITEM, out) + start;
            const uint turn = (ITEM_ID - (uint)(size_t)column / (uint)sizeof(ITEM)) % GROUP;
            if (first + i < COLUMNS && turn < mine->range_arrays)
                COPY(column[turn], held[i * GROUP + turn]);
        }
    }
}

INLINE void STORE(const job_t *job, const view *out, const slice *mine, local_memory memory, const ITEM *items)
{
    const extent where = output_extent(job, out, mine->of, mine->start + FIRST_RANK, COLUMNS);
#if ACCESS == ACCESS_COLUMNS
    PASTE(STORE, _columns)(out, mine, memory, items);
#elif ACCESS == ACCESS_DIRECT
    UNROLLED
    for (uint i = 0; i < COLUMNS; i++)
        if (i >= where.from && i < where.to)
            COPY(ITEMS_OF(ITEM, out)[where.first + i * out->element_stride], items[i]);
#else
    const range all = range_in(out, mine, sizeof(ITEM), ACCESS);
    local uchar *const row = memory.tile + MY_ROW(all, mine);
    SYNC();
#if ACCESS != ACCESS_PACKED
    if (!IN_RANGE(mine))
        memory.extents[ITEM_ID] = pack_extent(where);
#endif
#if WIDTH
    ROW_UNION copy;
    UNROLLED
    for (uint i = 0; i < COLUMNS; i++)
        COPY(copy.items[i], items[i]);
    UNROLLED
    for (uint at = 0; at < ROW_BYTES; at += WIDTH)
        write_wide(row + at, copy.parts + at / 4, WIDTH);
#else
    UNROLLED
    for (uint i = 0; i < COLUMNS; i++)
        if (ACCESS != ACCESS_RAGGED || i < where.to)
            COPY(((local ITEM *)row)[i], items[i]);
#endif
    SYNC();
    if (IN_RANGE(mine))
        PASTE(STORE, _range)(all, memory);
    else
        PASTE(STORE, _rows)(out, memory);
#endif
}
#endif

#undef STORE
#undef ACCESS
#undef COLUMNS
