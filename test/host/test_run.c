/* What clrs_open and clrs_run promise beyond right results. Nearly all jobs here sort rows of four ints, to share a
 * kernel. */
#include <ctype.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

#include "lib/api/handle.h"
#include "lib/device/opencl/state.h"
#include "test/host/guarded.h"
#include "test/host/ways.h"
#include "test/lib/fixture.h"

enum { LENGTH = 4, ROWS = 3000, ITEMS = ROWS * LENGTH, BYTES = ITEMS * sizeof(cl_int), CHUNKS = 7 };

#define ROWS_JOB(...) CLRS_JOB(.type = CLRS_I32, .length = LENGTH, .count = ROWS, __VA_ARGS__)

/* Every row descends, so that once they are sorted, keys[i] is i. */
static void fill(cl_int *keys)
{
    for (cl_int i = 0; i < ITEMS; i++)
        keys[i] = i ^ (LENGTH - 1);
}

static bool is_sorted(const cl_int *keys)
{
    for (cl_int i = 0; i < ITEMS; i++)
        if (keys[i] != i)
            return false;
    return true;
}

static bool sorts(clrs_handle *handle)
{
    cl_int keys[ITEMS], out[ITEMS];
    fill(keys);
    return clrs_run(handle, CLRS_SORT, ROWS_JOB(.keys = clrs_host(keys), .keys_out = clrs_host(out))) == CLRS_OK &&
           is_sorted(out);
}

/* Makes the handle as it was before its first clrs_run, but for its kernels. */
static void forget_chunks(void)
{
    clrs_opencl_device *const opencl = clrs_as_opencl(the.handle->runner.device);
    clrs_free_chunks(&opencl->base, atomic_exchange(&the.handle->spare_chunks, NULL));
    for (size_t i = 0; i < COUNT_OF(opencl->queues); i++)
        if (opencl->queues[i])
            CL_MUST(clReleaseCommandQueue(atomic_exchange(&opencl->queues[i], NULL)));
}

static void assert_refused(clrs_status status, clrs_status expected, const char *part)
{
    assert_int_equal(status, expected);
    assert_error_mentions(part);
}

/* ---- Opening ---- */

static void assert_opens(const char *name)
{
    clrs_handle *handle = NULL;
    assert_int_equal(clrs_open(name, &handle), CLRS_OK);
    assert_ptr_equal(clrs_get_device(handle), the.device.id);
    assert_non_null(clrs_get_context(handle));
    assert_ptr_not_equal(clrs_get_context(handle), the.device.context);
    clrs_destroy(handle);
}

static void devices_are_opened_by_kind_or_name(void **state)
{
    (void)state;
    char part[sizeof the.device.name];
    for (size_t i = 1; i < sizeof part; i++)
        part[i - 1] = (char)toupper((unsigned char)the.device.name[i]);
    assert_opens(NULL);
    assert_opens(part);
    if (!getenv("CLRS_DEVICE"))
        assert_opens(the.device.is_gpu ? "Gpu" : "Cpu");

    clrs_handle *handle = the.handle;
    assert_refused(clrs_open("an abacus", &handle), CL_DEVICE_NOT_FOUND, "device is \"an abacus\"");
    assert_error_mentions(the.device.name);
    assert_null(handle);
    assert_refused(clrs_open(NULL, NULL), CLRS_INVALID_ARGUMENT, "handle");
}

static void the_environment_names_only_the_default(void **state)
{
    (void)state;
    clrs_handle *handle = NULL;
    setenv("CLRS_DEVICE", "an abacus", 1);
    assert_refused(clrs_open(NULL, &handle), CL_DEVICE_NOT_FOUND, "CLRS_DEVICE is \"an abacus\"");
    assert_opens(the.device.name);
    setenv("CLRS_DEVICE", the.device.name, 1);
    assert_opens(NULL);
}

