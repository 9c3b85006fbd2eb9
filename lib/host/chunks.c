#include "lib/host/chunks.h"

#include <stdlib.h>

#include "lib/base/arithmetic.h"
#include "lib/base/error.h"

enum {
    DEVICE_BYTES_PER_BYTE = 4, /* that a chunk may take, with rounding and scratch */
    MOST_ROWS = 2048,          /* in a full chunk that is transferred as a rectangle */
    LEAST_CAPACITY = 4096,
};

/* ---- Buffers ---- */

static void free_buffer(clrs_device *device, clrs_chunk_buffer *own)
{
    free(own->staging);
    if (own->buffer)
        device->driver->release(device, own->buffer);
    *own = (clrs_chunk_buffer){0};
}

/* A buffer that is larger than a usual chunk is not kept for the next job. */
static bool is_oversize(const clrs_device *device, size_t bytes)
{
    return bytes > clrs_larger(device->chunk_bytes, LEAST_CAPACITY);
}

/* Gives `operand` a buffer of at least this size. */
static clrs_status assign_buffer(clrs_chunk *chunk, unsigned buffer, size_t bytes, clrs_operand *operand)
{
    clrs_device *const device = chunk->runner->device;
    clrs_chunk_buffer *const own = &chunk->buffers[buffer];
    const uint64_t most = device->profile.buffer_bytes;
    if (bytes > most)
        return clrs_fail(CLRS_UNSUPPORTED,
                         "a chunk of %s needs a buffer of %zu bytes, but the device's largest has %zu", operand->name,
                         bytes, (size_t)most);
    clrs_status status = CLRS_OK;
    if (!own->buffer || own->capacity < bytes) {
        free_buffer(device, own);
        /* Powers of two keep a buffer from growing by a little again and again. */
        size_t capacity = LEAST_CAPACITY;
        while (capacity < bytes && !is_oversize(device, capacity))
            capacity *= 2;
        own->capacity = is_oversize(device, capacity) || capacity > most ? clrs_larger(bytes, 1) : capacity;
        status = device->driver->allocate(device, own->capacity, &own->buffer);
    }
    operand->memory = (clrs_memory){own->buffer, device->space, 0};
    operand->buffer_size = bytes;
    return status;
}

static clrs_status make_staging(clrs_chunk_buffer *own)
{
    return own->staging || (own->staging = malloc(own->capacity)) ? CLRS_OK : clrs_out_of_memory();
}

clrs_status clrs_reserve(clrs_chunk *chunk, unsigned buffer, clrs_operand *operand)
{
    *operand = clrs_compact(operand, NULL);
    const clrs_status status = assign_buffer(chunk, buffer, clrs_item_bytes(operand), operand);
    return status == CLRS_OK ? make_staging(&chunk->buffers[buffer]) : status;
}

/* ---- Transfers ---- */

static clrs_status transfer(const clrs_chunk *chunk, unsigned buffer, bool to_host, clrs_transfer rows)
{
    clrs_device *const device = chunk->runner->device;
    rows.buffer = chunk->buffers[buffer].buffer;
    rows.to_host = to_host;
    return rows.row_bytes ? device->driver->transfer(device, chunk->queue, &rows) : CLRS_OK;
}

clrs_status clrs_transfer_staging(const clrs_chunk *chunk, unsigned buffer, size_t bytes, bool to_host)
{
    return transfer(chunk, buffer, to_host, (clrs_transfer){chunk->buffers[buffer].staging, bytes, .rows = 1});
}

size_t clrs_device_bytes(const clrs_operand *operand)
{
    const clrs_operand extent = clrs_extent(operand);
    return clrs_smaller(clrs_item_bytes(operand), clrs_item_bytes(&extent));
}

/* An operand that is one contiguous row, or several long ones such as a part of each frame of a stack, need not be
 * staged. Any other gives no rows. */
static clrs_transfer as_rows(const clrs_chunk *chunk, const clrs_operand *operand)
{
    if (clrs_item_bytes(operand) == 0 || clrs_is_compact(operand))
        return (clrs_transfer){clrs_address(operand), clrs_item_bytes(operand), .rows = 1};
    const unsigned slowest = clrs_slowest_axis(operand);
    const clrs_axis rows = operand->axes[slowest];
    const clrs_operand row = clrs_slice(*operand, slowest, 0, 1);
    const size_t row_bytes = clrs_item_bytes(&row), pitch = rows.stride > 0 ? (size_t)rows.stride * row.item_size : 0;
    const bool suits =
        clrs_is_compact(&row) && row_bytes >= chunk->runner->device->chunk_bytes / MOST_ROWS && pitch >= row_bytes;
    return (clrs_transfer){clrs_address(operand), row_bytes, suits ? rows.count : 0, .pitch = pitch};
}

clrs_status clrs_move_to_device(clrs_chunk *chunk, unsigned buffer, bool sends, clrs_operand *operand)
{
    const size_t bytes = clrs_device_bytes(operand);
    const bool goes_as_extent = bytes < clrs_item_bytes(operand);
    const clrs_operand sent = goes_as_extent ? clrs_extent(operand) : *operand;
    if (goes_as_extent)
        operand->offset -= sent.offset;
    else
        *operand = clrs_compact(operand, NULL);
    clrs_status status = assign_buffer(chunk, buffer, bytes, operand);
    if (status != CLRS_OK || !sends)
        return status;
    const clrs_transfer direct = as_rows(chunk, &sent);
    if (direct.rows)
        return transfer(chunk, buffer, false, direct);

    if ((status = make_staging(&chunk->buffers[buffer])) != CLRS_OK)
        return status;
    const clrs_operand staged = clrs_compact(&sent, chunk->buffers[buffer].staging);
    clrs_copy_items(&staged, &sent);
    return clrs_transfer_staging(chunk, buffer, bytes, false);
}

