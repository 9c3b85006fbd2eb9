#pragma once

#include "lib/host/chunks.h"

struct clrs_handle {
    clrs_runner runner;
    clrs_spare_chunks spare_chunks;
};

/* Takes over `device`, also after a failure. */
clrs_status clrs_make_handle(clrs_device *device, clrs_handle **handle);

/* Refuses a handle that is NULL, or that this process cannot use. */
clrs_status clrs_check_handle(const clrs_handle *handle);
