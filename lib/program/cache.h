/* The disk cache: a device's binaries, kept in `folder` by their source and the device's identity. A failure here only
 * costs a build, so none is reported. */
#pragma once

#include "lib/device/device.h"

bool clrs_cache_load(const char *folder, clrs_device *device, const clrs_variant *variant, const char *source,
                     clrs_built_kernel *kernel);

/* Stores a kernel that was just compiled from `source`, and keeps the folder within its limit. */
void clrs_cache_store(const char *folder, clrs_device *device, const char *source, const clrs_built_kernel *kernel);
