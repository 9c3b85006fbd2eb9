/* Sorts and argsorts of arrays of any length. parameters.h describes the steps. */

#include "clsrc/sort/cpu/long/runs.cl"
#include "clsrc/sort/cpu/long/tiny.cl"
#include "clsrc/sort/cpu/long/transpose.cl"

/* Sorts the keys [begin, end) of `source` into the same positions of `target`, which may be the same memory. */
INLINE void sort_part(const job_t *job, const rows *target, const rows *source, uint begin, uint end, workspace work)
{
    load_row(work.words, &source->keys, begin, end);
    const workspace sorted = sort_workspace(work, end - begin, true);
    if (end - begin >= KEYS_BETWEEN_POLLS && IS_STOPPING())
        return;
    store_sorted(job, target, begin, source, sorted.words, end - begin, sorted.spare);
}

OUTLINE_IF_GENERAL void finish_tiny_arrays(tiny_arrays *waiting, const job_t *job, WORKSPACE row_word *spare)
{
    sort_tiny_arrays(waiting);
    for (uint i = 0; i < waiting->count; i++) {
        const array of = waiting_array(waiting, i);
        const rows source = input_rows(job, of), target = output_rows(job, of);
        store_sorted(job, &target, 0, &source, waiting->words + i * TINY_LENGTH, of.length, spare);
    }
    waiting->count = 0;
}

INLINE bool is_same_view(const view *a, const view *b)
{
    return a->data == b->data && a->offset == b->offset && a->element_stride == b->element_stride &&
           a->array_stride == b->array_stride && a->group_stride == b->group_stride;
}

INLINE void sort_whole_arrays(const job_t *job, workspace work, uint capacity, transposed_arrays *copies,
                              global uint *long_list)
{
    tiny_arrays waiting;
    start_waiting(&waiting, work, capacity);
    uint unpolled = 0;
    const bool one_key_stays = is_same_view(&job->keys, &job->keys_out) && !WRITES_INDICES(job) &&
                               (!VALUE_PARTS_IN(job) || is_same_view(&job->values, &job->values_out));
    /* Arrays of one length are shared out in whole ranges, so that no two work-groups fault in the same huge page of a
     * new output. Others go by turns, as in FOR_OWN_TASKS. */
    const share own = share_of(divide_up(job->count, copies->size));
    const index_t batch = RAGGED_BY(job) ? batch_for(job->count, copies->size) : 0;
    const index_t first = batch ? (index_t)get_group_id(0) * batch : own.from * copies->size;
    const index_t end = batch ? job->count : min(own.to * copies->size, job->count);
    for (index_t number = first; number < end;
         number += 1 + ((number + 1) & (batch - 1) ? 0 : ((index_t)get_num_groups(0) - 1) * batch)) {
        const array of = find_array(job, number);
        /* Values may have moved in place, and then their transposed keys must be copied back. */
        if ((number & (copies->size - 1)) == 0 && stops_before(&unpolled, of.length * copies->size + 1))
            break;
        count_if_skipped(job, of);
        if (RAGGED && of.length == 1 && one_key_stays)
            continue;
        if (is_tiny(of)) {
            add_tiny_array(&waiting, job, of);
            if (waiting.count == LANES)
                finish_tiny_arrays(&waiting, job, work.spare);
        } else if (of.length > capacity) {
            long_list[1 + atomic_inc(long_list)] = (uint)number;
        } else if (of.length > 0) {
            copy_in_if_first(copies, job, number);
            const rows source = input_rows(&copies->job, of), target = output_rows(&copies->job, of);
            sort_part(job, &target, &source, 0, of.length, work);
            copy_out_if_last(copies, job, number);
        }
    }
    if (waiting.count > 0)
        finish_tiny_arrays(&waiting, job, work.spare);
}

/* Writes the outputs [begin, end) of an array, a stretch at a time. A stretch is short enough to stay in the cache, and
 * long enough to repay the search for its parts. */
INLINE void merge_part(const job_t *job, const rows *target, const rows *sorted, runs all, uint begin, uint end,
                       workspace work, bool is_in_place)
{
    const uint stretch = 4096 * max(all.count, 8u);
    uint next[MOST_RUNS];
    for (uint run = 0; run < all.count; run++)
        next[run] = run * all.length;
    advance_runs(next, &sorted->keys, all, begin);
    for (uint start = begin; start < end; start += stretch) {
        const uint count = min(stretch, end - start);
        /* The runs hold the only copy of what has been overwritten, so even after an interrupt they go back, unmerged.
         */
        const bool is_stopping = IS_STOPPING();
        if (is_stopping && !is_in_place)
            return;
        const workspace merged = merge_next(work, next, &sorted->keys, all, count, is_stopping);
        store_sorted(job, target, start, sorted, merged.words, count, merged.spare);
    }
}

