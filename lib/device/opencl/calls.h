/* OpenCL's functions. They are loaded at run time, so that the library works where there is no OpenCL. */
#pragma once

#include "clrs.h"

// clang-format off
#define CLRS_OPENCL_CALLS(X) \
    X(BuildProgram) X(CreateBuffer) X(CreateCommandQueue) X(CreateContext) X(CreateKernel) \
    X(CreateProgramWithBinary) X(CreateProgramWithSource) X(EnqueueCopyBuffer) X(EnqueueFillBuffer) \
    X(EnqueueMapBuffer) X(EnqueueMarkerWithWaitList) X(EnqueueNDRangeKernel) X(EnqueueReadBuffer) \
    X(EnqueueReadBufferRect) X(EnqueueUnmapMemObject) X(EnqueueWriteBuffer) X(EnqueueWriteBufferRect) X(Finish) \
    X(Flush) X(GetCommandQueueInfo) X(GetContextInfo) X(GetDeviceIDs) X(GetDeviceInfo) X(GetEventInfo) \
    X(GetKernelWorkGroupInfo) X(GetMemObjectInfo) X(GetPlatformIDs) X(GetPlatformInfo) X(GetProgramBuildInfo) \
    X(GetProgramInfo) X(ReleaseCommandQueue) X(ReleaseContext) X(ReleaseDevice) X(ReleaseEvent) X(ReleaseKernel) \
    X(ReleaseMemObject) X(ReleaseProgram) X(RetainContext) X(RetainDevice) X(RetainEvent) X(SetKernelArg) \
    X(WaitForEvents)
// clang-format on

typedef struct clrs_opencl_calls {
#define CLRS_POINTER_TO(name) __typeof__(cl##name) *(name);
    CLRS_OPENCL_CALLS(CLRS_POINTER_TO)
#undef CLRS_POINTER_TO
} clrs_opencl_calls;

/* Valid once clrs_load_opencl has succeeded. Tests put their own functions in it. */
extern clrs_opencl_calls clrs_cl;

/* Whether there is a loader with all of those functions. */
bool clrs_load_opencl(void);

/* Refuses the child of a process that has used OpenCL. Otherwise, this process counts as having used it. */
clrs_status clrs_check_unforked(void);

/* Returns `status`, what the OpenCL function `call` gave, and records it if it is a failure. */
clrs_status clrs_check_call(cl_int status, const char *call);

/* Calls an OpenCL function that returns its status, and records a failure. */
#define CLRS_CALL(name, ...) clrs_check_call(clrs_cl.name(__VA_ARGS__), "cl" #name)
