/* Devices unlike the one at hand: several in a context, sub-devices, small ones, and ones without 64-bit integers. */
#include <stdlib.h>
#include <string.h>

#include "lib/api/handle.h"
#include "test/trust/harness.h"

static void assert_sorts(const test_device *on, clrs_handle *handle, sample_kind kind)
{
    sample s = sample_make(on, kind, 1, 1);
    assert_true(sample_sorts(&s, handle));
    sample_free(&s);
}

/* In a context of both, the second device's kernel is built, stored and found again, and queues are told apart. */
static void use_the_second_of(const cl_device_id ids[2])
{
    cl_int status;
    cl_context context = clCreateContext(NULL, 2, ids, NULL, NULL, &status);
    cl_must(status, "clCreateContext");
    const test_device first = with_new_queue(&(test_device){.id = ids[0], .context = context}, false);
    const test_device second = with_new_queue(&(test_device){.id = ids[1], .context = context}, false);
    sample s = sample_make(&second, SAMPLE_PLAIN, 1, 1);

    for (clrs_origin origin = CLRS_FROM_SOURCE; origin <= CLRS_FROM_DISK; origin++) {
        clrs_handle *const handle = handle_for(&second, folder.text), *const beside = handle_for(&first, NULL);
        assert_int_equal(origin_of(handle, &s), origin);
        assert_true(sample_sorts(&s, handle));
        assert_sorts(&first, beside, SAMPLE_PLAIN);
        assert_int_not_equal(clrs_sort_small(handle, first.queue, &s.job, 0, NULL, NULL), CLRS_OK);
        assert_error_mentions("queue");
        clrs_destroy(handle);
        clrs_destroy(beside);
    }
    sample_free(&s);
    CL_MUST(clReleaseCommandQueue(first.queue));
    CL_MUST(clReleaseCommandQueue(second.queue));
    CL_MUST(clReleaseContext(context));
}

static void several_devices_in_a_context(void **state)
{
    (void)state;
    cl_platform_id platform;
    cl_device_id ids[2];
    cl_uint count;
    CL_MUST(clGetDeviceInfo(device.id, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL));
    CL_MUST(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 2, ids, &count));
    if (count < 2)
        skip();
    use_the_second_of(ids);

    clrs_handle *handle = NULL;
    assert_int_not_equal(clrs_create(device.context, ids[ids[0] == device.id], &handle), CLRS_OK);
    assert_error_mentions("context");
    assert_null(handle);
}

static void several_devices_are_not_hidden_by_a_broken_one(void **state)
{
    (void)state;
    cl_uint count = 0;
    CL_MUST(clrs_list_devices(0, NULL, &count));
    if (count < 2 || device.is_gpu)
        skip();
    /* The first query of a device that fails is one of the first device's. */
    clrs_handle *handle = NULL;
    const char *failed = "";
    for (long successes = 0; failed && strcmp(failed, "clGetDeviceInfo") != 0; successes++) {
        clrs_destroy(handle);
        spy_fail_after(successes, false);
        clrs_open("cpu", &handle);
        failed = spy_stop_failing();
    }
    assert_non_null(failed);
    assert_non_null(handle);
    clrs_destroy(handle);
}

static void several_sub_devices_in_a_context(void **state)
{
    (void)state;
    const cl_device_partition_property halves[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1, 1,
                                                   CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0};
    cl_device_id ids[2];
    if (clCreateSubDevices(device.id, halves, 2, ids, NULL) != CL_SUCCESS)
        skip();
    /* They are never released: PoCL 3.1's queues do not retain them, and its threads read them after clFinish. */
    use_the_second_of(ids);
}

/* For Oclgrind, whose options give its device limits that it then enforces. */
static void small_limits_of_the_device_itself(void **state)
{
    (void)state;
    clrs_handle *const handle = handle_for(&device, NULL);
    assert_sorts(&device, handle, SAMPLE_PLAIN);
    assert_sorts(&device, handle, SAMPLE_RAGGED);
    clrs_destroy(handle);
}

