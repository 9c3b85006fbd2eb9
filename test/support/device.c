#include "test/support/device.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_PLATFORMS = 16, MAX_DEVICES = 64 };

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

/* Fills `devices` with those of every platform, and returns how many there are. */
static size_t find_devices(test_device devices[MAX_DEVICES])
{
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint platform_count = 0;
    size_t count = 0;
    if (clGetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count) != CL_SUCCESS)
        return 0;
    for (cl_uint p = 0; p < platform_count && p < MAX_PLATFORMS; p++) {
        cl_device_id ids[MAX_DEVICES];
        cl_uint id_count = 0;
        if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MAX_DEVICES, ids, &id_count) != CL_SUCCESS)
            continue;
        for (cl_uint i = 0; i < id_count && count < MAX_DEVICES; i++) {
            test_device d = {.id = ids[i]};
            cl_device_type type;
            char platform[256];
            char version[256];
            CL_MUST(clGetPlatformInfo(platforms[p], CL_PLATFORM_NAME, sizeof platform, platform, NULL));
            CL_MUST(clGetDeviceInfo(d.id, CL_DRIVER_VERSION, sizeof version, version, NULL));
            CL_MUST(clGetDeviceInfo(d.id, CL_DEVICE_NAME, sizeof d.name, d.name, NULL));
            CL_MUST(clGetDeviceInfo(d.id, CL_DEVICE_TYPE, sizeof type, &type, NULL));
            CL_MUST(clGetDeviceInfo(d.id, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof(cl_uint), &d.compute_units, NULL));
            CL_MUST(clGetDeviceInfo(d.id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof(cl_ulong), &d.buffer_bytes, NULL));
            snprintf(d.driver, sizeof d.driver, "%s %s", platform, version);
            d.is_gpu = (type & CL_DEVICE_TYPE_GPU) != 0;
            devices[count++] = d;
        }
    }
    return count;
}

static bool contains(const char *text, const char *part)
{
    for (; *text; text++)
        if (strncasecmp(text, part, strlen(part)) == 0)
            return true;
    return false;
}

test_device device_open(void)
{
    test_device devices[MAX_DEVICES];
    const size_t count = find_devices(devices);
    const char *wanted = getenv("CLRS_DEVICE");
    const bool by_name = wanted && *wanted;
    if (count == 0)
        die("There is no OpenCL device. Install your GPU's OpenCL driver, or PoCL for the CPU.");

    size_t i = 0;
    while (i < count && !(by_name ? contains(devices[i].name, wanted) : devices[i].is_gpu))
        i++;
    if (i == count && by_name) {
        fputs("OpenCL devices:\n", stderr);
        for (i = 0; i < count; i++)
            fprintf(stderr, "  %s\n", devices[i].name);
        die("CLRS_DEVICE is \"%s\", which is part of none of these names.", wanted);
    }

    test_device device = devices[i < count ? i : 0];
    cl_int status;
    device.context = clCreateContext(NULL, 1, &device.id, NULL, NULL, &status);
    cl_must(status, "clCreateContext");
    device.queue = clCreateCommandQueue(device.context, device.id, 0, &status);
    cl_must(status, "clCreateCommandQueue");
    return device;
}

void device_close(test_device *device)
{
    CL_MUST(clFinish(device->queue));
    CL_MUST(clReleaseCommandQueue(device->queue));
    CL_MUST(clReleaseContext(device->context));
    *device = (test_device){0};
}

void device_list(void)
{
    test_device devices[MAX_DEVICES];
    const size_t count = find_devices(devices);
    for (size_t i = 0; i < count; i++)
        puts(devices[i].name);
}

cl_mem device_buffer(const test_device *device, size_t bytes, const void *data)
{
    cl_int status;
    cl_mem buffer = clCreateBuffer(device->context, CL_MEM_READ_WRITE, bytes ? bytes : 1, NULL, &status);
    if (status != CL_SUCCESS)
        die("%s cannot make a buffer of %zu bytes: status %d", device->name, bytes, status);
    if (data)
        device_write(device, buffer, 0, bytes, data);
    return buffer;
}

void device_read(const test_device *device, cl_mem buffer, size_t byte_offset, size_t bytes, void *data)
{
    if (bytes)
        CL_MUST(clEnqueueReadBuffer(device->queue, buffer, CL_TRUE, byte_offset, bytes, data, 0, NULL, NULL));
}

void device_write(const test_device *device, cl_mem buffer, size_t byte_offset, size_t bytes, const void *data)
{
    if (bytes)
        CL_MUST(clEnqueueWriteBuffer(device->queue, buffer, CL_TRUE, byte_offset, bytes, data, 0, NULL, NULL));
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

cl_kernel device_kernel(const test_device *device, const char *source, const char *options, const char *name)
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
