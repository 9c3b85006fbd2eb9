/* Copies keys and values as they are. The selection kernels fetch what they write from the input, so they cannot write
 * over it: where the outputs are large enough to be the inputs, they read a copy. */
#include "clsrc/common/rank.cl"

KERNEL_OF_GROUP clrs_kernel(JOB_BUFFERS job_numbers given)
{
    const job_t job = JOB_FROM(given);
    const index_t slots = job.count * job.length;
    for (index_t slot = (index_t)get_group_id(0) * GROUP + ITEM_ID; slot < slots; slot += get_num_groups(0) * GROUP) {
        const array of = find_array(&job, slot / job.length);
        const uint position = (uint)(slot % job.length);
        if (position < of.length)
            store_rank(&job, of, position, position);
    }
}
