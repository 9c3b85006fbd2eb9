/* Where the jobs of one call go: to a handle, for host memory, to a CUDA stream or to an OpenCL queue. */
#ifndef CLRS_PYTHON_NATIVE_TARGET_H
#define CLRS_PYTHON_NATIVE_TARGET_H

#include "python/native/call.h"

#include <clrs.h>
#include <clrs_cuda.h>

typedef struct target {
    clrs_handle *handle;
    library_call call;
    bool needs_driver;
    size_t submitted;

    bool is_cuda;
    void *stream;
    clrs_cuda_allocator allocator;
    PyObject *allocate; /* the allocator's function, or NULL for the handle's pool */
    PyObject *scratch;  /* what that last returned */

    cl_command_queue queue; /* NULL for any other target, which leaves the rest unused */
    PyObject *awaited;
    cl_uint wait_count;
    cl_event *events;     /* those to wait for, and then one for each job */
    PyObject *event_list; /* gets the latter */
} target;

/* Reads a Target, as in _native.pyi. Returns false with an exception. */
bool read_target(PyObject *object, target *result);

bool is_cuda_target(PyObject *object);

/* Whether jobs are complete when they have been submitted. */
bool is_host_memory(const target *to);

/* Releases the GIL, for at most `jobs` submissions. Returns false with an exception. */
bool begin_jobs(target *to, size_t jobs);

clrs_status submit_job(target *to, clrs_operation operation, const clrs_job *job);
clrs_status submit_filter(target *to, const clrs_filter_job *job);

/* Takes the GIL back. Returns True, or NULL with an exception. */
PyObject *end_jobs(target *to, clrs_status status);

#endif
