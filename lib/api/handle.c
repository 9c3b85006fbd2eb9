#include "lib/api/handle.h"

#include <stdlib.h>

#include "lib/base/error.h"

const char *clrs_version(void)
{
    return CLRS_VERSION;
}

clrs_status clrs_make_handle(clrs_device *device, clrs_handle **handle)
{
    clrs_handle *const made = calloc(1, sizeof *made);
    const clrs_status status = made ? clrs_programs_create(device, &made->runner.programs) : clrs_out_of_memory();
    if (made && status == CLRS_OK) {
        made->runner.device = device;
        *handle = made;
    } else {
        device->driver->close(device);
        free(made);
    }
    return status;
}

clrs_status clrs_check_handle(const clrs_handle *handle)
{
    if (!handle)
        return clrs_fail(CLRS_INVALID_ARGUMENT, "handle is NULL");
    const clrs_driver *const driver = handle->runner.device->driver;
    return driver->check_usable ? driver->check_usable() : CLRS_OK;
}

void clrs_destroy(clrs_handle *handle)
{
    /* In a forked child even a release can hang the driver, and the parent still owns what the handle holds. */
    if (!handle || clrs_check_handle(handle) != CLRS_OK)
        return;
    clrs_device *const device = handle->runner.device;
    clrs_free_chunks(device, atomic_load(&handle->spare_chunks));
    clrs_programs_destroy(handle->runner.programs);
    device->driver->close(device);
    free(handle);
}

const char *clrs_device_name(const clrs_handle *handle)
{
    return handle ? handle->runner.device->name : "";
}

clrs_status clrs_set_cache_dir(clrs_handle *handle, const char *path)
{
    const clrs_status status = clrs_check_handle(handle);
    return status == CLRS_OK ? clrs_programs_set_dir(handle->runner.programs, path) : status;
}

clrs_status clrs_set_interrupt(clrs_handle *handle, bool (*should_stop)(void *context), void *context)
{
    const clrs_status status = clrs_check_handle(handle);
    if (status == CLRS_OK) {
        handle->runner.device->should_stop = should_stop;
        handle->runner.device->stop_context = context;
    }
    return status;
}
