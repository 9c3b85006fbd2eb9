#include "test/support/timing.h"

#include <stdlib.h>
#include <time.h>

enum { SAMPLES = 7, SLOW_SAMPLES = 3, SLOW_MS = 100, SAMPLE_MS = 2, MAX_CALLS = 32, COPY_GROUP = 256 };

double now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

static int compare_doubles(const void *a, const void *b)
{
    const double x = *(const double *)a;
    const double y = *(const double *)b;
    return (x > y) - (x < y);
}

double median_of(double *samples, size_t count)
{
    qsort(samples, count, sizeof *samples, compare_doubles);
    return samples[count / 2];
}

static double sample_ms(const test_device *device, void (*enqueue)(void *), void *argument, unsigned calls)
{
    const double start = now_ms();
    for (unsigned i = 0; i < calls; i++)
        enqueue(argument);
    device_finish(device);
    return (now_ms() - start) / calls;
}

double time_ms(const test_device *device, void (*enqueue)(void *), void *argument)
{
    double samples[SAMPLES];
    sample_ms(device, enqueue, argument, 1);
    samples[0] = sample_ms(device, enqueue, argument, 1);

    const size_t count = samples[0] > SLOW_MS ? SLOW_SAMPLES : SAMPLES;
    const unsigned calls = samples[0] * MAX_CALLS < SAMPLE_MS ? MAX_CALLS : 1 + (unsigned)(SAMPLE_MS / samples[0]);
    for (size_t i = calls == 1 ? 1 : 0; i < count; i++)
        samples[i] = sample_ms(device, enqueue, argument, calls);
    return median_of(samples, count);
}

typedef struct launch {
    const test_device *device;
    cl_kernel kernel;
    size_t items;
    size_t group;
} launch;

static void enqueue_launch(void *argument)
{
    const launch *l = argument;
    device_launch(l->device, l->kernel, l->items, l->group);
}

double time_kernel_ms(const test_device *device, cl_kernel kernel, size_t items, size_t group)
{
    return time_ms(device, enqueue_launch, &(launch){device, kernel, items, group});
}

typedef struct copy {
    const test_device *device;
    cl_mem from;
    cl_mem to;
    size_t bytes;
} copy;

static void enqueue_copy(void *argument)
{
    const copy *c = argument;
    device_copy(c->device, c->from, c->to, c->bytes);
}

cl_kernel copy_kernel(const test_device *device)
{
    return device_kernel(device,
                         "kernel void copy(global const int4 *from, global int4 *to)\n"
                         "{ to[get_global_id(0)] = from[get_global_id(0)]; }\n",
                         NULL, "copy");
}

double time_copy_with_ms(const test_device *device, cl_kernel kernel, cl_mem from, cl_mem to, size_t bytes)
{
    const double by_driver = time_ms(device, enqueue_copy, &(copy){device, from, to, bytes});
    if (!kernel)
        return by_driver;
    size_t group;
    CL_MUST(clGetKernelWorkGroupInfo(kernel, device->id, CL_KERNEL_WORK_GROUP_SIZE, sizeof group, &group, NULL));
    if (group > COPY_GROUP)
        group = COPY_GROUP;

    /* Whole work-groups only, so that the kernel needs no bounds test; the time is scaled up for the rest. */
    const size_t items = bytes / sizeof(cl_int4) / group * group;
    if (items == 0)
        return by_driver;
    SET_ARG(kernel, 0, from);
    SET_ARG(kernel, 1, to);
    const double by_kernel =
        time_kernel_ms(device, kernel, items, group) * (double)bytes / (double)(items * sizeof(cl_int4));
    return by_kernel < by_driver ? by_kernel : by_driver;
}

double time_copy_ms(const test_device *device, cl_mem from, cl_mem to, size_t bytes)
{
    cl_kernel kernel = copy_kernel(device);
    const double ms = time_copy_with_ms(device, kernel, from, to, bytes);
    CL_MUST(clReleaseKernel(kernel));
    return ms;
}
