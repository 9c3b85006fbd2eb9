/* Stores one view's pieces. views.cl includes this once for each output, after naming its function: STORE. Every
 * work-item of the group must call that. */

#include "clsrc/sort/gpu/short/stage.cl"

#if ACCESS != ACCESS_NONE
INLINE void PASTE(STORE, _span)(span all, local_memory memory)
{
    UNROLLED
    for (uint i = 0; i < ROW_CHUNKS; i++) {
        const uint chunk = ITEM_ID + i * GROUP, at = 16 * chunk + (ACCESS == ACCESS_RAGGED ? all.head : 0);
        if (chunk < all.chunks)
            ((global uint4 *)(all.data + all.head))[chunk] =
                *(local const uint4 *)(memory.stage + SPAN_TO_STAGE(all, at));
    }
    for (uint i = ITEM_ID * GRAIN; i < all.edges; i += GROUP * GRAIN) {
        const uint at = i < all.head ? i : i + 16 * all.chunks;
        COPY_GRAIN(global, all.data + at, local, memory.stage + SPAN_TO_STAGE(all, at));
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
            COPY(items[i], ((local const ITEM *)(memory.stage + row * PITCH))[min(column, COLUMNS - 1U)]);
        }
        UNROLLED
        for (uint i = 0; i < SWEEP_BATCH; i++) {
            const uint2 place = IN_SWEEP(column, batch + i) ? memory.places[SWEEP_ROW(batch + i)] : MAKE(uint2)(0);
            if (has_column(place, column))
                COPY(target[first_of(place)], items[i]);
        }
    }
}

/* A column seldom starts on a cache line, and writing part of a line costs a read. So each column is rotated among
 * the work-items until neighbours write whole lines. */
INLINE void PASTE(STORE, _columns)(const view *out, const piece *mine, local_memory memory, const ITEM *items)
{
    local ITEM *const staged = (local ITEM *)memory.stage;
    const uint batch = PITCH / sizeof(ITEM);
    UNROLLED
    for (uint first = 0; first < COLUMNS; first += batch) {
        SYNC();
        UNROLLED
        for (uint i = 0; i < batch; i++)
            if (first + i < COLUMNS)
                COPY(staged[i * GROUP + ITEM_ID], items[first + i]);
        SYNC();
        UNROLLED
        for (uint i = 0; i < batch; i++) {
            const index_t start = out->offset + mine->span_number + (first + i) * out->element_stride;
            global ITEM *const column = ITEMS_OF(ITEM, out) + start;
            const uint turn = (ITEM_ID - (uint)(size_t)column / (uint)sizeof(ITEM)) % GROUP;
            if (first + i < COLUMNS && turn < mine->span_arrays)
                COPY(column[turn], staged[i * GROUP + turn]);
        }
    }
}

INLINE void STORE(const job_t *job, const view *out, const piece *mine, local_memory memory, const ITEM *items)
{
    const extent place = output_extent(job, out, mine->of, mine->start + FIRST_RANK, COLUMNS);
#if ACCESS == ACCESS_COLUMNS
    PASTE(STORE, _columns)(out, mine, memory, items);
#elif ACCESS == ACCESS_DIRECT
    UNROLLED
    for (uint i = 0; i < COLUMNS; i++)
        if (i >= place.from && i < place.to)
            COPY(ITEMS_OF(ITEM, out)[place.first + i * out->element_stride], items[i]);
#else
    const span all = span_in(out, mine, sizeof(ITEM), ACCESS);
    local uchar *const row = memory.stage + MY_ROW(all, mine);
    SYNC();
#if ACCESS != ACCESS_PACKED
    if (!IN_SPAN(mine))
        memory.places[ITEM_ID] = place_of(place);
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
        if (ACCESS != ACCESS_RAGGED || i < place.to)
            COPY(((local ITEM *)row)[i], items[i]);
#endif
    SYNC();
    if (IN_SPAN(mine))
        PASTE(STORE, _span)(all, memory);
    else
        PASTE(STORE, _rows)(out, memory);
#endif
}
#endif

#undef STORE
#undef ACCESS
#undef COLUMNS