static void devices_are_counted_beyond_the_capacity(void **state)
{
    (void)state;
    cl_device_id devices[64] = {NULL};
    cl_uint count = 0, listed = 0;
    assert_int_equal(clrs_list_devices(0, NULL, &count), CLRS_OK);
    assert_int_equal(clrs_list_devices(COUNT_OF(devices), devices, &listed), CLRS_OK);
    assert_int_equal(listed, count);
    bool has_ours = false;
    for (cl_uint i = 0; i < count; i++)
        has_ours |= devices[i] == the.device.id;
    assert_true(has_ours);
    assert_refused(clrs_list_devices(1, NULL, &count), CLRS_INVALID_ARGUMENT, "devices");
    assert_refused(clrs_list_devices(1, devices, NULL), CLRS_INVALID_ARGUMENT, "count");
}

/* ---- Refusals ---- */

static clrs_view host_strided(const void *data, ptrdiff_t element_stride, ptrdiff_t array_stride)
{
    clrs_view view = clrs_host(data);
    view.layout = CLRS_STRIDED;
    view.element_stride = element_stride;
    view.array_stride = array_stride;
    return view;
}

#define assert_sort_refused(expected, part, ...)                                                                       \
    assert_refused(clrs_run(the.handle, CLRS_SORT, ROWS_JOB(__VA_ARGS__)), (expected), (part))

static void bad_host_views_are_refused_before_anything_is_touched(void **state)
{
    (void)state;
    guarded memory = guarded_make(2 * (size_t)BYTES, 0);
    guarded_limit(&memory, 0, 0, false);
    unsigned char *const keys = memory.data;
    cl_mem small = device_buffer(&the.device, BYTES - 1, NULL);
    clrs_view both = clrs_host(keys), far = clrs_host(keys);
    both.buffer = small;
    far.offset = SIZE_MAX / sizeof(cl_int);
    for (way which = 0; which < WAYS; which++) {
        take_way(the.handle, which, BYTES, CHUNKS);
        assert_sort_refused(CLRS_OVERLAP, "keys_out", .keys = clrs_host(keys), .keys_out = clrs_host(keys + BYTES - 4));
        assert_sort_refused(CLRS_OVERLAP, "indices_out", .keys = clrs_host(keys), .indices_out = clrs_host(keys));
        assert_sort_refused(CLRS_OVERLAP, "itself", .keys = host_strided(keys, 1, 1));
        assert_sort_refused(CLRS_INVALID_ARGUMENT, "not aligned to 4", .keys = clrs_host(keys + 2));
        assert_sort_refused(CLRS_INVALID_ARGUMENT, "keys is missing", .keys = clrs_host(NULL));
        assert_sort_refused(CLRS_INVALID_ARGUMENT, "both a buffer and host memory", .keys = both);
        assert_sort_refused(CLRS_OUT_OF_BOUNDS, "any memory", .keys = far);
        assert_sort_refused(CLRS_OUT_OF_BOUNDS, "any memory", .keys = host_strided(keys, 1, PTRDIFF_MIN / ROWS));
        assert_sort_refused(CLRS_OUT_OF_BOUNDS, "keys_out", .keys = clrs_host(keys), .keys_out = clrs_packed(small));
        assert_sort_refused(CLRS_INVALID_ARGUMENT, "offsets is a buffer", .keys = clrs_host(keys),
                            .offsets = clrs_packed(small), .offset_type = CLRS_I32);
    }
    take_way(the.handle, WAY_CRAMPED, LENGTH * sizeof(cl_int) - 1, 0);
    assert_sort_refused(CLRS_UNSUPPORTED, "one array takes 16 bytes", .keys = clrs_host(keys));

    /* The array that is too long comes last, after one that would make a chunk of its own. */
    take_way(the.handle, WAY_CHUNKS, 1, 1);
    the.handle->runner.device->profile.buffer_bytes = 39;
    const clrs_job *const uneven = CLRS_JOB(.type = CLRS_I32, .count = 2, .keys = clrs_host(keys),
                                            .offset_type = CLRS_I32, .offsets = clrs_host((cl_int[]){0, 2, 12}));
    assert_refused(clrs_run(the.handle, CLRS_SORT, uneven), CLRS_UNSUPPORTED, "an array of 10 elements");
    rig_pretend(&the, the.native);

    clrs_filter_job *const filter =
        CLRS_FILTER_JOB(.type = CLRS_I32, .axes = 2, .shape = {ROWS, LENGTH}, .window = {3, 3}, .keys = {.host = keys},
                        .keys_out = {.host = keys + BYTES - 4});
    assert_refused(clrs_run_filter(the.handle, filter), CLRS_OVERLAP, "keys_out");
    filter->keys_out.host = keys + BYTES;
    take_way(the.handle, WAY_CRAMPED, 4 * sizeof(cl_int[LENGTH]) - 1, 0);
    assert_refused(clrs_run_filter(the.handle, filter), CLRS_UNSUPPORTED, "takes 64 bytes");
    take_way(the.handle, WAY_NATIVE, 0, 0);

    assert_refused(clrs_run(NULL, CLRS_SORT, ROWS_JOB(.keys = clrs_host(keys))), CLRS_INVALID_ARGUMENT, "handle");
    assert_refused(clrs_run(the.handle, CLRS_SORT, NULL), CLRS_INVALID_ARGUMENT, "job");
    assert_refused(clrs_run(the.handle, 0, ROWS_JOB(.keys = clrs_host(keys))), CLRS_INVALID_ARGUMENT, "operation");
    assert_refused(clrs_sort_small(the.handle, the.device.queue, ROWS_JOB(.keys = clrs_host(keys)), 0, NULL, NULL),
                   CLRS_INVALID_ARGUMENT, "clrs_run");
    CL_MUST(clReleaseMemObject(small));
    guarded_free(&memory);
}

