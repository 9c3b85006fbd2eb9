/* Enqueues the passes of a plan, with the temporary memory that they need. */
#include "lib/device/opencl/functions.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/error.h"

/* A plan on its way into a queue, as a chain of commands that each start when the one before has ended. */
typedef struct chain {
    const clrs_plan *plan;
    const clrs_built_kernel *kernels;
    clrs_table *table;
    const clrs_scratch *scratch; /* NULL if the plan has none */

    clrs_opencl_queue *to; /* whose wait list is that of the next command */
    cl_event last;         /* of the latest command, if it has an event */
    cl_event *joined;      /* the first command's wait list, where that is more than the caller's; or NULL */
} chain;

static cl_mem buffer_of(const chain *now, const clrs_memory *memory)
{
    if (memory->temporary == CLRS_TABLE && now->table)
        return now->table->buffer;
    return memory->temporary && now->scratch ? now->scratch->buffers[memory->temporary - 1] : memory->base;
}

static clrs_status launch_pass(const chain *now, const clrs_pass *pass, cl_event *event)
{
    const clrs_base_constants *const constants = &now->plan->variants[pass->variant].base;
    const size_t local_size = constants->group, global_size = pass->groups * local_size;
    cl_uint narrowed[CLRS_MAX_NUMBERS];
    for (unsigned i = 0; i < pass->number_count; i++)
        narrowed[i] = (cl_uint)pass->numbers[i];

    clrs_opencl_kernel *const own = now->kernels[pass->variant].object;
    clrs_status status = CLRS_OK;
    clrs_lock_acquire(&own->lock);
    for (unsigned i = 0; i < pass->buffer_count && status == CLRS_OK; i++)
        status = CLRS_CALL(SetKernelArg, own->kernel, i, sizeof(cl_mem), &(cl_mem){buffer_of(now, &pass->buffers[i])});
    if (status == CLRS_OK)
        status =
            CLRS_CALL(SetKernelArg, own->kernel, pass->buffer_count, (size_t)pass->number_count * constants->index_size,
                      constants->index_size == 8 ? (const void *)pass->numbers : narrowed);
    if (status == CLRS_OK)
        status = CLRS_CALL(EnqueueNDRangeKernel, now->to->queue, own->kernel, 1, NULL, &global_size, &local_size,
                           now->to->wait_count, now->to->wait_list, event);
    clrs_lock_release(&own->lock);
    return status;
}

/* Makes the next command wait for the one just enqueued. Without its event, the queue's order sees to that. */
static void follow(chain *now, cl_event done)
{
    if (now->last && !now->to->series)
        clrs_cl.ReleaseEvent(now->last);
    now->last = done;
    now->to->wait_count = done ? 1 : 0;
    now->to->wait_list = done ? &now->last : NULL;
    if (done && now->to->series)
        clrs_add_to_series(now->to, done);
}

/* Makes the first command wait for the scratch memory's last use too. A marker could not stand for the caller's events,
 * since on PoCL it waits for all earlier commands of an out-of-order queue, whatever its wait list is. */
static clrs_status wait_for_scratch(chain *now)
{
    if (!now->scratch || !now->scratch->last_use)
        return CLRS_OK;
    if (now->to->wait_count == 0) {
        now->to->wait_list = &now->scratch->last_use;
    } else {
        now->joined = calloc((size_t)now->to->wait_count + 1, sizeof *now->joined);
        if (!now->joined)
            return clrs_out_of_memory();
        memcpy(now->joined, now->to->wait_list, now->to->wait_count * sizeof *now->joined);
        now->joined[now->to->wait_count] = now->scratch->last_use;
        now->to->wait_list = now->joined;
    }
    now->to->wait_count++;
    return CLRS_OK;
}

static clrs_status zero_scratch(chain *now, bool needs_events)
{
    for (unsigned i = 0; now->scratch && i < now->plan->scratch_count; i++) {
        if (now->plan->zeroed_sizes[i] == 0)
            continue;
        const cl_uint zero = 0;
        cl_event done = NULL;
        const cl_int status = clrs_cl.EnqueueFillBuffer(now->to->queue, now->scratch->buffers[i], &zero, sizeof zero, 0,
                                                        now->plan->zeroed_sizes[i], now->to->wait_count,
                                                        now->to->wait_list, needs_events ? &done : NULL);
        follow(now, status == CL_SUCCESS ? done : NULL);
        if (status != CL_SUCCESS)
            return clrs_check_call(status, "clEnqueueFillBuffer");
    }
    return CLRS_OK;
}

