/* The device's own queues, and the series of commands that clrs_run waits for on them. */
#include "lib/device/opencl/functions.h"

#include <stdlib.h>

#include "lib/base/error.h"

clrs_status clrs_own_queue(clrs_opencl_device *device, unsigned number, cl_command_queue *queue)
{
    *queue = atomic_load(&device->queues[number]);
    if (*queue)
        return CLRS_OK;
    cl_int status = CL_SUCCESS;
    cl_command_queue made = clrs_cl.CreateCommandQueue(device->context, device->id, 0, &status);
    /* Where another thread came first, the exchange fails and gives that thread's queue. */
    if (status == CL_SUCCESS && atomic_compare_exchange_strong(&device->queues[number], queue, made))
        *queue = made;
    else if (status == CL_SUCCESS)
        clrs_cl.ReleaseCommandQueue(made);
    return clrs_check_call(status, "clCreateCommandQueue");
}

clrs_status clrs_opencl_begin(clrs_device *device, unsigned queue_number, void **queue)
{
    cl_command_queue own = NULL;
    const clrs_status status = clrs_own_queue(clrs_as_opencl(device), queue_number, &own);
    if (status != CLRS_OK)
        return status;
    struct {
        clrs_opencl_queue queue;
        clrs_series series;
    } *const made = calloc(1, sizeof *made);
    if (!made)
        return clrs_out_of_memory();
    made->queue = (clrs_opencl_queue){own, .series = &made->series};
    *queue = made;
    return CLRS_OK;
}

/* Mapping a buffer that is over host memory brings what kernels wrote to that memory. */
static clrs_status publish(clrs_opencl_queue *to, const struct clrs_wrapped *wrapped)
{
    cl_int status = CL_SUCCESS;
    cl_event done = NULL;
    void *const mapped =
        clrs_cl.EnqueueMapBuffer(to->queue, wrapped->buffer, CL_FALSE, CL_MAP_READ, 0, wrapped->written_bytes,
                                 to->wait_count, to->wait_list, &done, &status);
    if (status != CL_SUCCESS)
        return clrs_check_call(status, "clEnqueueMapBuffer");
    clrs_add_to_series(to, done);
    status = CLRS_CALL(EnqueueUnmapMemObject, to->queue, wrapped->buffer, mapped, to->wait_count, to->wait_list, &done);
    if (status == CLRS_OK)
        clrs_add_to_series(to, done);
    return status;
}

/* Some drivers mark only the command that failed, and some do not report even that from a wait. */
static clrs_status check_command(cl_event event)
{
    const cl_int waited = clrs_cl.WaitForEvents(1, &event);
    cl_int progress = CL_COMPLETE;
    const clrs_status status =
        CLRS_CALL(GetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof progress, &progress, NULL);
    if (status == CLRS_OK && progress < 0)
        return clrs_fail(progress, "a command failed on the device: %s (%d)", clrs_status_string(progress), progress);
    return status == CLRS_OK ? clrs_check_call(waited, "clWaitForEvents") : status;
}

clrs_status clrs_opencl_finish(clrs_device *device, void *queue, clrs_status status)
{
    clrs_opencl_queue *const to = queue;
    const clrs_series *const series = to->series;
    for (unsigned i = 0; i < series->wrapped_count && status == CLRS_OK; i++)
        if (series->wrapped[i].written_bytes && !device->never_shadows)
            status = publish(to, &series->wrapped[i]);
    if (status == CLRS_OK && series->event_count > 1) /* so that the thread sleeps only once */
        clrs_cl.WaitForEvents(1, to->wait_list);
    for (unsigned i = 0; i < series->event_count && status == CLRS_OK; i++)
        status = check_command(series->events[i]);
    if (status != CLRS_OK && series->event_count) /* Nothing may still touch the caller's memory. */
        clrs_cl.Finish(to->queue);

    for (unsigned i = 0; i < series->event_count; i++)
        clrs_cl.ReleaseEvent(series->events[i]);
    for (unsigned i = 0; i < series->wrapped_count; i++)
        clrs_cl.ReleaseMemObject(series->wrapped[i].buffer);
    free(queue);
    return status;
}
