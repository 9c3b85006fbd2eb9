#include "test/cuda/fake.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/device/cuda/calls.h"
#include "lib/device/cuda/nvrtc.h"

#define DECLARE(name, suffix, parameters) int cu##name##suffix parameters;
CLRS_CUDA_CALLS(DECLARE)
#undef DECLARE
#define DECLARE(name, parameters) int nvrtc##name parameters;
CLRS_NVRTC_CALLS(DECLARE)
#undef DECLARE

#define REQUIRE(condition) ((condition) ? (void)0 : (fprintf(stderr, "%s needs: %s\n", __func__, #condition), abort()))
#define MAY_FAIL()                                                                                                     \
    if (fake.countdown && --fake.countdown == 0)                                                                       \
    return fake.failure

enum { MOST_ALLOCATIONS = 64, MOST_DEPTH = 8 };

static struct allocation {
    unsigned char *memory;
    size_t bytes;
    int device;
    bool is_managed;
} allocations[MOST_ALLOCATIONS];

static int contexts[FAKE_DEVICES] = {0, 1}; /* each holds its device's number, as pools do */
static int *stack[MOST_DEPTH];
static char table_writer, other_kernel;

static void *allocate(int device, size_t bytes, bool is_managed);
static void release(void *memory);

fake_cuda fake = {13000, 90, 13, 75, 90, .allocate = allocate, .free = release};

/* ---- Rules ---- */

static int current_device(void)
{
    REQUIRE(fake.depth > 0);
    return *stack[fake.depth - 1];
}

static bool is_captured(const fake_stream *stream)
{
    return stream && stream->is_captured;
}

static bool is_foreign(const fake_stream *stream)
{
    return current_device() != (stream ? stream->device : current_device());
}

/* For the calls that a capture of any stream forbids. */
static bool is_safe(void)
{
    return !fake.is_capturing || fake.capture_mode == CLRS_CU_STREAM_CAPTURE_MODE_RELAXED;
}

static struct allocation *find(const void *memory, size_t bytes)
{
    for (struct allocation *each = allocations; each < allocations + MOST_ALLOCATIONS; each++)
        if (each->memory && (uintptr_t)memory - (uintptr_t)each->memory < each->bytes &&
            (uintptr_t)memory + bytes <= (uintptr_t)each->memory + each->bytes)
            return each;
    return NULL;
}

static void *allocate(int device, size_t bytes, bool is_managed)
{
    struct allocation *vacant = allocations;
    while (vacant->memory)
        REQUIRE(++vacant < allocations + MOST_ALLOCATIONS);
    *vacant = (struct allocation){calloc(bytes, 1), bytes, device, is_managed};
    REQUIRE(vacant->memory);
    fake.allocations++;
    return vacant->memory;
}

static void release(void *memory)
{
    struct allocation *const found = find(memory, 0);
    REQUIRE(found && found->memory == memory);
    free(memory);
    found->memory = NULL;
    fake.allocations--;
}

// NOLINTBEGIN(misc-unused-parameters,readability-non-const-parameter): the signatures are CUDA's

/* ---- Devices and contexts ---- */

int cuInit(unsigned flags)
{
    MAY_FAIL();
    return 0;
}
int cuDriverGetVersion(int *version)
{
    *version = fake.driver_version;
    return 0;
}
int cuGetErrorName(int result, const char **name)
{
    *name = "CUDA_ERROR_FAKE";
    return 0;
}
int cuGetErrorString(int result, const char **text)
{
    *text = "as the test asked";
    return 0;
}
int cuDeviceGetCount(int *count)
{
    MAY_FAIL();
    *count = FAKE_DEVICES;
    return 0;
}
int cuDeviceGet(int *device, int ordinal)
{
    MAY_FAIL();
    *device = ordinal;
    return 0;
}
int cuDeviceGetName(char *name, int size, int device)
{
    MAY_FAIL();
    snprintf(name, (size_t)size, "Fake GPU %d", device);
    return 0;
}
int cuDeviceTotalMem_v2(size_t *bytes, int device)
{
    MAY_FAIL();
    *bytes = (size_t)16 << 30;
    return 0;
}

