/* Runs a job in one piece, on buffers that are made over the caller's own memory. On a device that shares the host's
 * memory, nothing is copied. */
#ifndef CLRS_LIB_HOST_WHOLE_H
#define CLRS_LIB_HOST_WHOLE_H

#include "lib/host/places.h"
#include "lib/host/runner.h"

/* Enqueues the job that `state` describes, with its operands at these boxes, which are all in buffers. */
typedef clrs_status clrs_job_starter(void *state, const clrs_box *boxes, cl_command_queue queue, cl_event *event);

/* Whether buffers can be made over the job's host memory at all. */
bool clrs_can_run_whole(const clrs_host_link *link, const clrs_places *places);

/* Whether that needs no copy and leaves the device room to work, so that it is better than chunks. */
bool clrs_should_run_whole(const clrs_host_link *link, const clrs_places *places);

clrs_status clrs_run_whole(const clrs_runner *runner, const clrs_places *places, clrs_job_starter *start, void *state);

/* Whether clrs_run_whole failed for the size of a buffer, such as its scratch memory, so that chunks may succeed. Such
 * a failure comes before anything is written. */
bool clrs_was_too_large(clrs_status status);

#endif
