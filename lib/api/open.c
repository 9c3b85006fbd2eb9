/* Makes handles: by a device's name, or in an OpenCL context of the caller's. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "lib/api/handle.h"
#include "lib/base/error.h"
#include "lib/check/verify.h"
#include "lib/device/host/host.h"
#include "lib/device/opencl/opencl.h"
#include "lib/device/opencl/search.h"

/* Checks a driver that is not a tested one, unless $CLRS_VERIFY says otherwise. The check has a device of its own, so
 * that it leaves nothing in the user's handle, or on disk. */
static clrs_status check_driver(const clrs_opencl_device *device)
{
    const char *const setting = getenv("CLRS_VERIFY");
    const bool is_set = setting && setting[0];
    if (is_set && strcmp(setting, "0") != 0 && strcmp(setting, "1") != 0)
        return clrs_fail(CLRS_INVALID_ARGUMENT, "CLRS_VERIFY is \"%s\", but must be 0 or 1", setting);
    if (is_set ? setting[0] == '0' : device->is_tested)
        return CLRS_OK;
    clrs_device *twin = NULL;
    clrs_handle *own = NULL;
    clrs_status status = clrs_open_opencl(device->context, device->id, &twin);
    if (status == CLRS_OK)
        status = clrs_make_handle(twin, &own);
    if (status == CLRS_OK)
        status = clrs_set_cache_dir(own, NULL);
    if (status == CLRS_OK)
        status = clrs_verify(&own->runner, device->names.platform, device->names.driver_version);
    clrs_destroy(own);
    return status;
}

/* Takes over `device`, also after a failure. */
static clrs_status make_checked_handle(clrs_device *device, clrs_handle **handle)
{
    const clrs_status status = check_driver(clrs_as_opencl(device));
    if (status == CLRS_OK)
        return clrs_make_handle(device, handle);
    device->driver->close(device);
    return status;
}

clrs_status clrs_create(cl_context context, cl_device_id device, clrs_handle **handle)
{
    if (!handle)
        return clrs_fail(CLRS_INVALID_ARGUMENT, "handle is NULL");
    *handle = NULL;
    if (!context || !device)
        return clrs_fail(CLRS_INVALID_ARGUMENT, "%s is NULL", context ? "device" : "context");
    clrs_device *opened = NULL;
    const clrs_status status = clrs_open_opencl(context, device, &opened);
    return status == CLRS_OK ? make_checked_handle(opened, handle) : status;
}

static clrs_status open_host(clrs_handle **handle)
{
    clrs_device *opened = NULL;
    const clrs_status status = clrs_open_host(&opened);
    return status == CLRS_OK ? clrs_make_handle(opened, handle) : status;
}

/* After the search for an OpenCL device ended with `refusal`. Where both are missing, the message gives both cures. */
static clrs_status open_host_instead(clrs_status refusal, clrs_handle **handle)
{
    char first[CLRS_ERROR_SIZE / 2], second[CLRS_ERROR_SIZE / 8];
    snprintf(first, sizeof first, "%s", clrs_last_error());
    const clrs_status status = open_host(handle);
    if (status != CLRS_DEVICE_NOT_FOUND)
        return status;
    snprintf(second, sizeof second, "%s", clrs_last_error());
    return clrs_fail(refusal, "%s\nAlso, %s", first, second);
}

clrs_status clrs_open(const char *device, clrs_handle **handle)
{
    if (!handle)
        return clrs_fail(CLRS_INVALID_ARGUMENT, "handle is NULL");
    *handle = NULL;
    const char *const named = device ? device : getenv("CLRS_DEVICE"), *const wanted = named ? named : "";
    if (strcasecmp(wanted, "host") == 0)
        return open_host(handle);
    clrs_device *opened = NULL;
    const clrs_status status = clrs_search_opencl(device ? "device" : "CLRS_DEVICE", wanted, &opened);
    if (clrs_is_no_device(status) && (!*wanted || strcasecmp(wanted, "cpu") == 0))
        return open_host_instead(status, handle);
    return status == CLRS_OK ? make_checked_handle(opened, handle) : status;
}
