/* The short kernel on a GPU: arrays of up to WIRES keys, ARRAYS of them to a work-item. */

#include "clsrc/sort/gpu/short/deferred.cl"
#include "clsrc/sort/gpu/short/sort.cl"

KERNEL_OF_GROUP clrs_kernel(JOB_BUFFERS SORT_BUFFERS sort_numbers given)
{
    DECLARE_LOCAL_MEMORY(memory);
    const job_t job = JOB_FROM(given.job);

    slice mine = {.range_number = (index_t)get_group_id(0) * (GROUP * ARRAYS)};
    index_t number = mine.range_number + ITEM_ID * ARRAYS;
#if IN_SLICES
    /* Rearranging a long array, slice by slice. Past the last slice there is nothing to move. */
    mine.start = (uint)(number / job.count) * WIRES;
    number %= job.count;
#else
    mine.range_arrays = (uint)min(job.count - mine.range_number, (index_t)(GROUP * ARRAYS));
#endif
    const array found = find_array(&job, number);
    mine.of = is_too_long(found) ? without_keys(found) : found;

#if KEYS_ACCESS == ACCESS_RAGGED
    /* The group's arrays form one range if each is present and ends where the next begins. Arrays that are too long may
     * lie among them, as long as the range fits the local tile: whatever is written over those here is either their own
     * input, or is overwritten by a later kernel. */
    LOCAL_VARIABLE uint scattered;
    const index_t last = mine.range_number + mine.range_arrays - 1;
    mine.range_begin = job.begins[mine.range_number];
    const offset_t range_keys = job.ends[last] - mine.range_begin;
    const bool is_apart = HAS_ENDS && number < last && job.begins[number + 1] != found.begin + found.length;
    const bool overflows = is_too_long(found) && range_keys > (GROUP - 1) * WIRES;
    mine.range_keys = (uint)range_keys;
    if (!mine.of.present)
        mine.of.begin = mine.range_begin;
    if (ITEM_ID == 0)
        scattered = 0;
    SYNC();
    if (number <= last && (!found.present || is_apart || overflows))
        atomic_or(&scattered, 1);
    SYNC();
    mine.in_range = !scattered;
#endif

    if (mine.start == 0)
        count_if_skipped(&job, found);
    if (is_too_long(found))
        leave_for_later(&job, lists_data, given, found);
    sort_slices(&job, &mine, memory);
}
