/* What clrs.h says of a job's bounds and overlaps, worked out byte by byte, for buffers of the mock driver. */
#pragma once

#include "clrs.h"

/* Aborts if `status` is a wrong answer to `job`, on a device whose kernels can index buffers of `reach` bytes.
 * Overlap is judged in buffers of up to ORACLE_BYTES. */
void oracle_judge(clrs_operation operation, const clrs_job *job, size_t reach, clrs_status status);

enum { ORACLE_BYTES = 4096 };

/* Bytes in a key of `type`, or 0 if there is no such type. */
size_t oracle_type_size(clrs_type type);
void oracle_judge_filter(const clrs_filter_job *job, size_t reach, clrs_status status);
