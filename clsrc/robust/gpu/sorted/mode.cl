/* The modes of long arrays, from sorted copies in `copy_data`.
 *
 * Arrays of one length have been sorted, and `state_data` has how many keys of each do not count. The first launch
 * puts after those the longest run in each part of the arrays, and the last finds the longest of these.
 *
 * Ragged arrays may overlap, so that there is no telling how much memory all their copies would take. There a
 * work-group sorts one after another by itself, and as many work-groups run as `size` keys have room for. */
#include "clsrc/robust/gpu/batch.cl"
#include "clsrc/robust/gpu/network.cl"

typedef struct {
    const robust_job *job;
    global KEY *keys;
    NUMBER mode;
    int occurrences;
} sorted_row;

#include "clsrc/robust/gpu/finish.cl"
#include "clsrc/robust/gpu/sorted/runs.cl"
#include "clsrc/robust/gpu/total.cl"

INLINE numbers number_at(sorted_row *row, ranks rank)
{
    return number_of(row->job, row->keys[rank]);
}

INLINE equal_run longest_run(sorted_row *row, ranks count)
{
    const equal_run found = {row->mode, row->occurrences};
    return found;
}

/* The first of the longest runs that end at rank `first`, `first + step` and so on. A run is measured only if it is
 * longer than any before it, which is seldom. */
INLINE equal_run longest_ending_at(sorted_row *row, uint first, uint step, uint count)
{
    equal_run longest = {0, 0};
    for (uint last = first; last < count; last += step) {
        const NUMBER number = number_at(row, last);
        const bool is_end = last + 1 == count || number_at(row, last + 1) != number;
        if (is_end && last >= (uint)longest.length && number_at(row, last - longest.length) == number)
            longest = run_up_to(row, last, longest.length + 1);
    }
    return longest;
}

INLINE void finish_mode(sorted_row *row, array of, equal_run longest)
{
    row->mode = longest.number;
    row->occurrences = longest.length;
    const outcome found = describe_row(row->job, row, longest.length, 0, 0);
    finish_array(row->job, of, &found, 0);
}

#if RAGGED
INLINE void order_keys(global KEY *low, global KEY *high)
{
    const KEY a = *low, b = *high;
    if (encode(b) < encode(a))
        *low = b, *high = a;
}

KERNEL_OF_GROUP clrs_kernel(GPU_ROBUST_PARAMETERS)
{
    LOCAL_VARIABLE partial slots[GROUP];
    LOCAL_VARIABLE uint copied;
    const robust_job job = ROBUST_JOB_FROM(given.robust);
    const uint longest = max(((global const list_header *)taken_data)->longest, 1U);
    const index_t groups = min((index_t)get_num_groups(0), (index_t)given.size / longest);
    const index_t taken = get_group_id(0) < groups ? count_taken(&job.common, taken_data) : 0;
    for (index_t entry = get_group_id(0); entry < taken; entry += groups) {
        const array of = array_taken(&job.common, taken_data, entry);
        sorted_row row = {&job, (global KEY *)copy_data + (index_t)get_group_id(0) * longest};
        if (ITEM_ID == 0)
            copied = 0;
        SYNC();
        for (uint position = ITEM_ID; position < of.length; position += GROUP) {
            const KEY key = key_at(&job.common, of, position);
            if (is_counted(&job, of, position, key))
                row.keys[atomic_inc(&copied)] = key;
        }
        SYNC();
        const uint count = copied;
#define ORDER_KEYS(low, high) order_keys(row.keys + (low), row.keys + (high))
        SORT_IN_MEMORY(count, ORDER_KEYS)
        const equal_run found = total_of_team(longest_ending_at(&row, ITEM_ID, GROUP, count), ITEM_ID, GROUP, slots);
        if (ITEM_ID == 0)
            finish_mode(&row, of, found);
        SYNC();
    }
}
#else
KERNEL_OF_GROUP clrs_kernel(GPU_ROBUST_PARAMETERS)
{
    LOCAL_VARIABLE partial slots[GROUP];
    const robust_job job = ROBUST_JOB_FROM(given.robust);
    const uint parts = (uint)given.parts, part = (uint)(get_group_id(0) % parts);
    const bool is_last = given.step >= LAST_STEP;
    const array of = find_array(&job.common, is_last ? get_group_id(0) : get_group_id(0) / parts);
    sorted_row row = {&job, (global KEY *)copy_data + of.number * of.length};
    global partial *const of_parts =
        (global partial *)(state_data + COUNTS_BYTES(job.common.count)) + of.number * parts;

    const uint count = is_last ? 0 : of.length - ((global const uint *)state_data)[of.number];
    equal_run own = longest_ending_at(&row, part * GROUP + ITEM_ID, parts * GROUP, count);
    for (uint i = ITEM_ID; is_last && i < parts; i += GROUP) {
        const partial other = of_parts[i];
        add_partial(&own, &other);
    }
    const equal_run found = total_of_team(own, ITEM_ID, GROUP, slots);
    if (ITEM_ID == 0 && is_last)
        finish_mode(&row, of, found);
    else if (ITEM_ID == 0)
        of_parts[part] = found;
}
#endif
