#include "lib/device/opencl/search.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "lib/base/error.h"
#include "lib/device/opencl/opencl.h"

enum { MAX_PLATFORMS = 32, MAX_DEVICES = 256 };

/* What an ICD loader answers where no driver is installed. */
enum { PLATFORM_NOT_FOUND_KHR = -1001 };

#define POCL_HINT "PoCL offers no device unless it can write to its cache: set POCL_CACHE_DIR to a folder that it can."

#if defined __APPLE__
#define HOW_TO_GET_A_DRIVER "OpenCL is part of macOS, but a virtual machine may have no device for it."
#elif defined _WIN32
#define HOW_TO_GET_A_DRIVER "Install your GPU's driver from its maker, or Intel's CPU Runtime for OpenCL."
#else
#define HOW_TO_GET_A_DRIVER                                                                                            \
    "Install your GPU's OpenCL driver, or PoCL for the CPU: the package is pocl-opencl-icd on Debian and Ubuntu, and " \
    "pocl on Fedora, Arch and conda-forge. " POCL_HINT
#endif

clrs_status clrs_list_opencl(cl_uint capacity, cl_device_id *devices, cl_uint *count)
{
    if (!count)
        return clrs_fail(CLRS_INVALID_ARGUMENT, "count is NULL");
    *count = 0;
    if (capacity && !devices)
        return clrs_fail(CLRS_INVALID_ARGUMENT, "capacity is %u, but devices is NULL", capacity);
    const clrs_status usable = clrs_check_unforked();
    if (usable != CLRS_OK || !clrs_load_opencl())
        return usable;
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint platform_count = 0;
    const cl_int status = clrs_cl.GetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count);
    if (status != CL_SUCCESS)
        return status == PLATFORM_NOT_FOUND_KHR ? CLRS_OK : clrs_check_call(status, "clGetPlatformIDs");

    for (cl_uint i = 0; i < platform_count && i < MAX_PLATFORMS; i++) {
        const cl_uint spare = *count < capacity ? capacity - *count : 0;
        cl_uint found = 0;
        /* A driver whose hardware is missing fails in ways of its own, and must not hide the others. */
        if (clrs_cl.GetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, spare, spare ? devices + *count : NULL, &found) ==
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

static bool matches(const clrs_opencl_names *names, const char *wanted)
{
    if (strcasecmp(wanted, "gpu") == 0)
        return names->type & CL_DEVICE_TYPE_GPU;
    if (strcasecmp(wanted, "cpu") == 0)
        return names->type & CL_DEVICE_TYPE_CPU;
    return contains(names->device, wanted) || contains(names->platform, wanted);
}

static clrs_status open_device(cl_device_id device, cl_platform_id platform, clrs_device **opened)
{
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0};
    cl_int status = CL_SUCCESS;
    cl_context context = clrs_cl.CreateContext(properties, 1, &device, NULL, NULL, &status);
    /* Drivers report a device that is busy in many ways, even as a lack of memory. */
    if (status != CL_SUCCESS)
        return clrs_fail(CLRS_DEVICE_NOT_AVAILABLE, "clCreateContext failed: %s (%d)", clrs_status_string(status),
                         status);
    status = clrs_open_opencl(context, device, opened);
    clrs_cl.ReleaseContext(context);
    return status;
}

/* Opens the first device that matches and is neither busy nor too old. CL_DEVICE_NOT_FOUND if none matches. A device
 * whose driver cannot even name it matches nothing, so that it does not hide the others. */
static clrs_status open_first(const cl_device_id *devices, cl_uint count, const char *wanted, clrs_device **opened)
{
    clrs_status status = CL_DEVICE_NOT_FOUND;
    for (cl_uint i = 0; i < count && clrs_is_no_device(status); i++) {
        clrs_opencl_names names;
        if (clrs_name_device(devices[i], &names) == CLRS_OK && matches(&names, wanted))
            status = open_device(devices[i], names.platform_id, opened);
    }
    return status;
}

/* Lists the devices in the last error. `source` is where the name came from. */
static clrs_status refuse_name(const cl_device_id *devices, cl_uint count, const char *source, const char *wanted)
{
    clrs_text list = {0};
    for (cl_uint i = 0; i < count; i++) {
        clrs_opencl_names names;
        if (clrs_name_device(devices[i], &names) == CLRS_OK)
            clrs_text_add(&list, "\n  %s (%s, %s)", names.device,
                          matches(&names, "gpu")   ? "gpu"
                          : matches(&names, "cpu") ? "cpu"
                                                   : "accelerator",
                          names.platform);
        else
            clrs_text_add(&list, "\n  one without a name: %s", clrs_last_error());
    }
    char *const text = clrs_text_finish(&list);
    clrs_fail(CL_DEVICE_NOT_FOUND, "%s is \"%.200s\", which names none of the OpenCL devices:%s\n" POCL_HINT, source,
              wanted, text ? text : "");
    free(text);
    return CL_DEVICE_NOT_FOUND;
}

clrs_status clrs_search_opencl(const char *source, const char *wanted, clrs_device **device)
{
    cl_device_id devices[MAX_DEVICES];
    cl_uint count = 0;
    clrs_status status = clrs_list_opencl(MAX_DEVICES, devices, &count);
    if (status != CLRS_OK)
        return status;
    if (count == 0)
        return clrs_fail(CLRS_DEVICE_NOT_FOUND, "there is no OpenCL device. " HOW_TO_GET_A_DRIVER);
    count = count < MAX_DEVICES ? count : MAX_DEVICES;
    status = open_first(devices, count, *wanted ? wanted : "gpu", device);
    if (!*wanted && clrs_is_no_device(status))
        status = open_first(devices, count, "", device);
    return status == CLRS_DEVICE_NOT_FOUND ? refuse_name(devices, count, source, wanted) : status;
}
