#include "test/fuzz/mock.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/device/opencl/functions.h"
#include "lib/program/programs.h"
#include "lib/program/source.h"

static char contexts[2], an_event;
struct _cl_context *const mock_context = (cl_context)&contexts[0], *const mock_other_context = (cl_context)&contexts[1];
long mock_commands, mock_objects;
bool mock_generates;

void require(bool truth, const char *complaint)
{
    if (!truth) {
        fprintf(stderr, "%s\nThe last error: %s\n", complaint, clrs_last_error());
        abort();
    }
}

// NOLINTBEGIN(misc-unused-parameters,readability-inconsistent-declaration-parameter-name): others' signatures
#pragma GCC diagnostic ignored "-Wunused-parameter"

/* ---- Queries. The context stands for its device and its queue too. ---- */

static cl_int give(const void *answer, size_t answer_size, size_t room, void *value, size_t *size)
{
    require(!value || room == answer_size, "a query with the wrong size");
    if (value)
        memcpy(value, answer, answer_size);
    if (size)
        *size = answer_size;
    return CL_SUCCESS;
}

#define QUERY_PARAMETERS cl_uint name, size_t room, void *value, size_t *size
#define GIVE(type, answer) give(&(type){answer}, sizeof(type), room, value, size)

cl_int clGetContextInfo(cl_context context, QUERY_PARAMETERS)
{
    return GIVE(cl_context, context);
}

cl_int clGetCommandQueueInfo(cl_command_queue queue, QUERY_PARAMETERS)
{
    return name == CL_QUEUE_PROPERTIES ? GIVE(cl_command_queue_properties, 0) : GIVE(cl_command_queue, queue);
}

/* The fuzzer then replaces what the handle has learnt. */
cl_int clGetDeviceInfo(cl_device_id device, QUERY_PARAMETERS)
{
    static const char text[] = "OpenCL 1.2 ";
    const size_t given = value && room < sizeof text ? room : sizeof text;
    return give(text, given, given, value, size);
}

cl_int clGetPlatformInfo(cl_platform_id platform, QUERY_PARAMETERS)
{
    static const char text[] = "Portable Computing Language";
    return give(text, sizeof text, sizeof text, value, size);
}

cl_int clGetEventInfo(cl_event event, QUERY_PARAMETERS)
{
    return GIVE(cl_int, CL_COMPLETE);
}

cl_int clGetMemObjectInfo(cl_mem buffer, QUERY_PARAMETERS)
{
    switch (name) {
    case CL_MEM_CONTEXT:
        return GIVE(cl_context, buffer->context);
    case CL_MEM_TYPE:
        return GIVE(cl_mem_object_type, CL_MEM_OBJECT_BUFFER);
    case CL_MEM_FLAGS:
        return GIVE(cl_mem_flags, buffer->flags);
    case CL_MEM_SIZE:
        return GIVE(size_t, buffer->size);
    case CL_MEM_ASSOCIATED_MEMOBJECT:
        return GIVE(cl_mem, buffer->parent);
    case CL_MEM_OFFSET:
        return GIVE(size_t, buffer->origin);
    default:
        abort();
    }
}

/* ---- Objects ---- */

#define COUNTS(call, type, change)                                                                                     \
    cl_int call(type object)                                                                                           \
    {                                                                                                                  \
        mock_objects += (change);                                                                                      \
        return CL_SUCCESS;                                                                                             \
    }

COUNTS(clRetainContext, cl_context, 1)
COUNTS(clReleaseContext, cl_context, -1)
COUNTS(clRetainDevice, cl_device_id, 1)
COUNTS(clReleaseDevice, cl_device_id, -1)
COUNTS(clRetainEvent, cl_event, 1)
COUNTS(clReleaseEvent, cl_event, -1)
COUNTS(clReleaseMemObject, cl_mem, -1)

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *status)
{
    static struct _cl_mem scratch;
    require(size > 0 && size <= MOCK_BUFFER_BYTES, "scratch of an impossible size");
    mock_objects++;
    *status = CL_SUCCESS;
    return &scratch;
}

/* ---- Commands ---- */

#define EVENT_PARAMETERS cl_uint wait_count, const cl_event *wait_list, cl_event *event

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, EVENT_PARAMETERS)
{
    require(!wait_count == !wait_list, "a wait list at odds with its count");
    mock_commands++;
    mock_objects += event != NULL;
    if (event)
        *event = (cl_event)&an_event;
    return CL_SUCCESS;
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void *pattern, size_t pattern_size,
                           size_t offset, size_t size, EVENT_PARAMETERS)
{
    require(buffer, "no buffer to fill");
    return clEnqueueMarkerWithWaitList(queue, wait_count, wait_list, event);
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    return CL_SUCCESS;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                              const size_t *global, const size_t *local, EVENT_PARAMETERS)
{
    require(*global > 0 && *global % *local == 0, "a grid that OpenCL 1.2 refuses");
    return clEnqueueMarkerWithWaitList(queue, wait_count, wait_list, event);
}

__attribute__((constructor)) static void replace_driver(void)
{
    require(clrs_load_opencl(), "no OpenCL loader");
#define MOCK(name) clrs_cl.name = cl##name
    MOCK(GetContextInfo), MOCK(GetCommandQueueInfo), MOCK(GetDeviceInfo), MOCK(GetPlatformInfo), MOCK(GetEventInfo);
    MOCK(GetMemObjectInfo), MOCK(RetainContext), MOCK(ReleaseContext), MOCK(RetainDevice), MOCK(ReleaseDevice);
    MOCK(RetainEvent), MOCK(ReleaseEvent), MOCK(ReleaseMemObject), MOCK(CreateBuffer), MOCK(SetKernelArg);
    MOCK(EnqueueMarkerWithWaitList), MOCK(EnqueueFillBuffer), MOCK(EnqueueNDRangeKernel);
}

/* ---- Programs ---- */

clrs_status clrs_programs_create(clrs_device *device, clrs_programs **programs)
{
    return CLRS_OK;
}

void clrs_programs_destroy(clrs_programs *programs)
{
}

clrs_status clrs_programs_set_dir(clrs_programs *programs, const char *path)
{
    return CLRS_OK;
}

clrs_status clrs_programs_get(clrs_programs *programs, const clrs_variant *variant, clrs_program *program)
{
    static clrs_opencl_kernel kernel = {.lock = CLRS_LOCK_INITIALIZER};
    *program = (clrs_program){{&kernel, .max_group = 1024}, "", .origin = CLRS_FROM_MEMORY};
    if (mock_generates)
        free(clrs_source(variant, NULL, &program->comparators));
    return CLRS_OK;
}

bool clrs_programs_would_pay(clrs_programs *programs, const clrs_variant *variant, size_t keys)
{
    return keys % 2;
}

// NOLINTEND(misc-unused-parameters,readability-inconsistent-declaration-parameter-name)
