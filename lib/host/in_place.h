/* Runs a job in one piece and waits for it, with no copy of the caller's memory. */
#pragma once

#include "lib/run/submit.h"

/* Whether the work has operands in host memory that the device cannot be given as they are. */
bool clrs_needs_transfers(const clrs_device *device, const clrs_work *work);

/* Whether the device can work on all the operands where they lie, and has memory to spare for that. */
bool clrs_can_run_in_place(const clrs_device *device, const clrs_work *work);

/* CLRS_UNSUPPORTED comes before anything is written, so chunks may yet succeed. The operands are left as they were. */
clrs_status clrs_run_in_place(const clrs_runner *runner, const clrs_work *work);
