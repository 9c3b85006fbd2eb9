#include "lib/host/whole.h"

#include <stdint.h>

#include "lib/base/arithmetic.h"
#include "lib/base/error.h"

/* The host memory that one buffer is made over. OpenCL leaves two buffers over the same bytes undefined, so operands
 * whose extents cross share a cover. */
typedef struct cover {
    unsigned char *begin;
    size_t bytes;
    size_t written_bytes; /* in the items of the largest output that lies in it; 0 if it is only read */
    unsigned owner;       /* the first of the operands that share it */
} cover;

/* An operand with no items needs a buffer too, but no particular one. */
enum { PLACEHOLDER_BYTES = 64 };

static uintptr_t end_of(const cover *range)
{
    return (uintptr_t)range->begin + range->bytes;
}

static bool cross(const cover *a, const cover *b)
{
    return a->bytes && b->bytes && (uintptr_t)a->begin < end_of(b) && (uintptr_t)b->begin < end_of(a);
}

static cover join(const cover *a, const cover *b)
{
    unsigned char *const begin = (uintptr_t)a->begin < (uintptr_t)b->begin ? a->begin : b->begin;
    return (cover){begin, clrs_larger(end_of(a), end_of(b)) - (uintptr_t)begin,
                   clrs_larger(a->written_bytes, b->written_bytes), a->owner < b->owner ? a->owner : b->owner};
}

/* Gives every operand the cover that it lies in. An operand that is not in host memory gets an empty one. */
static void find_covers(const clrs_places *places, cover covers[CLRS_MAX_OPERANDS])
{
    for (unsigned i = 0; i < places->count; i++) {
        covers[i] = (cover){.owner = i};
        if (!places->boxes[i].host)
            continue;
        const clrs_box extent = clrs_extent(&places->boxes[i]);
        const size_t written_bytes = places->operands[i].is_written ? clrs_item_bytes(&places->boxes[i]) : 0;
        covers[i] = (cover){clrs_address(&extent), clrs_item_bytes(&extent), written_bytes, i};
        /* Earlier covers are equal or apart, so joining one cannot make this cross another that it did not cross. */
        for (unsigned earlier = 0; earlier < i; earlier++)
            if (cross(&covers[earlier], &covers[i]))
                covers[i] = join(&covers[earlier], &covers[i]);
        for (unsigned earlier = 0; earlier < i; earlier++)
            if (cross(&covers[earlier], &covers[i]))
                covers[earlier] = covers[i];
    }
}

static size_t bytes_into(const cover *range, const clrs_box *box)
{
    return range->bytes ? (uintptr_t)clrs_address(box) - (uintptr_t)range->begin : 0;
}

/* Whether the driver must not be given the cover's own memory. It might work on a copy and write all of that back,
 * also the gaps of an output or an input around it, which may be read-only or in use by another thread. */
static bool needs_copy(const clrs_host_link *link, const cover *range)
{
    return range->written_bytes && range->written_bytes < range->bytes && !link->never_shadows;
}

bool clrs_can_run_whole(const clrs_host_link *link, const clrs_places *places)
{
    cover covers[CLRS_MAX_OPERANDS];
    find_covers(places, covers);
    for (unsigned i = 0; i < places->count; i++) {
        /* A view's offset is a whole number of its items. */
        if (covers[i].bytes > link->buffer_bytes ||
            (covers[i].bytes && bytes_into(&covers[i], &places->boxes[i]) % places->boxes[i].item_size))
            return false;
    }
    return true;
}

bool clrs_should_run_whole(const clrs_host_link *link, const clrs_places *places)
{
    if (!clrs_uses_host(places))
        return true;
    if (!link->shares_memory || !clrs_can_run_whole(link, places))
        return false;
    cover covers[CLRS_MAX_OPERANDS];
    find_covers(places, covers);
    size_t room = link->memory_bytes / 2; /* The other half is for scratch memory. */
    for (unsigned i = 0; i < places->count; i++) {
        if (covers[i].owner != i)
            continue;
        if (covers[i].bytes > room || needs_copy(link, &covers[i]))
            return false;
        room -= covers[i].bytes;
    }
    return true;
}

