/* For both C and OpenCL C: the parameters of a CPU's counting sort. */
#pragma once

#include "clsrc/common/job_parameters.h"

/* A histogram has a counter for each key that there can be. */
#define BUCKETS_FOR(key_size) (1u << 8 * (key_size))

/* `counters` has a histogram for each work-group. Where arrays are cut into parts, one launch first fills `histograms`
 * with one for each part of each array. */
#define CPU_COUNTING_BUFFERS BUFFER(counters) BUFFER(histograms)

typedef struct cpu_counting_numbers {
    job_numbers job;
    number_t options; /* see clsrc/common/options.h */
    number_t parts;
    number_t only_counts;
} cpu_counting_numbers;
