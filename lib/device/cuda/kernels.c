#include "lib/device/cuda/kernels.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/error.h"

static clrs_status load(const clrs_cuda_device *device, clrs_bytes cubin, clrs_built_kernel *kernel)
{
    clrs_cuda_function *const made = malloc(sizeof *made);
    if (!made)
        return clrs_out_of_memory();
    int max_group = 0, private_bytes = 0;
    clrs_cuda_scope scope;
    clrs_status status = clrs_cuda_enter(device, &scope);
    if (status == CLRS_OK) {
        status = clrs_cuda_load_function(cubin, CLRS_KERNEL_NAME, made);
        if (status == CLRS_OK)
            status =
                CLRS_CU(FuncGetAttribute, &max_group, CLRS_CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, made->function);
        if (status == CLRS_OK)
            status = CLRS_CU(FuncGetAttribute, &private_bytes, CLRS_CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, made->function);
        clrs_cuda_leave(&scope);
    }
    if (status == CLRS_OK)
        *kernel = (clrs_built_kernel){made, (size_t)max_group, (uint64_t)private_bytes};
    else
        free(made);
    return status;
}

clrs_status clrs_cuda_compile(clrs_device *device, const clrs_variant *variant, const char *source,
                              clrs_built_kernel *kernel)
{
    (void)variant;
    unsigned char *cubin = NULL;
    size_t size = 0;
    clrs_status status = clrs_nvrtc_compile(&clrs_as_cuda(device)->nvrtc, source, &cubin, &size);
    if (status == CLRS_OK)
        status = load(clrs_as_cuda(device), (clrs_bytes){cubin, size}, kernel);
    free(cubin);
    return status;
}

unsigned char *clrs_cuda_save(clrs_device *device, const clrs_built_kernel *kernel, size_t *size)
{
    (void)device;
    const clrs_bytes image = ((const clrs_cuda_function *)kernel->object)->image;
    unsigned char *const copy = malloc(image.size);
    *size = image.size;
    return copy ? memcpy(copy, image.data, image.size) : NULL;
}

bool clrs_cuda_load(clrs_device *device, const clrs_variant *variant, clrs_bytes binary, clrs_built_kernel *kernel)
{
    (void)variant;
    return load(clrs_as_cuda(device), binary, kernel) == CLRS_OK;
}

void clrs_cuda_unload(const clrs_built_kernel *kernel)
{
    free(kernel->object);
}
