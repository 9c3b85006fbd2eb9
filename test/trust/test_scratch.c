/* How much scratch memory a handle makes, and how much of it stays held. */
#include <string.h>
#include <time.h>

#include "lib/api/handle.h"
#include "lib/device/opencl/state.h"
#include "test/trust/harness.h"

/* The bytes in the buffers that one job of this sample leaves with a new handle. */
static long bytes_in_one_set(const sample *s)
{
    const long before = spy_count.buffer_bytes;
    clrs_handle *const handle = handle_for(&device, NULL);
    assert_true(sample_sorts(s, handle));
    const long bytes = spy_count.buffer_bytes - before;
    clrs_destroy(handle);
    assert_true(bytes > 0);
    return bytes;
}

/* A driver may call back a little after clFinish has returned. */
static void assert_bytes_fall_to(long most)
{
    for (int tries = 0; tries < 5000 && spy_count.buffer_bytes > most; tries++)
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    assert_in_range(spy_count.buffer_bytes, 0, most);
}

/* Each sort waits for a copy that waits for the sort before, which the library cannot see. */
static void a_chain_through_other_commands_leaves_few_sets(void **state)
{
    (void)state;
    const test_device queue = with_new_queue(&device, true);
    sample s = sample_make(&queue, SAMPLE_LONG, 1, 1);
    cl_mem input = device_buffer(&device, s.bytes, s.input);
    const long most = spy_count.buffer_bytes + CLRS_KEPT_SETS * bytes_in_one_set(&s);

    clrs_handle *const handle = handle_for(&device, NULL);
    cl_event gate = gate_make(&device), sorted = gate, copied;
    CL_MUST(clRetainEvent(gate));
    for (int i = 0; i < 100; i++) {
        CL_MUST(clEnqueueCopyBuffer(queue.queue, input, s.job.keys.buffer, 0, 0, s.bytes, 1, &sorted, &copied));
        CL_MUST(clReleaseEvent(sorted));
        CL_MUST(clrs_sort_small(handle, queue.queue, &s.job, 1, &copied, &sorted));
        CL_MUST(clReleaseEvent(copied));
    }
    gate_open(gate);
    CL_MUST(clFinish(queue.queue));
    assert_true(sample_is_sorted(&s));
    assert_bytes_fall_to(most);

    clrs_destroy(handle);
    CL_MUST(clReleaseEvent(sorted));
    CL_MUST(clReleaseMemObject(input));
    CL_MUST(clReleaseCommandQueue(queue.queue));
    sample_free(&s);
}

static void a_chain_of_jobs_shares_one_set(void **state)
{
    (void)state;
    const test_device queue = with_new_queue(&device, true);
    sample s = sample_make(&queue, SAMPLE_LONG, 1, 1);
    clrs_handle *const handle = handle_for(&device, NULL);
    cl_event gate = gate_make(&device), sorted;
    CL_MUST(clrs_sort_small(handle, queue.queue, &s.job, 1, &gate, &sorted));
    const long buffers = spy_count.buffers;
    for (int i = 0; i < 20; i++) {
        cl_event before = sorted;
        CL_MUST(clrs_sort_small(handle, queue.queue, &s.job, 1, &before, &sorted));
        CL_MUST(clReleaseEvent(before));
    }
    assert_int_equal(spy_count.buffers, buffers);
    gate_open(gate);
    CL_MUST(clFinish(queue.queue));
    assert_true(sample_is_sorted(&s));

    clrs_destroy(handle);
    CL_MUST(clReleaseEvent(sorted));
    CL_MUST(clReleaseCommandQueue(queue.queue));
    sample_free(&s);
}

static void each_busy_queue_has_one_set_and_the_next_job_frees_the_idle_ones(void **state)
{
    (void)state;
    enum { QUEUES = 3 * CLRS_KEPT_SETS, ROUNDS = 3 };
    sample samples[QUEUES];
    for (size_t i = 0; i < QUEUES; i++) {
        const test_device queue = with_new_queue(&device, false);
        samples[i] = sample_make(&queue, SAMPLE_LONG, 1, i);
    }
    const long before = spy_count.buffer_bytes, set = bytes_in_one_set(&samples[0]);

    clrs_handle *const handle = handle_for(&device, NULL);
    cl_event gate = gate_make(&device);
    long buffers = 0;
    for (size_t job = 0; job < (size_t)QUEUES * ROUNDS; job++) {
        const sample *const s = &samples[job % QUEUES];
        if (job == QUEUES)
            buffers = spy_count.buffers;
        CL_MUST(clrs_sort_small(handle, s->device.queue, &s->job, 1, &gate, NULL));
    }
    assert_int_equal(spy_count.buffers, buffers);
    gate_open(gate);
    for (size_t i = 0; i < QUEUES; i++)
        assert_true(sample_is_sorted(&samples[i]));
    assert_true(sample_sorts(&samples[0], handle));
    assert_bytes_fall_to(before + CLRS_KEPT_SETS * set);

    clrs_destroy(handle);
    assert_bytes_fall_to(before);
    for (size_t i = 0; i < QUEUES; i++) {
        CL_MUST(clReleaseCommandQueue(samples[i].device.queue));
        sample_free(&samples[i]);
    }
}

