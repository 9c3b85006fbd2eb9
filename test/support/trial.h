/* Running a host job on a device. */
#pragma once

#include "lib/plan/profile.h"
#include "test/support/host_job.h"

/* A device and a handle for it. */
typedef struct rig {
    test_device device;
    clrs_handle *handle;
    clrs_profile native; /* as the library found it */
} rig;

/* Kernels stay off the disk unless $CLRS_CACHE_DIR asks for that. Even small jobs get programs of their own. */
rig rig_open(void);
void rig_close(rig *r);

/* The same on CUDA's first device. A process has one such rig at a time. */
rig rig_open_cuda(void);

/* The library's calls on the rig's queue or stream, for jobs whose views have the device's buffers. */
clrs_status rig_prepare(const rig *r, clrs_operation operation, const clrs_job *job, clrs_info *info);
clrs_status rig_enqueue(const rig *r, clrs_operation operation, const clrs_job *job);
clrs_status rig_enqueue_filter(const rig *r, const clrs_filter_job *job);

typedef enum shape { SHAPE_NATIVE, SHAPE_GPU, SHAPE_CPU, SHAPE_ANY } shape;

/* A typical device of the given kind, cut down to what the real one can run. */
clrs_profile rig_shape(const rig *r, shape kind);

/* Makes the handle plan for another device from now on. */
void rig_pretend(const rig *r, clrs_profile device);

/* Describes the device that the handle plans for. */
void rig_print(const rig *r, FILE *to);

/* The least alignment that clrs.h lets one of the job's buffers have. */
size_t trial_alignment(const host_job *h, size_t buffer);

/* A host job's buffers on the device. */
typedef struct uploaded {
    clrs_job job;
    cl_mem buffers[1 + ROLES];
    cl_mem parents[1 + ROLES];
    unsigned char *blocks[1 + ROLES]; /* behind host pointers */
} uploaded;

uploaded trial_upload(const test_device *device, const host_job *h);

/* Waits for the device's queue, fills every `after`, and releases the buffers. False if a guard band changed. */
bool trial_download(const test_device *device, uploaded *u, host_job *h, FILE *report);

/* Uploads, runs, downloads, and checks against the reference. A failure is described to `report`, with the job. */
bool trial_run(const rig *r, host_job *h, FILE *report);

/* The job, and the device that the handle plans for. */
void trial_print(const rig *r, const host_job *h, FILE *to);
