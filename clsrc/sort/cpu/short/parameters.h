/* For both C and OpenCL C: the parameters of a CPU's short and medium kernels, whose buffers are the job's. */
#pragma once

#include "clsrc/common/job_parameters.h"

typedef struct cpu_short_numbers {
    job_numbers job;
    number_t options; /* see clsrc/common/options.h */
} cpu_short_numbers;
