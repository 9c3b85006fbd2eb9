#include "lib/api/driver.h"

#include <string.h>

#include "lib/base/error.h"

void clrs_ask_device(clrs_status *status, cl_device_id device, cl_device_info name, size_t size, void *value)
{
    if (*status == CLRS_OK)
        *status = clrs_check_call(clGetDeviceInfo(device, name, size, value, NULL), "clGetDeviceInfo");
}

static void ask_platform(clrs_status *status, cl_platform_id platform, cl_platform_info name, char *text)
{
    if (*status == CLRS_OK)
        *status =
            clrs_check_call(clGetPlatformInfo(platform, name, CLRS_DRIVER_TEXT_SIZE, text, NULL), "clGetPlatformInfo");
}

clrs_status clrs_identify_driver(cl_device_id device, clrs_driver *driver)
{
    clrs_status status = CLRS_OK;
    driver->platform_id = NULL;
    clrs_ask_device(&status, device, CL_DEVICE_PLATFORM, sizeof driver->platform_id, &driver->platform_id);
    ask_platform(&status, driver->platform_id, CL_PLATFORM_NAME, driver->platform);
    ask_platform(&status, driver->platform_id, CL_PLATFORM_VERSION, driver->platform_version);
    clrs_ask_device(&status, device, CL_DEVICE_NAME, sizeof driver->device, driver->device);
    clrs_ask_device(&status, device, CL_DEVICE_VERSION, sizeof driver->device_version, driver->device_version);
    clrs_ask_device(&status, device, CL_DRIVER_VERSION, sizeof driver->version, driver->version);
    clrs_ask_device(&status, device, CL_DEVICE_TYPE, sizeof driver->type, &driver->type);
    return status;
}

bool clrs_driver_is_tested(const clrs_driver *driver)
{
    const char *const name = driver->platform;
    /* One of Intel's platforms may hold its GPUs beside the CPU. */
    const bool is_intel_cpu = strstr(name, "Intel(R)") == name && (driver->type & CL_DEVICE_TYPE_CPU);
    return is_intel_cpu || strcmp(name, "NVIDIA CUDA") == 0 || strcmp(name, "Portable Computing Language") == 0 ||
           strcmp(name, "Oclgrind") == 0;
}

bool clrs_driver_misorders_fills(const clrs_driver *driver)
{
    return strcmp(driver->platform, "Apple") == 0;
}

static bool is_pocl_cpu(const clrs_driver *driver)
{
    return (driver->type & CL_DEVICE_TYPE_CPU) && strcmp(driver->platform, "Portable Computing Language") == 0;
}

bool clrs_driver_never_shadows(const clrs_driver *driver)
{
    return is_pocl_cpu(driver);
}

bool clrs_driver_breaks_optimised(const clrs_driver *driver, const char *file)
{
    /* PoCL's work-item loops can lose a work-item among these kernels' barriers. A CPU gets them only in tests. */
    return is_pocl_cpu(driver) &&
           (strstr(file, "/select/gpu/") || strstr(file, "/buckets.cl") || strstr(file, "/wavelet.cl"));
}

cl_mem_flags clrs_driver_scratch_flags(const clrs_driver *driver)
{
    /* PoCL allocates a plain buffer at its first use, and aborts if it cannot. On a GPU this flag would ask for the
     * host's slower memory. */
    return CL_MEM_READ_WRITE | (driver->type & CL_DEVICE_TYPE_CPU ? CL_MEM_ALLOC_HOST_PTR : 0);
}
