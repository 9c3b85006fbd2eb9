/* clrs_run_filter: checks a filter whose grids may be host memory, and runs it in place or in chunks. A chunk is a run
 * of slices along axis 0, whose input has a halo of the slices that its windows reach. */
#ifndef CLRS_LIB_HOST_FILTER_H
#define CLRS_LIB_HOST_FILTER_H

#include "lib/host/chunks.h"

clrs_status clrs_run_host_filter(const clrs_runner *runner, clrs_spare_chunks *spare, const clrs_filter_job *job);

#endif
