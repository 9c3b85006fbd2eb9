/* What a CUDA device and its queues hold. */
#pragma once

#include "clrs_cuda.h"
#include "lib/device/cuda/calls.h"
#include "lib/device/cuda/nvrtc.h"
#include "lib/device/device.h"

/* The `queue` of lib/device/device.h. */
typedef struct clrs_cuda_queue {
    void *stream;
    const clrs_cuda_allocator *allocator; /* NULL: the device's pool */
} clrs_cuda_queue;

typedef struct clrs_cuda_device {
    clrs_device base;
    int ordinal;
    void *context;
    void *pool;        /* of stream-ordered memory; NULL where the driver has none for this GPU */
    void *write_words; /* the kernel of tables.c */
    clrs_cuda_queue queues[CLRS_FIRST_CHUNK_QUEUE + CLRS_CHUNK_QUEUES];
    clrs_nvrtc_search nvrtc;
    char name[256];
    char identity[64];
} clrs_cuda_device;

static inline clrs_cuda_device *clrs_as_cuda(clrs_device *device)
{
    return (clrs_cuda_device *)device;
}

/* What the calling thread had set before it entered a device. */
typedef struct clrs_cuda_scope {
    int capture_mode;
} clrs_cuda_scope;

/* Every call of the driver's lies between these two. They make the device's context current, and relax the thread's
 * capture mode: otherwise an allocation or a wait here would spoil the capture of an unrelated stream. */
static inline clrs_status clrs_cuda_enter(const clrs_cuda_device *device, clrs_cuda_scope *scope)
{
    scope->capture_mode = CLRS_CU_STREAM_CAPTURE_MODE_RELAXED;
    const clrs_status status = CLRS_CU(CtxPushCurrent, device->context);
    if (status == CLRS_OK)
        clrs_cu.ThreadExchangeStreamCaptureMode(&scope->capture_mode);
    return status;
}

/* Only after clrs_cuda_enter has succeeded. */
static inline void clrs_cuda_leave(clrs_cuda_scope *scope)
{
    void *context = NULL;
    clrs_cu.ThreadExchangeStreamCaptureMode(&scope->capture_mode);
    clrs_cu.CtxPopCurrent(&context);
}
