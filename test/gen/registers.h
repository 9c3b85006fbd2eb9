#pragma once

#include <stdio.h>
#include <string.h>

#include "test/support/device.h"

/* Only a real GPU's driver tells what stays in registers. */
static inline bool reports_registers(const test_device *device)
{
    return device->is_gpu && !strstr(device->name, "Oclgrind");
}

/* False, with a line that names `what`, if such a driver reports private memory. */
static inline bool stays_in_registers(const test_device *device, cl_kernel kernel, const char *what)
{
    const cl_ulong bytes = reports_registers(device) ? device_private_bytes(device, kernel) : 0;
    if (bytes)
        printf("%llu bytes of private memory: %s\n", (unsigned long long)bytes, what);
    return bytes == 0;
}
