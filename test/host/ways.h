/* The ways in which clrs_run can reach host memory, each forced on the device at hand. */
#pragma once

#include "test/support/host_filter.h"

typedef enum way {
    WAY_NATIVE,   /* as the library found the device */
    WAY_SHADOWED, /* a device that shares the host's memory, under a driver that might work on a copy */
    WAY_CHUNKS,   /* a device with memory of its own, and chunks that are a part of the job */
    WAY_CRAMPED,  /* a device that shares the host's memory, but has only about as much as the job */
    WAYS,
} way;

extern const char *const way_names[WAYS];

/* Takes this way from now on, for a job of about `bytes` that is to go in about `chunks`. */
void take_way(clrs_handle *handle, way which, size_t bytes, size_t chunks);

/* Runs a job through host memory in every way, between guard pages and with its inputs read-only, and once more with
 * some of its views in buffers. It checks each run as trial_run does. */
bool host_trial(const rig *on, host_job *h, FILE *report);
bool host_filter_trial(const rig *on, host_filter *f, FILE *report);
