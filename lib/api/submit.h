/* What every public operation does with its task, of whatever kind: plan, build and launch. */
#ifndef CLRS_LIB_API_SUBMIT_H
#define CLRS_LIB_API_SUBMIT_H

#include "lib/run/launch.h"

/* Refuses a NULL handle, a queue that is not of its device, and a wait list at odds with its count. */
clrs_status clrs_check_destination(const clrs_handle *handle, const clrs_destination *to);

/* Enqueues the task, whose operands have been checked against their buffers. A NULL `task` has nothing to do, and still
 * gets its event. */
clrs_status clrs_submit(clrs_handle *handle, clrs_planner *planner, const void *task, const clrs_destination *to);

/* Refuses a NULL handle, and an `info` that is neither NULL nor set up. */
clrs_status clrs_check_preparation(const clrs_handle *handle, const clrs_info *info);

/* Builds every program that the task could need, and describes the main one. A NULL `task` needs none. */
clrs_status clrs_build_ahead(clrs_handle *handle, clrs_planner *planner, const void *task, clrs_info *info);

#endif
