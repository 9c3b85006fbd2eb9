/* Opens a CUDA device. */
#pragma once

#include "lib/device/cuda/state.h"

clrs_status clrs_open_cuda(int ordinal, clrs_device **device);

/* NULL for a device of another kind. */
clrs_cuda_device *clrs_cuda_of(clrs_device *device);

/* Whether work on the stream goes into a graph, and is not run. */
clrs_status clrs_cuda_ask_capture(const clrs_cuda_device *device, void *stream, bool *is_captured);
