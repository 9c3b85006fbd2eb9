/* Enqueues a plan on a stream. Nothing is kept from one job to the next: each takes its scratch memory in stream order
 * and gives it back so. That is all that threads, streams and graphs need to be safe from each other. */
#pragma once

#include "lib/device/cuda/state.h"

clrs_status clrs_cuda_launch(clrs_device *device, void *queue, const clrs_plan *plan, const clrs_built_kernel *kernels);
