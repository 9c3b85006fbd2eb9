/* Stands between the library and both the allocator and the driver, through the linker's --wrap. It counts what is
 * alive, fails calls on demand, and makes the driver look like another. It sees the tests' own calls too. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

#include "clrs.h"

typedef struct spy_counts {
    atomic_long blocks;       /* of host memory, alive */
    atomic_long references;   /* to OpenCL objects, alive */
    atomic_long sources;      /* programs ever made from source */
    atomic_long binaries;     /* binaries ever handed to the driver */
    atomic_long buffers;      /* ever made */
    atomic_long buffer_bytes; /* in those that have not been released */
    atomic_long lent_bytes;   /* of host memory that writable buffers were ever made over */
    atomic_long launches;     /* of kernels, ever, that the driver accepted */
    atomic_long transfers;    /* reads and writes of buffers, ever */
    atomic_long bare_fills;   /* ever enqueued without an event */
    atomic_size_t last_grid;  /* work-items in the latest */
} spy_counts;

extern spy_counts spy_count;

/* The answer to a query of the device or the platform. */
typedef struct spy_answer {
    cl_uint name;
    const void *value;
    size_t size;
} spy_answer;

/* All zeros for the driver as it is. Change it only while no other thread is in the library. */
typedef struct spy_disguise {
    spy_answer answers[2];
    size_t kernel_group_limit; /* a lower CL_KERNEL_WORK_GROUP_SIZE, which launches are held to */
    size_t buffer_limit;       /* a lower CL_DEVICE_MAX_MEM_ALLOC_SIZE, which only clCreateBuffer reveals */
    const char *prologue;      /* put before every program's source */
    void (*before_build)(void);
    bool refuses_binaries; /* through binary_status alone */
    bool refuses_buffers;
    unsigned busy_devices; /* so many attempts to make a context fail, as in NVIDIA's exclusive mode */
    bool works_on_copies;  /* of host memory, which only a map brings up to date, as PoCL's remote driver does */
    bool pins_for_writing; /* refuses read-only host memory that the host may write, as Intel's integrated GPUs do */

    /* The transfer or kernel of this number, from 1, is accepted but fails. As on AMD's driver, the others of its queue
     * still run, unless they wait for its event. It counts down. */
    long failing_command;
} spy_disguise;

extern spy_disguise spy_driver;

/* This thread's next `successes` calls that can fail go through, and the one after fails. If `lasting`, so do all
 * later ones. Unless CLRS_TEST_THOROUGH is set, only the first two calls from each place in the code are counted. */
void spy_fail_after(long successes, bool lasting);

/* Ends that. Gives the name of the first call that was failed, or NULL if it never came to one. */
const char *spy_stop_failing(void);

/* Whether a call to this function has ever been failed. */
bool spy_has_failed(const char *call);
