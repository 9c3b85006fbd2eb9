/* Arrays of up to CAPACITY keys. */
KERNEL_OF_GROUP clrs_kernel(JOB_PARAMETERS)
{
    DECLARE_ROOM(room);
    const job_t job = JOB_FROM_PARAMETERS;
    const index_t arrays = medium_arrays(&job);

    const share blocks = share_of(divide_up(arrays, LANES));
    for (index_t first = blocks.from * LANES; first < blocks.to * LANES; first += LANES) {
#if PLAIN_BLOCKS
        const block next = {first};
#else
        block next;
        ROLLED
        for (uint lane = 0; lane < LANES; lane++) {
            const array found = first + lane < arrays ? medium_array(&job, first + lane) : find_array(&job, job.count);
            account_for(&job, found);
            next.lanes[lane] = is_too_long(found) ? without_keys(found) : found;
        }
#endif
        sort_block(&job, &next, room);
    }
}
