/* The short kernel on a GPU: arrays of up to WIRES keys, ARRAYS of them to a work-item. */

#include "clsrc/sort/gpu/short/leftovers.cl"
#include "clsrc/sort/gpu/short/sort.cl"

KERNEL_OF_GROUP clrs_kernel(JOB_BUFFERS SORT_BUFFERS sort_numbers given)
{
    DECLARE_LOCAL_MEMORY(memory);
    const job_t job = JOB_FROM(given.job);

    piece mine = {.span_number = (index_t)get_group_id(0) * (GROUP * ARRAYS)};
    index_t number = mine.span_number + ITEM_ID * ARRAYS;
#if IN_SLICES
    /* Rearranging a long array, piece by piece. Past the last piece there is nothing to move. */
    mine.start = (uint)(number / job.count) * WIRES;
    number %= job.count;
#else
    mine.span_arrays = (uint)min(job.count - mine.span_number, (index_t)(GROUP * ARRAYS));
#endif
    const array found = find_array(&job, number);
    mine.of = is_too_long(found) ? without_keys(found) : found;

#if KEYS_ACCESS == ACCESS_RAGGED
    /* The group's arrays form one span if each is present and ends where the next begins. Arrays that are too long may
     * lie among them, as long as the span fits the stage: whatever is written over those here is either their own
     * input, or is overwritten by a later kernel. */
    LOCAL_VARIABLE uint scattered;
    const index_t last = mine.span_number + mine.span_arrays - 1;
    mine.span_begin = job.begins[mine.span_number];
    const offset_t span_keys = job.ends[last] - mine.span_begin;
    const bool has_gap = HAS_ENDS && number < last && job.begins[number + 1] != found.begin + found.length;
    const bool overflows = is_too_long(found) && span_keys > (GROUP - 1) * WIRES;
    mine.span_keys = (uint)span_keys;
    if (!mine.of.present)
        mine.of.begin = mine.span_begin;
    if (ITEM_ID == 0)
        scattered = 0;
    SYNC();
    if (number <= last && (!found.present || has_gap || overflows))
        atomic_or(&scattered, 1);
    SYNC();
    mine.in_span = !scattered;
#endif

    if (mine.start == 0)
        count_if_skipped(&job, found);
    if (is_too_long(found))
        leave_for_later(&job, lists_data, given, found);
    sort_pieces(&job, &mine, memory);
}