clrs_status clrs_fetch(clrs_chunk *chunk, unsigned buffer, const clrs_operand *operand)
{
    const clrs_transfer direct = as_rows(chunk, operand);
    if (direct.rows)
        return transfer(chunk, buffer, true, direct);
    const clrs_status status = make_staging(&chunk->buffers[buffer]);
    chunk->buffers[buffer].destination = *operand;
    return status == CLRS_OK ? clrs_transfer_staging(chunk, buffer, clrs_item_bytes(operand), true) : status;
}

/* ---- The pipeline ---- */

/* Waits for a chunk if it is under way. If it went well its results are taken, even where another chunk has failed, so
 * that the keys and the values of an array stay together. */
static clrs_status complete(const clrs_chunking *job, clrs_chunk *chunk, clrs_status status)
{
    if (chunk->count == 0)
        return status;
    clrs_device *const device = chunk->runner->device;
    status = device->driver->finish(device, chunk->queue, status);
    for (clrs_chunk_buffer *own = chunk->buffers; own < chunk->buffers + CLRS_MAX_OPERANDS; own++) {
        if (status == CLRS_OK && clrs_is_present(&own->destination)) {
            const clrs_operand staged = clrs_compact(&own->destination, own->staging);
            clrs_copy_items(&own->destination, &staged);
        }
        own->destination.memory.base = NULL;
    }
    if (status == CLRS_OK && job->collect)
        job->collect(job->state, chunk);
    chunk->count = 0;
    return status;
}

/* Halves `count` until the chunk from `first` keeps to the budget, or cannot be split. */
static size_t fit_chunk(const clrs_chunking *job, size_t first, size_t count, size_t budget)
{
    for (size_t tried = clrs_smaller(count, job->total - first);;
         tried = clrs_divide_up(clrs_smaller(tried, count), 2)) {
        count = tried;
        if (job->measure(job->state, first, &count) <= budget || tried == 1 || count == 1)
            return count;
    }
}

static clrs_status run_pipeline(const clrs_runner *runner, const clrs_chunking *job, clrs_chunk *chunks)
{
    clrs_device *const device = runner->device;
    const size_t share = device->memory_bytes / DEVICE_BYTES_PER_BYTE / CLRS_CHUNK_QUEUES;
    const size_t most = share < device->profile.buffer_bytes ? share : (size_t)device->profile.buffer_bytes;
    const size_t budget = clrs_smaller(clrs_larger(device->chunk_bytes, job->good_bytes), most);
    const unsigned at_once = job->least_bytes > share ? 1 : CLRS_CHUNK_QUEUES;
    bool has_callers_buffers = false; /* which are ready only on the main queue */
    for (unsigned i = 0; i < job->work->count; i++)
        has_callers_buffers |= job->work->operands[i].memory.space == device->space;

    clrs_status status = CLRS_OK;
    unsigned turn = 0;
    for (size_t first = 0, attempt = job->total; first < job->total; turn = (turn + 1) % at_once) {
        clrs_chunk *const chunk = &chunks[turn];
        status = complete(job, chunk, status);
        if (status == CLRS_OK && device->should_stop && device->should_stop(device->stop_context))
            status = clrs_fail(CLRS_INTERRUPTED, "the job was interrupted");
        if (status == CLRS_OK)
            status = device->driver->begin(
                device, has_callers_buffers ? CLRS_MAIN_QUEUE : CLRS_FIRST_CHUNK_QUEUE + turn, &chunk->queue);
        if (status != CLRS_OK)
            break;
        chunk->runner = runner;
        chunk->first = first;
        chunk->count = fit_chunk(job, first, attempt, budget);
        first += chunk->count;
        attempt = clrs_saturated_product(chunk->count, 2);
        if ((status = job->start(job->state, chunk)) != CLRS_OK) {
            complete(job, chunk, status);
            break;
        }
    }
    for (unsigned i = 0; i < at_once; i++) {
        const clrs_status own = complete(job, &chunks[(turn + i) % at_once], CLRS_OK);
        status = own == CLRS_OK ? status : own;
    }
    return status;
}

void clrs_free_chunks(clrs_device *device, clrs_chunk *chunks)
{
    for (unsigned i = 0; chunks && i < CLRS_CHUNK_QUEUES; i++)
        for (unsigned buffer = 0; buffer < CLRS_MAX_OPERANDS; buffer++)
            free_buffer(device, &chunks[i].buffers[buffer]);
    free(chunks);
}

clrs_status clrs_run_chunks(const clrs_runner *runner, clrs_spare_chunks *spare, const clrs_chunking *job)
{
    clrs_device *const device = runner->device;
    if (job->least_bytes > device->memory_bytes)
        return clrs_fail(CLRS_UNSUPPORTED, "%s takes %zu bytes, but the device has %zu", job->least, job->least_bytes,
                         device->memory_bytes);
    /* Threads that run at the same time each have their own. */
    clrs_chunk *chunks = atomic_exchange(spare, NULL);
    if (!chunks && !(chunks = calloc(CLRS_CHUNK_QUEUES, sizeof *chunks)))
        return clrs_out_of_memory();
    const clrs_status status = run_pipeline(runner, job, chunks);
    for (unsigned i = 0; i < CLRS_CHUNK_QUEUES; i++)
        for (unsigned buffer = 0; buffer < CLRS_MAX_OPERANDS; buffer++)
            if (is_oversize(device, chunks[i].buffers[buffer].capacity))
                free_buffer(device, &chunks[i].buffers[buffer]);
    clrs_free_chunks(device, status == CLRS_OK ? atomic_exchange(spare, chunks) : chunks);
    return status;
}
