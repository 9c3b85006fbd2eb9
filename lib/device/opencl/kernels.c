/* Builds OpenCL programs, and gets their binaries. */
#include "lib/device/opencl/functions.h"

#include <stdlib.h>

#include "lib/base/error.h"

static clrs_status fail_with_log(cl_program program, cl_device_id id, cl_int status)
{
    size_t size = 0;
    clrs_cl.GetProgramBuildInfo(program, id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *const log = calloc(size + 1, 1);
    if (log && clrs_cl.GetProgramBuildInfo(program, id, CL_PROGRAM_BUILD_LOG, size, log, NULL) == CL_SUCCESS && log[0])
        clrs_fail(status, "clBuildProgram failed with %s. The build log:\n%s", clrs_status_string(status), log);
    free(log);
    return status;
}

/* Takes over `program`, builds it and makes its kernel. */
static clrs_status build(clrs_opencl_device *device, const clrs_variant *variant, cl_program program,
                         clrs_built_kernel *built)
{
    clrs_opencl_kernel *const made = calloc(1, sizeof *made);
    if (!made) {
        clrs_cl.ReleaseProgram(program);
        return clrs_out_of_memory();
    }
    made->program = program;
    clrs_lock_init(&made->lock);
    built->object = made;

    const char *const options = device->options_for ? device->options_for(variant) : CLRS_BUILD_OPTIONS;
    clrs_status status = CLRS_CALL(BuildProgram, program, 1, &device->id, options, NULL, NULL);
    if (status == CLRS_OK) {
        made->kernel = clrs_cl.CreateKernel(program, CLRS_KERNEL_NAME, &status);
        clrs_check_call(status, "clCreateKernel");
    } else {
        fail_with_log(program, device->id, status);
    }
    if (status == CLRS_OK)
        status = CLRS_CALL(GetKernelWorkGroupInfo, made->kernel, device->id, CL_KERNEL_WORK_GROUP_SIZE,
                           sizeof built->max_group, &built->max_group, NULL);
    /* NVIDIA's driver answers 256 for every kernel, though its compiler fits each to the size that it requires. */
    if (device->base.profile.ptx_capability)
        built->max_group = device->base.profile.max_group;
    if (status == CLRS_OK)
        status = CLRS_CALL(GetKernelWorkGroupInfo, made->kernel, device->id, CL_KERNEL_PRIVATE_MEM_SIZE,
                           sizeof built->private_bytes, &built->private_bytes, NULL);
    if (status != CLRS_OK)
        clrs_opencl_unload(built);
    return status;
}

clrs_status clrs_opencl_compile(clrs_device *device, const clrs_variant *variant, const char *source,
                                clrs_built_kernel *kernel)
{
    clrs_opencl_device *const own = clrs_as_opencl(device);
    cl_int status = CL_SUCCESS;
    cl_program program = clrs_cl.CreateProgramWithSource(own->context, 1, &source, NULL, &status);
    return status == CL_SUCCESS ? build(own, variant, program, kernel)
                                : clrs_check_call(status, "clCreateProgramWithSource");
}

bool clrs_opencl_load(clrs_device *device, const clrs_variant *variant, clrs_bytes binary, clrs_built_kernel *kernel)
{
    clrs_opencl_device *const own = clrs_as_opencl(device);
    cl_int accepted = CL_SUCCESS;
    cl_program program =
        clrs_cl.CreateProgramWithBinary(own->context, 1, &own->id, &binary.size, &binary.data, &accepted, NULL);
    if (program && accepted != CL_SUCCESS)
        clrs_cl.ReleaseProgram(program);
    return program && accepted == CL_SUCCESS && build(own, variant, program, kernel) == CLRS_OK;
}

void clrs_opencl_unload(const clrs_built_kernel *kernel)
{
    clrs_opencl_kernel *const own = kernel->object;
    if (own->kernel)
        clrs_cl.ReleaseKernel(own->kernel);
    clrs_cl.ReleaseProgram(own->program);
    clrs_lock_destroy(&own->lock);
    free(own);
}

/* ---- Binaries ---- */

/* Which of a program's `count` binaries is `device`'s, or `count` if that is unknown. PoCL lists a sub-device as its
 * parent and packs the binaries to the front, but no other device was built for, so a lone binary is the one. */
static size_t slot_of(cl_device_id device, const cl_device_id *devices, const size_t *sizes, size_t count)
{
    size_t built = 0, last = count;
    for (size_t i = 0; i < count; i++) {
        if (sizes[i] == 0)
            continue;
        if (devices[i] == device)
            return i;
        built++;
        last = i;
    }
    return built == 1 ? last : count;
}

/* `*size` bytes for the caller to free, or NULL. */
static unsigned char *fetch_binary(cl_program program, cl_device_id device, size_t *size)
{
    cl_uint count = 0;
    if (clrs_cl.GetProgramInfo(program, CL_PROGRAM_NUM_DEVICES, sizeof count, &count, NULL) != CL_SUCCESS || count == 0)
        return NULL;
    cl_device_id *const devices = calloc(count, sizeof *devices);
    size_t *const sizes = calloc(count, sizeof *sizes);
    unsigned char **const binaries = calloc(count, sizeof *binaries);
    bool ok =
        devices && sizes && binaries &&
        clrs_cl.GetProgramInfo(program, CL_PROGRAM_DEVICES, count * sizeof *devices, devices, NULL) == CL_SUCCESS &&
        clrs_cl.GetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, count * sizeof *sizes, sizes, NULL) == CL_SUCCESS;

    /* Every binary gets memory, because not every driver skips a NULL slot. */
    for (size_t i = 0; ok && i < count; i++)
        ok = sizes[i] == 0 || (binaries[i] = malloc(sizes[i]));
    ok = ok &&
         clrs_cl.GetProgramInfo(program, CL_PROGRAM_BINARIES, count * sizeof *binaries, binaries, NULL) == CL_SUCCESS;

    const size_t slot = ok ? slot_of(device, devices, sizes, count) : count;
    unsigned char *const binary = slot < count ? binaries[slot] : NULL;
    *size = slot < count ? sizes[slot] : 0;
    for (size_t i = 0; binaries && i < count; i++)
        if (i != slot)
            free(binaries[i]);
    free(binaries);
    free(sizes);
    free(devices);
    return binary;
}

/* PoCL 3.1 takes a buffer of 256 MiB to assemble a binary in, and writes to it even if it did not get one. */
static bool can_spare_memory(void)
{
    void *volatile const trial = malloc((size_t)384 << 20);
    const bool can = trial != NULL;
    free(trial);
    return can;
}

unsigned char *clrs_opencl_save(clrs_device *device, const clrs_built_kernel *kernel, size_t *size)
{
    const clrs_opencl_device *const own = clrs_as_opencl(device);
    if (own->is_pocl && !can_spare_memory())
        return NULL;
    return fetch_binary(((const clrs_opencl_kernel *)kernel->object)->program, own->id, size);
}
