/* What clrs is timed beside. */
#pragma once

#include "test/bench/workload.h"

typedef enum baseline { INSERTION, BUBBLE, QUICKSELECT, QSORT, BASELINES } baseline;

extern const char *const baseline_names[BASELINES];

bool baseline_applies(baseline which, const bench_case *c, const test_device *device);

/* The kernel of any baseline but QSORT, for the caller to release. */
cl_kernel baseline_kernel(baseline which, const bench_case *c, const test_device *device);

/* Times such a kernel, which leaves its result in the workload's output. */
double baseline_time_kernel(cl_kernel kernel, const workload *w);

/* Times qsort on each array of a host copy of the keys, with a thread for each compute unit. */
double baseline_time_qsort(const workload *w);
