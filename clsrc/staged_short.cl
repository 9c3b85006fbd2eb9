/* Arrays of up to WIRES keys, ARRAYS to a work-item. */
KERNEL_OF_GROUP clrs_kernel(JOB_PARAMETERS)
{
    DECLARE_STAGE(room);
    const job_t job = JOB_FROM_PARAMETERS;

    piece mine = {.team = 1, .span_number = (index_t)get_group_id(0) * (GROUP * ARRAYS)};
    index_t number = mine.span_number + ITEM_ID * ARRAYS;
#if IN_PIECES
    /* Rearranging a long array, piece by piece. Past the last piece there is nothing to move. */
    mine.start = (uint)(number / job.count) * WIRES;
    number %= job.count;
#else
    mine.span_arrays = (uint)min(job.count - mine.span_number, (index_t)(GROUP * ARRAYS));
#endif
    const array found = find_array(&job, number);
    mine.of = is_too_long(found) ? without_keys(found) : found;

#if KEYS_ACCESS == ACCESS_RAGGED
    /* One span only if every array is good and ends where the next begins. */
    local uint scattered;
    const index_t last = mine.span_number + mine.span_arrays - 1;
    mine.span_begin = read_offset(&job, job.begins, mine.span_number);
    const index_t span_end = read_offset(&job, job.ends, last);
    const index_t next_begin = number < last ? read_offset(&job, job.begins, number + 1) : span_end;
    mine.span_keys = (uint)(span_end - mine.span_begin);
    if (ITEM_ID == 0)
        scattered = 0;
    SYNC();
    if (number <= last && (!mine.of.present || mine.of.begin + mine.of.length != next_begin))
        atomic_or(&scattered, 1);
    if (number > last)
        mine.of.begin = mine.span_begin;
    SYNC();
    mine.in_span = !scattered;
#endif

    if (mine.start == 0)
        account_for(&job, found);
    sort_pieces(&job, &mine, room, 1);
}
