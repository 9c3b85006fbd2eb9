/* job -> task. A task is a job whose fields make sense together, with its defaults filled in and its views spelled out
 * as operands. */
#pragma once

#include "lib/job/operand.h"
#include "lib/job/role.h"

/* The axes of a task's operands. */
enum { CLRS_ELEMENT_AXIS, CLRS_ARRAY_AXIS, CLRS_GROUP_AXIS, CLRS_BATCH_AXES };

typedef struct clrs_task {
    clrs_operation operation; /* an argsort is a CLRS_SORT here */
    clrs_job job;
    clrs_ragged ragged;
    bool finds_middle; /* a median with indices is a CLRS_SELECT of one rank, which each array's NaNs decide */
    bool is_empty;     /* there is nothing to do, and no operands */
    clrs_operand operands[CLRS_ROLES]; /* in place, the outputs are copies of the inputs */
} clrs_task;

/* Checks all that can be checked without looking at a buffer. With `for_any_count`, a count of 0 is like any other. */
clrs_status clrs_make_task(clrs_operation operation, const clrs_job *job, bool for_any_count, clrs_task *task);

static inline bool clrs_has(const clrs_task *task, clrs_role role)
{
    return clrs_is_present(&task->operands[role]);
}

/* Whether a mask or `nodata` may leave keys out. A `nodata` that is NaN has become `skip_nan`. */
static inline bool clrs_has_absent_keys(const clrs_task *task)
{
    return clrs_has(task, CLRS_MASK) || task->job.nodata;
}

/* Whether the task is for quantiles that are taken from a sorted copy of the keys, on any device. */
static inline bool clrs_sorts_for_quantiles(const clrs_task *task)
{
    return task->operation == CLRS_QUANTILE && (clrs_has(task, CLRS_WEIGHTS) || task->job.k > CLRS_MAX_QUANTILES);
}

/* The length beyond which an array is skipped, whatever the buffers are. */
size_t clrs_length_bound(const clrs_task *task);

/* The greatest offset, or without offsets the greatest length, that stays inside every buffer. The operands must have
 * passed clrs_check_buffers. */
size_t clrs_limit_of(const clrs_task *task);

/* The most keys that one array can have. Planners never read an offset, so this is the length's bound, or
 * else follows from the buffers' sizes. */
size_t clrs_longest_array(const clrs_task *task);
