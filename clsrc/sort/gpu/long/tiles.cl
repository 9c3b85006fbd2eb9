/* Step 0 of the arrays that have more than TILE keys, in a job without offsets: each work-group sorts one tile. */
#include "clsrc/sort/gpu/long/array.cl"
#include "clsrc/sort/gpu/long/steps.cl"

KERNEL_WITHIN(STABLE_REGISTERS) clrs_kernel(JOB_BUFFERS TEAM_BUFFERS tile_numbers given)
{
    DECLARE_LOCAL_TILE(on);
    const job_t job = JOB_FROM(given.job);
    const ping_pong scratch = PING_PONG_FROM(given.first_array);
    uint start;
    const array of = array_of_group(&job, &scratch, TILE, &start);
    if (of.length <= TILE || start >= of.length)
        return;

    const uint length = min(of.length - start, (uint)TILE);
    const teams all = {.largest_team = team_size_for(length)};
    sort_array(rows_from(rows_after(0, &job, &scratch, of), start), rows_from(input_rows(&job, of), start), start,
               team_for(length, ITEM_ID), all, on);
    END_SYNCED_BRANCH();
}
