#include "lib/api/handle.h"

#include <stdlib.h>

#include "lib/api/query.h"
#include "lib/base/error.h"
#include "lib/check/verify.h"
#include "lib/host/runner.h"
#include "lib/program/programs.h"
#include "lib/run/scratch.h"

const char *clrs_version(void)
{
    return CLRS_VERSION;
}

/* A sub-device may be used in a context that lists only its parent. */
static clrs_status check_membership(cl_context context, cl_device_id device)
{
    size_t size = 0;
    clrs_status status =
        clrs_check_call(clGetContextInfo(context, CL_CONTEXT_DEVICES, 0, NULL, &size), "clGetContextInfo");
    if (status != CLRS_OK)
        return status;
    cl_device_id *const members = malloc(size);
    if (!members)
        return clrs_out_of_memory();
    status = clrs_check_call(clGetContextInfo(context, CL_CONTEXT_DEVICES, size, members, NULL), "clGetContextInfo");

    bool found = false;
    while (status == CLRS_OK && device && !found) {
        for (size_t i = 0; i < size / sizeof *members; i++)
            found = found || members[i] == device;
        if (!found)
            status = clrs_check_call(clGetDeviceInfo(device, CL_DEVICE_PARENT_DEVICE, sizeof device, &device, NULL),
                                     "clGetDeviceInfo");
    }
    free(members);
    if (status == CLRS_OK && !found)
        return clrs_fail(CLRS_INVALID_ARGUMENT, "device is not one of the context's");
    return status;
}

static clrs_status make_handle(cl_context context, cl_device_id device, clrs_handle **handle)
{
    clrs_handle *const made = calloc(1, sizeof *made);
    if (!made)
        return clrs_out_of_memory();
    clrs_tables_init(&made->tables);

    clrs_status status = clrs_identify_driver(device, &made->driver);
    if (status == CLRS_OK)
        status = clrs_query_profile(device, &made->driver, &made->profile);
    if (status == CLRS_OK)
        status = check_membership(context, device);
    if (status == CLRS_OK && (status = clrs_check_call(clRetainContext(context), "clRetainContext")) == CLRS_OK)
        made->context = context;
    if (status == CLRS_OK && (status = clrs_check_call(clRetainDevice(device), "clRetainDevice")) == CLRS_OK)
        made->device_id = device;
    if (status == CLRS_OK)
        status = clrs_programs_create(context, device, &made->driver, &made->programs);
    if (status == CLRS_OK)
        status = clrs_scratch_pool_create(context, clrs_driver_scratch_flags(&made->driver), &made->scratch);

    if (status == CLRS_OK)
        *handle = made;
    else
        clrs_destroy(made);
    return status;
}

/* The check has a handle of its own, so that it leaves nothing in the user's, or on disk. */
static clrs_status check_driver(const clrs_handle *handle)
{
    bool should_verify = false;
    clrs_status status = clrs_should_verify(&handle->driver, &should_verify);
    if (status != CLRS_OK || !should_verify)
        return status;
    clrs_handle *own = NULL;
    status = make_handle(handle->context, handle->device_id, &own);
    if (status == CLRS_OK)
        status = clrs_set_cache_dir(own, NULL);
    if (status == CLRS_OK)
        status = clrs_verify(own);
    clrs_destroy(own);
    return status;
}

clrs_status clrs_create(cl_context context, cl_device_id device, clrs_handle **handle)
{
    if (!handle)
        return clrs_fail(CLRS_INVALID_ARGUMENT, "handle is NULL");
    *handle = NULL;
    if (!context || !device)
        return clrs_fail(CLRS_INVALID_ARGUMENT, "%s is NULL", context ? "device" : "context");
    clrs_status status = make_handle(context, device, handle);
    if (*handle && (status = check_driver(*handle)) != CLRS_OK) {
        clrs_destroy(*handle);
        *handle = NULL;
    }
    return status;
}

void clrs_destroy(clrs_handle *handle)
{
    if (!handle)
        return;
    clrs_runner_destroy(handle->runner);
    clrs_scratch_pool_destroy(handle->scratch);
    clrs_tables_destroy(&handle->tables);
    clrs_programs_destroy(handle->programs);
    if (handle->device_id)
        clReleaseDevice(handle->device_id);
    if (handle->context)
        clReleaseContext(handle->context);
    free(handle);
}

clrs_status clrs_set_cache_dir(clrs_handle *handle, const char *path)
{
    if (!handle)
        return clrs_fail(CLRS_INVALID_ARGUMENT, "handle is NULL");
    return clrs_programs_set_dir(handle->programs, path);
}
