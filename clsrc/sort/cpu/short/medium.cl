/* The medium kernel on a CPU: interleaved arrays of up to CAPACITY keys. */

#include "clsrc/sort/cpu/short/merge.cl"

KERNEL_OF_GROUP clrs_kernel(JOB_BUFFERS SORT_BUFFERS sort_numbers given)
{
    DECLARE_LOCAL_MEMORY(memory);
    const job_t job = JOB_FROM(given.job);

    const share tiles = share_of(divide_up(job.count, LANES));
    for (index_t first = tiles.from * LANES; first < tiles.to * LANES; first += LANES) {
        tile next;
        take_tile(&job, first, true, &next);
        sort_tile(&job, &next, memory);
    }
}
