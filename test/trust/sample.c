#include "test/trust/sample.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/api/handle.h"

#include "test/support/random.h"

enum { LONG_LENGTH = 40000 };

static int ascending(const void *left, const void *right)
{
    const cl_uint a = *(const cl_uint *)left, b = *(const cl_uint *)right;
    return (a > b) - (a < b);
}

static const struct {
    size_t count, length;
} shapes[SAMPLE_KINDS] = {
    [SAMPLE_PLAIN] = {301, 5}, [SAMPLE_OTHER] = {77, 3},    [SAMPLE_RAGGED] = {8, 0},  [SAMPLE_LONG] = {1, LONG_LENGTH},
    [SAMPLE_EMPTY] = {0, 5},   [SAMPLE_QUANTILE] = {77, 3}, [SAMPLE_FILTER] = {77, 3},
};

static size_t length_of(sample_kind kind, size_t array)
{
    static const size_t ragged[] = {3, 0, 7, 300, 1, 20000, 8, 70};
    return kind == SAMPLE_RAGGED ? ragged[array % COUNT_OF(ragged)] : shapes[kind].length;
}

/* Turns a sample's right answer from sorted arrays in place to results after the keys. For arrays of three keys, the
 * quantiles 0, 0.5 and 1 are the sorted array. A filter whose window wraps around the array gives its median thrice. */
static void move_answer_after_keys(sample *s, size_t keys)
{
    for (size_t i = 0; i < keys; i++)
        s->sorted[keys + i] = s->sorted[s->kind == SAMPLE_FILTER ? i / 3 * 3 + 1 : i];
    memcpy(s->sorted, s->input, keys * sizeof(cl_uint));
    s->job.keys_out = s->job.keys;
    s->job.keys_out.offset = keys;
}

sample sample_make(const test_device *device, sample_kind kind, size_t scale, uint64_t seed)
{
    const size_t count = shapes[kind].count * scale;
    const bool in_place = kind < SAMPLE_QUANTILE;
    cl_uint *const offsets = must_calloc(count + 1, sizeof *offsets);
    for (size_t a = 0; a < count; a++)
        offsets[a + 1] = offsets[a] + (cl_uint)length_of(kind, a);

    sample s = {.device = *device, .kind = kind, .bytes = (in_place ? 1 : 2) * sizeof(cl_uint) * offsets[count]};
    s.input = must_calloc(s.bytes, 1);
    s.sorted = must_calloc(s.bytes, 1);
    s.actual = must_calloc(s.bytes, 1);
    rng random = {seed};
    for (size_t i = 0; i < offsets[count]; i++)
        s.sorted[i] = s.input[i] = (cl_uint)rng_next(&random);
    for (size_t a = 0; a < count; a++)
        qsort(s.sorted + offsets[a], length_of(kind, a), sizeof(cl_uint), ascending);

    s.job = *CLRS_JOB(.type = CLRS_U32, .count = count, .length = kind == SAMPLE_RAGGED ? 8 : length_of(kind, 0),
                      .keys = clrs_packed(device_buffer(device, s.bytes, s.input)));
    if (kind == SAMPLE_RAGGED) {
        s.job.offset_type = CLRS_U32;
        s.job.offsets = clrs_packed(device_buffer(device, (count + 1) * sizeof *offsets, offsets));
    }
    if (!in_place)
        move_answer_after_keys(&s, offsets[count]);
    free(offsets);
    return s;
}

void sample_free(sample *s)
{
    CL_MUST(clReleaseMemObject(s->job.keys.buffer));
    if (s->job.offsets.buffer)
        CL_MUST(clReleaseMemObject(s->job.offsets.buffer));
    free(s->input);
    free(s->sorted);
    free(s->actual);
}

void sample_reset(const sample *s)
{
    device_write(&s->device, s->job.keys.buffer, 0, s->bytes, s->input);
}

static bool holds(const sample *s, const cl_uint *expected)
{
    device_read(&s->device, s->job.keys.buffer, 0, s->bytes, s->actual);
    return memcmp(s->actual, expected, s->bytes) == 0;
}

bool sample_is_sorted(const sample *s)
{
    return holds(s, s->sorted);
}

bool sample_is_untouched(const sample *s)
{
    return holds(s, s->input);
}

clrs_status sample_enqueue_after(const sample *s, clrs_handle *handle, cl_event earlier, cl_event *event)
{
    const cl_uint wait_count = earlier ? 1 : 0;
    const cl_event *const wait_list = earlier ? &earlier : NULL;
    clrs_job job = s->job;
    if (s->kind == SAMPLE_QUANTILE) {
        job.quantiles = (const double[]){0, 0.5, 1};
        job.k = 3;
        return clrs_quantile_small(handle, s->device.queue, &job, wait_count, wait_list, event);
    }
    if (s->kind == SAMPLE_FILTER) {
        const clrs_filter_job *const filter =
            CLRS_FILTER_JOB(.type = job.type, .axes = 2, .shape = {job.count, 3}, .window = {1, 3},
                            .border = CLRS_BORDER_WRAP, .keys = {.buffer = job.keys.buffer},
                            .keys_out = {.buffer = job.keys.buffer, .offset = job.keys_out.offset});
        return clrs_filter(handle, s->device.queue, filter, wait_count, wait_list, event);
    }
    return clrs_sort_small(handle, s->device.queue, &job, wait_count, wait_list, event);
}

clrs_status sample_enqueue(const sample *s, clrs_handle *handle, cl_event *event)
{
    return sample_enqueue_after(s, handle, NULL, event);
}

bool sample_sorts(const sample *s, clrs_handle *handle)
{
    sample_reset(s);
    cl_event done;
    if (sample_enqueue(s, handle, &done) != CLRS_OK) {
        fprintf(stderr, "%s\n", clrs_last_error());
        return false;
    }
    CL_MUST(clWaitForEvents(1, &done));
    CL_MUST(clReleaseEvent(done));
    const bool sorted = sample_is_sorted(s);
    if (!sorted)
        fprintf(stderr, "%zu arrays with length %zu came out wrong\n", s->job.count, s->job.length);
    return sorted;
}

clrs_handle *handle_for(const test_device *device, const char *folder)
{
    clrs_handle *handle;
    if (clrs_create(device->context, device->id, &handle) != CLRS_OK || clrs_set_cache_dir(handle, folder) != CLRS_OK)
        die("%s", clrs_last_error());
    handle->runner.device->profile.small_job_keys = 0; /* so that a job and its clrs_prepare mean the same programs */
    return handle;
}

test_device with_new_queue(const test_device *device, bool out_of_order)
{
    cl_command_queue_properties offered;
    CL_MUST(clGetDeviceInfo(device->id, CL_DEVICE_QUEUE_PROPERTIES, sizeof offered, &offered, NULL));
    test_device copy = *device;
    cl_int status;
    copy.queue = clCreateCommandQueue(device->context, device->id,
                                      out_of_order ? offered & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0, &status);
    cl_must(status, "clCreateCommandQueue");
    return copy;
}

cl_event gate_make(const test_device *device)
{
    cl_int status;
    cl_event gate = clCreateUserEvent(device->context, &status);
    cl_must(status, "clCreateUserEvent");
    return gate;
}

void gate_open(cl_event gate)
{
    CL_MUST(clSetUserEventStatus(gate, CL_COMPLETE));
    CL_MUST(clReleaseEvent(gate));
}
