#include "lib/host/in_place.h"

#include <stdatomic.h>
#include <string.h>

#include "lib/base/arithmetic.h"
#include "lib/host/layout.h"

/* The host memory that one buffer is made over. OpenCL leaves two buffers over the same bytes undefined, so operands
 * whose extents cross share a range. */
typedef struct range {
    unsigned char *begin;
    size_t bytes;
    size_t written_bytes; /* in the items of the largest output that lies in it; 0 if it is only read */
    unsigned owner;       /* the first of the operands that share it */
} range;

static uintptr_t end_of(const range *of)
{
    return (uintptr_t)of->begin + of->bytes;
}

static bool cross(const range *a, const range *b)
{
    return a->bytes && b->bytes && (uintptr_t)a->begin < end_of(b) && (uintptr_t)b->begin < end_of(a);
}

static range join(const range *a, const range *b)
{
    unsigned char *const begin = (uintptr_t)a->begin < (uintptr_t)b->begin ? a->begin : b->begin;
    return (range){begin, clrs_larger(end_of(a), end_of(b)) - (uintptr_t)begin,
                   clrs_larger(a->written_bytes, b->written_bytes), a->owner < b->owner ? a->owner : b->owner};
}

/* Gives every operand the range that it lies in. One that is not in host memory gets an empty one. */
static void find_ranges(const clrs_work *work, range ranges[CLRS_MAX_OPERANDS])
{
    for (unsigned i = 0; i < work->count; i++) {
        const clrs_operand *const operand = &work->operands[i];
        ranges[i] = (range){.owner = i};
        if (clrs_is_in_host(operand))
            ranges[i] = (range){operand->memory.base, operand->buffer_size,
                                operand->is_written ? clrs_item_bytes(operand) : 0, i};
        /* Earlier ranges are equal or apart, so joining one cannot make this cross another that it did not cross. */
        for (unsigned earlier = 0; earlier < i; earlier++)
            if (cross(&ranges[earlier], &ranges[i]))
                ranges[i] = join(&ranges[earlier], &ranges[i]);
        for (unsigned earlier = 0; earlier < i; earlier++)
            if (cross(&ranges[earlier], &ranges[i]))
                ranges[earlier] = ranges[i];
    }
}

static size_t bytes_into(const range *in, const clrs_operand *operand)
{
    return in->bytes ? (uintptr_t)clrs_address(operand) - (uintptr_t)in->begin : 0;
}

static bool needs_buffers(const clrs_device *device, const clrs_work *work)
{
    for (unsigned i = 0; i < work->count && device->space != CLRS_HOST_SPACE; i++)
        if (clrs_is_in_host(&work->operands[i]))
            return true;
    return false;
}

/* Whether the device can work on the operands where they lie, and has memory to spare for that. If so, it has
 * found their `ranges`. */
static bool can_wrap(const clrs_device *device, const clrs_work *work, range ranges[CLRS_MAX_OPERANDS])
{
    if (!device->shares_memory)
        return false;
    find_ranges(work, ranges);
    size_t free_bytes = device->memory_bytes / 2; /* The other half is for scratch memory. */
    for (unsigned i = 0; i < work->count; i++) {
        const range *const own = &ranges[i];
        /* An operand's offset is a whole number of its items. */
        if (own->bytes && bytes_into(own, &work->operands[i]) % work->operands[i].item_size)
            return false;
        if (own->owner != i)
            continue;
        /* A driver that works on a copy writes all of it back, also the gaps of an output or an input around it, which
         * may be read-only or in use by another thread. */
        const bool has_others_bytes = own->written_bytes && own->written_bytes < own->bytes;
        if (own->bytes > free_bytes || own->bytes > device->profile.buffer_bytes ||
            (has_others_bytes && !device->never_shadows))
            return false;
        free_bytes -= own->bytes;
    }
    return true;
}

/* Finishes the series on `queue`. */
static clrs_status run_wrapped(const clrs_runner *runner, const clrs_work *work, const range *ranges, void *queue)
{
    /* An operand with no items needs a buffer too, but no particular one. */
    enum { PLACEHOLDER_BYTES = 64 };
    clrs_device *const device = runner->device;
    clrs_operand given[CLRS_MAX_OPERANDS];
    void *buffers[CLRS_MAX_OPERANDS] = {NULL}, *placeholder = NULL;
    memcpy(given, work->operands, work->count * sizeof *given);

    clrs_status status = CLRS_OK;
    for (unsigned i = 0; i < work->count && status == CLRS_OK; i++) {
        clrs_operand *const operand = &work->operands[i];
        const range *const own = &ranges[i];
        if (!clrs_is_in_host(operand))
            continue;
        if (own->bytes && own->owner == i)
            status = device->driver->wrap(device, queue, own->begin, own->bytes, own->written_bytes, &buffers[i]);
        else if (!own->bytes && !placeholder)
            status = device->driver->allocate(device, PLACEHOLDER_BYTES, &placeholder);
        operand->offset = bytes_into(own, operand) / operand->item_size;
        operand->memory = (clrs_memory){own->bytes ? buffers[own->owner] : placeholder, device->space, 0};
        operand->buffer_size = own->bytes;
    }
    if (status == CLRS_OK)
        status = clrs_submit(runner, work, queue);
    memcpy(work->operands, given, work->count * sizeof *given);
    status = device->driver->finish(device, queue, status);
    if (placeholder)
        device->driver->release(device, placeholder);
    return status;
}

bool clrs_try_in_place(const clrs_runner *runner, const clrs_work *work, clrs_status *status)
{
    /* Another thread's job may cross this one's memory, so where a driver may make copies, one job at a time lends it.
     */
    static atomic_flag is_lent = ATOMIC_FLAG_INIT;
    clrs_device *const device = runner->device;
    const bool wraps = needs_buffers(device, work), takes_turn = wraps && !device->never_shadows;
    range ranges[CLRS_MAX_OPERANDS];
    if ((wraps && !can_wrap(device, work, ranges)) || (takes_turn && atomic_flag_test_and_set(&is_lent)))
        return false;
    void *queue = NULL;
    *status = device->driver->begin(device, CLRS_MAIN_QUEUE, &queue);
    if (*status == CLRS_OK)
        *status = wraps ? run_wrapped(runner, work, ranges, queue)
                        : device->driver->finish(device, queue, clrs_submit(runner, work, queue));
    if (takes_turn)
        atomic_flag_clear(&is_lent);
    /* A buffer was too large, perhaps one of scratch memory. */
    return !(wraps && *status == CLRS_UNSUPPORTED);
}
