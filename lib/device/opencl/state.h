/* What an OpenCL device and its queues hold. */
#pragma once

#include <stdatomic.h>

#include "lib/device/device.h"
#include "lib/device/opencl/names.h"
#include "lib/device/opencl/scratch.h"
#include "lib/device/opencl/tables.h"

/* Warnings are off because some drivers print them to the host program's standard error. */
#define CLRS_BUILD_OPTIONS "-cl-std=CL1.2 -w"

typedef struct clrs_opencl_device {
    clrs_device base;
    cl_context context;
    cl_device_id id;
    clrs_opencl_names names;
    char *identity;
    bool is_pocl;
    bool is_tested; /* the library's own tests are run on this driver */

    /* Whether the order of a queue is enough between a job's commands. Other drivers get a chain of events, which costs
     * time on the device: Apple's is reported to let a command overtake a fill that has no event, and AMD's marks only
     * the command that failed. */
    bool trusts_queue_order;

    const char *(*options_for)(const clrs_variant *variant); /* set by tests, in place of CLRS_BUILD_OPTIONS */

    clrs_scratch_pool scratch;
    clrs_tables tables;
    _Atomic(cl_command_queue) queues[CLRS_FIRST_CHUNK_QUEUE + CLRS_CHUNK_QUEUES]; /* NULL until they are needed */
} clrs_opencl_device;

static inline clrs_opencl_device *clrs_as_opencl(clrs_device *device)
{
    return (clrs_opencl_device *)device;
}

/* A pass and a fill for each scratch buffer, and two commands each way for each operand. */
enum { CLRS_MOST_COMMANDS = CLRS_MAX_PASSES + CLRS_MAX_SCRATCH + 4 * CLRS_MAX_OPERANDS };

/* The events of a series of commands that the library waits for itself, and the buffers that it made over host memory.
 */
typedef struct clrs_series {
    unsigned event_count, wrapped_count;
    cl_event events[CLRS_MOST_COMMANDS];
    struct clrs_wrapped {
        cl_mem buffer;
        size_t written_bytes;
    } wrapped[CLRS_MAX_OPERANDS];
} clrs_series;

/* The `queue` of lib/device/device.h: the arguments that a job has in common with any clEnqueue call. */
typedef struct clrs_opencl_queue {
    cl_command_queue queue;
    cl_uint wait_count; /* of the next command */
    const cl_event *wait_list;
    cl_event *event;     /* the caller's, or NULL */
    clrs_series *series; /* NULL on a queue of the caller's */
} clrs_opencl_queue;

/* Adds the command that was just enqueued to the series, and makes the next one wait for it. So a failure is passed on
 * by any driver, and stale data never reaches the caller's memory. */
static inline void clrs_add_to_series(clrs_opencl_queue *to, cl_event event)
{
    to->wait_count = 1;
    to->wait_list = &to->series->events[to->series->event_count];
    to->series->events[to->series->event_count++] = event;
}
