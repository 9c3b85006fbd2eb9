/* A bad filter gets its status and a message with the field and the figures, and nothing is built or enqueued. */
#include <math.h>
#include <string.h>

#include "lib/api/handle.h"
#include "test/lib/fixture.h"

/* Each buffer holds exactly one grid of 32-bit elements. */
enum { HEIGHT = 10, WIDTH = 20, ELEMENTS = HEIGHT * WIDTH };
static cl_mem in, out;

static int make_buffers(void **state)
{
    (void)state;
    in = device_buffer(&the.device, sizeof(cl_float[ELEMENTS]), NULL);
    out = device_buffer(&the.device, sizeof(cl_float[ELEMENTS]), NULL);
    return 0;
}

static int release_buffers(void **state)
{
    (void)state;
    return clReleaseMemObject(in) | clReleaseMemObject(out);
}

static void assert_refused(clrs_status expected, const char *words, const clrs_filter_job *job, int line)
{
    cl_event event = (cl_event)&the;
    const long before = spy_count.sources + spy_count.buffers + spy_count.launches;
    const clrs_status got = clrs_filter(the.handle, the.device.queue, job, 0, NULL, &event);
    if (got != expected || !strstr(clrs_last_error(), words))
        fail_msg("line %d: expected %s about \"%s\", got %s: %s", line, clrs_status_string(expected), words,
                 clrs_status_string(got), got == CLRS_OK ? "" : clrs_last_error());
    assert_ptr_equal(event, &the);
    assert_int_equal(spy_count.sources + spy_count.buffers + spy_count.launches, before);
}

/* The fields given override those of a valid filter. */
#pragma GCC diagnostic ignored "-Woverride-init"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Woverride-init-side-effects"
#endif
#define JOB(...)                                                                                                       \
    CLRS_FILTER_JOB(.type = CLRS_F32, .axes = 2, .shape = {HEIGHT, WIDTH}, .window = {3, 4}, .keys.buffer = in,        \
                    .keys_out.buffer = out, __VA_ARGS__)
#define REFUSED(status, words, ...) assert_refused(status, words, JOB(__VA_ARGS__), __LINE__)
#define INVALID(...) REFUSED(CLRS_INVALID_ARGUMENT, __VA_ARGS__)

static void fields_out_of_range_or_at_odds(void **state)
{
    (void)state;
    static const unsigned char nothing[12] = {0}, two[12] = {1, [11] = 1};
    assert_refused(CLRS_INVALID_ARGUMENT, "job is NULL", NULL, __LINE__);
    INVALID("CLRS_FILTER_JOB", .struct_size = 0);
    INVALID("type is 14", .type = 14);
    INVALID("type is CLRS_TIME", .type = CLRS_TIME);
    INVALID("axes is 0", .axes = 0);
    INVALID("axes is 6", .axes = 6);
    INVALID("shape[1] is set, but axes is 1", .axes = 1);
    INVALID("origin[4] is set", .origin[4] = 1);
    INVALID("window[1] is 0", .window[1] = 0);
    INVALID("origin[0] is 2, and with a window of 3 must be from -1 to 1", .origin[0] = 2);
    INVALID("origin[1] is 2, and with a window of 4 must be from -2 to 1", .origin[1] = 2);
    INVALID("origin[1] is -3", .origin[1] = -3);
    INVALID("border is 6", .border = 6);
    INVALID("fill is given", .fill = two);
    INVALID("footprint leaves out all 12", .footprint = nothing);
    INVALID("median is 3", .median = 3);
    INVALID("skip_nan is 2", .skip_nan = 2);
    INVALID("result_type is 5", .result_type = CLRS_I32);
    INVALID("rank is 1, but a filter without has_rank", .rank = 1);
    INVALID("rank is 12, but the window has only 12", .has_rank = CL_TRUE, .rank = 12);
    INVALID("rank is 2, but the window has only 2", .has_rank = CL_TRUE, .rank = 2, .footprint = two);
    INVALID("skip_nan is 1", .has_rank = CL_TRUE, .skip_nan = CL_TRUE);
    INVALID("min_count is 4", .has_rank = CL_TRUE, .min_count = 4);
    INVALID("result_type is", .has_rank = CL_TRUE, .result_type = CLRS_F64);
    INVALID("CLRS_BORDER_SHRINK", .has_rank = CL_TRUE, .border = CLRS_BORDER_SHRINK);
    INVALID("has_quantile is 1, but a filter with has_rank", .has_rank = CL_TRUE, .has_quantile = CL_TRUE);
    INVALID("quantile is 0.5, but a filter without has_quantile", .quantile = 0.5);
    INVALID("method is 1, but a filter without has_quantile", .method = CLRS_METHOD_LOWER);
    INVALID("median is 1, but a filter with has_quantile", .has_quantile = CL_TRUE, .median = CLRS_MEDIAN_LOWER);
    INVALID("quantile is 1.5, and must be in [0, 1]", .has_quantile = CL_TRUE, .quantile = 1.5);
    INVALID("quantile is nan", .has_quantile = CL_TRUE, .quantile = NAN);
    INVALID("method is 13", .has_quantile = CL_TRUE, .method = 13);
    INVALID("nodata is given, but a filter with has_rank", .has_rank = CL_TRUE, .nodata = two);
    INVALID("mask is given, but a filter with has_rank", .has_rank = CL_TRUE, .mask.buffer = in);
    REFUSED(CLRS_UNSUPPORTED, "window[1] is 1025", .window = {1024, 1025});
    REFUSED(CLRS_UNSUPPORTED, "window[1]", .window = {2, SIZE_MAX / 2 + 1});
}

