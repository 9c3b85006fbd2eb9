/* A CUDA device's pool, and the functions of lib/device/device.h that concern memory. */
#pragma once

#include "lib/device/cuda/state.h"

/* The caller of these two has entered the device. The memory is for work on `stream`, and goes back by cuMemFreeAsync.
 * If the stream is being captured, it is the graph's own. */
clrs_status clrs_cuda_create_pool(clrs_cuda_device *device);
clrs_status clrs_cuda_pool_allocate(const clrs_cuda_device *device, size_t bytes, void *stream, void **memory);

clrs_status clrs_cuda_describe(const clrs_device *device, const clrs_operand *operand, clrs_buffer_facts *facts);
clrs_status clrs_cuda_allocate(clrs_device *device, size_t bytes, void **buffer);
void clrs_cuda_release(clrs_device *device, void *buffer);
clrs_status clrs_cuda_transfer(clrs_device *device, void *queue, const clrs_transfer *transfer);