/* Stands for a job whose buffer `large` is the only large one, and waits for it. */
static void borrow_and_return(clrs_handle *handle, unsigned large, size_t size)
{
    size_t sizes[CLRS_MAX_SCRATCH] = {0};
    sizes[large] = size;
    clrs_scratch *set;
    cl_event done;
    CL_MUST(clrs_scratch_borrow(&clrs_as_opencl(handle->runner.device)->scratch, device.queue, 0, NULL, sizes,
                                large + 1, &set));
    CL_MUST(clEnqueueMarkerWithWaitList(device.queue, 0, NULL, &done));
    clrs_scratch_return(&clrs_as_opencl(handle->runner.device)->scratch, set, device.queue, done, true);
    CL_MUST(clFinish(device.queue));
}

static void a_set_holds_at_most_twice_what_one_job_needs(void **state)
{
    (void)state;
    enum { SIZE = 1 << 16 };
    const long before = spy_count.buffer_bytes;
    clrs_handle *const handle = handle_for(&device, NULL);
    for (unsigned large = 0; large < CLRS_MAX_SCRATCH; large++) {
        borrow_and_return(handle, large, SIZE);
        assert_in_range(spy_count.buffer_bytes - before, SIZE, 2 * SIZE);
    }

    /* Two kinds of job that take turns settle on one set. */
    long buffers = 0;
    for (unsigned turn = 0; turn < 10; turn++) {
        buffers = turn == 4 ? spy_count.buffers : buffers;
        borrow_and_return(handle, turn % 2, SIZE);
    }
    assert_int_equal(spy_count.buffers, buffers);
    clrs_destroy(handle);
}

/* The host cannot see that these arrays are short, yet the buffer's size must not set that of the scratch memory. */
static void a_small_selection_in_a_large_buffer_takes_little(void **state)
{
    (void)state;
    enum { ARRAYS = 100, LENGTH = 10, MIB = 1 << 20 };
    cl_uint offsets[ARRAYS + 1], indices[ARRAYS];
    cl_uchar keys[ARRAYS * LENGTH] = {0};
    for (cl_uint i = 0; i <= ARRAYS; i++)
        offsets[i] = i * LENGTH;
    for (cl_uint i = 0; i < ARRAYS; i++)
        keys[i * LENGTH + i % LENGTH] = 1;
    cl_mem large = device_buffer(&device, (size_t)256 * MIB, NULL);
    clrs_handle *const handle = handle_for(&device, NULL);
    CL_MUST(clEnqueueWriteBuffer(device.queue, large, CL_TRUE, 0, sizeof keys, keys, 0, NULL, NULL));

    const long before = spy_count.buffer_bytes;
    CL_MUST(
        clrs_run(handle, CLRS_SELECT,
                 CLRS_JOB(.type = CLRS_U8, .count = ARRAYS, .k = 1, .descending = CL_TRUE, .keys = clrs_packed(large),
                          .offset_type = CLRS_U32, .offsets = clrs_host(offsets), .indices_out = clrs_host(indices))));
    assert_in_range(spy_count.buffer_bytes - before, 0, 8 * MIB);
    for (cl_uint i = 0; i < ARRAYS; i++)
        assert_int_equal(indices[i], i % LENGTH);
    clrs_destroy(handle);
    CL_MUST(clReleaseMemObject(large));
}

/* Borrows and returns a table of zeros, and gives the number of buffers that were made for it. */
static long buffers_for_table(clrs_tables *tables, size_t size)
{
    static unsigned char zeros[2 << 20];
    const long before = spy_count.buffers;
    clrs_table *table = NULL;
    CL_MUST(clrs_tables_borrow(tables, device.context, zeros, size, &table));
    clrs_tables_return(tables, table);
    return spy_count.buffers - before;
}

static void a_table_too_large_to_keep_pushes_out_no_other(void **state)
{
    (void)state;
    const long before = spy_count.buffer_bytes;
    clrs_tables tables;
    clrs_tables_init(&tables);
    assert_int_equal(buffers_for_table(&tables, 16), 1);
    assert_int_equal(buffers_for_table(&tables, 2 << 20), 1);
    assert_int_equal(spy_count.buffer_bytes - before, 16);
    assert_int_equal(buffers_for_table(&tables, 16), 0);
    clrs_tables_destroy(&tables);
}

/* Apple's driver is reported not to order a fill that has no event. */
static void on_apples_platform_every_fill_has_an_event(void **state)
{
    (void)state;
    sample s = sample_make(&device, SAMPLE_RAGGED, 1, 1);
    spy_driver.answers[0] = (spy_answer){CL_PLATFORM_NAME, "Apple", sizeof "Apple"};
    clrs_handle *const handle = handle_for(&device, NULL);
    const long bare_fills = spy_count.bare_fills;
    assert_true(sample_sorts(&s, handle));
    assert_int_equal(spy_count.bare_fills, bare_fills);
    clrs_destroy(handle);
    sample_free(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TRUST_TEST(a_chain_through_other_commands_leaves_few_sets),
        TRUST_TEST(a_chain_of_jobs_shares_one_set),
        TRUST_TEST(each_busy_queue_has_one_set_and_the_next_job_frees_the_idle_ones),
        TRUST_TEST(a_set_holds_at_most_twice_what_one_job_needs),
        TRUST_TEST(a_small_selection_in_a_large_buffer_takes_little),
        TRUST_TEST(a_table_too_large_to_keep_pushes_out_no_other),
        TRUST_TEST(on_apples_platform_every_fill_has_an_event),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
