#include "lib/device/opencl/scratch.h"

#include <stdlib.h>

#include "lib/base/error.h"

/* ---- One set ---- */

static void set_last_use(clrs_scratch *set, cl_event event)
{
    if (set->last_use)
        clrs_cl.ReleaseEvent(set->last_use);
    set->last_use = event;
}

static void release_buffer(clrs_scratch *set, unsigned i)
{
    if (set->buffers[i])
        clrs_cl.ReleaseMemObject(set->buffers[i]);
    set->buffers[i] = NULL;
    set->sizes[i] = 0;
}

static void free_sets(clrs_scratch *set)
{
    for (clrs_scratch *next; set; set = next) {
        next = set->next;
        for (unsigned i = 0; i < CLRS_MAX_SCRATCH; i++)
            release_buffer(set, i);
        set_last_use(set, NULL);
        free(set);
    }
}

/* After a failure, commands of the job before its last may still be running, so such a set is only fit to free. */
typedef enum set_state { BUSY, IDLE, FAILED } set_state;

static set_state state_of(clrs_scratch *set)
{
    cl_int progress = CL_COMPLETE;
    if (set->last_use && clrs_cl.GetEventInfo(set->last_use, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof progress,
                                              &progress, NULL) != CL_SUCCESS)
        return FAILED;
    if (progress == CL_COMPLETE)
        set_last_use(set, NULL);
    return progress == CL_COMPLETE ? IDLE : progress < 0 ? FAILED : BUSY;
}

/* Jobs of different kinds need different buffers to be large, so a set that only grew could come to hold many times
 * what any of them needs. Where it would hold more than twice that, this gives up all that the job does not need. */
static void limit_growth(clrs_scratch *set, const size_t *sizes, unsigned count)
{
    cl_ulong need = 0, grown = 0;
    for (unsigned i = 0; i < CLRS_MAX_SCRATCH; i++) {
        const size_t size = i < count ? sizes[i] : 0;
        need += size;
        grown += size > set->sizes[i] ? size : set->sizes[i];
    }
    if (need > set->greatest_need)
        set->greatest_need = need;
    for (unsigned i = 0; i < CLRS_MAX_SCRATCH && grown > 2 * set->greatest_need; i++)
        if (i >= count || set->sizes[i] > sizes[i])
            release_buffer(set, i);
}

/* Drivers may put off allocating until a buffer's first use. That must come before the job writes anything. */
static clrs_status grow(const clrs_scratch_pool *pool, cl_command_queue queue, clrs_scratch *set, unsigned i,
                        size_t size)
{
    release_buffer(set, i);
    cl_int status = CL_SUCCESS;
    set->buffers[i] = clrs_cl.CreateBuffer(pool->context, pool->flags, size, NULL, &status);
    if (status == CL_SUCCESS) {
        const cl_uchar zero = 0;
        cl_event touched = NULL;
        status = clrs_cl.EnqueueFillBuffer(queue, set->buffers[i], &zero, 1, 0, 1, set->last_use ? 1 : 0,
                                           set->last_use ? &set->last_use : NULL, &touched);
        if (status == CL_SUCCESS) {
            set_last_use(set, touched);
            set->sizes[i] = size;
            return CLRS_OK;
        }
    }
    release_buffer(set, i);
    return clrs_fail(status == CL_INVALID_BUFFER_SIZE ? CLRS_UNSUPPORTED : status,
                     "allocating %zu bytes of scratch memory failed: %s", size, clrs_status_string(status));
}

/* ---- The pool ---- */

void clrs_scratch_pool_init(clrs_scratch_pool *pool, cl_context context)
{
    *pool = (clrs_scratch_pool){.context = context};
    clrs_lock_init(&pool->lock);
}

void clrs_scratch_pool_destroy(clrs_scratch_pool *pool)
{
    free_sets(pool->sets);
    clrs_lock_destroy(&pool->lock);
}

/* Moves the set at `*link` to the front of another list. */
static void move_set(clrs_scratch **link, clrs_scratch **to)
{
    clrs_scratch *const set = *link;
    *link = set->next;
    set->next = *to;
    *to = set;
}

/* Whether a job can wait for the set's last use with no risk of deadlock. Otherwise a user event may hold that use back
 * until this job is done. OpenCL does not tell what an event waits for, so an order through others' commands is unseen.
 */
static bool comes_after(const clrs_scratch *set, cl_command_queue queue, cl_uint wait_count, const cl_event *wait_list)
{
    for (cl_uint i = 0; i < wait_count; i++)
        if (wait_list[i] == set->last_use)
            return true;
    return set->queue == queue && set->may_follow;
}

/* A set that the job can use, or else a new and empty one. NULL if memory ran out. */
static clrs_scratch *take(clrs_scratch_pool *pool, cl_command_queue queue, cl_uint wait_count,
                          const cl_event *wait_list)
{
    clrs_scratch *taken = NULL, *failed = NULL;
    clrs_lock_acquire(&pool->lock);
    for (clrs_scratch **link = &pool->sets; *link && !taken;) {
        const set_state state = state_of(*link);
        if (state == FAILED)
            move_set(link, &failed);
        else if (state == IDLE || comes_after(*link, queue, wait_count, wait_list))
            move_set(link, &taken);
        else
            link = &(*link)->next;
    }
    clrs_lock_release(&pool->lock);
    free_sets(failed);
    return taken ? taken : calloc(1, sizeof *taken);
}

clrs_status clrs_scratch_borrow(clrs_scratch_pool *pool, cl_command_queue queue, cl_uint wait_count,
                                const cl_event *wait_list, const size_t *sizes, unsigned count, clrs_scratch **scratch)
{
    clrs_scratch *const set = take(pool, queue, wait_count, wait_list);
    if (!set)
        return clrs_out_of_memory();
    limit_growth(set, sizes, count);
    clrs_status status = CLRS_OK;
    for (unsigned i = 0; i < count && status == CLRS_OK; i++)
        if (set->sizes[i] < sizes[i])
            status = grow(pool, queue, set, i, sizes[i]);
    if (status == CLRS_OK)
        *scratch = set;
    else
        free_sets(set);
    return status;
}

/* Takes the sets beyond those that are kept out of the pool, but for those that the next job of a busy queue would use.
 * The driver frees a set that is still in use when its job ends. */
static clrs_scratch *remove_surplus(clrs_scratch_pool *pool)
{
    clrs_scratch **link = &pool->sets, *surplus = NULL;
    for (unsigned kept = 0; *link && kept < CLRS_KEPT_SETS; kept++)
        link = &(*link)->next;
    while (*link) {
        if ((*link)->may_follow && state_of(*link) == BUSY)
            link = &(*link)->next;
        else
            move_set(link, &surplus);
    }
    return surplus;
}

void clrs_scratch_return(clrs_scratch_pool *pool, clrs_scratch *scratch, cl_command_queue queue, cl_event last_use,
                         bool may_follow)
{
    if (!last_use) {
        free_sets(scratch);
        return;
    }
    set_last_use(scratch, last_use);
    scratch->queue = queue;
    scratch->may_follow = may_follow;
    clrs_lock_acquire(&pool->lock);
    scratch->next = pool->sets;
    pool->sets = scratch;
    clrs_scratch *const surplus = remove_surplus(pool);
    clrs_lock_release(&pool->lock);
    free_sets(surplus);
}
