/* Stores one view's pieces. Every work-item of the group must call this. */

INLINE void PORT(flush_span)(span all, stage room)
{
    UNROLLED
    for (uint i = 0; i < ROW_CHUNKS; i++) {
        const uint chunk = ITEM_ID + i * GROUP, at = 16 * chunk + (ACCESS == ACCESS_RAGGED ? all.head : 0);
        if (chunk < all.chunks)
            ((global uint4 *)(all.data + all.head))[chunk] = *(local const uint4 *)(room.tile + SPAN_TO_TILE(all, at));
    }
    for (uint i = ITEM_ID * sizeof(GRAIN); i < all.narrow; i += GROUP * sizeof(GRAIN)) {
        const uint at = i < all.head ? i : i + 16 * all.chunks;
        *(global GRAIN *)(all.data + at) = *(local const GRAIN *)(room.tile + SPAN_TO_TILE(all, at));
    }
}

INLINE void PORT(flush_rows)(const view *out, stage room)
{
    EACH_BATCH(column, batch) {
        global ITEM *const target = ITEMS_OF(ITEM, out) + (distance_t)(column * out->element_stride);
        ITEM items[SWEEP_BATCH];
        UNROLLED
        for (uint i = 0; i < SWEEP_BATCH; i++) {
            const uint row = min(SWEEP_ROW(batch + i), GROUP - 1U);
            COPY(items[i], ((local const ITEM *)(room.tile + row * PITCH))[min(column, COLUMNS - 1U)]);
        }
        UNROLLED
        for (uint i = 0; i < SWEEP_BATCH; i++) {
            const uint2 place = IN_SWEEP(column, batch + i) ? room.places[SWEEP_ROW(batch + i)] : (uint2)0;
            if (has_column(place, column))
                COPY(target[first_of(place)], items[i]);
        }
    }
}

/* A column seldom starts on a cache line, and writing part of a line costs a read. So each column is rotated among
 * the work-items until neighbours write whole lines. */
INLINE void PORT(store_columns)(const view *out, const piece *mine, stage room, const ITEM *items)
{
    local ITEM *const tile = (local ITEM *)room.tile;
    const uint batch = PITCH / sizeof(ITEM);
    UNROLLED
    for (uint first = 0; first < COLUMNS; first += batch) {
        SYNC();
        UNROLLED
        for (uint i = 0; i < batch; i++)
            if (first + i < COLUMNS)
                COPY(tile[i * GROUP + ITEM_ID], items[first + i]);
        SYNC();
        UNROLLED
        for (uint i = 0; i < batch; i++) {
            const index_t start = out->offset + mine->span_number + (first + i) * out->element_stride;
            global ITEM *const column = ITEMS_OF(ITEM, out) + start;
            const uint turn = (ITEM_ID - (uint)(size_t)column / (uint)sizeof(ITEM)) % GROUP;
            if (first + i < COLUMNS && turn < mine->span_arrays)
                COPY(column[turn], tile[i * GROUP + turn]);
        }
    }
}

INLINE void PORT(store)(const job_t *job, const view *out, const piece *mine, stage room, const ITEM *items)
{
    const extent place = output_extent(job, out, mine->of, mine->start + FIRST_RANK, COLUMNS);
#if ACCESS == ACCESS_COLUMNS
    PORT(store_columns)(out, mine, room, items);
#elif ACCESS == ACCESS_DIRECT
    UNROLLED
    for (uint i = 0; i < COLUMNS; i++)
        if (i >= place.from && i < place.to)
            COPY(ITEMS_OF(ITEM, out)[place.first + i * out->element_stride], items[i]);
#else
    const span all = span_in(out, mine, sizeof(ITEM), ACCESS);
    local uchar *const row = room.tile + MY_ROW(all, mine);
    SYNC();
#if ACCESS != ACCESS_PACKED
    if (!IN_SPAN(mine))
        room.places[ITEM_ID] = place_of(place);
#endif
#if UNIT
    ROW_UNION copy;
    UNROLLED
    for (uint i = 0; i < COLUMNS; i++)
        COPY(copy.items[i], items[i]);
    UNROLLED
    for (uint at = 0; at < ROW_BYTES; at += UNIT)
        write_unit(row + at, copy.parts + at / 4, UNIT);
#else
    UNROLLED
    for (uint i = 0; i < COLUMNS; i++)
        if (ACCESS != ACCESS_RAGGED || i < place.to)
            COPY(((local ITEM *)row)[i], items[i]);
#endif
    SYNC();
    if (IN_SPAN(mine))
        PORT(flush_span)(all, room);
    else
        PORT(flush_rows)(out, room);
#endif
}
