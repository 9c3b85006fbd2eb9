/* What the timed studies share. As in test/support/, whatever fails says why and ends the program. */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "clrs.h"
#include "clrs_gen.h"
#include "examples/studies/kernels.h"
#include "test/support/random.h"
#include "test/support/timing.h"

/* The work-group size of the studies' kernels, and a divisor of their numbers of work-items. */
enum { GROUP = 128 };

/* Where the host would take too long, it checks one result in this many. */
enum { SAMPLE = 251 };

/* Opens the device, and prints its name and `title`. */
test_device study_open(const char *title);

void clrs_must(clrs_status status);

/* Builds the kernel `name` of `source`, with generated code spliced in before it unless `generated` is NULL. */
cl_kernel study_kernel(const test_device *device, const clrs_gen_options *generated, const char *source,
                       const char *build_options, const char *name);

/* Times one launch over `items`, and reads the first `bytes` of `out`. It is cleared first, so that what an earlier
 * kernel wrote cannot pass a check. */
double study_time_kernel(const test_device *device, cl_kernel kernel, size_t items, cl_mem out, size_t bytes,
                         void *result);

/* clrs_sort_small, clrs_median_small and so on. */
typedef clrs_status operation(clrs_handle *, cl_command_queue, const clrs_job *, cl_uint, const cl_event *, cl_event *);

double study_time_job(const test_device *device, clrs_handle *clrs, operation *run, const clrs_job *job);

void study_clear(const test_device *device, cl_mem buffer, size_t bytes);
void study_release(size_t count, const cl_mem *buffers);

/* Ends a row of a table with the private memory, which only a GPU's driver reports truthfully. */
void study_end_row(const test_device *device, cl_ulong private_bytes);

/* For qsort. Floats that are not negative sort like their bits, so it serves for those too. */
int compare_uints(const void *a, const void *b);