int cuDeviceGetAttribute(int *value, int attribute, int device)
{
    MAY_FAIL();
    const int values[] = {
        [CLRS_CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK] = 1024,
        [CLRS_CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK] = 48 << 10,
        [CLRS_CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT] = 40,
        [CLRS_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR] = fake.capability / 10,
        [CLRS_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR] = fake.capability % 10,
        [CLRS_CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED] = !fake.lacks_pools,
    };
    *value = values[attribute];
    return 0;
}

int cuDevicePrimaryCtxRetain(void **context, int device)
{
    MAY_FAIL();
    *context = &contexts[device];
    return 0;
}
int cuCtxPushCurrent_v2(void *context)
{
    REQUIRE(context && fake.depth < MOST_DEPTH);
    stack[fake.depth++] = context;
    return 0;
}
int cuCtxPopCurrent_v2(void **context)
{
    REQUIRE(fake.depth > 0);
    *context = stack[--fake.depth];
    return 0;
}

int cuThreadExchangeStreamCaptureMode(int *mode)
{
    const int before = fake.capture_mode;
    fake.capture_mode = *mode;
    *mode = before;
    return 0;
}

/* ---- Kernels ---- */

int cuLibraryLoadData(void **library, const void *code, int *jit_options, void **jit_values, unsigned jit_count,
                      int *options, void **values, unsigned count)
{
    MAY_FAIL();
    REQUIRE(is_safe());
    fake.loads++;
    fake.loaded_elf = memcmp(code, "\177ELF", 4) == 0;
    *library = &fake;
    return 0;
}

int cuLibraryGetKernel(void **kernel, void *library, const char *name)
{
    MAY_FAIL();
    *kernel = strcmp(name, "write_words") == 0 ? &table_writer : &other_kernel;
    return 0;
}

int cuKernelGetFunction(void **function, void *kernel)
{
    MAY_FAIL();
    REQUIRE(fake.depth > 0 && is_safe());
    *function = kernel;
    return 0;
}

int cuFuncGetAttribute(int *value, int attribute, void *function)
{
    MAY_FAIL();
    *value = attribute == CLRS_CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? 1024 : 0;
    return 0;
}

int cuLaunchKernel(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                   unsigned block_y, unsigned block_z, unsigned shared_bytes, void *stream, void **parameters,
                   void **extra)
{
    MAY_FAIL();
    REQUIRE(grid_x > 0 && grid_y == 1 && block_x > 0 && block_x <= 1024);
    if (is_foreign(stream))
        return CLRS_CUDA_ERROR_INVALID_HANDLE;
    fake.launches++;
    if (function == &table_writer) {
        void *const to = *(void **)parameters[0];
        const size_t bytes = block_x * sizeof(uint32_t);
        REQUIRE(find(to, bytes));
        memcpy(to, parameters[1], bytes);
        fake.table_bytes += bytes;
    }
    return 0;
}

/* ---- Streams ---- */

int cuStreamCreate(void **stream, unsigned flags)
{
    static fake_stream streams[FAKE_DEVICES] = {{0, false}, {1, false}};
    MAY_FAIL();
    *stream = &streams[current_device()];
    fake.streams++;
    return 0;
}

int cuStreamDestroy_v2(void *stream)
{
    fake.streams--;
    return 0;
}
int cuStreamIsCapturing(void *stream, int *status)
{
    MAY_FAIL();
    REQUIRE(fake.depth > 0);
    *status = is_captured(stream);
    return 0;
}
int cuStreamSynchronize(void *stream)
{
    MAY_FAIL();
    REQUIRE(!is_foreign(stream) && !is_captured(stream) && is_safe());
    fake.waits++;
    return 0;
}

/* ---- Memory ---- */

int cuPointerGetAttributes(unsigned count, int *attributes, void **values, void *memory)
{
    MAY_FAIL();
    const struct allocation *const found = find(memory, 0);
    for (unsigned i = 0; i < count; i++)
        *(int *)values[i] = !found                                                   ? 0
                            : attributes[i] == CLRS_CU_POINTER_ATTRIBUTE_MEMORY_TYPE ? CLRS_CU_MEMORYTYPE_DEVICE
                            : attributes[i] == CLRS_CU_POINTER_ATTRIBUTE_IS_MANAGED  ? found->is_managed
                                                                                     : found->device;
    return 0;
}

