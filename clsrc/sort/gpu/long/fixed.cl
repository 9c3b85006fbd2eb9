/* Arrays of one length, up to TILE keys. A work-group takes as many as it has work-items for.
 * A select that wants much of each array is a sort here too, which stores only those ranks. */
#include "clsrc/sort/gpu/long/array.cl"

KERNEL_WITHIN(STABLE_REGISTERS) clrs_kernel(JOB_BUFFERS job_numbers given)
{
    DECLARE_LOCAL_TILE(on);
    const job_t job = JOB_FROM(given);

    const uint size = team_size_for(job.length), my_team = ITEM_ID / size;
    const index_t first = (index_t)get_group_id(0) * (GROUP / size);
    const uint arrays = (uint)min(job.count - first, (index_t)(GROUP / size));
    const team mine = team_for(my_team < arrays ? job.length : 0, ITEM_ID % size);
    const uint first_rank = IS_SELECT ? job.rank : 0, ranks = IS_SELECT ? job.k : job.length;
    const teams all = {size, first_rank, ranks, arrays * ranks};

    const array read = {first + my_team}, written = {STORE == STORE_BY_GROUP ? first : read.number};
    sort_array(output_rows(&job, written), input_rows(&job, read), 0, mine, all, on);
}
