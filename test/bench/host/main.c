/* clrs-bench-host [MIB]: times clrs_run beside what it must not cost much more than. Where the device shares the host's
 * memory, that is the same job on buffers; elsewhere, a plain upload of its inputs and download of its outputs. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/api/handle.h"
#include "test/support/host_job.h"
#include "test/support/timing.h"

#define SHARED_TARGET 1.1
#define DISCRETE_TARGET 1.2

enum { IMAGE_WIDTH = 4096, ROUNDS = 3 };

/* Each takes floats, and writes floats or indices. */
typedef struct bench_case {
    const char *name;
    size_t length; /* of a row: 0 for one of all the keys, and with `offsets` the mean */
    size_t k;
    size_t window; /* of a filter, in place of an operation */
    clrs_operation operation;
    clrs_layout layout;
    bool has_offsets;
} bench_case;

static const bench_case cases[] = {
    {"sort rows of 16", 16, .operation = CLRS_SORT},
    {"sort rows of 1,000", 1000, .operation = CLRS_SORT},
    {"argsort rows of 32", 32, .operation = CLRS_ARGSORT},
    {"sort rows of 0 to 16 by offsets", 8, .operation = CLRS_SORT, .has_offsets = true},
    {"top 50 of rows of 32,768", 32768, .k = 50, .operation = CLRS_SELECT},
    {"median of a stack of 60 frames", 60, .operation = CLRS_MEDIAN, .layout = CLRS_INTERLEAVED},
    {"median of all the keys", 0, .operation = CLRS_MEDIAN},
    {"5x5 median filter", IMAGE_WIDTH, .window = 5},
};

enum { IN, STARTS, OUT, ARRAYS };

typedef struct trial {
    const bench_case *what;
    const test_device *device;
    clrs_handle *handle;
    size_t length, count;
    size_t bytes[ARRAYS];
    void *host[ARRAYS];
    cl_mem buffers[ARRAYS];
} trial;

static void must(clrs_status status)
{
    if (status != CLRS_OK)
        die("%s", clrs_last_error());
}

static void run_filter(const trial *t, bool on_host)
{
    clrs_filter_job *const job = CLRS_FILTER_JOB(.type = CLRS_F32, .axes = 2, .shape = {t->count, t->length},
                                                 .window = {t->what->window, t->what->window});
    job->keys = on_host ? (clrs_grid){.host = t->host[IN]} : (clrs_grid){.buffer = t->buffers[IN]};
    job->keys_out = on_host ? (clrs_grid){.host = t->host[OUT]} : (clrs_grid){.buffer = t->buffers[OUT]};
    must(on_host ? clrs_run_filter(t->handle, job) : clrs_filter(t->handle, t->device->queue, job, 0, NULL, NULL));
}

static void run_batch(const trial *t, bool on_host)
{
    clrs_view views[ARRAYS];
    for (size_t i = 0; i < ARRAYS; i++)
        views[i] = on_host ? clrs_host(t->host[i]) : clrs_packed(t->buffers[i]);
    const clrs_operation operation = t->what->operation;
    clrs_job *const job =
        CLRS_JOB(.type = CLRS_F32, .length = t->length, .count = t->count, .k = t->what->k, .keys = views[IN]);
    job->keys.layout = t->what->layout;
    *(operation == CLRS_ARGSORT ? &job->indices_out : &job->keys_out) = views[OUT];
    if (t->what->has_offsets) {
        job->offsets = views[STARTS];
        job->offset_type = CLRS_U32;
        job->length = 2 * t->length;
    }
    must(on_host ? clrs_run(t->handle, operation, job)
                 : job_enqueue(t->handle, t->device->queue, operation, job, 0, NULL, NULL));
}

static void run_on_host(void *argument)
{
    const trial *const t = argument;
    (t->what->window ? run_filter : run_batch)(t, true);
}

static void run_on_buffers(void *argument)
{
    const trial *const t = argument;
    (t->what->window ? run_filter : run_batch)(t, false);
    CL_MUST(clFinish(t->device->queue));
}

static void transfer(void *argument)
{
    const trial *const t = argument;
    for (size_t i = IN; i < OUT; i++)
        device_write(t->device, t->buffers[i], 0, t->bytes[i], t->host[i]);
    device_read(t->device, t->buffers[OUT], 0, t->bytes[OUT], t->host[OUT]);
}

