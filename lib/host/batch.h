/* clrs_run: checks a job whose views may be host memory, and runs it in place or in chunks. */
#pragma once

#include "lib/host/chunks.h"

clrs_status clrs_run_batch(const clrs_runner *runner, clrs_spare_chunks *spare, clrs_operation operation,
                           const clrs_job *job);
