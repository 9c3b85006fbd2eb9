/* clrs_filter_job -> filter task: a filter whose fields make sense together, with its grids spelled out as operands. */
#pragma once

#include "lib/job/task.h"

#define CLRS_MAX_WINDOW ((size_t)1 << 20) /* keys in a window's box */

enum { CLRS_FILTER_IN, CLRS_FILTER_OUT, CLRS_FILTER_MASK, CLRS_FILTER_MASK_OUT, CLRS_FILTER_OPERANDS };

/* Planners take the extents from the operands, never from the job's shape, and inputs and outputs need not have the
 * same ones. So a task can also describe some slices of a larger filter, whose input has a halo that its output lacks.
 */
typedef struct clrs_filter_task {
    clrs_filter_job job; /* `footprint` is NULL if it leaves nothing out, and `result_type` is never 0 */
    size_t keys;         /* in a window, without those that the footprint leaves out */
    uint64_t fill;       /* the bits of the job's fill */
    uint64_t nodata;     /* likewise. A NaN for `nodata` has become `skip_nan`. */

    /* The window of output i begins at input i + first. The border applies to whatever is outside the input's operand.
     * On an axis whose window is 1, this is 0 and the operands have the same extent. */
    ptrdiff_t first[CLRS_MAX_AXES];

    bool is_empty;      /* there is nothing to do, and no operands */
    bool is_open_ended; /* the kernel must not depend on the extent of axis 0, which varies from one task to the next */
    clrs_operand operands[CLRS_FILTER_OPERANDS]; /* with the job's axes, in its order */
} clrs_filter_task;

/* Checks all that can be checked without looking at a buffer. With `is_ahead`, the keys and their output may have no
 * memory. */
clrs_status clrs_make_filter_task(const clrs_filter_job *given, bool is_ahead, clrs_filter_task *task);

/* Whether a task is a median over a sliding view, where each array is the one before moved on by an element. */
bool clrs_is_running_median(const clrs_task *task);

/* The filter that such a task amounts to. */
void clrs_filter_of_running_median(const clrs_task *median, clrs_filter_task *filter);
