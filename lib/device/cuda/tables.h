/* A plan's table reaches the GPU as the argument of a small kernel, which writes it to the job's scratch memory. The
 * driver copies arguments at the launch, also into a graph. A copy from host memory might wait for the stream, and a
 * graph would read that memory again at every replay. */
#pragma once

#include "lib/device/cuda/state.h"

/* The caller of each has entered the device. */
clrs_status clrs_cuda_load_table_writer(clrs_cuda_device *device);

/* `to` has space for `size` bytes rounded up to whole words of 4. */
clrs_status clrs_cuda_write_table(const clrs_cuda_device *device, void *stream, unsigned char *to, const void *table,
                                  size_t size);
