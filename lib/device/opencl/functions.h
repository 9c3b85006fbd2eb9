/* OpenCL's functions for the table of lib/device/device.h, by the file that has them. */
#pragma once

#include "lib/device/opencl/state.h"

/* ---- kernels.c ---- */

typedef struct clrs_opencl_kernel {
    cl_program program;
    cl_kernel kernel;
    clrs_lock lock; /* held from a launch's first argument to its enqueue */
} clrs_opencl_kernel;

clrs_status clrs_opencl_compile(clrs_device *device, const clrs_variant *variant, const char *source,
                                clrs_built_kernel *kernel);
unsigned char *clrs_opencl_save(clrs_device *device, const clrs_built_kernel *kernel, size_t *size);
bool clrs_opencl_load(clrs_device *device, const clrs_variant *variant, clrs_bytes binary, clrs_built_kernel *kernel);
void clrs_opencl_unload(const clrs_built_kernel *kernel);

/* ---- launch.c ---- */

clrs_status clrs_opencl_launch(clrs_device *device, void *queue, const clrs_plan *plan,
                               const clrs_built_kernel *kernels);

/* ---- memory.c ---- */

clrs_status clrs_opencl_describe(const clrs_device *device, const clrs_operand *operand, clrs_buffer_facts *facts);
clrs_status clrs_opencl_allocate(clrs_device *device, size_t bytes, void **buffer);
void clrs_opencl_release(clrs_device *device, void *buffer);
clrs_status clrs_opencl_transfer(clrs_device *device, void *queue, const clrs_transfer *transfer);
clrs_status clrs_opencl_wrap(clrs_device *device, void *queue, void *host, size_t bytes, bool is_written,
                             void **buffer);

/* ---- series.c ---- */

/* Makes the queue at its first use, so a handle that only enqueues has none. */
clrs_status clrs_own_queue(clrs_opencl_device *device, unsigned number, cl_command_queue *queue);

clrs_status clrs_opencl_begin(clrs_device *device, unsigned queue_number, void **queue);
clrs_status clrs_opencl_finish(clrs_device *device, void *queue, clrs_status status);
