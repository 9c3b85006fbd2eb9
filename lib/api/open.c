/* Finds a device, and makes a handle with a context of its own. */
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "gen/common/text.h"
#include "lib/api/handle.h"
#include "lib/base/error.h"

enum { MAX_PLATFORMS = 32, MAX_DEVICES = 256 };

/* What an ICD loader answers where no driver is installed. */
enum { PLATFORM_NOT_FOUND_KHR = -1001 };

#if defined __APPLE__
#define HOW_TO_GET_A_DRIVER "OpenCL is part of macOS, but a virtual machine may have no device for it."
#elif defined _WIN32
#define HOW_TO_GET_A_DRIVER "Install your GPU's driver from its maker, or Intel's CPU Runtime for OpenCL."
#else
#define HOW_TO_GET_A_DRIVER                                                                                            \
    "Install your GPU's OpenCL driver, or PoCL for the CPU: the package is pocl-opencl-icd on Debian and Ubuntu, and " \
    "pocl on Fedora, Arch and conda-forge."
#endif

clrs_status clrs_list_devices(cl_uint capacity, cl_device_id *devices, cl_uint *count)
{
    if (!count)
        return clrs_fail(CLRS_INVALID_ARGUMENT, "count is NULL");
    *count = 0;
    if (capacity && !devices)
        return clrs_fail(CLRS_INVALID_ARGUMENT, "capacity is %u, but devices is NULL", capacity);
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint platform_count = 0;
    const cl_int status = clGetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count);
    if (status != CL_SUCCESS)
        return status == PLATFORM_NOT_FOUND_KHR ? CLRS_OK : clrs_check_call(status, "clGetPlatformIDs");

    for (cl_uint i = 0; i < platform_count && i < MAX_PLATFORMS; i++) {
        const cl_uint room = *count < capacity ? capacity - *count : 0;
        cl_uint found = 0;
        /* A driver whose hardware is missing fails in ways of its own, and must not hide the others. */
        if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, room, room ? devices + *count : NULL, &found) ==
            CL_SUCCESS)
            *count += found;
    }
    return CLRS_OK;
}

static bool contains(const char *text, const char *part)
{
    const size_t length = strlen(part);
    for (; *text; text++)
        if (strncasecmp(text, part, length) == 0)
            return true;
    return length == 0;
}

static bool matches(const clrs_driver *driver, const char *wanted)
{
    if (strcasecmp(wanted, "gpu") == 0)
        return driver->type & CL_DEVICE_TYPE_GPU;
    if (strcasecmp(wanted, "cpu") == 0)
        return driver->type & CL_DEVICE_TYPE_CPU;
    return contains(driver->device, wanted) || contains(driver->platform, wanted);
}

static clrs_status open_device(cl_device_id device, cl_platform_id platform, clrs_handle **handle)
{
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0};
    cl_int status = CL_SUCCESS;
    cl_context context = clCreateContext(properties, 1, &device, NULL, NULL, &status);
    if (status != CL_SUCCESS)
        return clrs_check_call(status, "clCreateContext");
    status = clrs_create(context, device, handle);
    clReleaseContext(context);
    return status;
}

static bool is_worth_another_try(clrs_status status)
{
    return status == CL_DEVICE_NOT_FOUND || status == CL_DEVICE_NOT_AVAILABLE || status == CLRS_UNSUPPORTED;
}

/* Opens the first device that matches and is neither busy nor too old. CL_DEVICE_NOT_FOUND if none matches. A device
 * whose driver cannot even name it matches nothing, so that it does not hide the others. */
static clrs_status open_first(const cl_device_id *devices, cl_uint count, const char *wanted, clrs_handle **handle)
{
    clrs_status status = CL_DEVICE_NOT_FOUND;
    for (cl_uint i = 0; i < count && is_worth_another_try(status); i++) {
        clrs_driver driver;
        if (clrs_identify_driver(devices[i], &driver) == CLRS_OK && matches(&driver, wanted))
            status = open_device(devices[i], driver.platform_id, handle);
    }
    return status;
}

/* Lists the devices in the last error. `source` is where the name came from. */
static clrs_status refuse_name(const cl_device_id *devices, cl_uint count, const char *source, const char *wanted)
{
    clrs_text list = {0};
    for (cl_uint i = 0; i < count; i++) {
        clrs_driver driver;
        if (clrs_identify_driver(devices[i], &driver) == CLRS_OK)
            clrs_text_add(&list, "\n  %s (%s, %s)", driver.device,
                          matches(&driver, "gpu")   ? "gpu"
                          : matches(&driver, "cpu") ? "cpu"
                                                    : "accelerator",
                          driver.platform);
        else
            clrs_text_add(&list, "\n  one without a name: %s", clrs_last_error());
    }
    char *const text = clrs_text_finish(&list);
    clrs_fail(CL_DEVICE_NOT_FOUND, "%s is \"%.200s\", which names none of the OpenCL devices:%s", source, wanted,
              text ? text : "");
    free(text);
    return CL_DEVICE_NOT_FOUND;
}

clrs_status clrs_open(const char *device, clrs_handle **handle)
{
    if (!handle)
        return clrs_fail(CLRS_INVALID_ARGUMENT, "handle is NULL");
    *handle = NULL;
    cl_device_id devices[MAX_DEVICES];
    cl_uint count = 0;
    clrs_status status = clrs_list_devices(MAX_DEVICES, devices, &count);
    if (status != CLRS_OK)
        return status;
    if (count == 0)
        return clrs_fail(CL_DEVICE_NOT_FOUND, "there is no OpenCL device. " HOW_TO_GET_A_DRIVER);
    count = count < MAX_DEVICES ? count : MAX_DEVICES;

    const char *const wanted = device ? device : getenv("CLRS_DEVICE");
    if (!wanted || !*wanted) {
        status = open_first(devices, count, "gpu", handle);
        return is_worth_another_try(status) ? open_first(devices, count, "", handle) : status;
    }
    status = open_first(devices, count, wanted, handle);
    return status == CL_DEVICE_NOT_FOUND ? refuse_name(devices, count, device ? "device" : "CLRS_DEVICE", wanted)
                                         : status;
}

cl_context clrs_get_context(const clrs_handle *handle)
{
    return handle ? handle->context : NULL;
}

cl_device_id clrs_get_device(const clrs_handle *handle)
{
    return handle ? handle->device_id : NULL;
}
