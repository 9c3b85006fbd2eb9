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
    UNROLLED
    for (uint i = 0; i < COLUMNS; i++) {
        const uint slot = ITEM_ID + i * GROUP, column = slot % COLUMNS;
        const row_place place = room.places[slot / COLUMNS];
        ITEM item;
COPY(item, ((local const ITEM *)(room.tile + slot / COLUMNS * PITCH))[column]);
        if (column < place.to)
            COPY(ITEMS_OF(ITEM, out)[place.first + column * out->element_stride], item);
    }
}

INLINE void PORT(store)(const job_t *job, const view *out, const piece *mine, stage room, const ITEM *items)
{
    const extent place = output_extent(job, out, mine->of, mine->start + FIRST_RANK, COLUMNS);
#if ACCESS == ACCESS_DIRECT
    UNROLLED
    for (uint i = 0; i < COLUMNS; i++)
        if (i >= place.from && i < place.to)
            COPY(ITEMS_OF(ITEM, out)[place.first + i * out->element_stride], items[i]);
#else
    const span all = span_in(out, mine, sizeof(ITEM), ACCESS);
    local uchar *const row = room.tile + MY_ROW(all, mine);
    SYNC();
#if ACCESS != ACCESS_PACKED
    room.places[ITEM_ID].first = place.first;
    room.places[ITEM_ID].to = place.to;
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
