#include "lib/host/ferry.h"

#include <stdlib.h>

#include "lib/base/arithmetic.h"
#include "lib/base/error.h"

enum {
    FERRIES = 3,          /* one on its way there, one on its way back, and one that the host loads or unloads */
    ROOM_PER_BYTE = 4,    /* a chunk may take this many times its bytes on the device, with rounding and scratch */
    MOST_ROWS = 2048,     /* in a full chunk that is transferred as a rectangle */
    LEAST_CAPACITY = 4096 /* of a hold */
};

typedef struct clrs_fleet {
    cl_command_queue queues[FERRIES]; /* NULL until they are needed */
    clrs_ferry ferries[FERRIES];
} clrs_fleet;

/* ---- Holds ---- */

static void empty_hold(const clrs_runner *runner, clrs_hold *hold)
{
    if (!hold->pinned) {
        free(hold->staging);
    } else {
        if (hold->staging)
            clEnqueueUnmapMemObject(runner->queue, hold->pinned, hold->staging, 0, NULL, NULL);
        clFlush(runner->queue);
        clReleaseMemObject(hold->pinned);
    }
    if (hold->buffer)
        clReleaseMemObject(hold->buffer);
    *hold = (clrs_hold){0};
}

/* Whether a hold is larger than a usual chunk. Then it is not pinned, and not kept for the next job. */
static bool is_oversize(const clrs_runner *runner, size_t bytes)
{
    return bytes > clrs_larger(runner->link.chunk_bytes, LEAST_CAPACITY);
}

static clrs_status make_buffer(const clrs_runner *runner, cl_mem_flags flags, size_t bytes, cl_mem *buffer)
{
    cl_int status = CL_SUCCESS;
    *buffer = clCreateBuffer(runner->context, flags, bytes, NULL, &status);
    if (status != CL_SUCCESS)
        return clrs_fail(status, "allocating %zu bytes for a chunk failed: %s", bytes, clrs_status_string(status));
    return CLRS_OK;
}

static clrs_status reserve_buffer(const clrs_runner *runner, clrs_hold *hold, size_t bytes)
{
    if (hold->buffer && hold->capacity >= bytes)
        return CLRS_OK;
    if (bytes > runner->link.buffer_bytes)
        return clrs_fail(CLRS_UNSUPPORTED, "a chunk needs a buffer of %zu bytes, but the device's largest has %zu",
                         bytes, runner->link.buffer_bytes);
    empty_hold(runner, hold);
    /* Powers of two keep a hold from growing by a little again and again. */
    size_t capacity = LEAST_CAPACITY;
    while (capacity < bytes && !is_oversize(runner, capacity))
        capacity *= 2;
    hold->capacity =
        is_oversize(runner, capacity) || capacity > runner->link.buffer_bytes ? clrs_larger(bytes, 1) : capacity;
    return make_buffer(runner, runner->link.buffer_flags, hold->capacity, &hold->buffer);
}

static clrs_status reserve_staging(const clrs_ferry *ferry, clrs_hold *hold)
{
    if (hold->staging)
        return CLRS_OK;
    if (is_oversize(ferry->runner, hold->capacity)) {
        hold->staging = malloc(hold->capacity);
        return hold->staging ? CLRS_OK : clrs_out_of_memory();
    }
    cl_int status = make_buffer(ferry->runner, CL_MEM_ALLOC_HOST_PTR, hold->capacity, &hold->pinned);
    if (status != CL_SUCCESS)
        return status;
    hold->staging = clEnqueueMapBuffer(ferry->queue, hold->pinned, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                       hold->capacity, 0, NULL, NULL, &status);
    return clrs_check_call(status, "clEnqueueMapBuffer");
}

clrs_status clrs_reserve(clrs_ferry *ferry, unsigned hold, size_t bytes)
{
    const clrs_status status = reserve_buffer(ferry->runner, &ferry->holds[hold], bytes);
    return status == CLRS_OK ? reserve_staging(ferry, &ferry->holds[hold]) : status;
}

typedef enum direction { TO_DEVICE, TO_HOST } direction;

/* Host memory that one command can transfer: rows of contiguous bytes, which lie back to back on the device. */
typedef struct rectangle {
    void *first;
    size_t row_bytes, rows;
    size_t pitch; /* the bytes from one row to the next, if there are several */
} rectangle;

