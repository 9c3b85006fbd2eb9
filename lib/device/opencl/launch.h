/* Enqueues the passes of a plan, with the temporary memory that they need. */
#ifndef CLRS_LIB_DEVICE_OPENCL_LAUNCH_H
#define CLRS_LIB_DEVICE_OPENCL_LAUNCH_H

#include "lib/device/opencl/state.h"

clrs_status clrs_opencl_launch(clrs_device *device, void *queue, const clrs_plan *plan,
                               const clrs_built_kernel *kernels);

#endif
