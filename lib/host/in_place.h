/* Runs a job in one piece and waits for it, with no copy of the caller's memory. */
#pragma once

#include "lib/run/submit.h"

/* Whether the job was run, or has failed for good; `*status` then says which. Otherwise nothing is written, the
 * operands are as they were, and the job must go in chunks. */
bool clrs_try_in_place(const clrs_runner *runner, const clrs_work *work, clrs_status *status);
