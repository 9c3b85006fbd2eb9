#include "test/trust/spy.h"

#include <execinfo.h>
#include <stdlib.h>
#include <string.h>

#include "lib/device/opencl/calls.h"
#include "test/support/device.h"

spy_counts spy_count;
spy_disguise spy_driver;

enum { PLACE_FRAMES = 5, MAX_PLACES = 512, VISITS_THAT_CAN_FAIL = 2 };

/* Where a call is made: the innermost frames of the stack, the spy's own among them. */
typedef struct place {
    void *frames[PLACE_FRAMES];
    unsigned visits;
} place;

static _Thread_local struct {
    bool armed, lasting;
    long successes;
    const char *first;
    size_t place_count;
    place places[MAX_PLACES];
} fault;

void spy_fail_after(long successes, bool lasting)
{
    fault.armed = true;
    fault.lasting = lasting;
    fault.successes = successes;
    fault.first = NULL;
    fault.place_count = 0;
}

const char *spy_stop_failing(void)
{
    fault.armed = false;
    return fault.first;
}

/* The functions that have been failed. Only one thread at a time fails calls. */
static const char *failed_calls[128];

bool spy_has_failed(const char *call)
{
    for (size_t i = 0; failed_calls[i]; i++)
        if (strcmp(failed_calls[i], call) == 0)
            return true;
    return false;
}

static void note_failure(const char *call)
{
    size_t i = 0;
    while (failed_calls[i] && strcmp(failed_calls[i], call) != 0)
        i++;
    failed_calls[i] = call;
}

/* Whether this call's place has been visited often since the spy was armed. Printing a kernel's source allocates
 * hundreds of times in a few loops, and a sweep that failed each of those would take many minutes. */
static bool is_repetition(void)
{
    place here = {{NULL}, 0};
    backtrace(here.frames, PLACE_FRAMES);
    for (place *known = fault.places; known < fault.places + fault.place_count; known++)
        if (memcmp(known->frames, here.frames, sizeof here.frames) == 0)
            return ++known->visits >= VISITS_THAT_CAN_FAIL;
    if (fault.place_count < MAX_PLACES && !getenv("CLRS_TEST_THOROUGH"))
        fault.places[fault.place_count++] = here;
    return false;
}

static bool fails(const char *call)
{
    if (!fault.armed || (!fault.first && is_repetition()) || fault.successes-- > 0)
        return false;
    fault.armed = fault.lasting;
    fault.first = fault.first ? fault.first : call;
    note_failure(call);
    return true;
}

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses): the linker's names

/* Begins the function that callers of `name` reach. The header's declaration checks its parameters. */
#define WRAP(type, name, parameters)                                                                                   \
    __typeof__(name) __real_##name, __wrap_##name;                                                                     \
    type __wrap_##name parameters

/* ---- Memory ---- */

static void *counted(void *block)
{
    spy_count.blocks += block != NULL;
    return block;
}

WRAP(void *, malloc, (size_t size))
{
    return fails("malloc") ? NULL : counted(__real_malloc(size));
}

WRAP(void *, calloc, (size_t count, size_t size))
{
    return fails("calloc") ? NULL : counted(__real_calloc(count, size));
}

WRAP(void *, realloc, (void *block, size_t size))
{
    if (fails("realloc"))
        return NULL;
    return block ? __real_realloc(block, size) : counted(__real_malloc(size));
}

WRAP(char *, strdup, (const char *text))
{
    return fails("strdup") ? NULL : counted(__real_strdup(text));
}

WRAP(void, free, (void *block))
{
    spy_count.blocks -= block != NULL;
    __real_free(block);
}

/* ---- References ---- */

