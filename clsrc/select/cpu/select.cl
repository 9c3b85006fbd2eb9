/* Selections, medians and quantiles of arrays of any length, on a CPU. A short row is sorted whole. A longer one is
 * read once by a partition, which keeps the few words near the wanted ranks, and only those are sorted. */

#include "clsrc/select/cpu/outputs.cl"
#include "clsrc/select/cpu/shared_partition.cl"
#include "clsrc/sort/cpu/long/tiny.cl"
#include "clsrc/sort/cpu/long/transpose.cl"

INLINE subtask subtask_numbered(const job_t *job, const cpu_select_numbers *given, index_t number)
{
    const index_t array_number = given->subtasks_each == 1 ? number : number / given->subtasks_each;
    const uint from = (uint)((number - array_number * given->subtasks_each) * given->outputs_each);
    const subtask found = {find_array(job, array_number), from, min(from + (uint)given->outputs_each, max(job->k, 1u))};
    return found;
}

/* Whether sorting a whole row is quicker than a sample and a partition, which keeps fewer words near either end. A
 * selection that may be in place has no choice. */
INLINE bool sorts_whole_row(const job_t *job, const search *in, const needs *all, rank_range wanted)
{
    const uint length = in->of.length, from_end = min(wanted.last, length - wanted.first);
    return length <= in->capacity &&
           (length <= (from_end < length / 8 ? 8 : 24) * LANES || needs_most_of(all, length) || job->k == job->length);
}

/* How many of an array's keys have ranks that the job can ask for. Its first subtask also writes the job's count. */
INLINE uint count_ranked(const job_t *job, const subtask *now, uint nans, uint absent)
{
    const uint length = now->of.length - (MAY_LACK_KEYS ? absent : 0);
    if (now->from == 0)
        store_count(job, now->of, SKIPS_NANS(job) ? length - nans : length);
    return !COUNTS_NANS || nans == 0              ? length
           : SKIPS_NANS(job) || WANTS_MIDDLE(job) ? length - nans
           : OPERATION == OPERATION_SELECT        ? length
                                                  : 0;
}

INLINE void add_tiny_array_with_absent_keys(tiny_arrays *waiting, const job_t *job, array of)
{
    const uint i = add_waiting_array(waiting, of);
    WORKSPACE row_word *const words = waiting->words + i * TINY_LENGTH;
    const row keys_in = keys_row(job, of);
    for (uint start = 0; start < TINY_LENGTH; start += LANES)
        store_words(words + start, in_all_lanes(GREATEST_WORD));
    waiting->nans[i] = load_present_row(words, &keys_in, &waiting->absent[i]);
}

/* Each of these arrays has one subtask, for all its outputs. */
OUTLINE_IF_GENERAL void finish_tiny_arrays(tiny_arrays *waiting, const job_t *job, WORKSPACE row_word *spare)
{
    sort_tiny_arrays(waiting);
    for (uint i = 0; i < waiting->count; i++) {
        const subtask now = {waiting_array(waiting, i), 0, max(job->k, 1u)};
        const uint numbers = count_ranked(job, &now, waiting->nans[i], waiting->absent[i]);
        const found_ranks found = {waiting->words + i * TINY_LENGTH, spare, 0, now.of.length};
        needs all;
        rank_range wanted;
        find_needs(&all, job, &now, numbers);
        if (next_ranks(&wanted, &all, 0, TINY_LENGTH))
            take_ranks(&all, job, &now, &found, wanted.first);
        finish_subtask(&all, job, &now, numbers);
    }
    waiting->count = 0;
}

/* With `parts` above 1, the subtask is run once for each `part` of its shared partition, and later with `part` equal to
 * `parts`.
 */
INLINE void run_subtask(const job_t *job, const subtask *now, workspace work, uint capacity, shared_partition shared,
                        uint part, uint parts)
{
    const uint length = now->of.length;
    histograms kept;
    forget_histograms(&kept);
    search in = {keys_row(job, now->of), work, capacity, &kept};
    const bool is_shared = !LOCAL_WORDS && parts > 1 && length >= SHORTEST_SHARED_ROW;
    const bool partitions_part = !LOCAL_WORDS && part < parts;
    if (partitions_part && !is_shared)
        return;

    needs all;
    rank_range wanted;
    find_needs(&all, job, now, length);
    if (next_ranks(&wanted, &all, 0, reach_of(&in))) {
        if (is_shared && !partitions_part) {
            take_shared_partition(&in, shared);
        } else if (!is_shared && sorts_whole_row(job, &in, &all, wanted)) {
            keep_whole_row(&in);
        } else {
            aim_first_partition(&in, wanted, SKIPS_NANS(job) && (OPERATION != OPERATION_SELECT || WANTS_MIDDLE(job)));
            if (partitions_part)
                partition_part(shared, &in, part, parts);
            else
                make_partition(&in.latest, work.words, capacity, &in.of, 0, length);
        }
        in.is_fresh = true;
    }
    if (partitions_part)
        return;

    const uint numbers = count_ranked(job, now, in.latest.counts.nans, in.latest.counts.absent);
    if (numbers != length)
        find_needs(&all, job, now, numbers);
    for (uint start = 0; next_ranks(&wanted, &all, start, reach_of(&in));) {
        const found_ranks found = find_ranks(&in, wanted);
        if (length >= KEYS_BETWEEN_POLLS && IS_STOPPING())
            return;
        take_ranks(&all, job, now, &found, wanted.first);
        start = found.to;
    }
    finish_subtask(&all, job, now, numbers);
}

KERNEL_OF_GROUP clrs_kernel(JOB_BUFFERS CPU_SELECT_BUFFERS cpu_select_numbers given)
{
    DECLARE_WORKSPACES(memory, workspaces);
    job_t job = JOB_FROM(given.job);
    take_options(&job, &given.job, (uint)given.options);
    const uint capacity = (uint)given.capacity, parts = (uint)given.parts;
    const workspace work = workspace_at(memory, OWN_WORKSPACE, capacity);
    const bool partitions_parts = !LOCAL_WORDS && given.partitions_parts;
    const index_t turns = job.count * given.subtasks_each * (partitions_parts ? parts : 1);

    transposed_arrays copies = open_transposed(&job, transposed, (uint)given.transposed_count);
    tiny_arrays waiting;
    start_waiting(&waiting, work, capacity);
    uint unpolled = 0;
    FOR_OWN_TASKS(turn, turns, copies.size) {
        const index_t number = partitions_parts ? turn / parts : turn;
        const subtask now = subtask_numbered(&job, &given, number);
        if (stops_before(&unpolled, now.of.length + max(job.k, 1u)))
            break;
        if (!partitions_parts && now.from == 0)
            count_if_skipped(&job, now.of);
        if (is_tiny(now.of) && turns == job.count) {
            if (HAS_ABSENT_KEYS(&job))
                add_tiny_array_with_absent_keys(&waiting, &job, now.of);
            else
                add_tiny_array(&waiting, &job, now.of);
            if (waiting.count == LANES)
                finish_tiny_arrays(&waiting, &job, work.spare);
        } else if (now.of.present) {
            copy_in_if_first(&copies, &job, number);
            run_subtask(&copies.job, &now, work, capacity,
                        shared_partition_of(shared_counts, shared_words, number, capacity),
                        partitions_parts ? (uint)(turn % parts) : parts, parts);
        }
    }
    if (waiting.count > 0)
        finish_tiny_arrays(&waiting, &job, work.spare);
}
