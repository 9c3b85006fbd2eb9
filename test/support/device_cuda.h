/* CUDA's first GPU as a test_device, so that the random jobs and the benchmark run on its pointers and a stream. */
#pragma once

#include "clrs_cuda.h"
#include "test/support/device.h"

/* One may be open at a time. Its context is current on the calling thread until it is closed. */
test_device cuda_open(void);
void cuda_close(test_device *device);

/* The job, with the memory that each of its `buffer`s stands for in that buffer's place. */
clrs_job cuda_job(const clrs_job *job);
clrs_filter_job cuda_filter_job(const clrs_filter_job *job);
