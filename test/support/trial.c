#include "test/support/trial.h"

#include <stdlib.h>
#include <string.h>

#include "lib/api/handle.h"
#include "lib/device/opencl/opencl.h"
#include "test/support/device_cuda.h"
#include "test/support/reference.h"

enum { GUARD_BYTES = 4096, GUARD_FILL = 0xA5, GPU_GROUP = 1024, GPU_LOCAL_BYTES = 48 << 10 };

/* PoCL's work-item loops can lose a work-item among these kernels' barriers. Only tests give them to a CPU.
 * $CLRS_TEST_UNOPTIMISED saves time with the other kernels too, but not with a filter's graph: PoCL takes minutes over
 * all the variables that are then left. */
static const char *options_on_pocl(const clrs_variant *variant)
{
    const char *const file = variant->kernel->file;
    const bool is_fragile = strstr(file, "/select/gpu/") || strstr(file, "/buckets.cl");
    const bool is_sooner = getenv("CLRS_TEST_UNOPTIMISED") && !strstr(file, "/filter/gpu/tile.cl");
    return is_fragile || is_sooner ? CLRS_BUILD_OPTIONS " -cl-opt-disable" : CLRS_BUILD_OPTIONS;
}

static void set_up(rig *r)
{
    if (!getenv("CLRS_CACHE_DIR"))
        CL_MUST(clrs_set_cache_dir(r->handle, NULL));
    r->handle->runner.device->profile.small_job_keys = 0;
    r->native = r->handle->runner.device->profile;
}

rig rig_open_cuda(void)
{
    rig r = {.device = cuda_open()};
    if (clrs_cuda_create(0, &r.handle) != CLRS_OK)
        die("clrs_cuda_create: %s", clrs_last_error());
    set_up(&r);
    return r;
}

rig rig_open(void)
{
    rig r = {.device = device_open()};
    if (clrs_create(r.device.context, r.device.id, &r.handle) != CLRS_OK)
        die("clrs_create: %s", clrs_last_error());
    clrs_opencl_device *const opencl = clrs_opencl_of(r.handle->runner.device);
    if (opencl->is_pocl && !r.device.is_gpu)
        opencl->options_for = options_on_pocl;
    set_up(&r);
    return r;
}

void rig_close(rig *r)
{
    device_finish(&r->device);
    clrs_destroy(r->handle);
    (r->device.stream ? cuda_close : device_close)(&r->device);
}

clrs_status rig_prepare(const rig *r, clrs_operation operation, const clrs_job *job, clrs_info *info)
{
    const clrs_job own = r->device.stream ? cuda_job(job) : *job;
    return clrs_prepare(r->handle, operation, &own, info);
}

clrs_status rig_enqueue(const rig *r, clrs_operation operation, const clrs_job *job)
{
    if (!r->device.stream)
        return job_enqueue(r->handle, r->device.queue, operation, job, 0, NULL, NULL);
    const clrs_job own = cuda_job(job);
    return clrs_cuda_enqueue(r->handle, r->device.stream, operation, &own);
}

clrs_status rig_enqueue_filter(const rig *r, const clrs_filter_job *job)
{
    if (!r->device.stream)
        return clrs_filter(r->handle, r->device.queue, job, 0, NULL, NULL);
    const clrs_filter_job own = cuda_filter_job(job);
    return clrs_cuda_enqueue_filter(r->handle, r->device.stream, &own);
}

clrs_profile rig_shape(const rig *r, shape kind)
{
    clrs_profile device = r->native;
    if (kind == SHAPE_GPU && device.target == CLRS_CPU) {
        device.target = CLRS_GPU;
        device.register_bytes = 512;
        device.has_local_memory = device.compares_pairs = true;
        device.max_group = device.max_group < GPU_GROUP ? device.max_group : GPU_GROUP;
        device.local_bytes = device.local_bytes < GPU_LOCAL_BYTES ? device.local_bytes : GPU_LOCAL_BYTES;
    } else if (kind == SHAPE_CPU && device.target == CLRS_GPU) {
        device.target = CLRS_CPU;
        device.vector_bytes = 32;
    }
    return device;
}

void rig_pretend(const rig *r, clrs_profile device)
{
    r->handle->runner.device->profile = device;
}

size_t trial_alignment(const host_job *h, size_t buffer)
{
    size_t alignment = 1;
    for (role which = KEYS; which < ROLES; which++) {
        if (h->buffer_of[which] != buffer)
            continue;
        size_t size = job_element_size(&h->job, which);
        if ((which == VALUES || which == VALUES_OUT) && size > 4)
            size = 4;
        alignment = size > alignment ? size : alignment;
    }
    return alignment;
}

/* Where a guarded buffer starts in its block or parent. */
static size_t start_of(const host_job *h, size_t buffer)
{
    return GUARD_BYTES + (h->buffers[buffer].placement == HOST_POINTER ? trial_alignment(h, buffer) : 0);
}

