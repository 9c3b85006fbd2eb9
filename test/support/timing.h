/* Timing whole calls by the host's clock. All times are in milliseconds. */
#pragma once

#include "test/support/device.h"

double now_ms(void);

/* Sorts `samples` and returns the middle one. */
double median_of(double *samples, size_t count);

/* What one call of `enqueue(argument)` takes until the device's queue has finished it: after a warm-up, the median of
 * 7 samples (3 where a call is slow). A sample of quick calls is several back to back, so waiting does not count. */
double time_ms(const test_device *device, void (*enqueue)(void *), void *argument);

/* The same for one launch, as by device_launch, of a kernel whose arguments are set. */
double time_kernel_ms(const test_device *device, cl_kernel kernel, size_t items, size_t group);

/* The faster of clEnqueueCopyBuffer and an int4 copy kernel, over the first `bytes` bytes of two buffers. */
double time_copy_ms(const test_device *device, cl_mem from, cl_mem to, size_t bytes);

/* The same without a build in each call: for copy_kernel's result, which the caller releases. With a NULL
 * kernel, as under CUDA, only the driver's copy is timed. */
cl_kernel copy_kernel(const test_device *device);
double time_copy_with_ms(const test_device *device, cl_kernel kernel, cl_mem from, cl_mem to, size_t bytes);
