/* Cuts a batch into chunks of whole arrays: several whole groups, or a part of one. */
#include "lib/host/batch.h"

#include <stdint.h>
#include <string.h>

#include "lib/base/arithmetic.h"
#include "lib/base/error.h"
#include "lib/host/ferry.h"

/* Where neighbouring arrays share cache lines, a chunk should have at least this many. */
enum { NEIGHBOURS = 32 };

static size_t group_size_of(const clrs_job *job)
{
    return job->group_size ? job->group_size : job->count;
}

/* Whether the operand's arrays lie apart or out of order, and are laid back to back for each chunk. */
static bool is_gathered(const clrs_batch *batch, clrs_role role)
{
    return batch->task.operands[role].at_offsets && !batch->segments.is_back_to_back;
}

/* The part of an operand that belongs to a chunk. One that is gathered has no such box, and is given whole. */
static clrs_box part_of(const clrs_batch *batch, clrs_role role, size_t first, size_t count)
{
    const clrs_box whole = batch->places.boxes[role];
    const size_t group_size = group_size_of(&batch->task.job);
    if (!clrs_has(&batch->task, role) || role == CLRS_SKIPPED || is_gathered(batch, role))
        return whole;
    if (batch->task.operands[role].at_offsets)
        return clrs_slice(whole, 0, clrs_count_keys(&batch->segments, 0, first),
                          clrs_count_keys(&batch->segments, first, count));
    if (role >= CLRS_DATA_ROLES) /* Offsets without ends have one entry more than there are arrays. */
        return clrs_slice(whole, 0, first, count + whole.axes[0].count - batch->task.job.count);
    const clrs_box groups = clrs_slice(whole, CLRS_GROUP_AXIS, first / group_size, clrs_divide_up(count, group_size));
    return clrs_slice(groups, CLRS_ARRAY_AXIS, first % group_size, clrs_smaller(count, group_size));
}

/* `keys` is the number in those arrays, which matters only with segments. */
static size_t chunk_bytes(const clrs_batch *batch, size_t first, size_t count, size_t keys)
{
    size_t total = 0;
    for (clrs_role role = 0; role < CLRS_ROLES; role++) {
        if (!batch->places.host[role] || clrs_overwrites_input(&batch->places, role))
            continue;
        const clrs_box part = part_of(batch, role, first, count);
        const size_t bytes = batch->task.operands[role].at_offsets ? clrs_saturated_product(keys, part.item_size)
                                                                   : clrs_cargo_bytes(&part);
        if (__builtin_add_overflow(total, bytes, &total))
            return SIZE_MAX;
    }
    return total;
}

static size_t keys_in(const clrs_batch *batch, size_t first, size_t count)
{
    return batch->has_segments ? clrs_count_keys(&batch->segments, first, count) : 0;
}

static size_t measure(void *state, size_t first, size_t *count)
{
    const clrs_batch *const batch = state;
    const size_t group_size = group_size_of(&batch->task.job);
    if (first % group_size == 0 && *count > group_size)
        *count -= *count % group_size;
    else
        *count = clrs_smaller(*count, group_size - first % group_size);
    return chunk_bytes(batch, first, *count, keys_in(batch, first, *count));
}

/* ---- Loading ---- */

/* The hold that an operand travels in: an output that is its own input shares that one's. */
static unsigned hold_of(const clrs_batch *batch, clrs_role role)
{
    return clrs_overwrites_input(&batch->places, role) ? role - 1 : role;
}

static clrs_box line_in(const clrs_ferry *ferry, unsigned hold)
{
    return (clrs_box){.buffer = ferry->holds[hold].buffer};
}

static clrs_status send_entries(const clrs_batch *batch, clrs_ferry *ferry, clrs_box *boxes)
{
    const clrs_segments *const segments = &batch->segments;
    const clrs_role last = segments->has_skips ? CLRS_ENDS : CLRS_OFFSETS;
    const size_t bytes = (ferry->count + 1) * segments->entry_size;
    clrs_status status = CLRS_OK;
    for (clrs_role role = CLRS_OFFSETS; role <= last && status == CLRS_OK; role++)
        status = clrs_reserve(ferry, role, bytes);
    if (status == CLRS_OK)
        clrs_write_entries(segments, ferry->first, ferry->count, ferry->holds[CLRS_OFFSETS].staging,
                           ferry->holds[CLRS_ENDS].staging);
    for (clrs_role role = CLRS_OFFSETS; role <= last && status == CLRS_OK; role++) {
        status = clrs_upload(ferry, role, bytes);
        boxes[role] = line_in(ferry, role);
    }
    return status;
}

static clrs_status send_arrays(const clrs_batch *batch, clrs_ferry *ferry, clrs_role role, size_t keys,
                               clrs_box *placed)
{
    const clrs_box *const line = &batch->places.boxes[role];
    const clrs_status status = clrs_reserve(ferry, role, keys * line->item_size);
    *placed = line_in(ferry, role);
    if (status != CLRS_OK || !batch->task.operands[role].is_read)
        return status;
    clrs_gather_arrays(&batch->segments, ferry->first, ferry->count, line, ferry->holds[role].staging);
    return clrs_upload(ferry, role, keys * line->item_size);
}

/* Each chunk counts its skipped arrays from zero. */
static clrs_status send_counter(clrs_ferry *ferry, clrs_box *placed)
{
    const clrs_status status = clrs_reserve(ferry, CLRS_SKIPPED, sizeof(cl_uint));
    *placed = line_in(ferry, CLRS_SKIPPED);
    if (status != CLRS_OK)
        return status;
    memset(ferry->holds[CLRS_SKIPPED].staging, 0, sizeof(cl_uint));
    return clrs_upload(ferry, CLRS_SKIPPED, sizeof(cl_uint));
}

