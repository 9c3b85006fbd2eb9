/* Building OpenCL programs, for the table of lib/device/device.h. */
#ifndef CLRS_LIB_DEVICE_OPENCL_KERNELS_H
#define CLRS_LIB_DEVICE_OPENCL_KERNELS_H

#include "lib/base/lock.h"
#include "lib/device/opencl/state.h"

typedef struct clrs_opencl_kernel {
    cl_program program;
    cl_kernel kernel;
    clrs_lock lock; /* held from a launch's first argument to its enqueue */
} clrs_opencl_kernel;

clrs_status clrs_opencl_compile(clrs_device *device, const clrs_variant *variant, const char *source,
                                clrs_built_kernel *kernel);
unsigned char *clrs_opencl_save(clrs_device *device, const clrs_built_kernel *kernel, size_t *size);
bool clrs_opencl_load(clrs_device *device, const clrs_variant *variant, clrs_bytes binary, clrs_built_kernel *kernel);
void clrs_opencl_unload(clrs_device *device, const clrs_built_kernel *kernel);

#endif
