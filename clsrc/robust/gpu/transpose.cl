/* Copies interleaved arrays of one length to rows in `copy_data`, which are padded to whole squares. A work-group takes
 * a square through local memory, so that it both reads and writes whole cache lines. */
#include "clsrc/robust/gpu/batch.cl"

#define ROWS_AT_ONCE (GROUP / SQUARE_SIDE)
#define EACH (SQUARE_SIDE / ROWS_AT_ONCE)

KERNEL_OF_GROUP clrs_kernel(GPU_ROBUST_PARAMETERS)
{
    LOCAL_VARIABLE KEY square[SQUARE_SIDE][SQUARE_SIDE + 1];
    const job_t job = JOB_FROM(given.robust.job);
    const uint across = (uint)divide_up(job.count, SQUARE_SIDE), group = (uint)get_group_id(0);
    const index_t first_array = (index_t)(group % across) * SQUARE_SIDE;
    const uint start = group / across * SQUARE_SIDE, column = ITEM_ID % SQUARE_SIDE, row = ITEM_ID / SQUARE_SIDE;

    const array of = find_array(&job, min(first_array + column, job.count - 1));
    KEY loaded[EACH];
    UNROLLED
    for (uint i = 0; i < EACH; i++)
        loaded[i] = key_at(&job, of, min(start + row + i * ROWS_AT_ONCE, job.length - 1));
    UNROLLED
    for (uint i = 0; i < EACH; i++)
        square[column][row + i * ROWS_AT_ONCE] = loaded[i];
    SYNC();
    UNROLLED
    for (uint i = 0; i < EACH; i++) {
        const index_t number = first_array + row + i * ROWS_AT_ONCE;
        if (number < job.count)
            ((global KEY *)copy_data)[number * (index_t)given.size + start + column] =
                square[row + i * ROWS_AT_ONCE][column];
    }
}
