/* Loads COLUMNS columns of one view's tile, a vector for each. Lanes past an array's end get anything. views.cl
 * includes this once for each input, after naming its function: LOAD. */

#include "clsrc/sort/cpu/short/tile.cl"

#if ACCESS != ACCESS_NONE
INLINE void PASTE(LOAD, _strips)(const view *in, index_t first, VECTOR(ITEM) * columns)
{
#define STRIP(part) VECTOR_AT(PART_LANES, in, first + STRIP_AT(part, i, ARRAY_PITCH(in)))
    UNROLLED
    for (uint i = 0; i < COLUMNS; i++)
#if PARTS == 1
        columns[i] = STRIP(0);
#elif PARTS == 2
        columns[i] = (VECTOR(ITEM))(STRIP(0), STRIP(1));
#else
        columns[i] = (VECTOR(ITEM))(STRIP(0), STRIP(1), STRIP(2), STRIP(3));
#endif
#undef STRIP
    UNROLLED
    for (uint i = 0; i < COLUMNS; i++)
        FETCH_STRIP_AHEAD(in, first, i);
    FETCH_ROWS_AHEAD(in, first);

    UNROLLED
    for (uint round = 1; round < PART_LANES && COLUMNS > 1; round *= 2) {
        VECTOR(ITEM) riffled[COLUMNS];
        UNROLLED
        for (uint i = 0; i < COLUMNS; i++)
            riffled[i] = SHUFFLE_PARTS(RIFFLED, columns[i / 2], i % 2, columns[(i + COLUMNS) / 2], (i + COLUMNS) % 2);
        UNROLLED
        for (uint i = 0; i < COLUMNS; i++)
            columns[i] = riffled[i];
    }
}

INLINE void LOAD(const job_t *job, const view *in, const tile *of, uint start, VECTOR(ITEM) * columns)
{
    const extent at = input_extent(job, in, array_in(job, of, 0), start, COLUMNS);
    const bool regular = is_regular(job, of, ACCESS);
#if ACCESS == ACCESS_EITHER && IS_MEDIUM
    /* Rows that are too short for their strips may be read on into the arrays that follow them. */
    const bool may_read_on = regular && at.to < COLUMNS && (distance_t)in->array_stride > 0 &&
                             of->first % job->group_size + LANES + COLUMNS <= job->group_size;
#else
    const bool may_read_on = false;
#endif
    if (ACCESS != ACCESS_DIRECT && regular && (at.to == COLUMNS || may_read_on) && HAS_STRIPS(in)) {
        PASTE(LOAD, _strips)(in, at.first, columns);
    } else if (regular && at.to > 0 && HAS_COLUMNS(in)) {
        UNROLLED
        for (uint i = 0; i < COLUMNS; i++) {
            const index_t first = at.first + (EXACT || i < at.to ? i : 0) * in->element_stride;
            FETCH_AHEAD(&VECTOR_AT(LANES, in, first), COLUMN_AHEAD);
            columns[i] = VECTOR_AT(LANES, in, first);
        }
    } else {
        LANES_OF(ITEM) gathered[COLUMNS] = {{0}};
        for (uint lane = 0; lane < LANES; lane++) {
            const extent row = input_extent(job, in, array_in(job, of, lane), start, COLUMNS);
            ROLLED
            for (uint i = 0; i < row.to; i++)
                gathered[i].lane[lane] = ITEMS_OF(ITEM, in)[row.first + i * in->element_stride];
        }
        UNROLLED
        for (uint i = 0; i < COLUMNS; i++)
            columns[i] = gathered[i].all;
    }
}
#endif

#undef LOAD
#undef ACCESS
#undef COLUMNS
