/* The code that this process has loaded into the driver. None is ever unloaded: that would wait for the GPU, and a
 * graph may launch a kernel long after its handle has gone. So that handles can come and go without memory growing,
 * the same bytes are loaded only once, for all handles and GPUs. */
#pragma once

#include "lib/base/bytes.h"
#include "lib/device/cuda/calls.h"

typedef struct clrs_cuda_function {
    void *function;   /* in the context that was current */
    clrs_bytes image; /* a copy, which lasts as long as the process */
} clrs_cuda_function;

/* Loads the kernel of this name from a CUBIN, or from PTX with its final 0, into the current context. */
clrs_status clrs_cuda_load_function(clrs_bytes image, const char *name, clrs_cuda_function *loaded);
