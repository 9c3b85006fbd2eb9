/* The built-in device: the CPU, with kernels that were compiled with the library and a pool of threads. */
#pragma once

#include "lib/device/device.h"

/* CLRS_DEVICE_NOT_FOUND if the library has no kernels for this CPU. Starts no thread. */
clrs_status clrs_open_host(clrs_device **device);
