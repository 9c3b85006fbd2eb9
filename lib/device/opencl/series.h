/* The device's own queues, and the series of commands that clrs_run waits for on them. */
#ifndef CLRS_LIB_DEVICE_OPENCL_SERIES_H
#define CLRS_LIB_DEVICE_OPENCL_SERIES_H

#include "lib/device/opencl/state.h"

/* Makes the queue at its first use, so a handle that only enqueues has none. */
clrs_status clrs_own_queue(clrs_opencl_device *device, unsigned number, cl_command_queue *queue);

clrs_status clrs_opencl_begin(clrs_device *device, unsigned queue_number, void **queue);
clrs_status clrs_opencl_finish(clrs_device *device, void *queue, clrs_status status);

#endif
