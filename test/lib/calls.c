/* Counts OpenCL calls on their way to the driver. meson.build lists the same functions. */
#include "test/lib/fixture.h"

call_counts calls;

#define COUNTED(counter, result, name, parameters, arguments)                                                          \
    result __real_##name parameters;                                                                                   \
    result __wrap_##name parameters;                                                                                   \
    result __wrap_##name parameters                                                                                    \
    {                                                                                                                  \
        calls.counter++;                                                                                               \
        return __real_##name arguments;                                                                                \
    }
#define EVENTS cl_uint wait_count, const cl_event *wait_list, cl_event *event

COUNTED(enqueues, cl_int, clEnqueueNDRangeKernel,
        (cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset, const size_t *global,
         const size_t *local, EVENTS),
        (queue, kernel, dimensions, offset, global, local, wait_count, wait_list, event))
COUNTED(enqueues, cl_int, clEnqueueMarkerWithWaitList, (cl_command_queue queue, EVENTS),
        (queue, wait_count, wait_list, event))
COUNTED(enqueues, cl_int, clEnqueueFillBuffer,
        (cl_command_queue queue, cl_mem buffer, const void *pattern, size_t size, size_t offset, size_t bytes, EVENTS),
        (queue, buffer, pattern, size, offset, bytes, wait_count, wait_list, event))
COUNTED(enqueues, cl_int, clEnqueueCopyBuffer,
        (cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset, size_t to_offset, size_t bytes, EVENTS),
        (queue, from, to, from_offset, to_offset, bytes, wait_count, wait_list, event))
COUNTED(builds, cl_int, clBuildProgram,
        (cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
         void(CL_CALLBACK *notify)(cl_program, void *), void *data),
        (program, count, devices, options, notify, data))
COUNTED(buffers, cl_mem, clCreateBuffer,
        (cl_context context, cl_mem_flags flags, size_t bytes, void *data, cl_int *status),
        (context, flags, bytes, data, status))