static size_t guarded_bytes(const host_job *h, size_t buffer)
{
    return start_of(h, buffer) + h->buffers[buffer].bytes + GUARD_BYTES;
}

static void upload_buffer(const test_device *device, const host_job *h, size_t b, uploaded *u)
{
    const host_buffer *buffer = &h->buffers[b];
    const cl_mem_flags access = buffer->access ? buffer->access : CL_MEM_READ_WRITE;
    cl_int status = CL_SUCCESS;
    if (buffer->placement == OWN_BUFFER && device->stream) {
        u->buffers[b] = device_buffer(device, buffer->bytes, buffer->before);
        return;
    }
    if (buffer->placement == OWN_BUFFER) {
        u->buffers[b] =
            clCreateBuffer(device->context, access | CL_MEM_COPY_HOST_PTR, buffer->bytes, buffer->before, &status);
        cl_must(status, "clCreateBuffer");
        return;
    }
    const cl_buffer_region region = {start_of(h, b), buffer->bytes};
    u->blocks[b] = memset(must_calloc(guarded_bytes(h, b), 1), GUARD_FILL, guarded_bytes(h, b));
    void *data = memcpy(u->blocks[b] + region.origin, buffer->before, buffer->bytes);
    if (buffer->placement == HOST_POINTER && !device->stream) {
        u->buffers[b] = clCreateBuffer(device->context, access | CL_MEM_USE_HOST_PTR, buffer->bytes, data, &status);
    } else {
        u->parents[b] = device_buffer(device, guarded_bytes(h, b), u->blocks[b]);
        u->buffers[b] = device->stream
                            ? device_part(device, u->parents[b], region.origin, region.size)
                            : clCreateSubBuffer(u->parents[b], access, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
    }
    cl_must(status, "making a guarded buffer");
}

uploaded trial_upload(const test_device *device, const host_job *h)
{
    uploaded u = {.job = h->job};
    u.job.struct_size = sizeof u.job;
    for (size_t b = 1; b < COUNT_OF(h->buffers); b++)
        if (h->buffers[b].bytes)
            upload_buffer(device, h, b, &u);
    for (role which = KEYS; which < ROLES; which++)
        job_view(&u.job, which)->buffer = u.buffers[h->buffer_of[which]];
    return u;
}

static bool guards_intact(const host_job *h, size_t b, const unsigned char *block, FILE *report)
{
    const size_t start = start_of(h, b);
    for (size_t i = 0; i < guarded_bytes(h, b); i += i + 1 == start ? h->buffers[b].bytes + 1 : 1)
        if (block[i] != GUARD_FILL) {
            fprintf(report, "  byte %td of buffer %zu, which is outside it, was written\n", (ptrdiff_t)(i - start), b);
            return false;
        }
    return true;
}

bool trial_download(const test_device *device, uploaded *u, host_job *h, FILE *report)
{
    bool ok = true;
    device_finish(device);
    for (size_t b = 1; b < COUNT_OF(h->buffers); b++) {
        if (!u->buffers[b])
            continue;
        device_read(device, u->buffers[b], 0, h->buffers[b].bytes, h->buffers[b].after);
        device_release(device, u->buffers[b]);
        if (u->parents[b]) {
            device_read(device, u->parents[b], 0, guarded_bytes(h, b), u->blocks[b]);
            device_release(device, u->parents[b]);
        }
        ok = ok && (!u->blocks[b] || guards_intact(h, b, u->blocks[b], report));
        free(u->blocks[b]);
    }
    return ok;
}

void trial_print(const rig *r, const host_job *h, FILE *to)
{
    host_job_print(h, to);
    rig_print(r, to);
}

void rig_print(const rig *r, FILE *to)
{
    const clrs_profile *d = &r->handle->runner.device->profile;
    fprintf(to,
            "  planned for: shape %d, vector_bytes %u, max_group %zu, local_bytes %zu, buffer_bytes %llu, "
            "has_int64 %d, compute_units %u, register_bytes %u, has_local_memory %d, parameter_bytes %zu, "
            "shares_programs %d\n",
            d->target, d->vector_bytes, d->max_group, d->local_bytes, (unsigned long long)d->buffer_bytes, d->has_int64,
            d->compute_units, d->register_bytes, d->has_local_memory, d->parameter_bytes, d->shares_programs);
}

bool trial_run(const rig *r, host_job *h, FILE *report)
{
    uploaded u = trial_upload(&r->device, h);
    const clrs_status status = rig_enqueue(r, h->operation, &u.job);
    if (status != CLRS_OK)
        fprintf(report, "  %s: %s\n", clrs_status_string(status), clrs_last_error());
    const bool ok = trial_download(&r->device, &u, h, report) && status == CLRS_OK && reference_check(h, report);
    if (!ok)
        trial_print(r, h, report);
    return ok;
}
