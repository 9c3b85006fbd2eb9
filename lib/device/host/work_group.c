#include "lib/device/host/work_group.h"

#include <assert.h>

#include "lib/device/host/memory.h"

typedef struct work_group {
    size_t id, count;
    const clrs_worker *worker;
    size_t local_bytes; /* taken so far */
} work_group;

/* OpenCL C's functions take no argument that could say which work-group calls them. */
static _Thread_local work_group *running;

void clrs_run_work_group(const clrs_host_pass *pass, size_t group, const clrs_worker *worker)
{
    /* A user's test for interrupts is called from within a kernel, and may run a job of its own. */
    work_group *const outer = running;
    work_group own = {group, pass->groups, worker, 0};
    running = &own;
    pass->entry(pass->buffers, pass->numbers);
    running = outer;
    clrs_forget_arrays(worker->local_memory, own.local_bytes);
}

size_t clrs_group_id(void)
{
    return running->id;
}

size_t clrs_group_count(void)
{
    return running->count;
}

void *clrs_take_local_memory(size_t bytes)
{
    assert(running->local_bytes + clrs_array_pitch(bytes) <= CLRS_LOCAL_MEMORY_BYTES);
    return clrs_place_array(running->worker->local_memory, &running->local_bytes, bytes);
}

bool clrs_is_stopping(void)
{
    return running->worker->is_stopping(running->worker->context);
}
