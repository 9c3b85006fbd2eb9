/* OpenCL plumbing for the tests, the benchmark and the timed studies. It needs no cmocka.
 * Whatever fails here says why on standard error and ends the program with status 1. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "clrs.h"
#include "gen/common/text.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

_Noreturn void die(const char *format, ...) CLRS_PRINTF(1, 2);

/* Dies unless `call` gives CL_SUCCESS. */
#define CL_MUST(call) cl_must((call), #call)
void cl_must(cl_int status, const char *what);

/* calloc that never gives NULL. */
void *must_calloc(size_t count, size_t size) __attribute__((returns_nonnull));

typedef struct test_device {
    cl_device_id id;
    cl_context context;
    cl_command_queue queue; /* in order */
    bool is_gpu;
    unsigned compute_units;
    cl_ulong buffer_bytes; /* in the largest buffer */
    char name[256];
    char driver[768]; /* the platform's name and the driver's version */
} test_device;

/* The device and context that clrs_open gives by default, with a queue. */
test_device device_open(void);
void device_close(test_device *device);

/* Prints the name of every device of every platform, one a line. */
void device_list(void);

/* A read-write buffer, filled from `data` unless that is NULL. */
cl_mem device_buffer(const test_device *device, size_t bytes, const void *data);

/* These wait for the queue. */
void device_read(const test_device *device, cl_mem buffer, size_t byte_offset, size_t bytes, void *data);
void device_write(const test_device *device, cl_mem buffer, size_t byte_offset, size_t bytes, const void *data);

/* Builds `source` as OpenCL C 1.2, with `options` unless NULL. A failure prints the build log. */
cl_program device_program(const test_device *device, const char *source, const char *options);

/* One kernel of such a program, which lives until the kernel is released. */
cl_kernel device_kernel(const test_device *device, const char *source, const char *options, const char *name);

/* `value` is an lvalue of the argument's own type. */
#define SET_ARG(kernel, index, value) CL_MUST(clSetKernelArg((kernel), (index), sizeof(value), &(value)))

/* Enqueues `items` work-items, rounded up to whole groups of `group`. With a `group` of 0 the driver chooses. */
void device_launch(const test_device *device, cl_kernel kernel, size_t items, size_t group);

cl_ulong device_private_bytes(const test_device *device, cl_kernel kernel);
