/* The host's side of clsrc/robust/job.cl, for every family of robust statistics. Their buffers are clrs_job_buffers. */
#pragma once

#include "clsrc/robust/parameters.h"
#include "lib/plan/job.h"

typedef struct clrs_robust_constants {
#define CONSTANT CLRS_CONSTANT_FIELD
#include "clsrc/robust/constants.inc"
} clrs_robust_constants;

extern const clrs_constant clrs_robust_table[];

/* Refuses a task whose arithmetic the device lacks. */
clrs_status clrs_check_doubles(const clrs_task *task, const clrs_profile *profile);

clrs_robust_constants clrs_task_robust_constants(const clrs_task *task, const clrs_profile *profile);
robust_numbers clrs_robust_numbers(const clrs_task *task, const clrs_job_constants *constants);
