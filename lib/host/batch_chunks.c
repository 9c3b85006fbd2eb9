#include "lib/host/batch_chunks.h"

#include "lib/base/arithmetic.h"
#include "lib/base/bytes.h"
#include "lib/base/error.h"
#include "lib/run/work.h"

/* Where neighbouring arrays share cache lines, a chunk should have at least this many. */
enum { NEIGHBOURS = 32 };

typedef struct chunked_batch {
    const clrs_task *task;
    /* If not NULL, each chunk lays its arrays back to back, with offsets of its own. */
    const clrs_segments *segments;
    /* Such offsets would be wrong for a buffer of the caller's. So where offsets cut up both a buffer and host memory,
     * the job is one chunk, with the offsets that it has. */
    bool is_indivisible;
} chunked_batch;

static size_t group_size_of(const clrs_job *job)
{
    return job->group_size ? job->group_size : job->count;
}

/* Whether the operand's arrays lie apart or out of order, and are laid back to back for each chunk. */
static bool is_gathered(const chunked_batch *batch, clrs_role role)
{
    return batch->segments && batch->task->operands[role].at_offsets && !batch->segments->is_back_to_back;
}

/* The part of an operand that belongs to a chunk of so many keys. Of one that is gathered, only the size is right. */
static clrs_operand part_of(const chunked_batch *batch, clrs_role role, size_t first, size_t count, size_t keys)
{
    const clrs_operand whole = batch->task->operands[role];
    const size_t group_size = group_size_of(&batch->task->job);
    if (!clrs_is_present(&whole) || role == CLRS_SKIPPED || (whole.at_offsets && !batch->segments))
        return whole;
    if (whole.at_offsets)
        return clrs_slice(whole, 0, is_gathered(batch, role) ? 0 : clrs_count_keys(batch->segments, 0, first), keys);
    if (role >= CLRS_DATA_ROLES) /* Offsets without ends have one entry more than there are arrays. */
        return clrs_slice(whole, 0, first, count + whole.axes[0].count - batch->task->job.count);
    const clrs_operand groups =
        clrs_slice(whole, CLRS_GROUP_AXIS, first / group_size, clrs_divide_up(count, group_size));
    return clrs_slice(groups, CLRS_ARRAY_AXIS, first % group_size, clrs_smaller(count, group_size));
}

static size_t chunk_bytes(const chunked_batch *batch, size_t first, size_t count, size_t keys)
{
    size_t total = 0;
    for (clrs_role role = 0; role < CLRS_ROLES; role++) {
        if (!clrs_is_in_host(&batch->task->operands[role]) || clrs_overwrites_input(batch->task->operands, role))
            continue;
        const clrs_operand part = part_of(batch, role, first, count, keys);
        if (__builtin_add_overflow(total, clrs_device_bytes(&part), &total))
            return SIZE_MAX;
    }
    return total;
}

static size_t keys_in(const chunked_batch *batch, size_t first, size_t count)
{
    return batch->segments ? clrs_count_keys(batch->segments, first, count) : 0;
}

static size_t measure(const void *state, size_t first, size_t *count)
{
    const chunked_batch *const batch = state;
    const size_t group_size = group_size_of(&batch->task->job);
    if (batch->is_indivisible)
        *count = batch->task->job.count;
    else if (first % group_size == 0 && *count > group_size)
        *count -= *count % group_size;
    else
        *count = clrs_smaller(*count, group_size - first % group_size);
    return chunk_bytes(batch, first, *count, keys_in(batch, first, *count));
}

/* The buffer that an operand travels in: an output that is its own input shares that one's. */
static unsigned buffer_of(const chunked_batch *batch, clrs_role role)
{
    return clrs_overwrites_input(batch->task->operands, role) ? role - batch->task->operands[role].back_to_input : role;
}

