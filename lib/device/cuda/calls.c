#include "lib/device/cuda/calls.h"

#include <stdatomic.h>

#include "lib/base/error.h"
#include "lib/base/lock.h"
#include "lib/base/system.h"

#ifdef _WIN32
#define DRIVER "nvcuda.dll"
#else
#define DRIVER "libcuda.so.1"
#endif

clrs_cuda_calls clrs_cu;

static atomic_uint first_user; /* that process's count of forks, plus 1 */

static clrs_status load_driver(void)
{
    void *const library = sizeof(void *) == 8 ? clrs_os_load_library(DRIVER) : NULL;
    if (!library)
        return clrs_fail(CLRS_DEVICE_NOT_FOUND, "there is no CUDA driver: " DRIVER " cannot be loaded. Install "
                                                "NVIDIA's driver, or give this container access to the GPU.");
    const char *missing = NULL;
#define LOAD(name, suffix, parameters)                                                                                 \
    if (!(clrs_cu.name = (__typeof__(clrs_cu.name))clrs_os_symbol(library, "cu" #name #suffix)))                       \
        missing = "cu" #name #suffix;
    CLRS_CUDA_CALLS(LOAD)
#undef LOAD
    if (missing)
        return clrs_fail(CLRS_UNSUPPORTED, "the CUDA driver has no %s. Update it to one for CUDA %d or later.", missing,
                         CLRS_LEAST_CUDA);
    int version = 0;
    clrs_status status = CLRS_CU(Init, 0);
    if (status == CLRS_OK && (status = CLRS_CU(DriverGetVersion, &version)) == CLRS_OK) {
        clrs_cu.major_version = version / 1000;
        atomic_store(&first_user, clrs_os_fork_count() + 1);
    }
    return status;
}

clrs_status clrs_load_cuda(void)
{
    static clrs_lock lock = CLRS_LOCK_INITIALIZER;
    if (atomic_load(&first_user))
        return clrs_check_cuda_unforked();
    clrs_lock_acquire(&lock);
    const clrs_status status = atomic_load(&first_user) ? CLRS_OK : load_driver();
    clrs_lock_release(&lock);
    return status;
}

#define FORK_CURE "CUDA does not survive a fork: fork before its first use, or spawn the process afresh."

clrs_status clrs_check_cuda_unforked(void)
{
    if (atomic_load(&first_user) == clrs_os_fork_count() + 1)
        return CLRS_OK;
    return clrs_fail(CLRS_DEVICE_NOT_AVAILABLE, "this process was forked from one that had used CUDA. " FORK_CURE);
}

typedef struct known_failure {
    int result;
    clrs_status status;
    const char *cure;
} known_failure;

static const known_failure known_failures[] = {
    {CLRS_CUDA_ERROR_OUT_OF_MEMORY, CLRS_OUT_OF_DEVICE_MEMORY, "Free some of the GPU's memory."},
    {CLRS_CUDA_ERROR_NOT_INITIALIZED, CLRS_DEVICE_NOT_AVAILABLE, FORK_CURE},
    {CLRS_CUDA_ERROR_STUB_LIBRARY, CLRS_DEVICE_NOT_FOUND, "Take the toolkit's stubs off the library search path."},
    {CLRS_CUDA_ERROR_DEVICE_UNAVAILABLE, CLRS_DEVICE_NOT_AVAILABLE, "Another process may have the GPU to itself."},
    {CLRS_CUDA_ERROR_NO_DEVICE, CLRS_DEVICE_NOT_FOUND,
     "See that nvidia-smi lists a GPU, and $CUDA_VISIBLE_DEVICES too."},
    {CLRS_CUDA_ERROR_INVALID_HANDLE, CLRS_INVALID_ARGUMENT, "The stream must be one of the handle's device."},
    {0, CLRS_DRIVER_FAULT, ""},
};

clrs_status clrs_check_cuda_call(int result, const char *call)
{
    if (result == 0)
        return CLRS_OK;
    const known_failure *known = known_failures;
    while (known->result && known->result != result)
        known++;
    const char *name = NULL, *text = NULL;
    clrs_cu.GetErrorName(result, &name);
    clrs_cu.GetErrorString(result, &text);
    return clrs_fail(known->status, "%s failed with %s (%d): %s.%s%s", call, name ? name : "an error", result,
                     text ? text : "the driver does not say why", known->cure[0] ? " " : "", known->cure);
}
