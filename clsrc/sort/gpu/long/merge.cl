/* The steps after step 0, for arrays of more than TILE keys: work-groups merge pairs of sorted runs, a range each. */
#include "clsrc/sort/gpu/long/merge_path.cl"
#include "clsrc/sort/gpu/long/owners.cl"
#include "clsrc/sort/gpu/long/steps.cl"

INLINE bool has_range(array of, uint step, uint start)
{
    return step <= merge_steps(of.length) && start < of.length;
}

INLINE void run_step(const job_t *job, const ping_pong *scratch, array of, uint step, uint start, merge_memory memory)
{
    merge_range(rows_after(step, job, scratch, of), rows_after(step - 1, job, scratch, of), of.length,
                (uint)TILE << (step - 1), start, memory);
    END_SYNCED_BRANCH();
}

#if RAGGED == RAGGED_OFFSETS
/* Orders this work-group's accesses to global memory as all other groups see them. OpenCL 1.2 does not promise that of
 * mem_fence, so it serves only where the device's profile vouches for it. */
INLINE void fence_for_device(void)
{
#if PTX_CAPABILITY
    __asm__ volatile("membar.gl;" ::: "memory");
#else
    mem_fence(CLK_GLOBAL_MEM_FENCE);
#endif
}

/* The ranges of a launch's steps, numbered one step after another. */
typedef struct {
    volatile global uint *taken, *done;
    uint in_step, total;
} range_queue;

/* Gives the work-group the next range, once those of the steps before it are done. Ranges are taken in order, so a
 * group only ever waits for groups that are already running. In a launch of one step, none waits at all. */
INLINE uint take_range(range_queue queue, bool finished_one, local uint *shown)
{
    const bool has_several_steps = queue.total > queue.in_step;
    SYNC();
    if (ITEM_ID == 0) {
        if (has_several_steps && finished_one) {
            fence_for_device();
            atomic_inc(queue.done);
        }
        const uint range = *shown = atomic_inc(queue.taken);
        if (range >= queue.in_step && range < queue.total) {
            while (*queue.done < range - range % queue.in_step)
                continue;
            fence_for_device();
        }
    }
    SYNC();
    return *shown;
}
#endif

KERNEL_OF_GROUP clrs_kernel(JOB_BUFFERS TEAM_BUFFERS merge_numbers given)
{
    DECLARE_MERGE_MEMORY(memory);
    const job_t job = JOB_FROM(given.job);
    const ping_pong scratch = PING_PONG_FROM(given.first_array);
    const uint first_step = (uint)given.first_step;
#if RAGGED == RAGGED_OFFSETS
    LOCAL_VARIABLE uint shown;
    const tile_owners owners = open_owners(lists_data, &job, TILE);
    global long_counters *const counts = owners.counters;
    const uint last_step = min((uint)given.last_step, merge_steps(counts->longest));
    if (first_step > last_step)
        return;

    const uint in_step = counts->tiles * (TILE / RANGE_KEYS);
    const range_queue queue = {counts->taken + first_step, counts->done + first_step, in_step,
                               in_step * (last_step + 1 - first_step)};
    for (uint range = take_range(queue, false, &shown); range < queue.total; range = take_range(queue, true, &shown)) {
        uint tile_start;
        const array of = owner_of(&job, owners, owners.used[range % in_step / (TILE / RANGE_KEYS)], &tile_start);
        const uint step = first_step + range / in_step, start = tile_start + range % (TILE / RANGE_KEYS) * RANGE_KEYS;
        if (has_range(of, step, start))
            run_step(&job, &scratch, of, step, start, memory);
    }
#else
    uint start;
    const array of = array_of_group(&job, &scratch, RANGE_KEYS, &start);
    if (!has_range(of, first_step, start))
        return;
    run_step(&job, &scratch, of, first_step, start, memory);
#endif
}