static void buffers_over_host_memory_hide_no_overlap(void **state)
{
    (void)state;
    cl_int keys[ITEMS + 1];
    cl_mem first = clCreateBuffer(the.device.context, CL_MEM_USE_HOST_PTR, BYTES, keys, NULL);
    cl_mem second = clCreateBuffer(the.device.context, CL_MEM_USE_HOST_PTR, BYTES, keys + 1, NULL);
    assert_sort_refused(CLRS_OVERLAP, "keys_out", .keys = clrs_packed(first), .keys_out = clrs_packed(second));
    assert_sort_refused(CLRS_OVERLAP, "keys_out", .keys = clrs_packed(first), .keys_out = clrs_host(keys));
    CL_MUST(clReleaseMemObject(first) | clReleaseMemObject(second));
}

static __typeof__(clGetMemObjectInfo) *ask_the_driver;

/* Of a sub-buffer's flags, OpenCL promises only that those of access are reported as inherited. */
static cl_int CL_API_CALL hide_inherited_flags(cl_mem buffer, cl_mem_info name, size_t size, void *value, size_t *given)
{
    cl_mem parent = NULL;
    CL_MUST(ask_the_driver(buffer, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof parent, &parent, NULL));
    const cl_int status = ask_the_driver(buffer, name, size, value, given);
    if (parent && name == CL_MEM_FLAGS)
        *(cl_mem_flags *)value &= ~(cl_mem_flags)CL_MEM_USE_HOST_PTR;
    return status;
}

static void sub_buffers_over_host_memory_hide_no_overlap(void **state)
{
    (void)state;
    cl_int keys[ITEMS + 1];
    cl_mem whole = clCreateBuffer(the.device.context, CL_MEM_USE_HOST_PTR, sizeof keys, keys, NULL);
    cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){0, BYTES}, NULL);
    ask_the_driver = clrs_cl.GetMemObjectInfo;
    clrs_cl.GetMemObjectInfo = hide_inherited_flags;
    assert_sort_refused(CLRS_OVERLAP, "keys_out", .keys = clrs_packed(part), .keys_out = {whole, .offset = 1});
    assert_sort_refused(CLRS_OVERLAP, "keys_out", .keys = clrs_packed(part), .keys_out = clrs_host(keys));
    clrs_cl.GetMemObjectInfo = ask_the_driver;
    CL_MUST(clReleaseMemObject(part) | clReleaseMemObject(whole));
}

/* ---- Memory ---- */