int cuMemPoolCreate(void **pool, const clrs_cuda_pool_properties *properties)
{
    MAY_FAIL();
    REQUIRE(!fake.lacks_pools && is_safe());
    *pool = &contexts[properties->location_id];
    fake.pools++;
    return 0;
}

int cuMemPoolSetAttribute(void *pool, int attribute, void *value)
{
    MAY_FAIL();
    return 0;
}
int cuMemPoolDestroy(void *pool)
{
    fake.pools--;
    return 0;
}

int cuMemAllocFromPoolAsync(void **memory, size_t bytes, void *pool, void *stream)
{
    MAY_FAIL();
    REQUIRE(bytes > 0 && *(int *)pool == current_device() && is_safe());
    *memory = allocate(current_device(), bytes, false);
    return 0;
}

int cuMemFreeAsync(void *memory, void *stream)
{
    REQUIRE(fake.depth > 0 && is_safe());
    release(memory);
    return 0;
}

int cuMemsetD32Async(void *memory, unsigned value, size_t count, void *stream)
{
    MAY_FAIL();
    REQUIRE(fake.depth > 0 && value == 0 && find(memory, count * sizeof value));
    memset(memory, 0, count * sizeof value);
    return 0;
}

int cuMemcpyHtoDAsync_v2(void *to, const void *from, size_t bytes, void *stream)
{
    MAY_FAIL();
    REQUIRE(!is_foreign(stream) && !is_captured(stream) && find(to, bytes));
    memcpy(to, from, bytes);
    fake.waits++;
    return 0;
}

int cuMemcpyDtoHAsync_v2(void *to, void *from, size_t bytes, void *stream)
{
    MAY_FAIL();
    REQUIRE(!is_foreign(stream) && !is_captured(stream) && find(from, bytes));
    memcpy(to, from, bytes);
    fake.waits++;
    return 0;
}

/* A real NVRTC asks for this, to use the driver's cache of compiled code, and does without after a failure. */
int cuGetExportTable(const void **table, const void *id);
int cuGetExportTable(const void **table, const void *id)
{
    return CLRS_CUDA_ERROR_NOT_INITIALIZED;
}

/* ---- NVRTC, whose machine code is the source itself ---- */

int nvrtcVersion(int *major, int *minor)
{
    *major = fake.nvrtc_major;
    *minor = 0;
    return 0;
}
int nvrtcGetNumSupportedArchs(int *count)
{
    *count = 2;
    return 0;
}
int nvrtcGetSupportedArchs(int *capabilities)
{
    capabilities[0] = fake.nvrtc_oldest;
    capabilities[1] = fake.nvrtc_newest;
    return 0;
}

int nvrtcCreateProgram(void **program, const char *source, const char *name, int header_count,
                       const char *const *headers, const char *const *header_names)
{
    MAY_FAIL();
    *program = strdup(source);
    fake.programs++;
    return 0;
}

int nvrtcCompileProgram(void *program, int option_count, const char *const *options)
{
    MAY_FAIL();
    snprintf(fake.architecture, sizeof fake.architecture, "%s", options[0]);
    fake.compiles++;
    return 0;
}

int nvrtcGetProgramLogSize(void *program, size_t *size)
{
    *size = sizeof "the log";
    return 0;
}
int nvrtcGetProgramLog(void *program, char *log)
{
    memcpy(log, "the log", sizeof "the log");
    return 0;
}
int nvrtcGetCUBINSize(void *program, size_t *size)
{
    MAY_FAIL();
    *size = strlen(program) + 1;
    return 0;
}
int nvrtcGetCUBIN(void *program, char *cubin)
{
    MAY_FAIL();
    memcpy(cubin, program, strlen(program) + 1);
    return 0;
}
int nvrtcDestroyProgram(void **program)
{
    free(*program);
    fake.programs--;
    return 0;
}

// NOLINTEND(misc-unused-parameters,readability-non-const-parameter)