#define WRAP_RETAIN(call, type)                                                                                        \
    WRAP(cl_int, call, (type object))                                                                                  \
    {                                                                                                                  \
        if (fails(#call))                                                                                              \
            return CL_OUT_OF_RESOURCES;                                                                                \
        spy_count.references++;                                                                                        \
        return __real_##call(object);                                                                                  \
    }

/* Nothing can be done about a release that fails, so none is made to. */
#define WRAP_RELEASE(call, type)                                                                                       \
    WRAP(cl_int, call, (type object))                                                                                  \
    {                                                                                                                  \
        spy_count.references--;                                                                                        \
        cl_must(__real_##call(object), #call);                                                                         \
        return CL_SUCCESS;                                                                                             \
    }

WRAP_RETAIN(clRetainContext, cl_context)
WRAP_RETAIN(clRetainDevice, cl_device_id)
WRAP_RETAIN(clRetainEvent, cl_event)
WRAP_RELEASE(clReleaseCommandQueue, cl_command_queue)
WRAP_RELEASE(clReleaseContext, cl_context)
WRAP_RELEASE(clReleaseDevice, cl_device_id)
WRAP_RELEASE(clReleaseEvent, cl_event)
WRAP_RELEASE(clReleaseKernel, cl_kernel)
WRAP_RELEASE(clReleaseProgram, cl_program)

static void *made(void *object)
{
    spy_count.references += object != NULL;
    return object;
}

static void *refused(cl_int *status, cl_int code)
{
    if (status)
        *status = code;
    return NULL;
}

/* Under `works_on_copies`: the latest buffer over writable host memory. */
static struct {
    cl_mem buffer;
    void *host;
} shadow;

WRAP(cl_mem, clCreateBuffer, (cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *status))
{
    if (fails("clCreateBuffer") || spy_driver.refuses_buffers)
        return refused(status, CL_MEM_OBJECT_ALLOCATION_FAILURE);
    if (spy_driver.buffer_limit && size > spy_driver.buffer_limit)
        return refused(status, CL_INVALID_BUFFER_SIZE);
    const bool is_over_host = flags & CL_MEM_USE_HOST_PTR, is_read_only = flags & CL_MEM_READ_ONLY;
    if (spy_driver.pins_for_writing && is_over_host && is_read_only && !(flags & CL_MEM_HOST_NO_ACCESS))
        return refused(status, CL_OUT_OF_HOST_MEMORY);
    const bool is_copy = spy_driver.works_on_copies && is_over_host && !is_read_only;
    flags ^= is_copy ? CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR : 0;
    spy_count.buffers++;
    spy_count.lent_bytes += flags & CL_MEM_USE_HOST_PTR && !(flags & CL_MEM_READ_ONLY) ? (long)size : 0;
    cl_mem buffer = made(__real_clCreateBuffer(context, flags, size, host, status));
    if (is_copy)
        shadow.buffer = buffer, shadow.host = host;
    spy_count.buffer_bytes += buffer ? (long)size : 0;
    return buffer;
}

__typeof__(clGetMemObjectInfo) __real_clGetMemObjectInfo;

WRAP(cl_int, clReleaseMemObject, (cl_mem buffer))
{
    size_t size = 0;
    CL_MUST(__real_clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, NULL));
    spy_count.buffer_bytes -= (long)size;
    spy_count.references--;
    CL_MUST(__real_clReleaseMemObject(buffer));
    return CL_SUCCESS;
}

WRAP(cl_context, clCreateContext,
     (const cl_context_properties *properties, cl_uint count, const cl_device_id *devices,
      void(CL_CALLBACK *notify)(const char *, const void *, size_t, void *), void *data, cl_int *status))
{
    if (spy_driver.busy_devices && spy_driver.busy_devices--)
        return refused(status, CL_OUT_OF_RESOURCES);
    return fails("clCreateContext") ? refused(status, CL_OUT_OF_RESOURCES)
                                    : made(__real_clCreateContext(properties, count, devices, notify, data, status));
}

WRAP(cl_command_queue, clCreateCommandQueue,
     (cl_context context, cl_device_id device, cl_command_queue_properties properties, cl_int *status))
{
    return fails("clCreateCommandQueue") ? refused(status, CL_OUT_OF_RESOURCES)
                                         : made(__real_clCreateCommandQueue(context, device, properties, status));
}

/* Only the tests call this. */
WRAP(cl_event, clCreateUserEvent, (cl_context context, cl_int *status))
{
    return made(__real_clCreateUserEvent(context, status));
}

WRAP(cl_kernel, clCreateKernel, (cl_program program, const char *name, cl_int *status))
{
    return fails("clCreateKernel") ? refused(status, CL_OUT_OF_RESOURCES)
                                   : made(__real_clCreateKernel(program, name, status));
}

/* ---- Programs ---- */

WRAP(cl_program, clCreateProgramWithSource,
     (cl_context context, cl_uint count, const char **sources, const size_t *lengths, cl_int *status))
{
    if (fails("clCreateProgramWithSource"))
        return refused(status, CL_OUT_OF_RESOURCES);
    spy_count.sources++;
    if (!spy_driver.prologue)
        return made(__real_clCreateProgramWithSource(context, count, sources, lengths, status));
    const char *both[] = {spy_driver.prologue, sources[0]};
    return made(__real_clCreateProgramWithSource(context, 2, both, NULL, status));
}

WRAP(cl_program, clCreateProgramWithBinary,
     (cl_context context, cl_uint count, const cl_device_id *devices, const size_t *sizes,
      const unsigned char **binaries, cl_int *accepted, cl_int *status))
{
    if (fails("clCreateProgramWithBinary"))
        return refused(status, CL_OUT_OF_RESOURCES);
    spy_count.binaries++;
    cl_program program = __real_clCreateProgramWithBinary(context, count, devices, sizes, binaries, accepted, status);
    if (spy_driver.refuses_binaries)
        *accepted = CL_INVALID_BINARY;
    return made(program);
}

WRAP(cl_int, clBuildProgram,
     (cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
      void(CL_CALLBACK *notify)(cl_program, void *), void *data))
{
    if (spy_driver.before_build)
        spy_driver.before_build();
    return fails("clBuildProgram") ? CL_OUT_OF_RESOURCES
                                   : __real_clBuildProgram(program, count, devices, options, notify, data);
}

WRAP(cl_int, clSetKernelArg, (cl_kernel kernel, cl_uint index, size_t size, const void *value))
{
    return fails("clSetKernelArg") ? CL_OUT_OF_RESOURCES : __real_clSetKernelArg(kernel, index, size, value);
}

/* ---- Queries ---- */

#define QUERY_PARAMETERS cl_uint name, size_t room, void *value, size_t *size

static const spy_answer *disguised(cl_uint name)
{
    for (size_t i = 0; i < COUNT_OF(spy_driver.answers); i++)
        if (spy_driver.answers[i].name == name)
            return &spy_driver.answers[i];
    return NULL;
}

static cl_int give(const spy_answer *answer, size_t room, void *value, size_t *size)
{
    if (value && room < answer->size)
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, answer->value, answer->size);
    if (size)
        *size = answer->size;
    return CL_SUCCESS;
}

#define WRAP_QUERY(call, type)                                                                                         \
    WRAP(cl_int, call, (type object, QUERY_PARAMETERS))                                                                \
    {                                                                                                                  \
        if (fails(#call))                                                                                              \
            return CL_OUT_OF_RESOURCES;                                                                                \
        const spy_answer *const answer = disguised(name);                                                              \
        return answer ? give(answer, room, value, size) : __real_##call(object, name, room, value, size);              \
    }

WRAP_QUERY(clGetCommandQueueInfo, cl_command_queue)
WRAP_QUERY(clGetContextInfo, cl_context)
WRAP_QUERY(clGetDeviceInfo, cl_device_id)
WRAP_QUERY(clGetEventInfo, cl_event)
WRAP_QUERY(clGetMemObjectInfo, cl_mem)
WRAP_QUERY(clGetPlatformInfo, cl_platform_id)
WRAP_QUERY(clGetProgramInfo, cl_program)

WRAP(cl_int, clGetPlatformIDs, (cl_uint room, cl_platform_id *platforms, cl_uint *count))
{
    return fails("clGetPlatformIDs") ? CL_OUT_OF_RESOURCES : __real_clGetPlatformIDs(room, platforms, count);
}

WRAP(cl_int, clGetDeviceIDs,
     (cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *devices, cl_uint *count))
{
    return fails("clGetDeviceIDs") ? CL_OUT_OF_RESOURCES : __real_clGetDeviceIDs(platform, type, room, devices, count);
}

WRAP(cl_int, clGetProgramBuildInfo, (cl_program program, cl_device_id device, QUERY_PARAMETERS))
{
    return fails("clGetProgramBuildInfo") ? CL_OUT_OF_RESOURCES
                                          : __real_clGetProgramBuildInfo(program, device, name, room, value, size);
}

WRAP(cl_int, clGetKernelWorkGroupInfo, (cl_kernel kernel, cl_device_id device, QUERY_PARAMETERS))
{
    if (fails("clGetKernelWorkGroupInfo"))
        return CL_OUT_OF_RESOURCES;
    if (name == CL_KERNEL_WORK_GROUP_SIZE && spy_driver.kernel_group_limit)
        return give(&(spy_answer){name, &spy_driver.kernel_group_limit, sizeof(size_t)}, room, value, size);
    return __real_clGetKernelWorkGroupInfo(kernel, device, name, room, value, size);
}

/* ---- Commands ---- */

#define EVENT_PARAMETERS cl_uint wait_count, const cl_event *wait_list, cl_event *event
#define EVENT_ARGUMENTS wait_count, wait_list, event

static cl_int enqueued(cl_int status, const cl_event *event)
{
    spy_count.references += status == CL_SUCCESS && event;
    return status;
}

/* Under `failing_command`: whether this command fails without running. Then it gets an event that says so. */
static bool fails_on_device(cl_command_queue queue, bool counts, EVENT_PARAMETERS)
{
    static _Thread_local bool has_failed;
    bool does = counts && spy_driver.failing_command && --spy_driver.failing_command == 0;
    for (cl_uint i = 0; has_failed && i < wait_count; i++) {
        cl_int progress = 0;
        CL_MUST(
            __real_clGetEventInfo(wait_list[i], CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof progress, &progress, NULL));
        does |= progress < 0;
    }
    if (does && event) {
        cl_context context = NULL;
        CL_MUST(__real_clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof context, &context, NULL));
        *event = __wrap_clCreateUserEvent(context, NULL);
        CL_MUST(clSetUserEventStatus(*event, CL_OUT_OF_RESOURCES));
    }
    has_failed = does || (has_failed && wait_count);
    return does;
}

#define ENQUEUE(call, ...)                                                                                             \
    (fails(#call) ? CL_OUT_OF_RESOURCES                                                                                \
     : fails_on_device(queue, !strstr(#call, "Fill"), EVENT_ARGUMENTS)                                                 \
         ? CL_SUCCESS                                                                                                  \
         : enqueued(__real_##call(__VA_ARGS__, EVENT_ARGUMENTS), event))

WRAP(cl_int, clEnqueueNDRangeKernel,
     (cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset, const size_t *global,
      const size_t *local, EVENT_PARAMETERS))
{
    if (spy_driver.kernel_group_limit && local && *local > spy_driver.kernel_group_limit)
        return CL_INVALID_WORK_GROUP_SIZE;
    const cl_int status = ENQUEUE(clEnqueueNDRangeKernel, queue, kernel, dimensions, offset, global, local);
    spy_count.launches += status == CL_SUCCESS;
    spy_count.last_grid = *global;
    return status;
}

WRAP(cl_int, clEnqueueMarkerWithWaitList, (cl_command_queue queue, EVENT_PARAMETERS))
{
    return ENQUEUE(clEnqueueMarkerWithWaitList, queue);
}

WRAP(cl_int, clEnqueueFillBuffer,
     (cl_command_queue queue, cl_mem buffer, const void *pattern, size_t pattern_size, size_t offset, size_t size,
      EVENT_PARAMETERS))
{
    spy_count.bare_fills += !event;
    return ENQUEUE(clEnqueueFillBuffer, queue, buffer, pattern, pattern_size, offset, size);
}

WRAP(cl_int, clEnqueueReadBuffer,
     (cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size, void *data,
      EVENT_PARAMETERS))
{
    spy_count.transfers++;
    return ENQUEUE(clEnqueueReadBuffer, queue, buffer, blocking, offset, size, data);
}

WRAP(cl_int, clEnqueueWriteBuffer,
     (cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size, const void *data,
      EVENT_PARAMETERS))
{
    spy_count.transfers++;
    return ENQUEUE(clEnqueueWriteBuffer, queue, buffer, blocking, offset, size, data);
}

#define RECTANGLE_PARAMETERS                                                                                           \
    cl_command_queue queue, cl_mem buffer, cl_bool blocking, const size_t *origin, const size_t *host_origin,          \
        const size_t *region, size_t row, size_t slice, size_t host_row, size_t host_slice
#define RECTANGLE_ARGUMENTS queue, buffer, blocking, origin, host_origin, region, row, slice, host_row, host_slice

WRAP(cl_int, clEnqueueReadBufferRect, (RECTANGLE_PARAMETERS, void *data, EVENT_PARAMETERS))
{
    spy_count.transfers++;
    return ENQUEUE(clEnqueueReadBufferRect, RECTANGLE_ARGUMENTS, data);
}

WRAP(cl_int, clEnqueueWriteBufferRect, (RECTANGLE_PARAMETERS, const void *data, EVENT_PARAMETERS))
{
    spy_count.transfers++;
    return ENQUEUE(clEnqueueWriteBufferRect, RECTANGLE_ARGUMENTS, data);
}

WRAP(void *, clEnqueueMapBuffer,
     (cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags, size_t offset, size_t size,
      EVENT_PARAMETERS, cl_int *status))
{
    if (fails("clEnqueueMapBuffer"))
        return refused(status, CL_MAP_FAILURE);
    if (spy_driver.works_on_copies && buffer == shadow.buffer)
        CL_MUST(__real_clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, shadow.host, 0, NULL, NULL));
    void *const mapped =
        __real_clEnqueueMapBuffer(queue, buffer, blocking, flags, offset, size, EVENT_ARGUMENTS, status);
    spy_count.references += mapped && event;
    return mapped;
}

WRAP(cl_int, clEnqueueUnmapMemObject, (cl_command_queue queue, cl_mem buffer, void *mapped, EVENT_PARAMETERS))
{
    return ENQUEUE(clEnqueueUnmapMemObject, queue, buffer, mapped);
}

WRAP(cl_int, clFlush, (cl_command_queue queue))
{
    return fails("clFlush") ? CL_OUT_OF_RESOURCES : __real_clFlush(queue);
}

WRAP(cl_int, clWaitForEvents, (cl_uint count, const cl_event *events))
{
    return fails("clWaitForEvents") ? CL_OUT_OF_RESOURCES : __real_clWaitForEvents(count, events);
}

/* The queue finishes even where this fails, so that a test can still look at the buffers. */
WRAP(cl_int, clFinish, (cl_command_queue queue))
{
    const cl_int status = __real_clFinish(queue);
    return fails("clFinish") ? CL_OUT_OF_RESOURCES : status;
}

WRAP(cl_int, clEnqueueCopyBuffer,
     (cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset, size_t to_offset, size_t size,
      EVENT_PARAMETERS))
{
    return ENQUEUE(clEnqueueCopyBuffer, queue, from, to, from_offset, to_offset, size);
}

/* The library finds OpenCL at run time, out of the linker's sight. A function that lacks a wrapper does not compile. */
__attribute__((constructor)) static void stand_before_driver(void)
{
    if (!clrs_load_opencl())
        die("there is no OpenCL loader");
#define INTERCEPT(name) clrs_cl.name = __wrap_cl##name;
    CLRS_OPENCL_CALLS(INTERCEPT)
}

// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses)