/* Writing the same bytes back would race with a thread that owns them, so the gaps here cannot be written at all. */
static void the_gaps_of_an_output_are_not_written(void **state)
{
    (void)state;
    enum { FEW = 5 };
    const size_t page = page_size();
    for (way which = 0; which < WAYS; which++) {
        guarded memory = guarded_make(2 * page * FEW, 0);
        for (size_t row = 0; row < FEW; row++) {
            memcpy(memory.data + 2 * row * page, (cl_int[LENGTH]){9, 7, 8, 6}, sizeof(cl_int[LENGTH]));
            assert_int_equal(mprotect(memory.data + (2 * row + 1) * page, page, PROT_READ), 0);
        }
        take_way(the.handle, which, 2 * sizeof(cl_int[LENGTH]), 1);
        const clrs_view rows = host_strided(memory.data, 1, (ptrdiff_t)(2 * page / sizeof(cl_int)));
        CL_MUST(
            clrs_run(the.handle, CLRS_SORT, CLRS_JOB(.type = CLRS_I32, .length = LENGTH, .count = FEW, .keys = rows)));
        for (size_t row = 0; row < FEW; row++)
            assert_memory_equal(memory.data + 2 * row * page, ((cl_int[]){6, 7, 8, 9, 0}), sizeof(cl_int[LENGTH + 1]));
        guarded_free(&memory);
    }
    take_way(the.handle, WAY_NATIVE, 0, 0);
}

/* A driver that works on a copy writes back every byte of a buffer over host memory. */
static void an_input_around_an_output_is_not_lent_for_writing(void **state)
{
    (void)state;
    cl_int rows[4][LENGTH] = {{4, 3, 2, 1}, {0}, {0}, {8, 7, 6, 5}};
    take_way(the.handle, WAY_SHADOWED, 0, 0);
    const long lent = spy_count.lent_bytes;
    CL_MUST(clrs_run(the.handle, CLRS_SORT,
                     CLRS_JOB(.type = CLRS_I32, .length = LENGTH, .count = 2,
                              .keys = host_strided(rows, 1, (ptrdiff_t)3 * LENGTH), .keys_out = clrs_host(rows[1]))));
    assert_int_equal(spy_count.lent_bytes, lent);
    assert_memory_equal(rows, ((cl_int[]){4, 3, 2, 1, 1, 2, 3, 4, 5, 6, 7, 8, 8, 7, 6, 5}), sizeof rows);
    take_way(the.handle, WAY_NATIVE, 0, 0);
}

/* Offsets that cut up both a buffer and host memory make the job one chunk. */
static void gaps_are_spared_in_a_job_that_cannot_be_split(void **state)
{
    (void)state;
    const size_t page = page_size();
    guarded memory = guarded_make(3 * page, 0);
    assert_int_equal(mprotect(memory.data + page, page, PROT_READ), 0);
    cl_mem keys = device_buffer(&the.device, sizeof(cl_int[5]), (cl_int[]){2, 1, 3, 5, 4});
    take_way(the.handle, WAY_SHADOWED, 0, 0);
    const long lent = spy_count.lent_bytes;
    CL_MUST(clrs_run(the.handle, CLRS_SELECT,
                     CLRS_JOB(.type = CLRS_I32, .count = 2, .k = 1, .keys = clrs_packed(keys), .offset_type = CLRS_I32,
                              .offsets = clrs_host((cl_int[]){0, 2, 5}), .value_size = 1, .values = clrs_host("abcde"),
                              .values_out = host_strided(memory.data + 2 * page, 1, -2 * (ptrdiff_t)page))));
    assert_int_equal(spy_count.lent_bytes, lent);
    assert_memory_equal(memory.data + 2 * page, "b", 2);
    assert_memory_equal(memory.data, "c", 2);
    take_way(the.handle, WAY_NATIVE, 0, 0);
    CL_MUST(clReleaseMemObject(keys));
    guarded_free(&memory);
}

/* That buffer may be the job's scratch memory, whose size is not known when the job is found to fit. */
static void a_job_that_needs_too_large_a_buffer_goes_in_chunks(void **state)
{
    (void)state;
    take_way(the.handle, WAY_SHADOWED, 0, 0);
    the.handle->runner.device->chunk_bytes = BYTES / CHUNKS;
    cl_int keys[ITEMS], out[ITEMS] = {0};
    fill(keys);
    spy_driver.buffer_limit = BYTES / 2;
    const bool has_sorted = sorts(the.handle);
    const clrs_status filtered =
        clrs_run_filter(the.handle, CLRS_FILTER_JOB(.type = CLRS_I32, .axes = 1, .shape = {ITEMS}, .window = {1},
                                                    .keys = {.host = keys}, .keys_out = {.host = out}));
    spy_driver.buffer_limit = 0;
    take_way(the.handle, WAY_NATIVE, 0, 0);
    assert_true(has_sorted);
    assert_int_equal(filtered, CLRS_OK);
    assert_memory_equal(out, keys, sizeof keys);
}

