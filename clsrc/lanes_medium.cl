/* Arrays of up to CAPACITY keys. */
KERNEL_OF_GROUP clrs_kernel(JOB_PARAMETERS)
{
    DECLARE_ROOM(room);
    const job_t job = JOB_FROM_PARAMETERS;
    const index_t arrays = arrays_to_take(&job);

    const share blocks = share_of(divide_up(arrays, LANES));
    for (index_t first = blocks.from * LANES; first < blocks.to * LANES; first += LANES) {
        block next;
        take_block(&job, first, arrays, true, &next);
        sort_block(&job, &next, room);
    }
}
