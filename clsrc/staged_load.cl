/* Loads one view's pieces. Every work-item of the group must call these. */

INLINE void PORT(read_directly)(const view *in, extent mine, ITEM *items)
{
    const ITEM zeros = {0};
    UNROLLED
    for (uint i = 0; i < COLUMNS; i++) {
        COPY(items[i], zeros);
        global const ITEM *const source = ITEMS_OF(ITEM, in) + (index_t)(mine.first + i * in->element_stride);
        if (i < mine.to)
#if READS_AHEAD
            /* Many columns are many streams, which memory serves better in longer bursts. */
            asm volatile("ld.global.L2::256B.u32 %0, [%1];" : "=r"(items[i]) : "l"(source));
#else
            COPY(items[i], *source);
#endif
    }
}

/* Here and below, all loads are issued before the first is waited for. */
INLINE void PORT(fetch_span)(span all, stage room)
{
    uint4 chunks[ROW_CHUNKS];
    UNROLLED
    for (uint i = 0; i < ROW_CHUNKS; i++)
        if (ITEM_ID + i * GROUP < all.chunks)
            chunks[i] = ((global const uint4 *)(all.data + all.head))[ITEM_ID + i * GROUP];

    for (uint i = ITEM_ID * sizeof(GRAIN); i < all.narrow; i += GROUP * sizeof(GRAIN)) {
        const uint at = i < all.head ? i : i + 16 * all.chunks;
        *(local GRAIN *)(room.tile + SPAN_TO_TILE(all, at)) = *(global const GRAIN *)(all.data + at);
    }

    UNROLLED
    for (uint i = 0; i < ROW_CHUNKS; i++) {
        const uint chunk = ITEM_ID + i * GROUP, at = 16 * chunk + (ACCESS == ACCESS_RAGGED ? all.head : 0);
        if (chunk < all.chunks)
            *(local uint4 *)(room.tile + SPAN_TO_TILE(all, at)) = chunks[i];
    }
}

INLINE void PORT(fetch_rows)(const view *in, stage room)
{
    const ITEM zeros = {0};
    EACH_BATCH(column, batch) {
        global const ITEM *const source = ITEMS_OF(ITEM, in) + (distance_t)(column * in->element_stride);
        ITEM items[SWEEP_BATCH];
        UNROLLED
        for (uint i = 0; i < SWEEP_BATCH; i++) {
            const uint2 place = IN_SWEEP(column, batch + i) ? room.places[SWEEP_ROW(batch + i)] : (uint2)0;
            COPY(items[i], zeros);
            if (has_column(place, column))
                COPY(items[i], source[first_of(place)]);
        }
        UNROLLED
        for (uint i = 0; i < SWEEP_BATCH; i++)
            if (IN_SWEEP(column, batch + i))
                COPY(((local ITEM *)(room.tile + SWEEP_ROW(batch + i) * PITCH))[column], items[i]);
    }
}

/* Brings the pieces into the tile, and returns this one's row. */
INLINE local const uchar *PORT(fetch)(const job_t *job, const view *in, const piece *mine, stage room)
{
    const extent place = input_extent(job, in, mine->of, mine->start, COLUMNS);
    const span all = span_in(in, mine, sizeof(ITEM), ACCESS);
    local uchar *const row = room.tile + MY_ROW(all, mine);
    SYNC();
#if ACCESS == ACCESS_DIRECT
    ITEM items[COLUMNS];
    PORT(read_directly)(in, place, items);
    UNROLLED
    for (uint i = 0; i < COLUMNS; i++)
        COPY(((local ITEM *)row)[i], items[i]);
#else
#if ACCESS != ACCESS_PACKED
    if (!IN_SPAN(mine))
        room.places[ITEM_ID] = place_of(place);
    SYNC();
#endif
    if (IN_SPAN(mine))
        PORT(fetch_span)(all, room);
    else
        PORT(fetch_rows)(in, room);
#endif
    SYNC();
    return row;
}

/* The fetched item at any position of the piece's array. */
INLINE local const ITEM *PORT(pick)(local const uchar *row, const piece *mine, uint position)
{
    if (KERNEL == KERNEL_SHORT)
        return (local const ITEM *)row + position;
    return (local const ITEM *)(row - mine->member * PITCH + position / COLUMNS * PITCH) + position % COLUMNS;
}

/* Brings the piece into registers. Returns its row, unless the access is direct. */
INLINE local const uchar *PORT(load)(const job_t *job, const view *in, const piece *mine, stage room, ITEM *items)
{
#if ACCESS == ACCESS_DIRECT
    PORT(read_directly)(in, input_extent(job, in, mine->of, mine->start, COLUMNS), items);
    return room.tile;
#else
    local const uchar *const row = PORT(fetch)(job, in, mine, room);
#if UNIT
    ROW_UNION copy;
    UNROLLED
    for (uint at = 0; at < ROW_BYTES; at += UNIT)
        read_unit(copy.parts + at / 4, row + at, UNIT);
#endif
    UNROLLED
    for (uint i = 0; i < COLUMNS; i++)
#if UNIT
        items[i] = copy.items[i];
#else
        items[i] = ((local const ITEM *)row)[i];
#endif
    return row;
#endif
}
