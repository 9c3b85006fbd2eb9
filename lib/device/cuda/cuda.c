#include "lib/device/cuda/cuda.h"

#include <stdlib.h>

#include "lib/base/error.h"
#include "lib/device/cuda/kernels.h"
#include "lib/device/cuda/launch.h"
#include "lib/device/cuda/memory.h"
#include "lib/device/cuda/tables.h"

enum { CHUNK_BYTES = 32 << 20, PARAMETER_BYTES = 4096, QUEUES = CLRS_FIRST_CHUNK_QUEUE + CLRS_CHUNK_QUEUES };

/* The driver frees a stream or a pool only once its work is done. The primary context stays retained, as the CUDA
 * runtime keeps it: its last release would destroy that work. */
static void close_device(clrs_device *base)
{
    clrs_cuda_device *const device = clrs_as_cuda(base);
    clrs_cuda_scope scope;
    if (device->context && clrs_cuda_enter(device, &scope) == CLRS_OK) {
        for (unsigned i = CLRS_FIRST_CHUNK_QUEUE; i < QUEUES; i++)
            if (device->queues[i].stream)
                clrs_cu.StreamDestroy(device->queues[i].stream);
        if (device->pool)
            clrs_cu.MemPoolDestroy(device->pool);
        clrs_cuda_leave(&scope);
    }
    clrs_nvrtc_destroy(&device->nvrtc);
    free(device);
}

/* The main queue's stream is NULL, the legacy default one. */
static clrs_status begin(clrs_device *device, unsigned queue_number, void **queue)
{
    *queue = &clrs_as_cuda(device)->queues[queue_number];
    return CLRS_OK;
}

static clrs_status finish(clrs_device *device, void *queue, clrs_status status)
{
    clrs_cuda_scope scope;
    const clrs_status entered = clrs_cuda_enter(clrs_as_cuda(device), &scope);
    if (entered != CLRS_OK)
        return entered;
    const int result = clrs_cu.StreamSynchronize(((const clrs_cuda_queue *)queue)->stream);
    clrs_cuda_leave(&scope);
    return status == CLRS_OK ? clrs_check_cuda_call(result, "cuStreamSynchronize") : status;
}

static const clrs_driver driver = {
    .close = close_device,
    .check_usable = clrs_check_cuda_unforked,
    .compile = clrs_cuda_compile,
    .save = clrs_cuda_save,
    .load = clrs_cuda_load,
    .unload = clrs_cuda_unload,
    .describe = clrs_cuda_describe,
    .launch = clrs_cuda_launch,
    .begin = begin,
    .finish = finish,
    .allocate = clrs_cuda_allocate,
    .release = clrs_cuda_release,
    .transfer = clrs_cuda_transfer,
};

static unsigned ask(clrs_status *status, int id, int attribute)
{
    int value = 0;
    if (*status == CLRS_OK)
        *status = CLRS_CU(DeviceGetAttribute, &value, attribute, id);
    return (unsigned)value;
}

static clrs_status identify(int id, clrs_cuda_device *device)
{
    clrs_status status = CLRS_CU(DeviceGetName, device->name, sizeof device->name - 1, id);
    if (status == CLRS_OK)
        status = CLRS_CU(DeviceTotalMem, &device->base.memory_bytes, id);
    clrs_device_facts facts = {.vendor_id = CLRS_VENDOR_NVIDIA,
                               .platform_name = "NVIDIA CUDA",
                               .has_local_memory = true,
                               .parameter_bytes = PARAMETER_BYTES,
                               .buffer_bytes = device->base.memory_bytes,
                               .has_int64 = true,
                               .has_doubles = true};
    facts.compute_units = ask(&status, id, CLRS_CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
    facts.max_group = ask(&status, id, CLRS_CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
    facts.local_bytes = ask(&status, id, CLRS_CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK);
    facts.compute_capability = ask(&status, id, CLRS_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
    const unsigned minor = ask(&status, id, CLRS_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
    device->base.profile = clrs_profile_of(&facts);
    device->nvrtc.capability = (int)(10 * facts.compute_capability + minor);
    /* NVRTC's version is no part of this, so that a kernel on disk can be found without it. */
    snprintf(device->identity, sizeof device->identity, "CUDA %d\nsm_%d\n" CLRS_NVRTC_LANGUAGE, clrs_cu.major_version,
             device->nvrtc.capability);
    return status;
}

static clrs_status create_objects(int id, clrs_cuda_device *device)
{
    clrs_cuda_scope scope;
    clrs_status status = CLRS_CU(DevicePrimaryCtxRetain, &device->context, id);
    if (status != CLRS_OK || (status = clrs_cuda_enter(device, &scope)) != CLRS_OK)
        return status;
    if (ask(&status, id, CLRS_CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED))
        status = clrs_cuda_create_pool(device);
    for (unsigned i = CLRS_FIRST_CHUNK_QUEUE; i < QUEUES && status == CLRS_OK; i++)
        status = CLRS_CU(StreamCreate, &device->queues[i].stream, CLRS_CU_STREAM_NON_BLOCKING);
    if (status == CLRS_OK)
        status = clrs_cuda_load_table_writer(device);
    clrs_cuda_leave(&scope);
    return status;
}

clrs_status clrs_open_cuda(int ordinal, clrs_device **device)
{
    int count = 0, id = 0;
    clrs_status status = clrs_load_cuda();
    if (status != CLRS_OK || (status = CLRS_CU(DeviceGetCount, &count)) != CLRS_OK)
        return status;
    if (ordinal < 0 || ordinal >= count)
        return clrs_fail(CLRS_DEVICE_NOT_FOUND, "device is %d, but CUDA has %d, numbered from 0", ordinal, count);
    clrs_cuda_device *const made = calloc(1, sizeof *made);
    if (!made)
        return clrs_out_of_memory();
    made->base = (clrs_device){
        &driver, made->name, made->identity, CLRS_CUDA_PRELUDE, .space = CLRS_CUDA_SPACE, .chunk_bytes = CHUNK_BYTES};
    made->ordinal = ordinal;
    clrs_nvrtc_init(&made->nvrtc);

    status = CLRS_CU(DeviceGet, &id, ordinal);
    if (status == CLRS_OK)
        status = identify(id, made);
    if (status == CLRS_OK)
        status = create_objects(id, made);
    if (status == CLRS_OK)
        *device = &made->base;
    else
        close_device(&made->base);
    return status;
}

clrs_cuda_device *clrs_cuda_of(clrs_device *device)
{
    return device->driver == &driver ? clrs_as_cuda(device) : NULL;
}

clrs_status clrs_cuda_ask_capture(const clrs_cuda_device *device, void *stream, bool *is_captured)
{
    int capture = 0;
    clrs_cuda_scope scope;
    clrs_status status = clrs_cuda_enter(device, &scope);
    if (status == CLRS_OK) {
        status = CLRS_CU(StreamIsCapturing, stream, &capture);
        clrs_cuda_leave(&scope);
    }
    *is_captured = capture != 0;
    return status;
}
