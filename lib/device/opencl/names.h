/* Who made a device and its driver, in the driver's own words. */
#pragma once

#include "lib/device/opencl/calls.h"

enum { CLRS_NAME_SIZE = 1024 };

typedef struct clrs_opencl_names {
    char platform[CLRS_NAME_SIZE], platform_version[CLRS_NAME_SIZE];
    char device[CLRS_NAME_SIZE], device_version[CLRS_NAME_SIZE];
    char driver_version[CLRS_NAME_SIZE];
    cl_device_type type;
    cl_platform_id platform_id;
} clrs_opencl_names;

/* clGetDeviceInfo, unless `*status` is already a failure. So a run of queries needs only one check. */
void clrs_ask_device(clrs_status *status, cl_device_id device, cl_device_info name, size_t size, void *value);

clrs_status clrs_name_device(cl_device_id device, clrs_opencl_names *names);