static void bad_grids(void **state)
{
    (void)state;
    static float host[ELEMENTS];
    INVALID("keys is missing", .keys.buffer = NULL);
    INVALID("keys_out is missing", .keys_out.buffer = NULL);
    INVALID("keys has both", .keys.host = host);
    INVALID("keys_out is host memory", .keys_out.buffer = NULL, .keys_out.host = host);
    INVALID("keys.layout is 1", .keys.layout = CLRS_INTERLEAVED);
    INVALID("mask has an offset or a layout, but no memory", .mask.offset = 1);
    INVALID("mask_out is host memory", .mask_out.host = host);
    REFUSED(CLRS_OUT_OF_BOUNDS, "mask", .mask = {.buffer = in, .offset = 3 * (size_t)ELEMENTS + 1});
    REFUSED(CLRS_OVERLAP, "mask (", .mask.buffer = out);
    REFUSED(CLRS_OVERLAP, "mask_out", .mask_out.buffer = in);
    INVALID("keys has strides", .keys.strides = {WIDTH, 1});
    INVALID("keys_out.strides[2] is set", .keys_out.layout = CLRS_STRIDED, .keys_out.strides = {WIDTH, 1, 1});
    INVALID("keys has cuda_bytes", .keys.cuda_bytes = 1);

    REFUSED(CLRS_OUT_OF_BOUNDS, "keys reaches element 200", .keys.offset = 1);
    REFUSED(CLRS_OUT_OF_BOUNDS, "keys_out reaches element 199", .result_type = CLRS_F64);
    REFUSED(CLRS_OUT_OF_BOUNDS, "keys reaches 19", .keys.layout = CLRS_STRIDED, .keys.strides = {WIDTH, -1});
    REFUSED(CLRS_OUT_OF_BOUNDS, "keys reaches", .shape = {SIZE_MAX / 2, SIZE_MAX / 2});
    REFUSED(CLRS_OVERLAP, "keys_out", .keys_out.buffer = in);
    REFUSED(CLRS_OVERLAP, "overlaps itself", .keys_out.layout = CLRS_STRIDED, .keys_out.strides = {WIDTH - 1, 1});
}

static void wide_types_need_a_device_with_64_bit_integers(void **state)
{
    (void)state;
    the.handle->runner.device->profile.has_int64 = false;
    REFUSED(CLRS_UNSUPPORTED, "type needs 64-bit", .type = CLRS_I64, .shape = {2, 2});
    REFUSED(CLRS_UNSUPPORTED, "result_type needs 64-bit", .result_type = CLRS_F64, .shape = {2, 2});
    rig_pretend(&the, the.native);
}

static void an_empty_grid_needs_no_buffers_and_gets_its_event(void **state)
{
    (void)state;
    cl_event done = NULL;
    const clrs_filter_job *job = JOB(.shape[1] = 0, .keys.buffer = NULL, .keys_out.buffer = NULL);
    assert_int_equal(clrs_filter(the.handle, the.device.queue, job, 0, NULL, &done), CLRS_OK);
    CL_MUST(clWaitForEvents(1, &done));
    CL_MUST(clReleaseEvent(done));
    assert_int_equal(clrs_prepare_filter(the.handle, job, NULL), CLRS_OK);
    assert_int_equal(clrs_prepare_filter(NULL, job, NULL), CLRS_INVALID_ARGUMENT);
    assert_int_equal(clrs_filter(the.handle, NULL, job, 0, NULL, NULL), CLRS_INVALID_ARGUMENT);
}

#define WITH_BUFFERS(test) cmocka_unit_test_setup_teardown(test, make_buffers, release_buffers)

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        WITH_BUFFERS(fields_out_of_range_or_at_odds),
        WITH_BUFFERS(bad_grids),
        WITH_BUFFERS(wide_types_need_a_device_with_64_bit_integers),
        WITH_BUFFERS(an_empty_grid_needs_no_buffers_and_gets_its_event),
    };
    return RUN_TESTS(tests, argc, argv);
}