bool clrs_was_too_large(clrs_status status)
{
    return status == CL_INVALID_BUFFER_SIZE || status == CLRS_UNSUPPORTED;
}

static clrs_status make_buffer(const clrs_runner *runner, const char *name, const cover *range, cl_mem *buffer)
{
    const cl_mem_flags flags = (range->written_bytes ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY) |
                               (needs_copy(&runner->link, range) ? CL_MEM_COPY_HOST_PTR : CL_MEM_USE_HOST_PTR);
    cl_int status = CL_SUCCESS;
    *buffer = range->bytes ? clCreateBuffer(runner->context, flags, range->bytes, range->begin, &status)
                           : clCreateBuffer(runner->context, CL_MEM_READ_WRITE, PLACEHOLDER_BYTES, NULL, &status);
    if (status != CL_SUCCESS)
        return clrs_fail(status, "%s: clCreateBuffer over %zu bytes of host memory failed: %s", name, range->bytes,
                         clrs_status_string(status));
    return CLRS_OK;
}

/* Copies the items of the outputs in a cover to host memory, from a copy of all its bytes. */
static void copy_outputs(const clrs_places *places, const cover *covers, unsigned owner, unsigned char *copy)
{
    for (unsigned i = 0; i < places->count; i++) {
        if (covers[i].owner != owner || !places->operands[i].is_written)
            continue;
        clrs_box from = places->boxes[i];
        from.host = copy + bytes_into(&covers[i], &places->boxes[i]);
        from.offset = 0;
        clrs_copy_box(&places->boxes[i], &from);
    }
}

/* Brings what the job writes to a cover's buffer into host memory. Where the buffer is over that memory, mapping it is
 * enough. `*last` becomes the event of the last command for that. */
static clrs_status publish(const clrs_runner *runner, const clrs_places *places, const cover *covers, unsigned owner,
                           cl_mem buffer, cl_event *last)
{
    const bool is_copy = needs_copy(&runner->link, &covers[owner]);
    cl_int status = CL_SUCCESS;
    void *const mapped = clEnqueueMapBuffer(runner->queue, buffer, is_copy ? CL_TRUE : CL_FALSE, CL_MAP_READ, 0,
                                            covers[owner].bytes, 0, NULL, NULL, &status);
    if (status != CL_SUCCESS)
        return clrs_check_call(status, "clEnqueueMapBuffer");
    if (is_copy)
        copy_outputs(places, covers, owner, mapped);
    if (*last)
        clReleaseEvent(*last);
    *last = NULL;
    return clrs_check_call(clEnqueueUnmapMemObject(runner->queue, buffer, mapped, 0, NULL, last),
                           "clEnqueueUnmapMemObject");
}

clrs_status clrs_run_whole(const clrs_runner *runner, const clrs_places *places, clrs_job_starter *start, void *state)
{
    cover covers[CLRS_MAX_OPERANDS];
    clrs_box boxes[CLRS_MAX_OPERANDS];
    cl_mem made[CLRS_MAX_OPERANDS] = {NULL};
    clrs_status status = CLRS_OK;
    find_covers(places, covers);
    for (unsigned i = 0; i < places->count && status == CLRS_OK; i++) {
        boxes[i] = places->boxes[i];
        if (!boxes[i].host)
            continue;
        if (covers[i].owner == i)
            status = make_buffer(runner, places->operands[i].name, &covers[i], &made[i]);
        boxes[i].offset = (ptrdiff_t)(bytes_into(&covers[i], &boxes[i]) / boxes[i].item_size);
        boxes[i].buffer = made[covers[i].owner];
        boxes[i].host = NULL;
    }

    cl_event job = NULL, last = NULL;
    if (status == CLRS_OK)
        status = start(state, boxes, runner->queue, &job);
    for (unsigned i = 0; i < places->count && status == CLRS_OK; i++)
        if (made[i] && covers[i].written_bytes && !runner->link.never_shadows)
            status = publish(runner, places, covers, i, made[i], &last);
    status = clrs_wait_for_job(runner->queue, status, job, last);
    for (unsigned i = 0; i < places->count; i++)
        if (made[i])
            clReleaseMemObject(made[i]);
    return status;
}