static void set_up(trial *t, size_t keys)
{
    const bench_case *const what = t->what;
    rng r = {1};
    t->length = what->length ? what->length : keys;
    t->count = keys / t->length;
    keys = t->count * t->length;
    if (what->has_offsets) {
        t->bytes[STARTS] = (t->count + 1) * sizeof(cl_uint);
        cl_uint *const starts = t->host[STARTS] = must_calloc(t->bytes[STARTS], 1);
        for (size_t i = 0; i < t->count; i++)
            starts[i + 1] = starts[i] + (cl_uint)rng_between(&r, 0, 2 * t->length);
        keys = starts[t->count];
    }
    const size_t results = what->k ? t->count * what->k : what->operation == CLRS_MEDIAN ? t->count : keys;
    t->bytes[IN] = keys * sizeof(float);
    t->bytes[OUT] = results * sizeof(float);
    float *const in = t->host[IN] = must_calloc(keys, sizeof(float));
    for (size_t i = 0; i < keys; i++)
        in[i] = (float)rng_unit(&r);
    t->host[OUT] = must_calloc(results, sizeof(float));
    for (size_t i = 0; i < ARRAYS; i++)
        t->buffers[i] = device_buffer(t->device, t->bytes[i], t->host[i]);
}

/* Returns whether the case meets its target. */
static bool run_case(trial *t, bool shares_memory)
{
    /* Taking turns gives both the same share of whatever else the machine is doing. */
    double on_host[ROUNDS], on_buffers[ROUNDS];
    for (size_t i = 0; i < ROUNDS; i++) {
        on_host[i] = time_ms(t->device, run_on_host, t);
        on_buffers[i] = time_ms(t->device, run_on_buffers, t);
    }
    const double host_ms = median_of(on_host, ROUNDS), buffers_ms = median_of(on_buffers, ROUNDS);
    void *const expected = must_calloc(t->bytes[OUT], 1);
    device_read(t->device, t->buffers[OUT], 0, t->bytes[OUT], expected);
    if (memcmp(expected, t->host[OUT], t->bytes[OUT]) != 0)
        die("%s: host memory and buffers give different results", t->what->name);
    free(expected);

    const double transfers_ms = time_ms(t->device, transfer, t);
    const double ratio = host_ms / (shares_memory ? buffers_ms : transfers_ms);
    const bool is_met = ratio <= (shares_memory ? SHARED_TARGET : DISCRETE_TARGET);
    printf("%-32s %10.2f %10.2f %10.2f %6.2f%s\n", t->what->name, host_ms, buffers_ms, transfers_ms, ratio,
           is_met ? "" : "  missed");
    fflush(stdout);
    return is_met;
}

int main(int argc, char **argv)
{
    test_device device = device_open();
    char *end = NULL;
    const size_t mib = argc > 1 ? strtoul(argv[1], &end, 10) : device.is_gpu ? 256 : 32;
    if (argc > 2 || (end && *end) || mib < 1 || mib > 4096)
        die("usage: clrs-bench-host [MIB], from 1 to 4096");
    clrs_handle *handle = NULL;
    must(clrs_create(device.context, device.id, &handle));
    const bool shares_memory = handle->runner.device->shares_memory;
    printf("%s (%s), %zu MiB of floats\nThe ratio is to %s, and its target is %.1f.\n%-32s %10s %10s %10s %6s\n",
           device.name, device.driver, mib, shares_memory ? "the job on buffers" : "the transfers",
           shares_memory ? SHARED_TARGET : DISCRETE_TARGET, "ms", "clrs_run", "buffers", "transfers", "ratio");

    size_t missed = 0;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        trial t = {.what = &cases[i], .device = &device, .handle = handle};
        set_up(&t, (mib << 20) / sizeof(float));
        missed += !run_case(&t, shares_memory);
        for (size_t a = 0; a < ARRAYS; a++) {
            CL_MUST(clReleaseMemObject(t.buffers[a]));
            free(t.host[a]);
        }
    }
    printf("%zu of %zu targets missed\n", missed, COUNT_OF(cases));
    clrs_destroy(handle);
    device_close(&device);
    return 0;
}
