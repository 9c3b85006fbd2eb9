#include "lib/device/cuda/memory.h"

#include "lib/base/error.h"

/* Getting memory from the driver can take longer than the job, so an idle pool keeps up to this part of the GPU's. */
enum { KEPT_ONE_IN = 8 };

clrs_status clrs_cuda_create_pool(clrs_cuda_device *device)
{
    const clrs_cuda_pool_properties properties = {.allocation_type = CLRS_CU_MEM_ALLOCATION_TYPE_PINNED,
                                                  .location_type = CLRS_CU_MEM_LOCATION_TYPE_DEVICE,
                                                  .location_id = device->ordinal};
    uint64_t kept_bytes = device->base.memory_bytes / KEPT_ONE_IN;
    int may_chain = 0; /* whether, to reuse memory, the driver may make one stream wait for another */
    clrs_status status = CLRS_CU(MemPoolCreate, &device->pool, &properties);
    if (status == CLRS_OK)
        status = CLRS_CU(MemPoolSetAttribute, device->pool, CLRS_CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &kept_bytes);
    if (status == CLRS_OK)
        status = CLRS_CU(MemPoolSetAttribute, device->pool, CLRS_CU_MEMPOOL_ATTR_REUSE_ALLOW_INTERNAL_DEPENDENCIES,
                         &may_chain);
    return status;
}

clrs_status clrs_cuda_pool_allocate(const clrs_cuda_device *device, size_t bytes, void *stream, void **memory)
{
    if (!device->pool)
        return clrs_fail(CLRS_UNSUPPORTED,
                         "the job needs memory of its own, but the driver has no pools for %s: enqueue it with a "
                         "clrs_cuda_allocator",
                         device->name);
    void *made = NULL;
    const clrs_status status = CLRS_CU(MemAllocFromPoolAsync, &made, bytes, device->pool, stream);
    *memory = status == CLRS_OK ? made : NULL;
    if (status != CLRS_OUT_OF_DEVICE_MEMORY)
        return status;
    return clrs_fail(status, "%s lacks the %zu bytes that the job needs: free some of its memory, or split the job",
                     device->name, bytes);
}

clrs_status clrs_cuda_describe(const clrs_device *device, const clrs_operand *operand, clrs_buffer_facts *facts)
{
    const clrs_cuda_device *const own = (const clrs_cuda_device *)device;
    if (facts->size > UINTPTR_MAX - facts->first_byte)
        return clrs_fail(CLRS_OUT_OF_BOUNDS, "%s has %zu bytes from %p on, which is more than any memory",
                         operand->name, facts->size, facts->address);
    int attributes[] = {CLRS_CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CLRS_CU_POINTER_ATTRIBUTE_IS_MANAGED,
                        CLRS_CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
    int type = 0, is_managed = 0, ordinal = 0; /* a type of 0 is memory that the driver does not know */
    void *values[] = {&type, &is_managed, &ordinal};
    clrs_cuda_scope scope;
    clrs_status status = clrs_cuda_enter(own, &scope);
    if (status != CLRS_OK)
        return status;
    status = CLRS_CU(PointerGetAttributes, sizeof values / sizeof *values, attributes, values, facts->address);
    clrs_cuda_leave(&scope);

    if (status != CLRS_OK || is_managed || facts->size == 0 || (type == 0 && facts->may_be_unmapped))
        return status;
    if (type != CLRS_CU_MEMORYTYPE_DEVICE)
        return clrs_fail(
            CLRS_INVALID_ARGUMENT,
            "%s is at %p, which is not a GPU's memory: copy it there, or give it to clrs_run as host memory",
            operand->name, facts->address);
    if (ordinal != own->ordinal)
        return clrs_fail(CLRS_INVALID_ARGUMENT,
                         "%s is on CUDA device %d, but the handle is for device %d: keep a job's memory on one device",
                         operand->name, ordinal, own->ordinal);
    return CLRS_OK;
}

/* The buffers of chunks come from the pool too, because cuMemFree would wait for all the GPU's work. */
static void *own_stream(const clrs_cuda_device *device)
{
    return device->queues[CLRS_FIRST_CHUNK_QUEUE].stream;
}

clrs_status clrs_cuda_allocate(clrs_device *device, size_t bytes, void **buffer)
{
    const clrs_cuda_device *const own = clrs_as_cuda(device);
    clrs_cuda_scope scope;
    clrs_status status = clrs_cuda_enter(own, &scope);
    if (status != CLRS_OK)
        return status;
    status = clrs_cuda_pool_allocate(own, bytes, own_stream(own), buffer);
    if (status == CLRS_OK) /* from then on, any stream may use it */
        status = CLRS_CU(StreamSynchronize, own_stream(own));
    clrs_cuda_leave(&scope);
    return status;
}

void clrs_cuda_release(clrs_device *device, void *buffer)
{
    const clrs_cuda_device *const own = clrs_as_cuda(device);
    clrs_cuda_scope scope;
    if (clrs_cuda_enter(own, &scope) == CLRS_OK) {
        clrs_cu.MemFreeAsync(buffer, own_stream(own));
        clrs_cuda_leave(&scope);
    }
}

clrs_status clrs_cuda_transfer(clrs_device *device, void *queue, const clrs_transfer *transfer)
{
    void *const stream = ((const clrs_cuda_queue *)queue)->stream;
    clrs_cuda_scope scope;
    clrs_status status = clrs_cuda_enter(clrs_as_cuda(device), &scope);
    if (status != CLRS_OK)
        return status;
    /* Rows are long, and the pitch between them may be more than cuMemcpy2D takes. */
    for (size_t row = 0; row < transfer->rows && status == CLRS_OK; row++) {
        void *const host = (unsigned char *)transfer->host + row * transfer->pitch;
        void *const memory = (unsigned char *)transfer->buffer + transfer->first_byte + row * transfer->row_bytes;
        status = transfer->to_host ? CLRS_CU(MemcpyDtoHAsync, host, memory, transfer->row_bytes, stream)
                                   : CLRS_CU(MemcpyHtoDAsync, memory, host, transfer->row_bytes, stream);
    }
    clrs_cuda_leave(&scope);
    return status;
}
