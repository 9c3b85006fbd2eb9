/* The host's side of clsrc/common/job.cl: the constants and arguments that describe a clrs_task to a kernel of any
 * family. */
#pragma once

#include "clsrc/common/job_parameters.h"
#include "lib/job/task.h"
#include "lib/plan/plan.h"

typedef struct clrs_job_constants {
#define CONSTANT CLRS_CONSTANT_FIELD
#include "clsrc/common/job_constants.inc"
} clrs_job_constants;

extern const clrs_constant clrs_job_table[];

/* With the task's type, direction and kind of median, and stable words if it has values or indices. */
clrs_base_constants clrs_task_base_constants(const clrs_task *task, const clrs_profile *profile);

/* For a kernel that takes any length and layout, and moves each value as one part. */
clrs_job_constants clrs_task_job_constants(const clrs_task *task);

/* Cuts the values into the largest equal parts of at most `most_bytes`, or else of 4 bytes. */
void clrs_choose_value_parts(clrs_job_constants *constants, unsigned most_bytes);

job_buffers clrs_job_buffers(const clrs_task *task);
job_numbers clrs_job_numbers(const clrs_task *task, const clrs_job_constants *constants);
