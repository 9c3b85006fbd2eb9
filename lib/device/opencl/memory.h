/* OpenCL buffers, for the table of lib/device/device.h. */
#ifndef CLRS_LIB_DEVICE_OPENCL_MEMORY_H
#define CLRS_LIB_DEVICE_OPENCL_MEMORY_H

#include "lib/device/opencl/state.h"

clrs_status clrs_opencl_describe(const clrs_device *device, const clrs_operand *operand, clrs_buffer_facts *facts);
clrs_status clrs_opencl_allocate(clrs_device *device, size_t bytes, void **buffer);
void clrs_opencl_release(clrs_device *device, void *buffer);
clrs_status clrs_opencl_transfer(clrs_device *device, void *queue, const clrs_transfer *transfer);
clrs_status clrs_opencl_wrap(clrs_device *device, void *queue, void *host, size_t bytes, bool is_written,
                             void **buffer);

#endif
