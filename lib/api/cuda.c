/* The calls of <clrs_cuda.h>. */
#include "lib/device/cuda/cuda.h"
#include "lib/api/handle.h"
#include "lib/api/jobs.h"
#include "lib/base/error.h"

clrs_status clrs_cuda_create(int device, clrs_handle **handle)
{
    if (!handle)
        return clrs_fail(CLRS_INVALID_ARGUMENT, "handle is NULL");
    *handle = NULL;
    clrs_device *opened = NULL;
    const clrs_status status = clrs_open_cuda(device, &opened);
    return status == CLRS_OK ? clrs_make_handle(opened, handle) : status;
}

static clrs_status find_cuda(const clrs_handle *handle, clrs_cuda_device **device)
{
    const clrs_status status = clrs_check_handle(handle);
    if (status != CLRS_OK || (*device = clrs_cuda_of(handle->runner.device)))
        return status;
    return clrs_fail(CLRS_INVALID_ARGUMENT, "the handle for %s is not CUDA's: make one with clrs_cuda_create",
                     clrs_device_name(handle));
}

clrs_status clrs_cuda_add_nvrtc(clrs_handle *handle, const char *path)
{
    if (!path || !path[0])
        return clrs_fail(CLRS_INVALID_ARGUMENT, "path is %s", path ? "empty" : "NULL");
    clrs_cuda_device *device = NULL;
    const clrs_status status = find_cuda(handle, &device);
    return device ? clrs_nvrtc_add_path(&device->nvrtc, path) : status;
}

/* Checks the arguments that every job has, and drops an allocator whose memory a graph could not keep. */
static clrs_status check_queue(const clrs_handle *handle, clrs_cuda_queue *to, bool *is_captured)
{
    if (to->allocator && !to->allocator->allocate)
        return clrs_fail(CLRS_INVALID_ARGUMENT, "allocator->allocate is NULL");
    clrs_cuda_device *device = NULL;
    clrs_status status = find_cuda(handle, &device);
    if (device)
        status = clrs_cuda_ask_capture(device, to->stream, is_captured);
    if (*is_captured && to->allocator && !to->allocator->serves_graphs)
        to->allocator = NULL;
    return status;
}

clrs_status clrs_cuda_enqueue_with(clrs_handle *handle, void *stream, const clrs_cuda_allocator *allocator,
                                   clrs_operation operation, const clrs_job *job)
{
    clrs_cuda_queue to = {stream, allocator};
    bool is_captured = false;
    const clrs_status status = check_queue(handle, &to, &is_captured);
    return status == CLRS_OK ? clrs_enqueue(handle, &to, is_captured, operation, job) : status;
}

clrs_status clrs_cuda_enqueue_filter_with(clrs_handle *handle, void *stream, const clrs_cuda_allocator *allocator,
                                          const clrs_filter_job *job)
{
    clrs_cuda_queue to = {stream, allocator};
    bool is_captured = false;
    const clrs_status status = check_queue(handle, &to, &is_captured);
    return status == CLRS_OK ? clrs_enqueue_filter(handle, &to, is_captured, job) : status;
}

clrs_status clrs_cuda_enqueue(clrs_handle *handle, void *stream, clrs_operation operation, const clrs_job *job)
{
    return clrs_cuda_enqueue_with(handle, stream, NULL, operation, job);
}

clrs_status clrs_cuda_enqueue_filter(clrs_handle *handle, void *stream, const clrs_filter_job *job)
{
    return clrs_cuda_enqueue_filter_with(handle, stream, NULL, job);
}
