/* A device for the tests, the benchmark and the timed studies: OpenCL's, or for a few functions CUDA's. No cmocka.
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
    const struct device_calls *calls; /* NULL for OpenCL */
    void *stream;                     /* CUDA's, in place of the next three */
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

/* ---- On either kind of device. Under CUDA, a cl_mem or a cl_kernel stands for an object of device_cuda.c. ---- */

/* A read-write buffer, filled from `data` unless that is NULL. */
cl_mem device_buffer(const test_device *device, size_t bytes, const void *data);

/* These wait for the queue. */
void device_read(const test_device *device, cl_mem buffer, size_t byte_offset, size_t bytes, void *data);
void device_write(const test_device *device, cl_mem buffer, size_t byte_offset, size_t bytes, const void *data);

void device_finish(const test_device *device);

/* A part of a buffer, which is released before the whole. Under OpenCL it must be aligned as a sub-buffer is. */
cl_mem device_part(const test_device *device, cl_mem whole, size_t byte_offset, size_t bytes);
void device_release(const test_device *device, cl_mem buffer);

/* Enqueues a copy of the first `bytes` bytes. */
void device_copy(const test_device *device, cl_mem from, cl_mem to, size_t bytes);

/* One kernel of a program as from device_program. CUDA takes no options, and only the plainest OpenCL C. */
cl_kernel device_kernel(const test_device *device, const char *source, const char *options, const char *name);
void device_release_kernel(const test_device *device, cl_kernel kernel);

/* The arguments of a kernel that takes a buffer and then up to four uints. */
typedef struct plain_arguments {
    cl_mem buffer;
    unsigned count;
    cl_uint numbers[4];
} plain_arguments;

/* Enqueues `items` work-items of such a kernel, a multiple of `group`. */
void device_call(const test_device *device, cl_kernel kernel, size_t items, size_t group, plain_arguments arguments);

/* What those functions are made of. */
typedef struct device_calls {
    cl_mem (*buffer)(const test_device *device, size_t bytes);
    cl_mem (*part)(cl_mem whole, size_t byte_offset, size_t bytes);
    void (*release)(const test_device *device, cl_mem buffer);
    void (*read)(const test_device *device, cl_mem buffer, size_t byte_offset, size_t bytes, void *data);
    void (*write)(const test_device *device, cl_mem buffer, size_t byte_offset, size_t bytes, const void *data);
    void (*copy)(const test_device *device, cl_mem from, cl_mem to, size_t bytes);
    void (*finish)(const test_device *device);
    cl_kernel (*kernel)(const test_device *device, const char *source, const char *options, const char *name);
    void (*release_kernel)(cl_kernel kernel);
    void (*call)(const test_device *device, cl_kernel kernel, size_t items, size_t group, plain_arguments arguments);
} device_calls;

/* ---- Only under OpenCL ---- */

/* Builds `source` as OpenCL C 1.2, with `options` unless NULL. A failure prints the build log. */
cl_program device_program(const test_device *device, const char *source, const char *options);

/* `value` is an lvalue of the argument's own type. */
#define SET_ARG(kernel, index, value) CL_MUST(clSetKernelArg((kernel), (index), sizeof(value), &(value)))

/* Enqueues `items` work-items, rounded up to whole groups of `group`. With a `group` of 0 the driver chooses. */
void device_launch(const test_device *device, cl_kernel kernel, size_t items, size_t group);

cl_ulong device_private_bytes(const test_device *device, cl_kernel kernel);
