/* clrs_run_filter: checks a filter on host memory, and runs it whole or in chunks. A chunk is a run of slices along
 * axis 0, whose input has a halo of the slices that its windows reach. */
#include "lib/plan/filter/filter.h"

#include <stdint.h>
#include <string.h>

#include "lib/api/query.h"
#include "lib/api/submit.h"
#include "lib/base/arithmetic.h"
#include "lib/host/ferry.h"
#include "lib/host/whole.h"

/* A halo's slices travel with two chunks, so a chunk should have this many times as many of its own. */
enum { SLICES_PER_HALO = 8 };

typedef struct host_filter {
    clrs_handle *handle;
    clrs_filter_task task;
    clrs_places places;
} host_filter;

/* Enqueues `task`, which is the filter's own or a chunk of it, with its operands moved to `boxes`. */
static clrs_status start(clrs_handle *handle, clrs_filter_task *task, const clrs_box *boxes, cl_command_queue queue,
                         cl_event *event)
{
    for (unsigned i = 0; i < CLRS_FILTER_OPERANDS; i++) {
        task->operands[i].memory.buffer = boxes[i].buffer;
        task->operands[i].offset = (size_t)boxes[i].offset;
        memcpy(task->operands[i].axes, boxes[i].axes, sizeof boxes[i].axes);
    }
    const clrs_status status = clrs_check_buffers(clrs_get_context(handle), task->operands, CLRS_FILTER_OPERANDS);
    const clrs_destination to = {.queue = queue, .event = event};
    return status == CLRS_OK ? clrs_submit(handle, clrs_plan_filter, task, &to) : status;
}

static clrs_status start_whole(void *state, const clrs_box *boxes, cl_command_queue queue, cl_event *event)
{
    host_filter *const filter = state;
    return start(filter->handle, &filter->task, boxes, queue, event);
}

/* ---- Chunks ---- */

/* The slices in a halo. It is the same on both sides of a chunk, because a border that reflects turns a window's reach
 * on one side into reach on the other. */
static size_t halo_of(const clrs_filter_task *task)
{
    const size_t before = (size_t)-task->first[0];
    return clrs_larger(before, task->job.window[0] - 1 - before);
}

/* A run of input slices, which wraps around where it passes the last. */
typedef struct slices {
    size_t first, count;
    size_t lead; /* how many of them come before the chunk's own first */
} slices;

/* The input slices of a chunk. Where they reach an end of the input and do not wrap, the kernel applies the border
 * there as it would to the whole input. */
static slices inputs_of(const host_filter *filter, size_t first, size_t count)
{
    const size_t total = filter->task.job.shape[0], halo = halo_of(&filter->task);
    if (halo && filter->task.job.border == CLRS_BORDER_WRAP) {
        if (count + 2 * halo >= total || !filter->places.host[CLRS_FILTER_IN])
            return (slices){0, total, first};
        return (slices){(first + total - halo) % total, count + 2 * halo, halo};
    }
    const size_t lead = clrs_smaller(first, halo);
    return (slices){first - lead, lead + clrs_smaller(count + halo, total - first), lead};
}

static size_t chunk_bytes(const host_filter *filter, size_t inputs, size_t outputs)
{
    const size_t counts[CLRS_FILTER_OPERANDS] = {inputs, outputs};
    size_t total = 0;
    for (unsigned i = 0; i < CLRS_FILTER_OPERANDS; i++) {
        const clrs_box part =
            clrs_slice(filter->places.boxes[i], 0, 0, clrs_smaller(counts[i], filter->task.job.shape[0]));
        if (part.host && __builtin_add_overflow(total, clrs_item_bytes(&part), &total))
            return SIZE_MAX;
    }
    return total;
}

static size_t measure(void *state, size_t first, size_t *count) // NOLINT(readability-non-const-parameter): a route's
{
    return chunk_bytes(state, inputs_of(state, first, *count).count, *count);
}

