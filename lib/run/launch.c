#include "lib/run/launch.h"

#include <stdlib.h>
#include <string.h>

#include "lib/api/handle.h"
#include "lib/base/error.h"
#include "lib/run/scratch.h"

/* A plan on its way into a queue, as a chain of commands that each start when the one before has ended. */
typedef struct chain {
    const clrs_plan *plan;
    clrs_program *const *programs;
    clrs_table *table;
    const clrs_driver *driver;
    const clrs_scratch *scratch; /* NULL if the plan has none */

    cl_command_queue queue;
    cl_uint wait_count; /* of the next command */
    const cl_event *wait_list;
    cl_event last;    /* of the latest command, if it has an event */
    cl_event *joined; /* the first command's wait list, where that is more than the caller's; or NULL */
} chain;

static const cl_mem *buffer_of(const chain *now, const clrs_memory *memory)
{
    if (memory->temporary == CLRS_TABLE && now->table)
        return &now->table->buffer;
    return memory->temporary && now->scratch ? &now->scratch->buffers[memory->temporary - 1] : &memory->buffer;
}

static clrs_status launch_pass(const chain *now, const clrs_pass *pass, cl_event *event)
{
    const clrs_base_constants *const constants = &now->plan->variants[pass->variant].base;
    clrs_argument arguments[CLRS_MAX_BUFFERS + 1];
    for (unsigned i = 0; i < pass->buffer_count; i++)
        arguments[i] = (clrs_argument){sizeof(cl_mem), buffer_of(now, &pass->buffers[i])};

    cl_uint narrowed[CLRS_MAX_NUMBERS];
    for (unsigned i = 0; i < pass->number_count; i++)
        narrowed[i] = (cl_uint)pass->numbers[i];
    arguments[pass->buffer_count] =
        (clrs_argument){(size_t)pass->number_count * constants->index_size,
                        constants->index_size == 8 ? (const void *)pass->numbers : narrowed};

    const clrs_launch launch = {arguments, pass->buffer_count + 1, pass->groups * constants->group, constants->group};
    return clrs_program_launch(now->programs[pass->variant], now->queue, &launch, now->wait_count, now->wait_list,
                               event);
}

/* Makes the next command wait for the one just enqueued. Without its event, the queue's order sees to that. */
static void follow(chain *now, cl_event done)
{
    if (now->last)
        clReleaseEvent(now->last);
    now->last = done;
    now->wait_count = done ? 1 : 0;
    now->wait_list = done ? &now->last : NULL;
}

/* Makes the first command wait for the scratch memory's last use too. A marker could not stand for the caller's events,
 * since on PoCL it waits for all earlier commands of an out-of-order queue, whatever its wait list is. */
static clrs_status wait_for_scratch(chain *now)
{
    if (!now->scratch || !now->scratch->last_use)
        return CLRS_OK;
    if (now->wait_count == 0) {
        now->wait_list = &now->scratch->last_use;
    } else {
        now->joined = calloc((size_t)now->wait_count + 1, sizeof *now->joined);
        if (!now->joined)
            return clrs_out_of_memory();
        memcpy(now->joined, now->wait_list, now->wait_count * sizeof *now->joined);
        now->joined[now->wait_count] = now->scratch->last_use;
        now->wait_list = now->joined;
    }
    now->wait_count++;
    return CLRS_OK;
}

static clrs_status zero_scratch(chain *now, bool needs_events)
{
    for (unsigned i = 0; now->scratch && i < now->plan->scratch_count; i++) {
        if (now->plan->zeroed_sizes[i] == 0)
            continue;
        const cl_uint zero = 0;
        cl_event done = NULL;
        const cl_int status =
            clEnqueueFillBuffer(now->queue, now->scratch->buffers[i], &zero, sizeof zero, 0, now->plan->zeroed_sizes[i],
                                now->wait_count, now->wait_list, needs_events ? &done : NULL);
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
        status = zero_scratch(now, needs_events || clrs_driver_misorders_fills(now->driver));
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
    const cl_int status = clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
    *in_order = !(properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    return clrs_check_call(status, "clGetCommandQueueInfo");
}

static clrs_status launch_several(clrs_scratch_pool *pool, chain *now, cl_event *event)
{
    bool in_order = true;
    clrs_scratch *scratch = NULL;
    clrs_status status = ask_order(now->queue, &in_order);
    if (status == CLRS_OK && now->plan->scratch_count)
        status = clrs_scratch_borrow(pool, now->queue, now->wait_count, now->wait_list, now->plan->scratch_sizes,
                                     now->plan->scratch_count, &scratch);
    if (status != CLRS_OK)
        return status;

    /* Events cost time on the device, so where the queue's order is enough only the last command gets one. It is not
     * enough after a wait list, because some drivers pass a failure on only through events. */
    const bool has_waits = now->wait_count > 0;
    now->scratch = scratch;
    status = launch_chain(now, !in_order || has_waits);
    free(now->joined);
    if (status == CLRS_OK && event && (status = clrs_check_call(clRetainEvent(now->last), "clRetainEvent")) == CLRS_OK)
        *event = now->last;
    if (scratch)
        clrs_scratch_return(pool, scratch, now->queue, now->last, in_order || !has_waits);
    else
        follow(now, NULL);
    return status;
}

clrs_status clrs_launch_plan(clrs_handle *handle, const clrs_plan *plan, clrs_program *const *programs,
                             const clrs_destination *to)
{
    if (plan->pass_count == 0)
        return clrs_launch_nothing(handle->context, to);
    chain now = {plan,
                 programs,
                 .driver = &handle->driver,
                 .queue = to->queue,
                 .wait_count = to->wait_count,
                 .wait_list = to->wait_list};
    clrs_status status = CLRS_OK;
    if (plan->table)
        status = clrs_tables_borrow(&handle->tables, handle->context, plan->table, plan->table_size, &now.table);
    if (status != CLRS_OK)
        return status;
    if (plan->pass_count == 1 && plan->scratch_count == 0)
        status = launch_pass(&now, &plan->passes[0], to->event);
    else
        status = launch_several(handle->scratch, &now, to->event);
    if (now.table)
        clrs_tables_return(&handle->tables, now.table);
    return status;
}

/* A command that waits for nothing but its wait list, and has no effect. */
static clrs_status fill_spare_buffer(cl_context context, const clrs_destination *to)
{
    const cl_uint zero = 0;
    cl_int status = CL_SUCCESS;
    cl_mem spare = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof zero, NULL, &status);
    if (status != CL_SUCCESS)
        return clrs_check_call(status, "clCreateBuffer");
    status = clEnqueueFillBuffer(to->queue, spare, &zero, sizeof zero, 0, sizeof zero, to->wait_count, to->wait_list,
                                 to->event);
    clReleaseMemObject(spare);
    return clrs_check_call(status, "clEnqueueFillBuffer");
}

clrs_status clrs_launch_nothing(cl_context context, const clrs_destination *to)
{
    bool in_order = true;
    const clrs_status status = ask_order(to->queue, &in_order);
    if (status != CLRS_OK)
        return status;
    /* A marker may wait for all earlier commands even on an out-of-order queue, where no other job's event would. */
    if (to->event && !in_order)
        return fill_spare_buffer(context, to);
    return clrs_check_call(clEnqueueMarkerWithWaitList(to->queue, to->wait_count, to->wait_list, to->event),
                           "clEnqueueMarkerWithWaitList");
}