/* Enqueues a transfer between host memory and the start of a hold's buffer. */
static clrs_status transfer(const clrs_ferry *ferry, unsigned hold, direction way, rectangle host)
{
    cl_command_queue queue = ferry->queue;
    cl_mem buffer = ferry->holds[hold].buffer;
    const size_t origin[3] = {0}, region[3] = {host.row_bytes, host.rows, 1};
    if (host.row_bytes == 0)
        return CLRS_OK;
    if (host.rows == 1 && way == TO_DEVICE)
        return clrs_check_call(
            clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, host.row_bytes, host.first, 0, NULL, NULL),
            "clEnqueueWriteBuffer");
    if (host.rows == 1)
        return clrs_check_call(
            clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, host.row_bytes, host.first, 0, NULL, NULL),
            "clEnqueueReadBuffer");
    if (way == TO_DEVICE)
        return clrs_check_call(clEnqueueWriteBufferRect(queue, buffer, CL_FALSE, origin, origin, region, 0, 0,
                                                        host.pitch, 0, host.first, 0, NULL, NULL),
                               "clEnqueueWriteBufferRect");
    return clrs_check_call(clEnqueueReadBufferRect(queue, buffer, CL_FALSE, origin, origin, region, 0, 0, host.pitch, 0,
                                                   host.first, 0, NULL, NULL),
                           "clEnqueueReadBufferRect");
}

clrs_status clrs_upload(const clrs_ferry *ferry, unsigned hold, size_t bytes)
{
    return transfer(ferry, hold, TO_DEVICE, (rectangle){ferry->holds[hold].staging, bytes, 1, 0});
}

clrs_status clrs_download(const clrs_ferry *ferry, unsigned hold, size_t bytes)
{
    return transfer(ferry, hold, TO_HOST, (rectangle){ferry->holds[hold].staging, bytes, 1, 0});
}

/* ---- Boxes ---- */

size_t clrs_cargo_bytes(const clrs_box *box)
{
    const clrs_box extent = clrs_extent(box);
    return clrs_smaller(clrs_item_bytes(box), clrs_item_bytes(&extent));
}

/* Drivers move contiguous memory faster than the host can copy it to pinned memory. So a box that is one such row, or
 * several long ones such as a part of each frame of a stack, is not staged. Any other gives no rows. */
static rectangle as_rectangle(const clrs_ferry *ferry, const clrs_box *box)
{
    if (clrs_is_compact(box))
        return (rectangle){clrs_address(box), clrs_item_bytes(box), 1, 0};
    const unsigned slowest = clrs_slowest_axis(box);
    const clrs_axis rows = box->axes[slowest];
    const clrs_box row = clrs_slice(*box, slowest, 0, 1);
    const size_t row_bytes = clrs_item_bytes(&row), pitch = rows.stride > 0 ? (size_t)rows.stride * box->item_size : 0;
    const bool suits =
        clrs_is_compact(&row) && row_bytes >= ferry->runner->link.chunk_bytes / MOST_ROWS && pitch >= row_bytes;
    return (rectangle){clrs_address(box), row_bytes, suits ? rows.count : 0, pitch};
}

static clrs_box staged(const clrs_hold *hold, const clrs_box *box)
{
    clrs_box compact = clrs_compact(box);
    compact.host = hold->staging;
    return compact;
}

clrs_status clrs_place(clrs_ferry *ferry, unsigned hold, const clrs_box *box, bool sends, clrs_box *placed)
{
    clrs_hold *const room = &ferry->holds[hold];
    const size_t bytes = clrs_cargo_bytes(box);
    const bool goes_as_extent = bytes < clrs_item_bytes(box);
    const clrs_box cargo = goes_as_extent ? clrs_extent(box) : *box;
    clrs_status status = reserve_buffer(ferry->runner, room, bytes);
    *placed = goes_as_extent ? *box : clrs_compact(box);
    placed->offset = box->offset - cargo.offset;
    placed->host = NULL;
    placed->buffer = room->buffer;
    if (status != CLRS_OK || !sends || bytes == 0)
        return status;
    const rectangle direct = as_rectangle(ferry, &cargo);
    if (direct.rows)
        return transfer(ferry, hold, TO_DEVICE, direct);

    status = reserve_staging(ferry, room);
    if (status != CLRS_OK)
        return status;
    const clrs_box copy = staged(room, &cargo);
    clrs_copy_box(&copy, &cargo);
    return clrs_upload(ferry, hold, bytes);
}

clrs_status clrs_fetch(clrs_ferry *ferry, unsigned hold, const clrs_box *box)
{
    if (clrs_item_bytes(box) == 0)
        return CLRS_OK;
    const rectangle direct = as_rectangle(ferry, box);
    if (direct.rows)
        return transfer(ferry, hold, TO_HOST, direct);
    const clrs_status status = reserve_staging(ferry, &ferry->holds[hold]);
    ferry->holds[hold].destination = *box;
    return status == CLRS_OK ? clrs_download(ferry, hold, clrs_item_bytes(box)) : status;
}

/* ---- The fleet ---- */

