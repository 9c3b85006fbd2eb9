/* The general variants of a CPU's kernels, which take much of a job as options: see clsrc/common/options.h. */
#pragma once

#include "lib/plan/job.h"

/* For a list of options: moves a field of `options` to its bits of `number`. */
#define CLRS_PUT_OPTION(name, first, bits) number |= options.name << (first);

/* Turns a task's constants into those of the general variant that takes it, with any lengths and outputs. */
void clrs_generalise(clrs_base_constants *base, clrs_job_constants *job);

/* The task's options, as one number. */
uint32_t clrs_job_options(const clrs_task *task);

/* As clrs_job_numbers, for a variant that may be general. */
job_numbers clrs_cpu_job_numbers(const clrs_task *task, const clrs_base_constants *base, const clrs_job_constants *job);
