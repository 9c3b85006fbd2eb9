/* The functions of lib/device/device.h that make kernels. A kernel's `object` is a clrs_cuda_function. */
#pragma once

#include "lib/device/cuda/modules.h"
#include "lib/device/cuda/state.h"

clrs_status clrs_cuda_compile(clrs_device *device, const clrs_variant *variant, const char *source,
                              clrs_built_kernel *kernel);
unsigned char *clrs_cuda_save(clrs_device *device, const clrs_built_kernel *kernel, size_t *size);
bool clrs_cuda_load(clrs_device *device, const clrs_variant *variant, clrs_bytes binary, clrs_built_kernel *kernel);
void clrs_cuda_unload(const clrs_built_kernel *kernel);