/* A device's type is a set of bits, and the query for unified memory is deprecated after OpenCL 1.2. */
static void a_cpu_that_is_the_default_device_shares_memory(void **state)
{
    (void)state;
    const cl_device_type type = CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_DEFAULT;
    const cl_bool is_unified = CL_FALSE;
    spy_driver.answers[0] = (spy_answer){CL_DEVICE_TYPE, &type, sizeof type};
    spy_driver.answers[1] = (spy_answer){CL_DEVICE_HOST_UNIFIED_MEMORY, &is_unified, sizeof is_unified};
    clrs_handle *handle = NULL;
    CL_MUST(clrs_create(the.device.context, the.device.id, &handle));
    spy_driver = (spy_disguise){0};
    assert_true(handle->runner.device->shares_memory);
    clrs_destroy(handle);
}

static void a_cpu_makes_no_copy_and_other_devices_reuse_their_buffers(void **state)
{
    (void)state;
    assert_true(sorts(the.handle));
    long transfers = spy_count.transfers;
    assert_true(sorts(the.handle));
    if (!the.device.is_gpu)
        assert_int_equal(spy_count.transfers, transfers);

    forget_chunks();
    take_way(the.handle, WAY_CHUNKS, 2 * (size_t)BYTES, CHUNKS);
    assert_true(sorts(the.handle));
    const long buffers = spy_count.buffers;
    transfers = spy_count.transfers;
    assert_true(sorts(the.handle));
    assert_in_range(spy_count.transfers - transfers, 2 * CHUNKS, 4 * CHUNKS);
    assert_int_equal(spy_count.buffers, buffers);
    take_way(the.handle, WAY_NATIVE, 0, 0);
}

/* ---- Queues and threads ---- */

static void *open_gate(void *gate)
{
    nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
    CL_MUST(clSetUserEventStatus(gate, CL_COMPLETE));
    return NULL;
}

static void a_job_on_buffers_follows_the_commands_on_the_handles_queue(void **state)
{
    (void)state;
    cl_command_queue queue = NULL;
    assert_int_equal(clrs_get_queue(the.handle, &queue), CLRS_OK);
    for (way which = 0; which < WAYS; which++) {
        cl_int keys[ITEMS], out[ITEMS] = {0};
        fill(keys);
        cl_mem buffer = device_buffer(&the.device, BYTES, out);
        cl_event gate = clCreateUserEvent(the.device.context, NULL);
        CL_MUST(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, BYTES, keys, 1, &gate, NULL));
        pthread_t thread;
        assert_int_equal(pthread_create(&thread, NULL, open_gate, gate), 0);
        take_way(the.handle, which, BYTES, CHUNKS);
        CL_MUST(clrs_run(the.handle, CLRS_SORT, ROWS_JOB(.keys = clrs_packed(buffer), .keys_out = clrs_host(out))));
        assert_true(is_sorted(out));
        pthread_join(thread, NULL);
        CL_MUST(clReleaseEvent(gate));
        CL_MUST(clReleaseMemObject(buffer));
    }
    take_way(the.handle, WAY_NATIVE, 0, 0);
}

static void sort_during_build(void)
{
    spy_driver.before_build = NULL;
    const long lent = spy_count.lent_bytes;
    assert_true(sorts(the.handle));
    assert_int_equal(spy_count.lent_bytes, lent);
}

/* The second job runs while the first has its buffers, as another thread's might. */
static void one_job_at_a_time_lends_memory_to_a_driver_that_copies(void **state)
{
    (void)state;
    assert_true(sorts(the.handle));
    take_way(the.handle, WAY_SHADOWED, 0, 0);
    clrs_handle *const other = handle_for(&the.device, NULL);
    take_way(other, WAY_SHADOWED, 0, 0);
    spy_driver.before_build = sort_during_build;
    assert_true(sorts(other));
    assert_null(spy_driver.before_build);
    clrs_destroy(other);
    take_way(the.handle, WAY_NATIVE, 0, 0);
}

