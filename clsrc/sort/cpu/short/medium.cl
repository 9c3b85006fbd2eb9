/* The medium tier on a CPU: interleaved arrays of up to CAPACITY keys. */

#include "clsrc/sort/cpu/short/merge.cl"

KERNEL_OF_GROUP clrs_kernel(JOB_BUFFERS SORT_BUFFERS sort_numbers given)
{
    DECLARE_LOCAL_MEMORY(memory);
    const job_t job = JOB_FROM(given.job);

    const share blocks = share_of(divide_up(job.count, LANES));
    for (index_t first = blocks.from * LANES; first < blocks.to * LANES; first += LANES) {
        block next;
        take_block(&job, first, true, &next);
        sort_block(&job, &next, memory);
    }
}