void clrs_fleet_destroy(const clrs_runner *runner, clrs_fleet *fleet)
{
    if (!fleet)
        return;
    for (unsigned i = 0; i < FERRIES; i++) {
        for (unsigned hold = 0; hold < CLRS_MAX_OPERANDS; hold++)
            empty_hold(runner, &fleet->ferries[i].holds[hold]);
        if (fleet->queues[i])
            clReleaseCommandQueue(fleet->queues[i]);
    }
    free(fleet);
}

/* Keeps one fleet for the next job. Threads that run at the same time each have their own. */
static void retire(clrs_runner *runner, clrs_fleet *fleet)
{
    for (unsigned i = 0; i < FERRIES; i++)
        for (unsigned hold = 0; hold < CLRS_MAX_OPERANDS; hold++)
            if (is_oversize(runner, fleet->ferries[i].holds[hold].capacity))
                empty_hold(runner, &fleet->ferries[i].holds[hold]);
    clrs_fleet_destroy(runner, atomic_exchange(&runner->idle_fleet, fleet));
}

static clrs_status depart(const clrs_route *route, clrs_ferry *ferry)
{
    clrs_status status = route->load(route->state, ferry);
    if (status == CLRS_OK)
        status = clrs_check_call(clEnqueueMarkerWithWaitList(ferry->queue, 0, NULL, &ferry->last),
                                 "clEnqueueMarkerWithWaitList");
    return status == CLRS_OK ? clrs_check_call(clFlush(ferry->queue), "clFlush") : status;
}

/* Waits for a ferry if it is away, and unless the job has failed, unloads it. */
static clrs_status arrive(const clrs_route *route, clrs_ferry *ferry, clrs_status status)
{
    if (ferry->count == 0)
        return status;
    status = clrs_wait_for_job(ferry->queue, status, ferry->job, ferry->last);
    for (clrs_hold *hold = ferry->holds; hold < ferry->holds + CLRS_MAX_OPERANDS; hold++) {
        if (status == CLRS_OK && hold->destination.host) {
            const clrs_box copy = staged(hold, &hold->destination);
            clrs_copy_box(&hold->destination, &copy);
        }
        hold->destination.host = NULL;
    }
    if (status == CLRS_OK && route->unload)
        route->unload(route->state, ferry);
    ferry->job = ferry->last = NULL;
    ferry->count = 0;
    return status;
}

/* Halves `count` until the chunk from `first` keeps to the budget, or cannot be split. */
static size_t fit_chunk(const clrs_route *route, size_t first, size_t count, size_t budget)
{
    count = clrs_smaller(count, route->total - first);
    while (route->measure(route->state, first, &count) > budget && count > 1)
        count = clrs_divide_up(count, 2);
    return count;
}

static clrs_status sail(const clrs_runner *runner, const clrs_route *route, clrs_fleet *fleet)
{
    const clrs_host_link *const link = &runner->link;
    const size_t share = link->memory_bytes / ROOM_PER_BYTE / FERRIES;
    const size_t budget =
        clrs_smaller(clrs_larger(link->chunk_bytes, route->good_bytes), clrs_smaller(share, link->buffer_bytes));
    const size_t ferries = route->least_bytes > share ? 1 : FERRIES;

    clrs_status status = CLRS_OK;
    size_t turn = 0, attempt = route->total;
    for (size_t first = 0; first < route->total && status == CLRS_OK; turn++) {
        clrs_ferry *const ferry = &fleet->ferries[turn % ferries];
        cl_command_queue *const own_queue = &fleet->queues[turn % ferries];
        status = arrive(route, ferry, status);
        if (status == CLRS_OK && !route->uses_buffers && !*own_queue)
            status = clrs_make_queue(runner, own_queue);
        if (status != CLRS_OK)
            break;
        ferry->runner = runner;
        ferry->queue = route->uses_buffers ? runner->queue : *own_queue;
        ferry->first = first;
        ferry->count = fit_chunk(route, first, attempt, budget);
        first += ferry->count;
        attempt = clrs_saturated_product(ferry->count, 2);
        status = depart(route, ferry);
    }
    for (size_t i = 0; i < ferries; i++)
        status = arrive(route, &fleet->ferries[(turn + i) % ferries], status);
    return status;
}

clrs_status clrs_run_chunks(clrs_runner *runner, const clrs_route *route, const char *piece)
{
    if (route->least_bytes > runner->link.memory_bytes)
        return clrs_fail(CLRS_UNSUPPORTED, "%s takes %zu bytes, but the device has %zu", piece, route->least_bytes,
                         runner->link.memory_bytes);
    clrs_fleet *fleet = atomic_exchange(&runner->idle_fleet, NULL);
    if (!fleet && !(fleet = calloc(1, sizeof *fleet)))
        return clrs_out_of_memory();
    const clrs_status status = sail(runner, route, fleet);
    if (status == CLRS_OK)
        retire(runner, fleet);
    else
        clrs_fleet_destroy(runner, fleet);
    return status;
}