/* Gives a chunk offsets of its own, and ends too if the job has bad arrays. */
static clrs_status send_entries(const clrs_segments *segments, clrs_chunk *chunk, clrs_operand *operands)
{
    const clrs_role last = segments->bad_count ? CLRS_ENDS : CLRS_OFFSETS;
    operands[CLRS_OFFSETS].axes[0].count = chunk->count + 1;
    operands[CLRS_ENDS] = last == CLRS_ENDS ? operands[CLRS_OFFSETS] : (clrs_operand){0};
    clrs_status status = CLRS_OK;
    for (clrs_role role = CLRS_OFFSETS; role <= last && status == CLRS_OK; role++)
        status = clrs_reserve(chunk, role, &operands[role]);
    if (status == CLRS_OK)
        clrs_write_entries(segments, chunk->first, chunk->count, chunk->buffers[CLRS_OFFSETS].staging,
                           chunk->buffers[CLRS_ENDS].staging);
    for (clrs_role role = CLRS_OFFSETS; role <= last && status == CLRS_OK; role++)
        status =
            clrs_transfer_staging(chunk, role, (chunk->count + (role == CLRS_OFFSETS)) * segments->entry_size, false);
    return status;
}

/* Whether the kernels may leave some slots of an output unwritten. Those must come back as they were, so the output
 * travels both ways. */
static bool leaves_slots(const chunked_batch *batch, const clrs_operand *output)
{
    if (!batch->segments)
        return batch->task->ragged != CLRS_FIXED;
    return !output->at_offsets && (batch->segments->bad_count || batch->task->operation == CLRS_REARRANGE);
}

/* Each chunk counts its own bad arrays from 0. */
static clrs_status send_counter(clrs_chunk *chunk, clrs_operand *counter)
{
    const clrs_status status = clrs_reserve(chunk, CLRS_SKIPPED, counter);
    if (status != CLRS_OK)
        return status;
    memset(chunk->buffers[CLRS_SKIPPED].staging, 0, sizeof(uint32_t));
    return clrs_transfer_staging(chunk, CLRS_SKIPPED, sizeof(uint32_t), false);
}

/* Moves `part`, the chunk's part of an operand in host memory, to the device. */
static clrs_status send_part(const chunked_batch *batch, clrs_chunk *chunk, clrs_role role, clrs_operand *part)
{
    if (role == CLRS_SKIPPED)
        return send_counter(chunk, part);
    if (buffer_of(batch, role) != role) {
        *part = *(part - part->back_to_input);
        part->is_written = part->is_in_place = true;
        return CLRS_OK;
    }
    if (!is_gathered(batch, role))
        return clrs_move_to_device(chunk, role, part->is_read || leaves_slots(batch, part), part);
    const clrs_status status = clrs_reserve(chunk, role, part);
    if (status != CLRS_OK || !part->is_read)
        return status;
    clrs_copy_arrays(batch->segments, chunk->first, chunk->count, &batch->task->operands[role],
                     chunk->buffers[role].staging, true);
    return clrs_transfer_staging(chunk, role, clrs_item_bytes(part), false);
}

static bool comes_back(const chunked_batch *batch, clrs_role role)
{
    return clrs_is_in_host(&batch->task->operands[role]) && batch->task->operands[role].is_written;
}