INLINE bool starts_alike(const row *a, const row *b, uint item_size)
{
    return a->data && a->data + (size_t)a->first * item_size == b->data + (size_t)b->first * item_size;
}

/* Keys that are in order already are taken so many at a time. A long array has more, and so has its workspace. */
#define STRETCH_IN_ORDER 512

/* Whether none of the keys [begin, end) precedes the one before it. On most inputs this ends at once. */
INLINE bool is_in_order(const row *of, uint begin, uint end, WORKSPACE row_word *words)
{
    for (uint start = sub_sat(begin, 1u); start + 1 < end; start += STRETCH_IN_ORDER - 1) {
        const uint to = min(start + STRETCH_IN_ORDER, end), from = sub_sat(to, (uint)STRETCH_IN_ORDER);
        load_row(words, of, from, from + STRETCH_IN_ORDER);
        if (!is_ascending(words, STRETCH_IN_ORDER))
            return false;
    }
    return true;
}

INLINE void pass_on_part(const job_t *job, const rows *target, const rows *source, uint begin, uint end, workspace work)
{
    for (uint start = begin; start < end && !IS_STOPPING(); start += STRETCH_IN_ORDER) {
        const uint count = min((uint)STRETCH_IN_ORDER, end - start);
        load_row(work.words, &source->keys, start, start + count);
        store_sorted(job, target, start, source, work.words, count, work.spare);
    }
}

/* Every step divides a long array into the same parts, which the work-groups take by turns. */
INLINE void sort_long_arrays(const job_t *job, workspace work, uint capacity, global uint *long_list, rows scratch,
                             uint step)
{
    const index_t arrays = RAGGED_BY(job) ? long_list[0] : job->count;
    uint turn = 0;
    for (index_t i = 0; i < arrays; i++) {
        const array of = find_array(job, RAGGED_BY(job) ? long_list[1 + i] : i);
        const index_t first = RAGGED_BY(job) == RAGGED_OFFSETS ? (index_t)of.begin : of.number * job->length;
        const rows source = input_rows(job, of), target = output_rows(job, of);
        const rows in_runs = {{scratch.keys.data, first, 1, of.length, source.keys.order},
                              {scratch.values.data, first * VALUE_PARTS_IN(job), VALUE_PARTS_IN(job), of.length},
                              {scratch.indices.data, first, 1, of.length}};
        const runs all = runs_of(of.length, capacity);
        const bool is_in_place = starts_alike(&source.keys, &target.keys, KEY_SIZE) ||
                                 starts_alike(&source.values, &target.values, PART_SIZE_IN(job));
        for (uint begin = 0; begin < of.length; begin += all.length) {
            const uint end = min(begin + all.length, of.length);
            if (turn++ % get_num_groups(0) != get_group_id(0))
                continue;
            if (step == STEP_FIND_DISORDER) {
                if (IS_STOPPING() || !is_in_order(&source.keys, begin, end, work.words))
                    atomic_inc(long_list + i);
            } else if (!RAGGED_BY(job) && long_list[i] == 0) {
                if (step == STEP_SORT_RUNS)
                    pass_on_part(job, &target, &source, begin, end, work);
            } else if (step == STEP_MERGE_RUNS) {
                merge_part(job, &target, &in_runs, all, begin, end, work, is_in_place);
            } else if (!IS_STOPPING()) {
                sort_part(job, &in_runs, &source, begin, end, work);
            }
        }
    }
}

KERNEL_OF_GROUP clrs_kernel(JOB_BUFFERS CPU_SORT_BUFFERS cpu_sort_numbers given)
{
    DECLARE_WORKSPACES(memory, workspaces);
    job_t job = JOB_FROM(given.job);
    take_options(&job, &given.job, (uint)given.options);
    const uint capacity = (uint)given.capacity;
    const workspace work = workspace_at(memory, OWN_WORKSPACE, capacity);
    const rows scratch = {{run_keys}, {run_values}, {run_indices}};
    transposed_arrays copies = open_transposed(&job, transposed, (uint)given.transposed_count);
    if (LOCAL_WORDS || given.step == STEP_WHOLE_ARRAYS)
        sort_whole_arrays(&job, work, capacity, &copies, (global uint *)long_list);
    else
        sort_long_arrays(&job, work, capacity, (global uint *)long_list, scratch, (uint)given.step);
}