/* Leaves the last pass's event in `now->last`, or NULL after a failure. */
static clrs_status launch_chain(chain *now, bool needs_events)
{
    clrs_status status = wait_for_scratch(now);
    if (status == CLRS_OK)
        status = zero_scratch(now, needs_events);
    for (unsigned i = 0; i < now->plan->pass_count && status == CLRS_OK; i++) {
        const bool is_last = i + 1 == now->plan->pass_count;
        cl_event done = NULL;
        status = launch_pass(now, &now->plan->passes[i], is_last || needs_events ? &done : NULL);
        follow(now, done);
    }
    return status;
}

static clrs_status ask_order(cl_command_queue queue, bool *in_order)
{
    cl_command_queue_properties properties = 0;
    const cl_int status = clrs_cl.GetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
    *in_order = !(properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    return clrs_check_call(status, "clGetCommandQueueInfo");
}

static clrs_status launch_several(clrs_opencl_device *device, chain *now)
{
    clrs_scratch_pool *const pool = &device->scratch;
    bool in_order = true;
    clrs_scratch *scratch = NULL;
    clrs_status status = ask_order(now->to->queue, &in_order);
    if (status == CLRS_OK && now->plan->scratch_count)
        status = clrs_scratch_borrow(pool, now->to->queue, now->to->wait_count, now->to->wait_list,
                                     now->plan->scratch_sizes, now->plan->scratch_count, &scratch);
    if (status != CLRS_OK)
        return status;

    /* Events cost time on the device, so where the queue's order is enough only the last command gets one. It is not
     * enough after a wait list, because some drivers pass a failure on only through events. */
    const bool has_waits = now->to->wait_count > 0;
    now->scratch = scratch;
    status = launch_chain(now, !in_order || has_waits || now->to->series || !device->trusts_queue_order);
    free(now->joined);
    if (status == CLRS_OK && scratch)
        status = CLRS_CALL(RetainEvent, now->last);
    if (scratch)
        clrs_scratch_return(pool, scratch, now->to->queue, status == CLRS_OK ? now->last : NULL,
                            in_order || !has_waits);
    if (status == CLRS_OK && now->to->event)
        *now->to->event = now->last;
    else if (!now->to->series)
        follow(now, NULL);
    return status;
}

/* A command that waits for nothing but its wait list, and has no effect. */
static clrs_status fill_spare_buffer(cl_context context, const clrs_opencl_queue *to)
{
    const cl_uint zero = 0;
    cl_int status = CL_SUCCESS;
    cl_mem spare = clrs_cl.CreateBuffer(context, CL_MEM_READ_WRITE, sizeof zero, NULL, &status);
    if (status != CL_SUCCESS)
        return clrs_check_call(status, "clCreateBuffer");
    status = clrs_cl.EnqueueFillBuffer(to->queue, spare, &zero, sizeof zero, 0, sizeof zero, to->wait_count,
                                       to->wait_list, to->event);
    clrs_cl.ReleaseMemObject(spare);
    return clrs_check_call(status, "clEnqueueFillBuffer");
}

/* For a job with nothing to do, whose event must still follow its wait list. */
static clrs_status launch_nothing(cl_context context, const clrs_opencl_queue *to)
{
    bool in_order = true;
    const clrs_status status = ask_order(to->queue, &in_order);
    if (status != CLRS_OK)
        return status;
    /* A marker may wait for all earlier commands even on an out-of-order queue, where no other job's event would. */
    if (to->event && !in_order)
        return fill_spare_buffer(context, to);
    return clrs_check_call(clrs_cl.EnqueueMarkerWithWaitList(to->queue, to->wait_count, to->wait_list, to->event),
                           "clEnqueueMarkerWithWaitList");
}

clrs_status clrs_opencl_launch(clrs_device *device, void *queue, const clrs_plan *plan,
                               const clrs_built_kernel *kernels)
{
    clrs_opencl_device *const own = clrs_as_opencl(device);
    chain now = {plan, kernels, .to = queue};
    if (plan->pass_count == 0)
        return now.to->series ? CLRS_OK : launch_nothing(own->context, now.to);
    clrs_status status = CLRS_OK;
    if (plan->table)
        status = clrs_tables_borrow(&own->tables, own->context, plan->table, plan->table_size, &now.table);
    if (status != CLRS_OK)
        return status;
    if (plan->pass_count == 1 && plan->scratch_count == 0 && !now.to->series)
        status = launch_pass(&now, &plan->passes[0], now.to->event);
    else
        status = launch_several(own, &now);
    if (now.table)
        clrs_tables_return(&own->tables, now.table);
    return status;
}