static clrs_status send_inputs(const host_filter *filter, clrs_ferry *ferry, slices inputs, clrs_box *placed)
{
    const clrs_box *const whole = &filter->places.boxes[CLRS_FILTER_IN];
    const size_t before_end = clrs_smaller(inputs.count, whole->axes[0].count - inputs.first);
    const clrs_box head = clrs_slice(*whole, 0, inputs.first, before_end);
    if (!whole->host) {
        *placed = head;
        return CLRS_OK;
    }
    if (before_end == inputs.count)
        return clrs_place(ferry, CLRS_FILTER_IN, &head, true, placed);

    const clrs_box tail = clrs_slice(*whole, 0, 0, inputs.count - before_end),
                   both = clrs_slice(*whole, 0, 0, inputs.count);
    *placed = clrs_compact(&both);
    const clrs_status status = clrs_reserve(ferry, CLRS_FILTER_IN, clrs_item_bytes(placed));
    if (status != CLRS_OK)
        return status;
    clrs_box staged = *placed;
    staged.host = ferry->holds[CLRS_FILTER_IN].staging;
    const clrs_box staged_head = clrs_slice(staged, 0, 0, before_end);
    const clrs_box staged_tail = clrs_slice(staged, 0, before_end, tail.axes[0].count);
    clrs_copy_box(&staged_head, &head);
    clrs_copy_box(&staged_tail, &tail);
    placed->buffer = ferry->holds[CLRS_FILTER_IN].buffer;
    return clrs_upload(ferry, CLRS_FILTER_IN, clrs_item_bytes(placed));
}

static clrs_status load(void *state, clrs_ferry *ferry)
{
    const host_filter *const filter = state;
    const slices inputs = inputs_of(filter, ferry->first, ferry->count);
    const clrs_box out = clrs_slice(filter->places.boxes[CLRS_FILTER_OUT], 0, ferry->first, ferry->count);
    clrs_box boxes[CLRS_FILTER_OPERANDS] = {[CLRS_FILTER_OUT] = out};
    clrs_status status = send_inputs(filter, ferry, inputs, &boxes[CLRS_FILTER_IN]);
    if (status == CLRS_OK && out.host)
        status = clrs_place(ferry, CLRS_FILTER_OUT, &out, false, &boxes[CLRS_FILTER_OUT]);

    clrs_filter_task task = filter->task;
    task.first[0] += (ptrdiff_t)inputs.lead;
    task.is_open_ended = ferry->count < task.job.shape[0];
    if (status == CLRS_OK)
        status = start(filter->handle, &task, boxes, ferry->queue, &ferry->job);
    return status == CLRS_OK && out.host ? clrs_fetch(ferry, CLRS_FILTER_OUT, &out) : status;
}

static clrs_status run_in_chunks(clrs_runner *runner, host_filter *filter)
{
    const size_t halo = halo_of(&filter->task), good = 2 * halo * SLICES_PER_HALO; /* Halving may take half of that. */
    const clrs_route route = {
        .state = filter,
        .total = filter->task.job.shape[0],
        .least_bytes = chunk_bytes(filter, 1 + 2 * halo, 1),
        .good_bytes = chunk_bytes(filter, good, good),
        .uses_buffers = clrs_uses_buffers(&filter->places),
        .measure = measure,
        .load = load,
    };
    return clrs_run_chunks(runner, &route, "one slice, with those that its windows reach,");
}

clrs_status clrs_run_filter(clrs_handle *handle, const clrs_filter_job *job)
{
    clrs_runner *runner = NULL;
    host_filter filter = {.handle = handle};
    clrs_status status = clrs_runner_of(handle, &runner);
    if (status == CLRS_OK)
        status = clrs_make_filter_task(job, false, &filter.task);
    if (status != CLRS_OK || filter.task.is_empty)
        return status;

    clrs_places *const places = &filter.places;
    *places = (clrs_places){.count = CLRS_FILTER_OPERANDS,
                            .operands = filter.task.operands,
                            .host = {filter.task.job.keys.host, filter.task.job.keys_out.host}};
    for (unsigned i = 0; i < places->count; i++)
        if (places->host[i])
            places->operands[i].memory.buffer = clrs_stand_in();
    status = clrs_query_places(runner->context, places);
    if (status == CLRS_OK)
        status = clrs_check_places(places);
    if (status != CLRS_OK)
        return status;
    if (!clrs_should_run_whole(&runner->link, places))
        return run_in_chunks(runner, &filter);
    status = clrs_run_whole(runner, places, start_whole, &filter);
    return clrs_uses_host(places) && clrs_was_too_large(status) ? run_in_chunks(runner, &filter) : status;
}
