#include "test/support/device_cuda.h"

#include <stdlib.h>

#include "lib/base/system.h"
#include "lib/device/cuda/cuda.h"
#include "lib/device/cuda/memory.h"
#include "lib/device/cuda/modules.h"
#include "test/support/host_job.h"

/* What a cl_mem stands for. A cl_kernel is a CUfunction. */
typedef struct memory {
    unsigned char *address;
    size_t bytes;
    bool is_part;
} memory;

/* The library's own plumbing gives the tests a context, memory and a compiler, apart from the handle under test. */
static clrs_cuda_device *gpu;
static clrs_cuda_scope scope;
static int (*copy_on_device)(void *to, void *from, size_t bytes, void *stream);

static const char dialect[] = "#undef __global__\n"
                              "#define kernel extern \"C\" __attribute__((__global__))\n"
                              "#define static static __device__\n"
                              "#define global\n"
                              "#define get_global_id(axis) ((size_t)blockIdx.x * blockDim.x + threadIdx.x)\n"
                              "#define as_uint __float_as_uint\n"
                              "#define UINT_MAX 0xFFFFFFFFu\n"
                              "typedef unsigned char uchar;\n"
                              "typedef unsigned uint;\n";

static void must(clrs_status status)
{
    if (status != CLRS_OK)
        die("%s", clrs_last_error());
}

static const memory *memory_of(cl_mem buffer)
{
    return (const memory *)buffer;
}

static cl_mem as_buffer(memory value)
{
    memory *const made = must_calloc(1, sizeof *made);
    *made = value;
    return (cl_mem)made;
}

static cl_mem make_buffer(const test_device *device, size_t bytes)
{
    void *address = NULL;
    must(clrs_cuda_pool_allocate(gpu, bytes, device->stream, &address));
    return as_buffer((memory){address, bytes, false});
}

static cl_mem make_part(cl_mem whole, size_t byte_offset, size_t bytes)
{
    return as_buffer((memory){memory_of(whole)->address + byte_offset, bytes, true});
}

static void release_buffer(const test_device *device, cl_mem buffer)
{
    if (!memory_of(buffer)->is_part)
        must(CLRS_CU(MemFreeAsync, memory_of(buffer)->address, device->stream));
    free(buffer);
}

static void finish(const test_device *device)
{
    must(CLRS_CU(StreamSynchronize, device->stream));
}

static void read_buffer(const test_device *device, cl_mem buffer, size_t byte_offset, size_t bytes, void *data)
{
    must(CLRS_CU(MemcpyDtoHAsync, data, memory_of(buffer)->address + byte_offset, bytes, device->stream));
    finish(device);
}

static void write_buffer(const test_device *device, cl_mem buffer, size_t byte_offset, size_t bytes, const void *data)
{
    must(CLRS_CU(MemcpyHtoDAsync, memory_of(buffer)->address + byte_offset, data, bytes, device->stream));
    finish(device);
}

static void copy_buffer(const test_device *device, cl_mem from, cl_mem to, size_t bytes)
{
    must(clrs_check_cuda_call(copy_on_device(memory_of(to)->address, memory_of(from)->address, bytes, device->stream),
                              "cuMemcpyDtoDAsync"));
}

static cl_kernel make_kernel(const test_device *device, const char *source, const char *options, const char *name)
{
    if (options)
        die("%s takes no build options", device->driver);
    clrs_text text = {0};
    clrs_text_add(&text, "%s%s", dialect, source);
    char *const whole = clrs_text_finish(&text);
    if (!whole)
        die("no memory for the source of %s", name);
    unsigned char *cubin = NULL;
    size_t size = 0;
    clrs_cuda_function loaded = {0};
    must(clrs_nvrtc_compile(&gpu->nvrtc, whole, &cubin, &size));
    must(clrs_cuda_load_function((clrs_bytes){cubin, size}, name, &loaded));
    free(cubin);
    free(whole);
    return loaded.function;
}

static void keep_kernel(cl_kernel kernel)
{
    (void)kernel;
}

static void call(const test_device *device, cl_kernel kernel, size_t items, size_t group, plain_arguments arguments)
{
    void *address = memory_of(arguments.buffer)->address;
    cl_uint *const numbers = arguments.numbers;
    void *parameters[] = {&address, numbers, numbers + 1, numbers + 2, numbers + 3};
    must(CLRS_CU(LaunchKernel, kernel, (unsigned)(items / group), 1, 1, (unsigned)group, 1, 1, 0, device->stream,
                 parameters, NULL));
}

test_device cuda_open(void)
{
    static const device_calls calls = {make_buffer, make_part, release_buffer, read_buffer, write_buffer,
                                       copy_buffer, finish,    make_kernel,    keep_kernel, call};
    clrs_device *opened = NULL;
    must(clrs_open_cuda(0, &opened));
    gpu = clrs_as_cuda(opened);
    must(clrs_cuda_enter(gpu, &scope));
    copy_on_device =
        (__typeof__(copy_on_device))clrs_os_symbol(clrs_os_load_library("libcuda.so.1"), "cuMemcpyDtoDAsync_v2");

    test_device device = {.calls = &calls,
                          .stream = gpu->queues[CLRS_FIRST_CHUNK_QUEUE].stream,
                          .is_gpu = true,
                          .compute_units = opened->profile.compute_units,
                          .buffer_bytes = opened->memory_bytes / 4};
    snprintf(device.name, sizeof device.name, "%s", opened->name);
    snprintf(device.driver, sizeof device.driver, "CUDA %d", clrs_cu.major_version);
    return device;
}

void cuda_close(test_device *device)
{
    clrs_cuda_leave(&scope);
    gpu->base.driver->close(&gpu->base);
    *device = (test_device){0};
}

static void move_to_cuda(cl_mem *buffer, void **cuda, size_t *cuda_bytes)
{
    if (*buffer) {
        *cuda = memory_of(*buffer)->address;
        *cuda_bytes = memory_of(*buffer)->bytes;
        *buffer = NULL;
    }
}

clrs_job cuda_job(const clrs_job *job)
{
    clrs_job own = *job;
    for (role which = KEYS; which < ROLES; which++) {
        clrs_view *const view = job_view(&own, which);
        move_to_cuda(&view->buffer, &view->cuda, &view->cuda_bytes);
    }
    return own;
}

clrs_filter_job cuda_filter_job(const clrs_filter_job *job)
{
    clrs_filter_job own = *job;
    move_to_cuda(&own.keys.buffer, &own.keys.cuda, &own.keys.cuda_bytes);
    move_to_cuda(&own.keys_out.buffer, &own.keys_out.cuda, &own.keys_out.cuda_bytes);
    move_to_cuda(&own.mask.buffer, &own.mask.cuda, &own.mask.cuda_bytes);
    move_to_cuda(&own.mask_out.buffer, &own.mask_out.cuda, &own.mask_out.cuda_bytes);
    return own;
}