/* Whether the kernels may leave some slots of an output unwritten. Those must come back as they were, so the output
 * travels both ways. */
static bool leaves_slots(const clrs_batch *batch)
{
    if (!batch->has_segments)
        return batch->task.ragged != CLRS_FIXED;
    return batch->segments.has_skips || batch->operation == CLRS_REARRANGE;
}

/* Sets `boxes[role]` to where the chunk's part of the operand is on the device. */
static clrs_status send_part(const clrs_batch *batch, clrs_ferry *ferry, clrs_role role, size_t keys, clrs_box *boxes)
{
    const clrs_operand *const operand = &batch->task.operands[role];
    const clrs_box part = part_of(batch, role, ferry->first, ferry->count);
    if (!part.host || hold_of(batch, role) != role) {
        boxes[role] = part.host ? boxes[role - 1] : part;
        return CLRS_OK;
    }
    if (role == CLRS_SKIPPED)
        return send_counter(ferry, &boxes[role]);
    if (is_gathered(batch, role))
        return send_arrays(batch, ferry, role, keys, &boxes[role]);
    const bool sends = operand->is_read || (!operand->at_offsets && leaves_slots(batch));
    return clrs_place(ferry, role, &part, sends, &boxes[role]);
}

static clrs_status fetch_part(const clrs_batch *batch, clrs_ferry *ferry, clrs_role role, size_t keys)
{
    const clrs_box part = part_of(batch, role, ferry->first, ferry->count);
    if (role == CLRS_SKIPPED)
        return clrs_download(ferry, role, sizeof(cl_uint));
    if (is_gathered(batch, role))
        return clrs_download(ferry, hold_of(batch, role), keys * part.item_size);
    return clrs_fetch(ferry, hold_of(batch, role), &part);
}

static bool comes_back(const clrs_batch *batch, clrs_role role)
{
    return batch->places.host[role] && batch->task.operands[role].is_written;
}

static clrs_status load(void *state, clrs_ferry *ferry)
{
    const clrs_batch *const batch = state;
    const size_t keys = keys_in(batch, ferry->first, ferry->count);
    clrs_box boxes[CLRS_ROLES] = {{0}};
    clrs_status status = batch->has_segments ? send_entries(batch, ferry, boxes) : CLRS_OK;
    for (clrs_role role = 0; role < CLRS_ROLES && status == CLRS_OK; role++)
        if (!batch->has_segments || (role != CLRS_OFFSETS && role != CLRS_ENDS))
            status = send_part(batch, ferry, role, keys, boxes);

    clrs_job job = batch->task.job;
    job.count = ferry->count;
    job.group_size = clrs_smaller(job.group_size, job.count);
    if (status == CLRS_OK)
        status = clrs_start_batch(batch, &job, boxes, ferry->queue, &ferry->job);
    for (clrs_role role = 0; role < CLRS_ROLES && status == CLRS_OK; role++)
        if (comes_back(batch, role))
            status = fetch_part(batch, ferry, role, keys);
    return status;
}

static void unload(void *state, const clrs_ferry *ferry)
{
    const clrs_batch *const batch = state;
    for (clrs_role role = 0; role < CLRS_DATA_ROLES; role++)
        if (comes_back(batch, role) && is_gathered(batch, role))
            clrs_scatter_arrays(&batch->segments, ferry->first, ferry->count, &batch->places.boxes[role],
                                ferry->holds[hold_of(batch, role)].staging);
    if (comes_back(batch, CLRS_SKIPPED))
        *(cl_uint *)clrs_address(&batch->places.boxes[CLRS_SKIPPED]) += *(cl_uint *)ferry->holds[CLRS_SKIPPED].staging;
}

/* Arrays that are interleaved, or that overlap, would be read many times over if each were a chunk. */
static size_t good_bytes(const clrs_batch *batch)
{
    const clrs_axis *const axes = batch->places.boxes[CLRS_KEYS].axes;
    const clrs_axis elements = axes[CLRS_ELEMENT_AXIS], arrays = axes[CLRS_ARRAY_AXIS];
    if (batch->task.ragged == CLRS_BY_OFFSETS ||
        clrs_stride_size(arrays.stride) >= clrs_saturated_product(elements.count, clrs_stride_size(elements.stride)))
        return 0;
    return clrs_saturated_product(chunk_bytes(batch, 0, clrs_smaller(arrays.count, NEIGHBOURS), 0), 2);
}

clrs_status clrs_run_batch_in_chunks(clrs_runner *runner, clrs_batch *batch)
{
    /* Without segments, all chunks are alike, so the first is refused if any is, before anything is written. */
    for (clrs_role role = 0; role < CLRS_DATA_ROLES; role++) {
        const clrs_operand *const operand = &batch->task.operands[role];
        if (operand->at_offsets && batch->segments.longest > runner->link.buffer_bytes / operand->item_size)
            return clrs_fail(CLRS_UNSUPPORTED,
                             "%s: an array of %zu elements is more than the device's largest buffer of %zu bytes holds",
                             operand->name, batch->segments.longest, runner->link.buffer_bytes);
    }
    const clrs_route route = {
        .state = batch,
        .total = batch->task.job.count,
        .least_bytes = chunk_bytes(batch, 0, 1, batch->segments.longest),
        .good_bytes = good_bytes(batch),
        .uses_buffers = clrs_uses_buffers(&batch->places),
        .measure = measure,
        .load = load,
        .unload = unload,
    };
    return clrs_run_chunks(runner, &route, "one array");
}
