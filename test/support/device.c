#include "test/support/device.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void die(const char *format, ...)
{
    va_list arguments;
    fflush(stdout);
    va_start(arguments, format);
    vfprintf(stderr, format, arguments); // NOLINT(clang-analyzer-valist.Uninitialized): started just above
    va_end(arguments);
    fputc('\n', stderr);
    exit(EXIT_FAILURE);
}

void cl_must(cl_int status, const char *what)
{
    if (status != CL_SUCCESS)
        die("%s failed with status %d", what, status);
}

void *must_calloc(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size ? size : 1);
    if (!memory)
        die("no memory for %zu times %zu bytes", count, size);
    return memory;
}

/* ---- OpenCL ---- */

static cl_mem make_buffer(const test_device *device, size_t bytes)
{
    cl_int status;
    cl_mem buffer = clCreateBuffer(device->context, CL_MEM_READ_WRITE, bytes, NULL, &status);
    if (status != CL_SUCCESS)
        die("%s cannot make a buffer of %zu bytes: status %d", device->name, bytes, status);
    return buffer;
}

static cl_mem make_part(cl_mem whole, size_t byte_offset, size_t bytes)
{
    cl_int status;
    cl_mem part =
        clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){byte_offset, bytes}, &status);
    cl_must(status, "clCreateSubBuffer");
    return part;
}

static void release_buffer(const test_device *device, cl_mem buffer)
{
    (void)device;
    CL_MUST(clReleaseMemObject(buffer));
}

static void read_buffer(const test_device *device, cl_mem buffer, size_t byte_offset, size_t bytes, void *data)
{
    CL_MUST(clEnqueueReadBuffer(device->queue, buffer, CL_TRUE, byte_offset, bytes, data, 0, NULL, NULL));
}

static void write_buffer(const test_device *device, cl_mem buffer, size_t byte_offset, size_t bytes, const void *data)
{
    CL_MUST(clEnqueueWriteBuffer(device->queue, buffer, CL_TRUE, byte_offset, bytes, data, 0, NULL, NULL));
}

static void copy_buffer(const test_device *device, cl_mem from, cl_mem to, size_t bytes)
{
    CL_MUST(clEnqueueCopyBuffer(device->queue, from, to, 0, 0, bytes, 0, NULL, NULL));
}

static void finish(const test_device *device)
{
    CL_MUST(clFinish(device->queue));
}

cl_program device_program(const test_device *device, const char *source, const char *options)
{
    char all_options[1024];
    cl_int status;
    if (snprintf(all_options, sizeof all_options, "-cl-std=CL1.2 -w %s", options ? options : "") >=
        (int)sizeof all_options)
        die("the build options are too long: %s", options);
    cl_program program = clCreateProgramWithSource(device->context, 1, &source, NULL, &status);
    cl_must(status, "clCreateProgramWithSource");
    status = clBuildProgram(program, 1, &device->id, all_options, NULL, NULL);
    if (status != CL_SUCCESS) {
        size_t size = 0;
        CL_MUST(clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size));
        char *log = must_calloc(size + 1, 1);
        CL_MUST(clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, size, log, NULL));
        die("clBuildProgram failed with status %d:\n%s", status, log);
    }
    return program;
}

static cl_kernel make_kernel(const test_device *device, const char *source, const char *options, const char *name)
{
    cl_int status;
    cl_program program = device_program(device, source, options);
    cl_kernel kernel = clCreateKernel(program, name, &status);
    if (status != CL_SUCCESS)
        die("clCreateKernel(\"%s\") failed with status %d", name, status);
    CL_MUST(clReleaseProgram(program));
    return kernel;
}

void device_launch(const test_device *device, cl_kernel kernel, size_t items, size_t group)
{
    const size_t global = group ? (items + group - 1) / group * group : items;
    if (items)
        CL_MUST(clEnqueueNDRangeKernel(device->queue, kernel, 1, NULL, &global, group ? &group : NULL, 0, NULL, NULL));
}

cl_ulong device_private_bytes(const test_device *device, cl_kernel kernel)
{
    cl_ulong bytes = 0;
    CL_MUST(clGetKernelWorkGroupInfo(kernel, device->id, CL_KERNEL_PRIVATE_MEM_SIZE, sizeof bytes, &bytes, NULL));
    return bytes;
}

static void release_kernel(cl_kernel kernel)
{
    CL_MUST(clReleaseKernel(kernel));
}

static void call(const test_device *device, cl_kernel kernel, size_t items, size_t group, plain_arguments arguments)
{
    SET_ARG(kernel, 0, arguments.buffer);
    for (unsigned i = 0; i < arguments.count; i++)
        SET_ARG(kernel, i + 1, arguments.numbers[i]);
    device_launch(device, kernel, items, group);
}

/* ---- Either kind ---- */

static const device_calls *calls_of(const test_device *device)
{
    static const device_calls opencl = {make_buffer, make_part, release_buffer, read_buffer,    write_buffer,
                                        copy_buffer, finish,    make_kernel,    release_kernel, call};
    return device->calls ? device->calls : &opencl;
}

cl_mem device_buffer(const test_device *device, size_t bytes, const void *data)
{
    cl_mem buffer = calls_of(device)->buffer(device, bytes ? bytes : 1);
    if (data)
        device_write(device, buffer, 0, bytes, data);
    return buffer;
}

cl_mem device_part(const test_device *device, cl_mem whole, size_t byte_offset, size_t bytes)
{
    return calls_of(device)->part(whole, byte_offset, bytes);
}

void device_release(const test_device *device, cl_mem buffer)
{
    calls_of(device)->release(device, buffer);
}

void device_read(const test_device *device, cl_mem buffer, size_t byte_offset, size_t bytes, void *data)
{
    if (bytes)
        calls_of(device)->read(device, buffer, byte_offset, bytes, data);
}

void device_write(const test_device *device, cl_mem buffer, size_t byte_offset, size_t bytes, const void *data)
{
    if (bytes)
        calls_of(device)->write(device, buffer, byte_offset, bytes, data);
}

void device_copy(const test_device *device, cl_mem from, cl_mem to, size_t bytes)
{
    calls_of(device)->copy(device, from, to, bytes);
}

void device_finish(const test_device *device)
{
    calls_of(device)->finish(device);
}

cl_kernel device_kernel(const test_device *device, const char *source, const char *options, const char *name)
{
    return calls_of(device)->kernel(device, source, options, name);
}

void device_release_kernel(const test_device *device, cl_kernel kernel)
{
    calls_of(device)->release_kernel(kernel);
}

void device_call(const test_device *device, cl_kernel kernel, size_t items, size_t group, plain_arguments arguments)
{
    calls_of(device)->call(device, kernel, items, group, arguments);
}