static void small_groups_that_only_a_built_kernel_reveals(void **state)
{
    (void)state;
    clrs_handle *const handle = handle_for(&device, NULL);
    handle->runner.device->profile.target = CLRS_GPU;
    spy_driver.kernel_group_limit = 24;
    assert_sorts(&device, handle, SAMPLE_PLAIN);
    assert_sorts(&device, handle, SAMPLE_RAGGED);

    const long sources = spy_count.sources;
    assert_sorts(&device, handle, SAMPLE_PLAIN);
    assert_int_equal(spy_count.sources, sources);
    clrs_destroy(handle);
}

static void small_local_memory_is_the_reason_given(void **state)
{
    (void)state;
    sample s = sample_make(&device, SAMPLE_LONG, 1, 1);
    clrs_handle *const handle = handle_for(&device, NULL);
    handle->runner.device->profile.target = CLRS_GPU;
    handle->runner.device->profile.local_bytes = 0;
    assert_int_equal(sample_enqueue(&s, handle, NULL), CLRS_UNSUPPORTED);
    assert_error_mentions("local memory");
    assert_true(sample_is_untouched(&s));
    clrs_destroy(handle);
    sample_free(&s);
}

static void small_devices_may_lack_64_bit_integers(void **state)
{
    (void)state;
    static const char profile[] = "EMBEDDED_PROFILE", without[] = "cl_khr_icd", with[] = "cl_khr_icd cles_khr_int64";
    spy_driver.answers[0] = (spy_answer){CL_DEVICE_PROFILE, profile, sizeof profile};
    spy_driver.answers[1] = (spy_answer){CL_DEVICE_EXTENSIONS, with, sizeof with};
    clrs_handle *handle = handle_for(&device, NULL);
    assert_true(handle->runner.device->profile.has_int64);
    clrs_destroy(handle);

    spy_driver.answers[1] = (spy_answer){CL_DEVICE_EXTENSIONS, without, sizeof without};
    handle = handle_for(&device, NULL);
    assert_false(handle->runner.device->profile.has_int64);
    sample s = sample_make(&device, SAMPLE_PLAIN, 1, 1);
    assert_int_equal(clrs_sort_small(handle, device.queue,
                                     CLRS_JOB(.type = CLRS_I64, .length = 5, .count = 1, .keys = s.job.keys), 0, NULL,
                                     NULL),
                     CLRS_UNSUPPORTED);
    assert_error_mentions("64-bit");

    /* Other keys get kernels that do without, although pairs and means are where they would be handy. */
    spy_driver.prologue = "#define long @\n#define ulong @\n#define ulong2 @\n#define ulong4 @\n";
    assert_true(sample_sorts(&s, handle));
    const clrs_view any = s.job.keys;
    assert_int_equal(clrs_prepare(handle, CLRS_ARGSORT,
                                  CLRS_JOB(.type = CLRS_F32, .keys = any, .indices_out = any, .offset_type = CLRS_I32,
                                           .offsets = any),
                                  NULL),
                     CLRS_OK);
    for (clrs_type type = CLRS_I8; type <= CLRS_F32; type++)
        if (type != CLRS_I64 && type != CLRS_U64)
            assert_int_equal(clrs_prepare(handle, CLRS_MEDIAN,
                                          CLRS_JOB(.type = type, .length = 4, .keys = any, .keys_out = any), NULL),
                             CLRS_OK);
    clrs_destroy(handle);
    sample_free(&s);
}

static void small_devices_may_lack_opencl_1_2(void **state)
{
    (void)state;
    static const char version[] = "OpenCL 1.1 of old";
    spy_driver.answers[0] = (spy_answer){CL_DEVICE_VERSION, version, sizeof version};
    clrs_handle *handle;
    assert_int_equal(clrs_create(device.context, device.id, &handle), CLRS_UNSUPPORTED);
    assert_error_mentions(version);
}

int main(int count, char **arguments)
{
    if (count > 1)
        cmocka_set_test_filter(arguments[1]);
    const struct CMUnitTest tests[] = {
        TRUST_TEST(several_devices_in_a_context),           TRUST_TEST(several_sub_devices_in_a_context),
        TRUST_TEST(small_limits_of_the_device_itself),      TRUST_TEST(small_groups_that_only_a_built_kernel_reveals),
        TRUST_TEST(small_local_memory_is_the_reason_given), TRUST_TEST(small_devices_may_lack_64_bit_integers),
        TRUST_TEST(small_devices_may_lack_opencl_1_2),      TRUST_TEST(several_devices_are_not_hidden_by_a_broken_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
