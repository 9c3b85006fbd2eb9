/* Finds OpenCL devices by name. */
#pragma once

#include "lib/device/opencl/state.h"

/* As clrs_list_devices. */
clrs_status clrs_list_opencl(cl_uint capacity, cl_device_id *devices, cl_uint *count);

/* Opens the first device that `wanted` names and that can be opened, in a context of its own. "" names a GPU, or else
 * any. `source` tells a message where the name came from. Where none can be opened, the status is
 * CLRS_DEVICE_NOT_FOUND, or CLRS_DEVICE_NOT_AVAILABLE or CLRS_UNSUPPORTED with the last one's reason. */
clrs_status clrs_search_opencl(const char *source, const char *wanted, clrs_device **device);

static inline bool clrs_is_no_device(clrs_status status)
{
    return status == CLRS_DEVICE_NOT_FOUND || status == CLRS_DEVICE_NOT_AVAILABLE || status == CLRS_UNSUPPORTED;
}
