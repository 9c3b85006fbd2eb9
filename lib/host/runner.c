#include "lib/host/runner.h"

#include <stdint.h>
#include <stdlib.h>

#include "lib/api/handle.h"
#include "lib/base/error.h"
#include "lib/host/ferry.h"

/* Large enough to hide the cost of a chunk's commands, and small enough for a handle to keep its buffers. */
enum { CHUNK_BYTES = 32 << 20 };

static size_t as_size(cl_ulong bytes)
{
    return bytes < SIZE_MAX ? (size_t)bytes : SIZE_MAX;
}

static clrs_status query_link(const clrs_handle *handle, clrs_host_link *link)
{
    cl_device_id device = handle->device_id;
    cl_bool is_unified = CL_FALSE;
    cl_ulong memory_bytes = 0;
    clrs_status status = CLRS_OK;
    clrs_ask_device(&status, device, CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof is_unified, &is_unified);
    clrs_ask_device(&status, device, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof memory_bytes, &memory_bytes);
    *link = (clrs_host_link){
        .shares_memory = is_unified || (handle->driver.type & CL_DEVICE_TYPE_CPU),
        .never_shadows = clrs_driver_never_shadows(&handle->driver),
        .memory_bytes = as_size(memory_bytes),
        .buffer_bytes = as_size(handle->profile.buffer_bytes),
        .chunk_bytes = CHUNK_BYTES,
        .buffer_flags = clrs_driver_scratch_flags(&handle->driver),
    };
    return status;
}

clrs_status clrs_make_queue(const clrs_runner *runner, cl_command_queue *queue)
{
    cl_int status = CL_SUCCESS;
    *queue = clCreateCommandQueue(runner->context, runner->device, 0, &status);
    return clrs_check_call(status, "clCreateCommandQueue");
}

clrs_status clrs_runner_of(clrs_handle *handle, clrs_runner **runner)
{
    if (!handle)
        return clrs_fail(CLRS_INVALID_ARGUMENT, "handle is NULL");
    *runner = atomic_load(&handle->runner);
    if (*runner)
        return CLRS_OK;

    clrs_runner *const made = calloc(1, sizeof *made);
    if (!made)
        return clrs_out_of_memory();
    made->context = handle->context;
    made->device = handle->device_id;
    clrs_status status = query_link(handle, &made->link);
    if (status == CLRS_OK)
        status = clrs_make_queue(made, &made->queue);
    /* Where another thread came first, the exchange fails and gives that thread's runner. */
    if (status == CLRS_OK && atomic_compare_exchange_strong(&handle->runner, runner, made))
        *runner = made;
    else
        clrs_runner_destroy(made);
    return status;
}

void clrs_runner_destroy(clrs_runner *runner)
{
    if (!runner)
        return;
    clrs_fleet_destroy(runner, atomic_load(&runner->idle_fleet));
    if (runner->queue)
        clReleaseCommandQueue(runner->queue);
    free(runner);
}

clrs_status clrs_wait_for_job(cl_command_queue queue, clrs_status status, cl_event job, cl_event last)
{
    /* The later event comes first, so that the thread sleeps only once. */
    if (status == CLRS_OK && last)
        status = clrs_check_call(clWaitForEvents(1, &last), "clWaitForEvents");
    if (status == CLRS_OK)
        status = clrs_check_call(clWaitForEvents(1, &job), "clWaitForEvents");
    if (status != CLRS_OK)
        clFinish(queue);
    if (job)
        clReleaseEvent(job);
    if (last)
        clReleaseEvent(last);
    return status;
}

clrs_status clrs_get_queue(clrs_handle *handle, cl_command_queue *queue)
{
    if (!queue)
        return clrs_fail(CLRS_INVALID_ARGUMENT, "queue is NULL");
    clrs_runner *runner = NULL;
    const clrs_status status = clrs_runner_of(handle, &runner);
    *queue = runner ? runner->queue : NULL;
    return status;
}
