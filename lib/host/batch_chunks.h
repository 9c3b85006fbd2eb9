/* Cuts a batch into chunks of whole arrays: several whole groups, or a part of one. */
#pragma once

#include "lib/host/chunks.h"
#include "lib/host/segments.h"

/* The work is a clrs_task's. `segments` is NULL unless offsets cut up host memory, and then their least begin is 0. */
clrs_status clrs_run_batch_in_chunks(const clrs_runner *runner, clrs_spare_chunks *spare, const clrs_work *work,
                                     const clrs_segments *segments);
