/* clrs_run: checks a job on host memory, and runs it whole or in chunks. */
#include "lib/host/batch.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "lib/api/operations.h"
#include "lib/base/arithmetic.h"
#include "lib/base/error.h"
#include "lib/host/whole.h"
#include "lib/job/fields.h"

static clrs_view *view_in(clrs_job *job, clrs_role role)
{
    return (clrs_view *)((char *)job + clrs_roles[role].offset);
}

/* ---- Checking ---- */

/* Makes the task, for which host views pose as buffers. */
static clrs_status make_task(const clrs_job *given, clrs_batch *batch)
{
    clrs_job job;
    const clrs_status status = clrs_copy_struct(given, &job, sizeof job, "clrs_job", "CLRS_JOB or clrs_job_init");
    if (status != CLRS_OK)
        return status;
    job.struct_size = sizeof job;
    unsigned char **const host = batch->places.host;
    for (clrs_role role = 0; role < CLRS_ROLES; role++) {
        clrs_view *const view = view_in(&job, role);
        if (view->reserved[2] != CLRS_HOST_MARK)
            continue;
        if (view->buffer)
            return clrs_fail(CLRS_INVALID_ARGUMENT, "%s is host memory, but has a buffer too", clrs_roles[role].name);
        const cl_ulong address = (cl_ulong)view->reserved[1] << 32 | view->reserved[0];
        host[role] = (unsigned char *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr): as clrs_host stored it
        memset(view->reserved, 0, sizeof view->reserved);
        view->buffer = host[role] ? clrs_stand_in() : NULL;
    }
    if (batch->operation == CLRS_SORT && !job.keys_out.buffer) {
        host[CLRS_KEYS_OUT] = host[CLRS_KEYS];
        host[CLRS_VALUES_OUT] = host[CLRS_VALUES];
    }
    batch->places.operands = batch->task.operands;
    batch->places.count = CLRS_ROLES;
    return clrs_make_task(batch->operation, &job, false, &batch->task);
}

/* The name of an operand that `offsets` cut up, in host memory or in a buffer. NULL if there is none. */
static const char *name_at_offsets(const clrs_batch *batch, bool in_host)
{
    for (clrs_role role = 0; role < CLRS_DATA_ROLES; role++)
        if (batch->task.operands[role].at_offsets && (batch->places.host[role] != NULL) == in_host)
            return batch->task.operands[role].name;
    return NULL;
}

/* The greatest offset that stays inside every buffer, and inside the address space. */
static size_t find_limit(clrs_batch *batch)
{
    for (clrs_role role = 0; role < CLRS_DATA_ROLES; role++) {
        clrs_operand *const operand = &batch->task.operands[role];
        if (!operand->at_offsets)
            continue;
        const size_t bytes = batch->places.host[role] ? PTRDIFF_MAX / 2 : batch->places.facts[role].size;
        const size_t items = bytes / operand->item_size;
        operand->axes[CLRS_ELEMENT_AXIS].count = items - clrs_smaller(items, operand->offset);
    }
    return clrs_limit_of(&batch->task);
}

/* A bound on the lengths spares the passes and the scratch memory for longer arrays. It also chooses the kernels, so it
 * is coarse: batches that are alike should share theirs. */
static size_t round_bound(const clrs_job *job, size_t longest)
{
    enum { LEAST_BOUND = 64, STEP = 8 };
    if (job->length && longest <= job->length)
        return job->length;
    size_t bound = LEAST_BOUND;
    while (bound < longest)
        bound = clrs_saturated_product(bound, STEP);
    return bound;
}

/* Reads the offsets, and narrows the operands that they cut up to the part that they reach. */
static clrs_status find_segments(clrs_batch *batch)
{
    clrs_task *const task = &batch->task;
    clrs_job *const job = &task->job;
    const clrs_role ends = clrs_has(task, CLRS_ENDS) ? CLRS_ENDS : CLRS_OFFSETS;
    for (clrs_role role = CLRS_OFFSETS; role <= ends; role++) {
        if (!batch->places.host[role])
            return clrs_fail(CLRS_INVALID_ARGUMENT, "%s is a buffer, but must be host memory, since %s is",
                             clrs_roles[role].name, name_at_offsets(batch, true));
        const clrs_status status = clrs_find_box(&batch->places, role);
        if (status != CLRS_OK)
            return status;
    }
    const size_t entry_size = task->operands[CLRS_OFFSETS].item_size;
    clrs_segments *const segments = &batch->segments;
    *segments = (clrs_segments){
        .begins = clrs_address(&batch->places.boxes[CLRS_OFFSETS]),
        .ends = clrs_address(&batch->places.boxes[ends]) + (ends == CLRS_OFFSETS ? entry_size : 0),
        .entry_size = entry_size,
        .count = job->count,
        .limit = find_limit(batch),
        .max_length = clrs_length_bound(task),
    };
    clrs_survey_segments(segments);
    job->longest = clrs_smaller(round_bound(job, segments->longest), clrs_larger(segments->max_length, 1));

    for (clrs_role role = 0; role < CLRS_DATA_ROLES; role++) {
        clrs_operand *const operand = &task->operands[role];
        if (operand->at_offsets) {
            operand->offset += segments->least_begin;
            operand->axes[CLRS_ELEMENT_AXIS].count = segments->greatest_end - segments->least_begin;
        }
    }
    return CLRS_OK;
}

