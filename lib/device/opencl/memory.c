/* Describes, makes and transfers OpenCL buffers. */
#include "lib/device/opencl/functions.h"

#include "lib/base/error.h"

static void ask_buffer(cl_int *status, cl_mem buffer, cl_mem_info name, size_t size, void *value)
{
    if (*status == CL_SUCCESS)
        *status = clrs_cl.GetMemObjectInfo(buffer, name, size, value, NULL);
}

clrs_status clrs_opencl_describe(const clrs_device *device, const clrs_operand *operand, clrs_buffer_facts *facts)
{
    cl_mem buffer = operand->memory.base, parent = NULL;
    cl_context owner = NULL;
    cl_mem_object_type type = 0;
    cl_mem_flags flags = 0;
    cl_int status = CL_SUCCESS;
    *facts = (clrs_buffer_facts){0};
    ask_buffer(&status, buffer, CL_MEM_CONTEXT, sizeof owner, &owner);
    ask_buffer(&status, buffer, CL_MEM_TYPE, sizeof type, &type);
    ask_buffer(&status, buffer, CL_MEM_FLAGS, sizeof flags, &flags);
    ask_buffer(&status, buffer, CL_MEM_SIZE, sizeof facts->size, &facts->size);
    ask_buffer(&status, buffer, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof parent, &parent);
    facts->root = parent ? parent : buffer;
    cl_mem_flags root_flags = flags; /* A sub-buffer need not report that its parent is over host memory. */
    if (parent) {
        ask_buffer(&status, buffer, CL_MEM_OFFSET, sizeof facts->first_byte, &facts->first_byte);
        ask_buffer(&status, parent, CL_MEM_FLAGS, sizeof root_flags, &root_flags);
    }
    if (root_flags & CL_MEM_USE_HOST_PTR)
        ask_buffer(&status, parent ? parent : buffer, CL_MEM_HOST_PTR, sizeof facts->address, &facts->address);
    if (facts->address) {
        facts->address = (unsigned char *)facts->address + facts->first_byte;
        facts->first_byte = (uintptr_t)facts->address;
    }
    facts->is_read_only = flags & CL_MEM_READ_ONLY;
    facts->is_write_only = flags & CL_MEM_WRITE_ONLY;

    if (status != CL_SUCCESS)
        return clrs_fail(status, "%s: clGetMemObjectInfo failed: %s", operand->name, clrs_status_string(status));
    if (owner != ((const clrs_opencl_device *)device)->context)
        return clrs_fail(CLRS_INVALID_ARGUMENT, "%s belongs to another context", operand->name);
    if (type != CL_MEM_OBJECT_BUFFER)
        return clrs_fail(CLRS_INVALID_ARGUMENT, "%s is not a buffer", operand->name);
    return CLRS_OK;
}

static clrs_status make_buffer(clrs_device *device, cl_mem_flags flags, size_t bytes, void *host, void **buffer)
{
    cl_int status = CL_SUCCESS;
    *buffer = clrs_cl.CreateBuffer(clrs_as_opencl(device)->context, flags, bytes, host, &status);
    if (status == CL_SUCCESS)
        return CLRS_OK;
    /* Some drivers refuse buffers that are within the size that they state. */
    return clrs_fail(status == CL_INVALID_BUFFER_SIZE ? CLRS_UNSUPPORTED : status,
                     "clCreateBuffer of %zu bytes failed: %s", bytes, clrs_status_string(status));
}

clrs_status clrs_opencl_allocate(clrs_device *device, size_t bytes, void **buffer)
{
    return make_buffer(device, clrs_as_opencl(device)->scratch.flags, bytes, NULL, buffer);
}

void clrs_opencl_release(clrs_device *device, void *buffer)
{
    (void)device;
    clrs_cl.ReleaseMemObject(buffer);
}

clrs_status clrs_opencl_wrap(clrs_device *device, void *queue, void *host, size_t bytes, bool is_written, void **buffer)
{
    /* Intel's integrated GPUs pin memory for writing, which fails on a read-only mapping, unless the host too has
     * promised not to write it. */
    const cl_mem_flags access = is_written ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
    clrs_series *const series = ((clrs_opencl_queue *)queue)->series;
    const clrs_status status = make_buffer(device, access | CL_MEM_USE_HOST_PTR, bytes, host, buffer);
    if (status == CLRS_OK)
        series->wrapped[series->wrapped_count++] = (struct clrs_wrapped){*buffer, is_written ? bytes : 0};
    return status;
}

static clrs_status enqueue_transfer(clrs_opencl_queue *to, const clrs_transfer *t)
{
    const size_t start[3] = {t->first_byte}, origin[3] = {0}, region[3] = {t->row_bytes, t->rows, 1};
    cl_event done = NULL;
#define LINE to->queue, t->buffer, CL_FALSE, t->first_byte, t->row_bytes, t->host, to->wait_count, to->wait_list, &done
#define RECTANGLE                                                                                                      \
    to->queue, t->buffer, CL_FALSE, start, origin, region, 0, 0, t->pitch, 0, t->host, to->wait_count, to->wait_list,  \
        &done
    clrs_status status;
    if (t->rows == 1)
        status = t->to_host ? CLRS_CALL(EnqueueReadBuffer, LINE) : CLRS_CALL(EnqueueWriteBuffer, LINE);
    else
        status =
            t->to_host ? CLRS_CALL(EnqueueReadBufferRect, RECTANGLE) : CLRS_CALL(EnqueueWriteBufferRect, RECTANGLE);
#undef LINE
#undef RECTANGLE
    if (status != CLRS_OK)
        return status;
    clrs_add_to_series(to, done);
    return CLRS_CALL(Flush, to->queue);
}

clrs_status clrs_opencl_transfer(clrs_device *device, void *queue, const clrs_transfer *transfer)
{
    clrs_opencl_queue *const to = queue;
    cl_mem_flags flags = 0;
    clrs_status status = CLRS_CALL(GetMemObjectInfo, transfer->buffer, CL_MEM_FLAGS, sizeof flags, &flags, NULL);
    if (status != CLRS_OK || !(flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY)))
        return status == CLRS_OK ? enqueue_transfer(to, transfer) : status;

    /* These are offsets or lengths in a buffer of the caller's that the host may not read, so it reads a copy. */
    clrs_transfer of_copy = *transfer;
    const size_t bytes = transfer->rows * transfer->row_bytes;
    cl_event copied = NULL;
    of_copy.first_byte = 0;
    if ((status = clrs_opencl_allocate(device, bytes, &of_copy.buffer)) != CLRS_OK)
        return status;
    status = CLRS_CALL(EnqueueCopyBuffer, to->queue, transfer->buffer, of_copy.buffer, transfer->first_byte, 0, bytes,
                       to->wait_count, to->wait_list, &copied);
    if (status == CLRS_OK) {
        clrs_add_to_series(to, copied);
        status = enqueue_transfer(to, &of_copy);
    }
    clrs_opencl_release(device, of_copy.buffer);
    return status;
}
