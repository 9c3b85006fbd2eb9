/* Scratch memory: device memory that jobs borrow, and that the handle keeps between them. For the bounds on how much it
 * keeps, see docs/guarantees.md. */
#pragma once

#include "lib/base/lock.h"
#include "lib/device/opencl/calls.h"
#include "lib/plan/plan.h"

/* A pool keeps this many sets, and beyond those one for each queue that is busy. */
enum { CLRS_KEPT_SETS = 4 };

/* A set of buffers, which one job has at a time. */
typedef struct clrs_scratch {
    cl_mem buffers[CLRS_MAX_SCRATCH];
    cl_event last_use; /* the borrower's first command must wait for this, if there is one */

    /* The rest is the pool's. */
    size_t sizes[CLRS_MAX_SCRATCH];
    cl_ulong greatest_need; /* in bytes, of any one job that has had the set */
    cl_command_queue queue; /* of the last use */
    bool may_follow;        /* a later job on that queue can wait for the last use with no risk of deadlock */
    struct clrs_scratch *next;
} clrs_scratch;

/* A set is either in the pool's list or with one thread that is enqueueing a job. */
typedef struct clrs_scratch_pool {
    cl_context context;
    cl_mem_flags flags; /* of every buffer */
    clrs_lock lock;
    clrs_scratch *sets; /* the most recently used first */
} clrs_scratch_pool;

void clrs_scratch_pool_init(clrs_scratch_pool *pool, cl_context context);

/* OpenCL keeps the buffers until the commands that use them have completed. */
void clrs_scratch_pool_destroy(clrs_scratch_pool *pool);

/* Lends a job with this queue and wait list a set whose first `count` buffers have at least these sizes, and have been
 * allocated on the device. */
clrs_status clrs_scratch_borrow(clrs_scratch_pool *pool, cl_command_queue queue, cl_uint wait_count,
                                const cl_event *wait_list, const size_t *sizes, unsigned count, clrs_scratch **scratch);

/* Takes over one reference to `last_use`, which is NULL if the job failed half-way: then the set is freed. */
void clrs_scratch_return(clrs_scratch_pool *pool, clrs_scratch *scratch, cl_command_queue queue, cl_event last_use,
                         bool may_follow);
