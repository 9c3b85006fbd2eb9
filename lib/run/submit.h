/* What is done with a task of whatever kind, on a device of whatever kind: check its memory, plan, build and launch. */
#pragma once

#include "lib/program/programs.h"

/* A device with the programs that have been built for it. */
typedef struct clrs_runner {
    clrs_device *device;
    clrs_programs *programs;
} clrs_runner;

/* A task of either kind, which can be moved to other memory by changing its operands. */
typedef struct clrs_work {
    clrs_planner *planner;
    const void *task; /* NULL if there is nothing to do */
    clrs_operand *operands;
    unsigned count;
    bool is_captured; /* it is recorded to run later, as in a CUDA graph */
} clrs_work;

/* Refuses an operand that is not in the device's space, unless it is host memory and that is allowed. */
clrs_status clrs_check_spaces(const clrs_device *device, const clrs_work *work, bool allows_host);

/* Refuses those too that leave their buffers, overlap or are misaligned, and completes the others. */
clrs_status clrs_check_memory(const clrs_device *device, const clrs_work *work, bool allows_host);

/* Enqueues work whose memory has been checked, and is all in the device's space. */
clrs_status clrs_submit(const clrs_runner *runner, const clrs_work *work, void *queue);

/* Builds every program that the task could need, and describes the main one. `info` may be NULL. */
clrs_status clrs_build_ahead(const clrs_runner *runner, const clrs_work *work, clrs_info *info);