static clrs_status start(const void *state, clrs_chunk *chunk)
{
    const chunked_batch *const batch = state;
    const size_t keys = keys_in(batch, chunk->first, chunk->count);
    clrs_task task = *batch->task;
    task.job.count = chunk->count;
    task.job.group_size = clrs_smaller(task.job.group_size, chunk->count);
    clrs_status status = batch->segments ? send_entries(batch->segments, chunk, task.operands) : CLRS_OK;
    for (clrs_role role = 0; role < CLRS_ROLES && status == CLRS_OK; role++) {
        if (batch->segments && (role == CLRS_OFFSETS || role == CLRS_ENDS))
            continue;
        clrs_operand *const part = &task.operands[role];
        *part = part_of(batch, role, chunk->first, chunk->count, keys);
        if (clrs_is_in_host(part))
            status = send_part(batch, chunk, role, part);
        /* A part of a group keeps the distance between elements that the whole group has. */
        const clrs_axis elements = part->axes[CLRS_ELEMENT_AXIS], arrays = part->axes[CLRS_ARRAY_AXIS];
        if (part->layout == CLRS_INTERLEAVED && elements.count > 1 && elements.stride != (ptrdiff_t)arrays.count)
            part->layout = CLRS_STRIDED;
    }
    const clrs_work work = clrs_work_of(&task);
    if (status == CLRS_OK)
        status = clrs_submit(chunk->runner, &work, chunk->queue);
    for (clrs_role role = 0; role < CLRS_DATA_ROLES && status == CLRS_OK; role++) {
        if (!comes_back(batch, role))
            continue;
        const clrs_operand part = part_of(batch, role, chunk->first, chunk->count, keys);
        status = is_gathered(batch, role)
                     ? clrs_transfer_staging(chunk, buffer_of(batch, role), clrs_item_bytes(&part), true)
                     : clrs_fetch(chunk, buffer_of(batch, role), &part);
    }
    if (status == CLRS_OK && comes_back(batch, CLRS_SKIPPED))
        status = clrs_transfer_staging(chunk, CLRS_SKIPPED, sizeof(uint32_t), true);
    return status;
}

static void collect(const void *state, const clrs_chunk *chunk)
{
    const chunked_batch *const batch = state;
    for (clrs_role role = 0; role < CLRS_DATA_ROLES; role++)
        if (comes_back(batch, role) && is_gathered(batch, role))
            clrs_copy_arrays(batch->segments, chunk->first, chunk->count, &batch->task->operands[role],
                             chunk->buffers[buffer_of(batch, role)].staging, false);
    if (comes_back(batch, CLRS_SKIPPED))
        *(uint32_t *)clrs_address(&batch->task->operands[CLRS_SKIPPED]) +=
            (uint32_t)clrs_read_number(chunk->buffers[CLRS_SKIPPED].staging, sizeof(uint32_t), 0);
}

/* Arrays that are interleaved, or that overlap, would be read many times over if each were a chunk. */
static size_t good_bytes(const chunked_batch *batch)
{
    const clrs_axis *const axes = batch->task->operands[CLRS_KEYS].axes;
    const clrs_axis elements = axes[CLRS_ELEMENT_AXIS], arrays = axes[CLRS_ARRAY_AXIS];
    if (batch->task->ragged == CLRS_BY_OFFSETS ||
        clrs_stride_size(arrays.stride) >= clrs_saturated_product(elements.count, clrs_stride_size(elements.stride)))
        return 0;
    return clrs_saturated_product(chunk_bytes(batch, 0, clrs_smaller(arrays.count, NEIGHBOURS), 0), 2);
}

clrs_status clrs_run_batch_in_chunks(const clrs_runner *runner, clrs_spare_chunks *spare, const clrs_work *work,
                                     const clrs_segments *segments)
{
    const clrs_task *const task = work->task;
    const uint64_t most = runner->device->profile.buffer_bytes;
    chunked_batch batch = {task, segments, false};
    for (const clrs_operand *operand = task->operands; segments && operand < task->operands + CLRS_DATA_ROLES;
         operand++) {
        if (operand->at_offsets && !clrs_is_in_host(operand))
            batch = (chunked_batch){task, NULL, true};
        /* Without segments, all chunks are alike, so the first is refused if any is, before anything is written. */
        if (operand->at_offsets && segments->longest > most / operand->item_size)
            return clrs_fail(CLRS_UNSUPPORTED,
                             "%s: an array of %zu elements is more than the device's largest buffer of %zu bytes holds",
                             operand->name, segments->longest, (size_t)most);
    }
    const clrs_chunking chunking = {
        .state = &batch,
        .work = work,
        .total = task->job.count,
        .least = batch.is_indivisible ? "a job whose offsets cut up both host memory and a buffer" : "one array",
        .least_bytes =
            chunk_bytes(&batch, 0, batch.is_indivisible ? task->job.count : 1, segments ? segments->longest : 0),
        .good_bytes = good_bytes(&batch),
        .measure = measure,
        .start = start,
        .collect = collect,
    };
    return clrs_run_chunks(runner, spare, &chunking);
}
