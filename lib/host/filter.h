/* clrs_run_filter: checks a filter whose grids may be host memory, and runs it in place or in chunks. A chunk is a run
 * of slices along axis 0, whose input has a halo of the slices that its windows reach. */
#pragma once

#include "lib/host/chunks.h"

clrs_status clrs_run_host_filter(const clrs_runner *runner, clrs_spare_chunks *spare, const clrs_filter_job *job);
