#include "lib/device/opencl/names.h"

void clrs_ask_device(clrs_status *status, cl_device_id device, cl_device_info name, size_t size, void *value)
{
    if (*status == CLRS_OK)
        *status = CLRS_CALL(GetDeviceInfo, device, name, size, value, NULL);
}

static void ask_platform(clrs_status *status, cl_platform_id platform, cl_platform_info name, char *text)
{
    if (*status == CLRS_OK)
        *status = CLRS_CALL(GetPlatformInfo, platform, name, CLRS_NAME_SIZE, text, NULL);
}

clrs_status clrs_name_device(cl_device_id device, clrs_opencl_names *names)
{
    clrs_status status = CLRS_OK;
    names->platform_id = NULL;
    clrs_ask_device(&status, device, CL_DEVICE_PLATFORM, sizeof names->platform_id, &names->platform_id);
    ask_platform(&status, names->platform_id, CL_PLATFORM_NAME, names->platform);
    ask_platform(&status, names->platform_id, CL_PLATFORM_VERSION, names->platform_version);
    clrs_ask_device(&status, device, CL_DEVICE_NAME, sizeof names->device, names->device);
    clrs_ask_device(&status, device, CL_DEVICE_VERSION, sizeof names->device_version, names->device_version);
    clrs_ask_device(&status, device, CL_DRIVER_VERSION, sizeof names->driver_version, names->driver_version);
    clrs_ask_device(&status, device, CL_DEVICE_TYPE, sizeof names->type, &names->type);
    return status;
}
