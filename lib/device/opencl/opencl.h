/* OpenCL devices: finding and opening them. */
#pragma once

#include "lib/device/opencl/state.h"

/* A device of the caller's context, which it retains. */
clrs_status clrs_open_opencl(cl_context context, cl_device_id id, clrs_device **device);

/* NULL for a device of another kind. */
clrs_opencl_device *clrs_opencl_of(clrs_device *device);

/* Refuses a queue that is not of this device, and a wait list at odds with its count. */
clrs_status clrs_check_queue(const clrs_opencl_device *device, const clrs_opencl_queue *to);
