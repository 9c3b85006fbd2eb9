/* The CUDA driver's functions, with the few types and constants that they need. They are declared here and loaded at
 * run time, so that the library builds and works where there is no CUDA. */
#pragma once

#include "clrs_core.h"

enum { CLRS_LEAST_CUDA = 12 }; /* the major version of the driver and of NVRTC */

/* Each is cuda.h's constant of that name, after CLRS_. */
enum {
    CLRS_CUDA_ERROR_OUT_OF_MEMORY = 2,
    CLRS_CUDA_ERROR_NOT_INITIALIZED = 3,
    CLRS_CUDA_ERROR_STUB_LIBRARY = 34,
    CLRS_CUDA_ERROR_DEVICE_UNAVAILABLE = 46,
    CLRS_CUDA_ERROR_NO_DEVICE = 100,
    CLRS_CUDA_ERROR_INVALID_HANDLE = 400,

    CLRS_CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK = 1,
    CLRS_CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK = 8,
    CLRS_CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT = 16,
    CLRS_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR = 75,
    CLRS_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR = 76,
    CLRS_CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED = 115,

    CLRS_CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK = 0,
    CLRS_CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES = 3,

    CLRS_CU_POINTER_ATTRIBUTE_MEMORY_TYPE = 2,
    CLRS_CU_POINTER_ATTRIBUTE_IS_MANAGED = 8,
    CLRS_CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL = 9,
    CLRS_CU_MEMORYTYPE_DEVICE = 2,

    CLRS_CU_MEM_ALLOCATION_TYPE_PINNED = 1,
    CLRS_CU_MEM_LOCATION_TYPE_DEVICE = 1,
    CLRS_CU_MEMPOOL_ATTR_REUSE_ALLOW_INTERNAL_DEPENDENCIES = 3,
    CLRS_CU_MEMPOOL_ATTR_RELEASE_THRESHOLD = 4,

    CLRS_CU_STREAM_NON_BLOCKING = 1,
    CLRS_CU_STREAM_CAPTURE_MODE_RELAXED = 2,
};

/* CUmemPoolProps. */
typedef struct clrs_cuda_pool_properties {
    int allocation_type, handle_types, location_type, location_id;
    void *security;
    unsigned char rest[64];
} clrs_cuda_pool_properties;

/* X(name, the suffix of its symbol, parameters). Each returns a CUresult. Enums are ints here, and objects and device
 * addresses are plain pointers, which holds in 64-bit programs: the only kind that CUDA 12 supports. */
// clang-format off
#define CLRS_CUDA_CALLS(X) \
    X(DriverGetVersion, , (int *version)) \
    X(Init, , (unsigned flags)) \
    X(GetErrorName, , (int result, const char **name)) \
    X(GetErrorString, , (int result, const char **text)) \
    X(DeviceGetCount, , (int *count)) \
    X(DeviceGet, , (int *device, int ordinal)) \
    X(DeviceGetName, , (char *name, int size, int device)) \
    X(DeviceGetAttribute, , (int *value, int attribute, int device)) \
    X(DeviceTotalMem, _v2, (size_t *bytes, int device)) \
    X(DevicePrimaryCtxRetain, , (void **context, int device)) \
    X(CtxPushCurrent, _v2, (void *context)) \
    X(CtxPopCurrent, _v2, (void **context)) \
    X(ThreadExchangeStreamCaptureMode, , (int *mode)) \
    X(LibraryLoadData, , (void **library, const void *code, int *jit_options, void **jit_values, unsigned jit_count, \
                          int *options, void **values, unsigned count)) \
    X(LibraryGetKernel, , (void **kernel, void *library, const char *name)) \
    X(KernelGetFunction, , (void **function, void *kernel)) \
    X(FuncGetAttribute, , (int *value, int attribute, void *function)) \
    X(LaunchKernel, , (void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x, \
                       unsigned block_y, unsigned block_z, unsigned shared_bytes, void *stream, void **parameters, \
                       void **extra)) \
    X(StreamCreate, , (void **stream, unsigned flags)) \
    X(StreamDestroy, _v2, (void *stream)) \
    X(StreamIsCapturing, , (void *stream, int *status)) \
    X(StreamSynchronize, , (void *stream)) \
    X(PointerGetAttributes, , (unsigned count, int *attributes, void **values, void *memory)) \
    X(MemPoolCreate, , (void **pool, const clrs_cuda_pool_properties *properties)) \
    X(MemPoolSetAttribute, , (void *pool, int attribute, void *value)) \
    X(MemPoolDestroy, , (void *pool)) \
    X(MemAllocFromPoolAsync, , (void **memory, size_t bytes, void *pool, void *stream)) \
    X(MemFreeAsync, , (void *memory, void *stream)) \
    X(MemsetD32Async, , (void *memory, unsigned value, size_t count, void *stream)) \
    X(MemcpyHtoDAsync, _v2, (void *to, const void *from, size_t bytes, void *stream)) \
    X(MemcpyDtoHAsync, _v2, (void *to, void *from, size_t bytes, void *stream))
// clang-format on

typedef struct clrs_cuda_calls {
#define CLRS_POINTER_TO(name, suffix, parameters) int(*name) parameters; // NOLINT(bugprone-macro-parentheses)
    CLRS_CUDA_CALLS(CLRS_POINTER_TO)
#undef CLRS_POINTER_TO
    int major_version; /* of the CUDA that the driver supports */
} clrs_cuda_calls;

/* Valid once clrs_load_cuda has succeeded. */
extern clrs_cuda_calls clrs_cu;

/* Loads and initialises the driver. After a failure, the next call tries again. */
clrs_status clrs_load_cuda(void);

/* Refuses the child of a process that has loaded the driver. */
clrs_status clrs_check_cuda_unforked(void);

/* The status for the `result` of the function `call`. A failure is recorded, with its cure if one is known. */
clrs_status clrs_check_cuda_call(int result, const char *call);

#define CLRS_CU(name, ...) clrs_check_cuda_call(clrs_cu.name(__VA_ARGS__), "cu" #name)
