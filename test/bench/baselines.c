#include "test/bench/baselines.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "bench_kernels.h"
#include "gen/common/key_type.h"
#include "test/support/timing.h"

enum { KERNEL_LIMIT = 64, GROUP = 128, TURN_KEYS = 1 << 14 };

const char *const baseline_names[BASELINES] = {"insertion", "bubble", "quickselect", "qsort"};

bool baseline_applies(baseline which, const bench_case *c, const test_device *device)
{
    const case_family *f = c->family;
    const bool small = f->lengths == LENGTHS_FIXED && c->n <= KERNEL_LIMIT;
    if (device->stream || f->filter || f->value_size || f->layout == LAYOUT_PITCHED)
        return false;
    if (which == QSORT)
        return !small && !device->is_gpu && f->layout == LAYOUT_PACKED && (c->type == CLRS_F32 || c->type == CLRS_BF16);

    cl_device_fp_config doubles = 0;
    CL_MUST(clGetDeviceInfo(device->id, CL_DEVICE_DOUBLE_FP_CONFIG, sizeof doubles, &doubles, NULL));
    const bool native_type = c->type == CLRS_F64 ? doubles != 0 : c->type != CLRS_F16 && c->type != CLRS_BF16;
    return small && native_type && (which == QUICKSELECT ? f->median == CLRS_MEDIAN_LOWER : f->operation == CLRS_SORT);
}

cl_kernel baseline_kernel(baseline which, const bench_case *c, const test_device *device)
{
    static const char *const macros[] = {"INSERTION", "BUBBLE", "QUICKSELECT"};
    char *source;
    size_t size;
    FILE *text = open_memstream(&source, &size);
    if (!text)
        die("no memory for a kernel's source");
    fprintf(text, "#define %s\n#define KEY %s\n#define N %zu\n#define INTERLEAVED %d\n#define NETWORK", macros[which],
            clrs_key_type_of(c->type)->cl_name, c->n, c->family->layout == LAYOUT_INTERLEAVED);
    for (size_t end = c->n; which == BUBBLE && end > 1; end--)
        for (size_t i = 1; i < end; i++)
            fprintf(text, " EXCHANGE(%zu, %zu)", i - 1, i);
    fprintf(text, "\n%s", clrs_cl_baseline);
    if (fclose(text) != 0)
        die("no memory for a kernel's source");
    cl_kernel kernel = device_kernel(device, source, NULL, "baseline");
    free(source);
    return kernel;
}

double baseline_time_kernel(cl_kernel kernel, const workload *w)
{
    const cl_ulong count = w->job.count;
    SET_ARG(kernel, 0, w->job.keys.buffer);
    SET_ARG(kernel, 1, w->job.keys_out.buffer);
    SET_ARG(kernel, 2, count);
    return time_kernel_ms(w->arena->device, kernel, w->job.count, GROUP);
}

static int compare_f32(const void *left, const void *right)
{
    const float a = *(const float *)left;
    const float b = *(const float *)right;
    return (a > b) - (a < b);
}

static int compare_bf16(const void *left, const void *right)
{
    const union {
        uint32_t bits;
        float value;
    } a = {(uint32_t) * (const uint16_t *)left << 16}, b = {(uint32_t) * (const uint16_t *)right << 16};
    return compare_f32(&a.value, &b.value);
}

typedef struct host_sort {
    const workload *w;
    unsigned char *keys;
    atomic_size_t next; /* the first array that no thread has taken */
} host_sort;

static void *sort_arrays(void *argument)
{
    host_sort *s = argument;
    const workload *w = s->w;
    const size_t size = key_size(w->job.type);
    const size_t turn = 1 + TURN_KEYS * w->job.count / w->keys;
    for (size_t first; (first = atomic_fetch_add(&s->next, turn)) < w->job.count;)
        for (size_t a = first; a < first + turn && a < w->job.count; a++) {
            const size_t begin = w->offsets ? w->offsets[a] : a * w->job.length;
            const size_t length = w->offsets ? w->offsets[a + 1] - begin : w->job.length;
            qsort(s->keys + begin * size, length, size, w->job.type == CLRS_F32 ? compare_f32 : compare_bf16);
        }
    return NULL;
}

double baseline_time_qsort(const workload *w)
{
    const test_device *device = w->arena->device;
    host_sort s = {w, must_calloc(w->keys, key_size(w->job.type)), 0};
    pthread_t *threads = must_calloc(device->compute_units, sizeof *threads);
    device_read(device, w->job.keys.buffer, 0, w->keys * key_size(w->job.type), s.keys);

    const double start = now_ms();
    for (unsigned t = 0; t < device->compute_units; t++)
        if (pthread_create(&threads[t], NULL, sort_arrays, &s) != 0)
            die("cannot start a thread");
    for (unsigned t = 0; t < device->compute_units; t++)
        pthread_join(threads[t], NULL);
    const double ms = now_ms() - start;

    free(threads);
    free(s.keys);
    return ms;
}