static void *sort_often(void *handle)
{
    for (int i = 0; i < 20; i++)
        if (!sorts(handle))
            return NULL;
    return handle;
}

static void threads_share_a_handle(void **state)
{
    (void)state;
    for (way which = 0; which < WAYS; which++) {
        take_way(the.handle, which, BYTES, CHUNKS);
        pthread_t threads[4];
        for (size_t i = 0; i < COUNT_OF(threads); i++)
            assert_int_equal(pthread_create(&threads[i], NULL, sort_often, the.handle), 0);
        for (size_t i = 0; i < COUNT_OF(threads); i++) {
            void *result = NULL;
            pthread_join(threads[i], &result);
            assert_non_null(result);
        }
    }
    take_way(the.handle, WAY_NATIVE, 0, 0);
}

static bool stops_third_time(void *asked)
{
    return ++*(int *)asked == 3;
}

static void an_interrupt_between_chunks_loses_no_key(void **state)
{
    (void)state;
    cl_int keys[ITEMS];
    int asked = 0;
    fill(keys);
    take_way(the.handle, WAY_CHUNKS, BYTES, CHUNKS);
    CL_MUST(clrs_set_interrupt(the.handle, stops_third_time, &asked));
    assert_int_equal(clrs_run(the.handle, CLRS_SORT, ROWS_JOB(.keys = clrs_host(keys))), CLRS_INTERRUPTED);
    assert_false(is_sorted(keys));
    CL_MUST(clrs_set_interrupt(the.handle, NULL, NULL));
    CL_MUST(clrs_run(the.handle, CLRS_SORT, ROWS_JOB(.keys = clrs_host(keys))));
    assert_true(is_sorted(keys));
    take_way(the.handle, WAY_NATIVE, 0, 0);
}

/* ---- Faults ---- */

/* Rows by offsets that do not begin at 0, so that every kind of operand travels. */
static clrs_status sort_by_offsets(cl_int *keys)
{
    static const cl_int offsets[] = {LENGTH, 2 * LENGTH, 3 * LENGTH, 2 * LENGTH};
    cl_uint skipped = 0;
    return clrs_run(the.handle, CLRS_SORT,
                    CLRS_JOB(.type = CLRS_I32, .length = LENGTH, .count = 3, .keys = clrs_host(keys),
                             .offsets = clrs_host(offsets), .offset_type = CLRS_I32, .skipped = clrs_host(&skipped)));
}

/* The host reads lengths from a copy where it may not read their buffer. */
static cl_mem hidden_lengths;

static clrs_status sort_by_hidden_lengths(cl_int *keys)
{
    return clrs_run(the.handle, CLRS_SORT,
                    CLRS_JOB(.type = CLRS_I32, .length = LENGTH, .count = 2, .keys = clrs_host(keys),
                             .lengths = clrs_packed(hidden_lengths), .offset_type = CLRS_I32));
}

static clrs_status sort_rows(cl_int *keys)
{
    return clrs_run(the.handle, CLRS_SORT, ROWS_JOB(.keys = clrs_host(keys), .keys_out = clrs_host(keys)));
}

/* A chunk of these is a part of every row, and travels as a rectangle. */
static clrs_status sort_columns(cl_int *keys)
{
    clrs_view columns = clrs_host(keys);
    columns.layout = CLRS_INTERLEAVED;
    return clrs_run(the.handle, CLRS_SORT, ROWS_JOB(.keys = columns));
}

