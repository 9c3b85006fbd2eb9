/* Ways of drivers that are not at hand, which the spy imitates. */
#include "lib/api/handle.h"
#include "test/trust/harness.h"

enum { LENGTH = 4, ROWS = 1000, ITEMS = ROWS * LENGTH };

static const cl_bool no = CL_FALSE;

/* Every row descends, so that once they are sorted, keys[i] is i. */
static void fill(cl_int *keys)
{
    for (cl_int i = 0; i < ITEMS; i++)
        keys[i] = i ^ (LENGTH - 1);
}

static clrs_status sort(clrs_handle *handle, const cl_int *keys, const cl_int *out)
{
    return clrs_run(handle, CLRS_SORT,
                    CLRS_JOB(.type = CLRS_I32, .length = LENGTH, .count = ROWS, .keys = clrs_host(keys),
                             .keys_out = clrs_host(out)));
}

/* Destroys the handle. */
static void assert_sorts(clrs_handle *handle)
{
    cl_int keys[ITEMS], out[ITEMS] = {0};
    fill(keys);
    assert_int_equal(sort(handle, keys, out), CLRS_OK);
    for (cl_int i = 0; i < ITEMS; i++)
        assert_int_equal(out[i], i);
    clrs_destroy(handle);
}

static void a_remote_cpu_gives_its_results_back(void **state)
{
    (void)state;
    spy_driver = (spy_disguise){.answers = {{CL_DEVICE_HOST_UNIFIED_MEMORY, &no, sizeof no}}, .works_on_copies = true};
    assert_sorts(handle_for(&device, NULL));
}

static void inputs_are_not_pinned_for_writing(void **state)
{
    (void)state;
    spy_driver.pins_for_writing = true;
    assert_sorts(handle_for(&device, NULL));
}

static void a_busy_device_is_passed_over(void **state)
{
    (void)state;
    cl_uint count = 0;
    CL_MUST(clrs_list_devices(0, NULL, &count));
    if (count < 2)
        skip();
    clrs_handle *handle = NULL;
    spy_driver.busy_devices = 1;
    assert_int_equal(clrs_open(NULL, &handle), CLRS_OK);
    assert_int_equal(spy_driver.busy_devices, 0);
    assert_non_null(clrs_get_context(handle));
    assert_sorts(handle);
}

/* The chunks' buffers hold other rows' keys by then, which must not come back in place of the right ones. */
static void a_failed_command_fails_clrs_run_and_loses_no_key(void **state)
{
    (void)state;
    clrs_handle *const handle = handle_for(&device, NULL);
    handle->runner.device->shares_memory = false;
    handle->runner.device->chunk_bytes = sizeof(cl_int[ITEMS]) / 4;
    long command = 1;
    for (;; command++) {
        cl_int keys[ITEMS];
        fill(keys);
        spy_driver.failing_command = command;
        const clrs_status status = sort(handle, keys, NULL);
        if (spy_driver.failing_command)
            break;
        assert_int_equal(status, CL_OUT_OF_RESOURCES);
        for (cl_int i = 0; i < ITEMS; i++)
            assert_int_equal(keys[i] / LENGTH, i / LENGTH);
    }
    assert_in_range(command, 12, 100);
    spy_driver.failing_command = 0;
    assert_sorts(handle);
}

static void a_failed_early_pass_fails_the_job(void **state)
{
    (void)state;
    spy_driver.answers[0] = (spy_answer){CL_PLATFORM_NAME, "AMD", sizeof "AMD"};
    sample s = sample_make(&device, SAMPLE_RAGGED, 1, 1);
    clrs_handle *const handle = handle_for(&device, NULL);
    const long launches = spy_count.launches;
    assert_true(sample_sorts(&s, handle));
    assert_true(spy_count.launches - launches > 1);

    cl_event done = NULL;
    cl_int progress = 0;
    spy_driver.failing_command = 1;
    assert_int_equal(sample_enqueue(&s, handle, &done), CLRS_OK);
    CL_MUST(clFinish(device.queue));
    CL_MUST(clGetEventInfo(done, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof progress, &progress, NULL));
    assert_true(progress < 0);
    CL_MUST(clReleaseEvent(done));

    spy_driver.failing_command = 2; /* after the one that reads the offsets */
    assert_int_equal(clrs_run(handle, CLRS_SORT, &s.job), CL_OUT_OF_RESOURCES);
    assert_true(sample_sorts(&s, handle));
    clrs_destroy(handle);
    sample_free(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TRUST_TEST(a_remote_cpu_gives_its_results_back), TRUST_TEST(inputs_are_not_pinned_for_writing),
        TRUST_TEST(a_busy_device_is_passed_over),        TRUST_TEST(a_failed_command_fails_clrs_run_and_loses_no_key),
        TRUST_TEST(a_failed_early_pass_fails_the_job),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
