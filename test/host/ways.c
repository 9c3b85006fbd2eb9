#include "test/host/ways.h"

#include "lib/api/handle.h"
#include "test/host/subject.h"

const char *const way_names[WAYS] = {"as the device is", "as if shadowed", "in chunks", "with little memory"};

void take_way(clrs_handle *handle, way which, size_t bytes, size_t chunks)
{
    static clrs_device native; /* of the one device that a test program has */
    clrs_device *const device = handle->runner.device;
    if (!native.driver)
        native = *device;
    device->shares_memory = native.shares_memory;
    device->never_shadows = native.never_shadows;
    device->memory_bytes = native.memory_bytes;
    device->chunk_bytes = native.chunk_bytes;
    if (which == WAY_SHADOWED) {
        device->shares_memory = true;
        device->never_shadows = false;
    } else if (which == WAY_CHUNKS) {
        device->shares_memory = false;
        device->chunk_bytes = bytes / chunks;
    } else if (which == WAY_CRAMPED) {
        device->shares_memory = true;
        device->memory_bytes = bytes;
    }
}

static bool run_once(const rig *on, subject *s, unsigned in_host, bool meets_end, FILE *report)
{
    uploaded u = trial_upload(&on->device, s->memory);
    subject_run(s, on->handle, &u.job, in_host, meets_end);
    const bool has_guards = trial_download(&on->device, &u, s->memory, report);
    return subject_check(s, report) && has_guards;
}

static bool run_every_way(const rig *on, subject *s, FILE *report)
{
    const host_job *const h = s->memory;
    size_t bytes = 0;
    for (size_t b = 1; b < COUNT_OF(h->buffers); b++)
        bytes += h->buffers[b].bytes;
    rng r = {bytes};
    bool ok = true;
    for (unsigned run = 0; run <= WAYS && ok; run++) {
        const way which = run < WAYS ? run : rng_one_in(&r, 2) ? WAY_CHUNKS : WAY_NATIVE;
        const unsigned entries = 1U << h->buffer_of[OFFSETS] | 1U << h->buffer_of[ENDS];
        const unsigned in_host = run < WAYS ? ~0U : (unsigned)rng_next(&r) | entries;
        /* Views that share a buffer still travel apart, so one array can take more than all the buffers. */
        take_way(on->handle, which, which == WAY_CRAMPED ? bytes * 3 / 2 + 64 : bytes, rng_between(&r, 1, 12));
        ok = run_once(on, s, in_host, rng_one_in(&r, 2), report);
        if (!ok)
            fprintf(report, "  through host memory %s, for the buffers of mask 0x%x:\n", way_names[which], in_host);
    }
    take_way(on->handle, WAY_NATIVE, 0, 0);
    return ok;
}

bool host_trial(const rig *on, host_job *h, FILE *report)
{
    subject s = subject_of_job(h);
    const bool ok = run_every_way(on, &s, report);
    if (!ok)
        trial_print(on, h, report);
    return ok;
}

bool host_filter_trial(const rig *on, host_filter *f, FILE *report)
{
    subject s = subject_of_filter(f);
    const bool ok = run_every_way(on, &s, report);
    if (!ok) {
        host_filter_print(f, report);
        rig_print(on, report);
    }
    return ok;
}