static clrs_status check_memory(cl_context context, clrs_batch *batch)
{
    batch->has_segments = name_at_offsets(batch, true) != NULL;
    clrs_status status = clrs_query_places(context, &batch->places);
    if (status == CLRS_OK && batch->has_segments)
        status = find_segments(batch);
    return status == CLRS_OK ? clrs_check_places(&batch->places) : status;
}

/* ---- Running ---- */

clrs_status clrs_start_batch(const clrs_batch *batch, clrs_job *job, const clrs_box *boxes, cl_command_queue queue,
                             cl_event *event)
{
    const bool is_in_place = batch->operation == CLRS_SORT && !job->keys_out.buffer;
    for (clrs_role role = 0; role < CLRS_ROLES; role++) {
        const clrs_box *const box = &boxes[role];
        clrs_view *const view = view_in(job, role);
        if (!box->buffer || (is_in_place && batch->task.operands[role].may_be_in_place)) {
            *view = (clrs_view){0};
            continue;
        }
        view->buffer = box->buffer;
        view->offset = (size_t)box->offset;

        /* A part of a group keeps the distance between elements that the whole group has. */
        const clrs_axis elements = box->axes[CLRS_ELEMENT_AXIS], arrays = box->axes[CLRS_ARRAY_AXIS];
        if (view->layout == CLRS_INTERLEAVED && elements.count > 1 && elements.stride != (ptrdiff_t)arrays.count)
            view->layout = CLRS_STRIDED;
        if (view->layout == CLRS_STRIDED) {
            view->element_stride = elements.stride;
            view->array_stride = arrays.stride;
            view->group_stride = box->axes[CLRS_GROUP_AXIS].stride;
        }
    }
    return clrs_enqueue(batch->operation, batch->handle, job, &(clrs_destination){.queue = queue, .event = event});
}

static clrs_status start_whole(void *state, const clrs_box *boxes, cl_command_queue queue, cl_event *event)
{
    const clrs_batch *const batch = state;
    clrs_job job = batch->task.job;
    return clrs_start_batch(batch, &job, boxes, queue, event);
}

/* The memory before the least begin need not exist, so the buffers start there. The job then gets copies of its offsets
 * and ends that count from there. */
static clrs_status run_rebased(const clrs_runner *runner, clrs_batch *batch)
{
    clrs_places places = batch->places;
    unsigned char *copies[CLRS_ROLES] = {NULL};
    clrs_status status = CLRS_OK;
    for (clrs_role role = CLRS_OFFSETS; role <= CLRS_ENDS && status == CLRS_OK; role++) {
        clrs_box *const box = &places.boxes[role];
        if (!box->host)
            continue;
        copies[role] = malloc(clrs_item_bytes(box));
        if (copies[role])
            clrs_rebase_entries(&batch->segments, clrs_address(box), box->axes[0].count, copies[role]);
        else
            status = clrs_out_of_memory();
        box->host = copies[role];
        box->offset = 0;
    }
    if (status == CLRS_OK)
        status = clrs_run_whole(runner, &places, start_whole, batch);
    free(copies[CLRS_OFFSETS]);
    free(copies[CLRS_ENDS]);
    return status;
}

static clrs_status run_batch(clrs_runner *runner, clrs_batch *batch)
{
    /* A chunk lays its arrays back to back, with offsets of its own. Those would be wrong for a view in a buffer. */
    const char *const in_buffer = batch->has_segments ? name_at_offsets(batch, false) : NULL;
    if (!in_buffer && !clrs_should_run_whole(&runner->link, &batch->places))
        return clrs_run_batch_in_chunks(runner, batch);
    if (in_buffer && !clrs_can_run_whole(&runner->link, &batch->places))
        return clrs_fail(CLRS_UNSUPPORTED,
                         "with offsets and %s in a buffer, each host view must fit one buffer of %zu bytes", in_buffer,
                         runner->link.buffer_bytes);
    const clrs_status status = batch->segments.least_begin ? run_rebased(runner, batch)
                                                           : clrs_run_whole(runner, &batch->places, start_whole, batch);
    const bool may_use_chunks = !in_buffer && clrs_uses_host(&batch->places);
    return may_use_chunks && clrs_was_too_large(status) ? clrs_run_batch_in_chunks(runner, batch) : status;
}

clrs_status clrs_run(clrs_handle *handle, clrs_operation operation, const clrs_job *job)
{
    clrs_runner *runner = NULL;
    clrs_batch batch = {.handle = handle, .operation = operation};
    clrs_status status = clrs_runner_of(handle, &runner);
    if (status == CLRS_OK)
        status = make_task(job, &batch);
    if (status != CLRS_OK || batch.task.is_empty)
        return status;
    status = check_memory(runner->context, &batch);
    return status == CLRS_OK ? run_batch(runner, &batch) : status;
}
