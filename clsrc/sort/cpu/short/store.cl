/* Stores COLUMNS ranks of one view's tile, given a vector for each, which it overwrites. views.cl includes this once
 * for each output, after naming its function: STORE. */

#include "clsrc/sort/cpu/short/tile.cl"

#if ACCESS != ACCESS_NONE
INLINE void PASTE(STORE, _strips)(const view *out, index_t first, VECTOR(ITEM) * columns)
{
    UNROLLED
    for (uint round = 1; round < PART_LANES && COLUMNS > 1; round *= 2) {
        VECTOR(ITEM) dealt[COLUMNS];
        UNROLLED
        for (uint i = 0; i < COLUMNS; i++)
            dealt[i] = SHUFFLE_PARTS(DEALT, columns[2 * i % COLUMNS], 2 * i >= COLUMNS, columns[(2 * i + 1) % COLUMNS],
                                     2 * i + 1 >= COLUMNS);
        UNROLLED
        for (uint i = 0; i < COLUMNS; i++)
            columns[i] = dealt[i];
    }

    UNROLLED
    for (uint i = 0; i < COLUMNS; i++)
        FETCH_STRIP_AHEAD(out, first, i);
    FETCH_ROWS_AHEAD(out, first);
    UNROLLED
    for (uint part = 0; part < PARTS; part++) {
        UNROLLED
        for (uint i = 0; i < COLUMNS; i++) {
#if PARTS == 1
            const PASTE(ITEM, PART_LANES) strip = columns[i];
#elif PARTS == 2
            const PASTE(ITEM, PART_LANES) strip = part ? columns[i].hi : columns[i].lo;
#else
            const PASTE(ITEM, PART_LANES) strip = part < 2 ? (part ? columns[i].lo.hi : columns[i].lo.lo)
                                                           : (part == 3 ? columns[i].hi.hi : columns[i].hi.lo);
#endif
            VECTOR_AT(PART_LANES, out, first + STRIP_AT(part, i, ARRAY_PITCH(out))) = strip;
        }
    }
}

INLINE void STORE(const job_t *job, const view *out, const tile *of, uint start, VECTOR(ITEM) * columns)
{
    const extent at = output_extent(job, out, array_in(job, of, 0), start, COLUMNS);
    const bool regular = is_regular(job, of, ACCESS), full = regular && at.from == 0 && at.to == COLUMNS;
#if ACCESS == ACCESS_EITHER && IS_MEDIUM
    /* The strips of short rows that lie back to back overrun the next row, which is stored later. Only the last row
     * would do harm, so they all pass through a copy. */
    if (regular && !full && at.from == 0 && out->array_stride == at.to && HAS_STRIPS(out)) {
        ITEM rows[LANES * COLUMNS];
        const view copy = {(global uchar *)(size_t)rows, 0, 1, at.to};
        PASTE(STORE, _strips)(&copy, 0, columns);
        ROLLED
        for (uint i = 0; i < at.to * LANES; i += LANES)
            VECTOR_AT(LANES, out, at.first + i) = VECTOR_AT(LANES, &copy, i);
        return;
    }
#endif
    if (ACCESS != ACCESS_DIRECT && full && HAS_STRIPS(out)) {
        PASTE(STORE, _strips)(out, at.first, columns);
    } else if ((EXACT ? full : regular) && HAS_COLUMNS(out)) {
        UNROLLED
        for (uint i = 0; i < COLUMNS; i++) {
            if (!EXACT && (i < at.from || i >= at.to))
                continue;
            FETCH_AHEAD(&VECTOR_AT(LANES, out, at.first + i * out->element_stride), COLUMN_AHEAD);
            VECTOR_AT(LANES, out, at.first + i * out->element_stride) = columns[i];
        }
    } else {
        LANES_OF(ITEM) scattered[COLUMNS];
        UNROLLED
        for (uint i = 0; i < COLUMNS; i++)
            scattered[i].all = columns[i];
        for (uint lane = 0; lane < LANES; lane++) {
            const extent row = output_extent(job, out, array_in(job, of, lane), start, COLUMNS);
            ROLLED
            for (uint i = row.from; i < row.to; i++)
                ITEMS_OF(ITEM, out)[row.first + i * out->element_stride] = scattered[i].lane[lane];
        }
    }
}
#endif

#undef STORE
#undef ACCESS
#undef COLUMNS