static void fail_each_call(way which, clrs_status (*job)(cl_int *), size_t bytes)
{
    cl_int keys[ITEMS], expected[ITEMS];
    fill(expected);
    take_way(the.handle, which, bytes, 4);
    CL_MUST(job(expected));
    const char *failed = "";
    for (long successes = 0; failed; successes++) {
        forget_chunks();
        const long blocks = spy_count.blocks;
        if (which != WAY_NATIVE)
            take_way(the.handle, which, bytes, 4);
        fill(keys);
        spy_fail_after(successes, false);
        const clrs_status status = job(keys);
        failed = spy_stop_failing();
        if (status != CLRS_OK) {
            assert_non_null(failed);
            fill(keys);
            CL_MUST(job(keys));
        }
        assert_memory_equal(keys, expected, sizeof keys);
        forget_chunks();
        if (job == sort_rows) /* which has no scratch memory for the handle to keep */
            assert_int_equal(spy_count.blocks, blocks);
    }
}

static void a_failed_call_leaks_nothing_and_leaves_the_handle_usable(void **state)
{
    (void)state;
    for (way which = WAY_NATIVE; which <= WAY_CHUNKS; which++) {
        forget_chunks();
        const long references = spy_count.references;
        fail_each_call(which, sort_rows, BYTES);
        assert_int_equal(spy_count.references, references);
        fail_each_call(which, sort_by_offsets, 4 * sizeof(cl_int[LENGTH]));
    }
    fail_each_call(WAY_CHUNKS, sort_columns, BYTES);
    hidden_lengths = clCreateBuffer(the.device.context, CL_MEM_COPY_HOST_PTR | CL_MEM_HOST_NO_ACCESS, sizeof(cl_int[2]),
                                    (cl_int[]){2, LENGTH}, NULL);
    fail_each_call(WAY_NATIVE, sort_by_hidden_lengths, BYTES);
    CL_MUST(clReleaseMemObject(hidden_lengths));
}

static void a_failed_open_leaks_nothing(void **state)
{
    (void)state;
    const long blocks = spy_count.blocks, references = spy_count.references;
    const char *failed = "";
    for (long successes = 0; failed; successes++) {
        clrs_handle *handle = NULL;
        spy_fail_after(successes, false);
        const clrs_status status = clrs_open(NULL, &handle);
        failed = spy_stop_failing();
        assert_int_equal(status == CLRS_OK, handle != NULL);
        clrs_destroy(handle);
        assert_int_equal(spy_count.blocks, blocks);
        assert_int_equal(spy_count.references, references);
    }
}

static char **spied_calls;

static void every_call_was_failed(void **state)
{
    (void)state;
    for (char **call = spied_calls; *call; call++)
        if (!spy_has_failed(*call) && strcmp(*call, "clFinish") != 0) /* which only follows another failure */
            fail_msg("no sweep has failed %s", *call);
}

/* The arguments after the shape are the OpenCL functions that only the tests here can fail. */
int main(int argc, char **argv)
{
    spied_calls = argv + (argc > 1 ? 2 : 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(devices_are_opened_by_kind_or_name),
        cmocka_unit_test(the_environment_names_only_the_default),
        cmocka_unit_test(devices_are_counted_beyond_the_capacity),
        cmocka_unit_test(bad_host_views_are_refused_before_anything_is_touched),
        cmocka_unit_test(buffers_over_host_memory_hide_no_overlap),
        cmocka_unit_test(sub_buffers_over_host_memory_hide_no_overlap),
        cmocka_unit_test(the_gaps_of_an_output_are_not_written),
        cmocka_unit_test(an_input_around_an_output_is_not_lent_for_writing),
        cmocka_unit_test(gaps_are_spared_in_a_job_that_cannot_be_split),
        cmocka_unit_test(a_job_that_needs_too_large_a_buffer_goes_in_chunks),
        cmocka_unit_test(a_cpu_that_is_the_default_device_shares_memory),
        cmocka_unit_test(a_cpu_makes_no_copy_and_other_devices_reuse_their_buffers),
        cmocka_unit_test(a_job_on_buffers_follows_the_commands_on_the_handles_queue),
        cmocka_unit_test(one_job_at_a_time_lends_memory_to_a_driver_that_copies),
        cmocka_unit_test(threads_share_a_handle),
        cmocka_unit_test(an_interrupt_between_chunks_loses_no_key),
        cmocka_unit_test(a_failed_call_leaks_nothing_and_leaves_the_handle_usable),
        cmocka_unit_test(a_failed_open_leaks_nothing),
        cmocka_unit_test(every_call_was_failed),
    };
    return RUN_TESTS(tests, argc, argv);
}
