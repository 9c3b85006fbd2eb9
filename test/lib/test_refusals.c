/* A bad job gets its status and a message that names the field, and nothing is built or enqueued. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "test/lib/fixture.h"

/* Each buffer holds exactly COUNT arrays of LENGTH 32-bit elements. */
enum { LENGTH = 8, COUNT = 256, ELEMENTS = LENGTH * COUNT, BYTES = 4 * ELEMENTS };
static cl_mem a, b, c, d;

static int make_buffers(void **state)
{
    (void)state;
    a = device_buffer(&the.device, BYTES, NULL);
    b = device_buffer(&the.device, BYTES, NULL);
    c = device_buffer(&the.device, BYTES, NULL);
    d = device_buffer(&the.device, BYTES, NULL);
    return 0;
}

static int release_buffers(void **state)
{
    (void)state;
    return clReleaseMemObject(a) | clReleaseMemObject(b) | clReleaseMemObject(c) | clReleaseMemObject(d);
}

static void assert_failure(clrs_status got, clrs_status expected, const char *word, int line)
{
    if (got != expected || !strstr(clrs_last_error(), word))
        fail_msg("line %d: expected %s about \"%s\", got %s: %s", line, clrs_status_string(expected), word,
                 clrs_status_string(got), got == CLRS_OK ? "" : clrs_last_error());
}
#define FAILS(call, expected, word) assert_failure((call), (expected), (word), __LINE__)

static long work_done(void)
{
    return spy_count.sources + spy_count.buffers + spy_count.launches;
}

static void assert_refused(clrs_status expected, const char *word, clrs_operation operation, const clrs_job *job,
                           int line)
{
    cl_event event = (cl_event)&the;
    const long before = work_done();
    assert_failure(job_enqueue(the.handle, the.device.queue, operation, job, 0, NULL, &event), expected, word, line);
    assert_ptr_equal(event, &the);
    assert_int_equal(work_done(), before);
}

/* The fields given override those of a valid sort in place. */
#pragma GCC diagnostic ignored "-Woverride-init"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Woverride-init-side-effects"
#endif
#define JOB(...) CLRS_JOB(.type = CLRS_F32, .length = LENGTH, .count = COUNT, .keys = clrs_packed(a), __VA_ARGS__)
#define REFUSED(status, word, operation, ...) assert_refused(status, word, operation, JOB(__VA_ARGS__), __LINE__)
#define INVALID(...) REFUSED(CLRS_INVALID_ARGUMENT, __VA_ARGS__)
#define OUTSIDE(...) REFUSED(CLRS_OUT_OF_BOUNDS, __VA_ARGS__)
#define OVERLAPS(...) REFUSED(CLRS_OVERLAP, __VA_ARGS__)

static clrs_view at(cl_mem buffer, size_t offset)
{
    return (clrs_view){.buffer = buffer, .offset = offset};
}

static void null_arguments(void **state)
{
    (void)state;
    const clrs_job *job = JOB(.descending = CL_FALSE);
    clrs_handle *handle;
    for (clrs_operation operation = CLRS_SORT; operation <= CLRS_QUANTILE; operation++) {
        FAILS(job_enqueue(NULL, the.device.queue, operation, job, 0, NULL, NULL), CLRS_INVALID_ARGUMENT, "handle");
        FAILS(job_enqueue(the.handle, the.device.queue, operation, NULL, 0, NULL, NULL), CLRS_INVALID_ARGUMENT, "job");
    }
    FAILS(clrs_sort_small(the.handle, NULL, job, 0, NULL, NULL), CLRS_INVALID_ARGUMENT, "queue");
    FAILS(clrs_prepare(NULL, CLRS_SORT, job, NULL), CLRS_INVALID_ARGUMENT, "handle");
    FAILS(clrs_prepare(the.handle, CLRS_SORT, NULL, NULL), CLRS_INVALID_ARGUMENT, "job");
    FAILS(clrs_prepare(the.handle, 0, job, NULL), CLRS_INVALID_ARGUMENT, "operation");
    FAILS(clrs_prepare(the.handle, 99, job, NULL), CLRS_INVALID_ARGUMENT, "operation");
    FAILS(clrs_create(NULL, the.device.id, &handle), CLRS_INVALID_ARGUMENT, "context");
    FAILS(clrs_create(the.device.context, NULL, &handle), CLRS_INVALID_ARGUMENT, "device");
    FAILS(clrs_create(the.device.context, the.device.id, NULL), CLRS_INVALID_ARGUMENT, "handle");
    FAILS(clrs_set_cache_dir(NULL, ""), CLRS_INVALID_ARGUMENT, "handle");
    clrs_destroy(NULL);
}

static void fields_out_of_range(void **state)
{
    (void)state;
    const clrs_view out = clrs_packed(b);
    INVALID("type", CLRS_SORT, .type = 0);
    INVALID("type", CLRS_SORT, .type = CLRS_TIME + 1);
    INVALID("network", CLRS_SORT, .network = CLRS_NETWORK_BATCHER + 1);
    INVALID("median", CLRS_MEDIAN, .keys_out = out, .median = CLRS_MEDIAN_UPPER + 1);
    INVALID("layout", CLRS_SORT, .keys = {.buffer = a, .layout = CLRS_STRIDED + 1});
    INVALID("length", CLRS_SORT, .length = (size_t)1 << 31, .count = 1);
    INVALID("group_size", CLRS_SORT, .group_size = 3);
    INVALID("group_size", CLRS_SORT, .group_size = COUNT + COUNT);
    INVALID("rank", CLRS_SELECT, .keys_out = out, .rank = LENGTH, .k = 1);
    INVALID("k", CLRS_SELECT, .keys_out = out, .k = LENGTH + 1);
    INVALID("rank", CLRS_SELECT, .keys_out = out, .rank = SIZE_MAX, .k = 2);
    INVALID("result_type", CLRS_MEDIAN, .keys_out = out, .result_type = CLRS_F16);
    INVALID("index_type", CLRS_ARGSORT, .indices_out = out, .index_type = CLRS_I32);
    INVALID("quantiles is NULL", CLRS_QUANTILE, .keys_out = out, .k = 1);
    static const double many[CLRS_MAX_QUANTILES] = {0}, bad[] = {-0x1p-1074, 1 + 0x1p-52, NAN, 50};
    INVALID("k is 2147483648", CLRS_QUANTILE, .keys_out = out, .k = (size_t)1 << 31, .quantiles = many);
    INVALID("method", CLRS_QUANTILE, .keys_out = out, .k = 1, .quantiles = many,
            .method = CLRS_METHOD_NORMAL_UNBIASED + 1);
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        INVALID("quantiles[1]", CLRS_QUANTILE, .keys_out = out, .k = 2, .quantiles = (const double[]){0.5, bad[i]});
    OUTSIDE("keys_out", CLRS_QUANTILE, .keys_out = out, .k = LENGTH / 2 + 1, .quantiles = many,
            .result_type = CLRS_F64);
    OUTSIDE("indices_out", CLRS_ARGSORT, .indices_out = out, .index_type = CLRS_I64);
    static const size_t value_sizes[] = {0, 3, 6, 68, SIZE_MAX - 3};
    for (size_t i = 0; i < COUNT_OF(value_sizes); i++)
        INVALID("value_size", CLRS_SORT, .count = 1, .values = out, .value_size = value_sizes[i]);
    static const clrs_type offset_types[] = {0, CLRS_U16, CLRS_F32, CLRS_F64 + 1};
    for (size_t i = 0; i < COUNT_OF(offset_types); i++) {
        INVALID("offset_type", CLRS_SORT, .lengths = out, .offset_type = offset_types[i]);
        INVALID("offset_type", CLRS_SORT, .offsets = out, .offset_type = offset_types[i]);
    }
}

static void weights_and_labels_that_do_not_fit(void **state)
{
    (void)state;
    const clrs_view out = clrs_packed(b);
    static const double half = 0.5;
#define WEIGHED CLRS_QUANTILE, .keys_out = out, .k = 1, .quantiles = &half
    INVALID("weight_type is 0", WEIGHED, .weights = clrs_packed(c), .method = CLRS_METHOD_INVERTED_CDF);
    INVALID("not CLRS_METHOD_INVERTED_CDF", WEIGHED, .weights = clrs_packed(c), .weight_type = CLRS_U8);
    INVALID("without weights", WEIGHED, .weight_type = CLRS_U8, .method = CLRS_METHOD_INVERTED_CDF);
    INVALID("together with weights", WEIGHED, .weights = clrs_packed(c), .weight_type = CLRS_U8,
            .method = CLRS_METHOD_INVERTED_CDF, .labels = clrs_packed(c), .groups = 1, .label_type = CLRS_U8);
#undef WEIGHED
    INVALID("groups is 0", CLRS_MEDIAN, .keys_out = out, .labels = clrs_packed(c), .label_type = CLRS_U8);
    INVALID("label_type is 0", CLRS_MEDIAN, .keys_out = out, .labels = clrs_packed(c), .groups = 1);
    INVALID("label_type", CLRS_MEDIAN, .keys_out = out, .labels = clrs_packed(c), .groups = 1, .label_type = CLRS_F32);
    INVALID("labels is missing", CLRS_MEDIAN, .keys_out = out, .groups = 1, .label_type = CLRS_U8);
    INVALID("share their labels", CLRS_MEDIAN, .keys_out = out, .labels = clrs_strided(c, 0, 1, 1), .groups = 1,
            .label_type = CLRS_U8);
    INVALID("no use", CLRS_SORT, .labels = clrs_packed(c), .groups = 1, .label_type = CLRS_U8);
    OUTSIDE("keys_out", CLRS_MEDIAN, .keys_out = out, .labels = clrs_packed(c), .groups = LENGTH + 1,
            .label_type = CLRS_U8);
}

static void views_that_are_missing(void **state)
{
    (void)state;
    INVALID("keys", CLRS_SORT, .keys = {0});
    INVALID("keys_out", CLRS_SORT, .keys_out = at(NULL, 4));
    INVALID("values", CLRS_SORT, .keys_out = at(b, 0), .values_out = at(c, 0));
    INVALID("values_out", CLRS_SORT, .keys_out = at(b, 0), .values = at(c, 0), .value_size = 4);
    INVALID("keys_out", CLRS_SORT, .values = at(b, 0), .values_out = at(c, 0), .value_size = 4);
    INVALID("indices_out", CLRS_ARGSORT, .keys_out = at(b, 0));
    INVALID("keys_out", CLRS_SELECT, .k = 1);
    INVALID("keys_out", CLRS_MEDIAN, .k = 0);
    INVALID("keys_out", CLRS_REARRANGE, .k = 0);
    INVALID("ends", CLRS_SORT, .ends = at(b, 0), .offset_type = CLRS_U32);
}

static void fields_that_the_call_has_no_use_for(void **state)
{
    (void)state;
    const clrs_view out = clrs_packed(b);
    const clrs_view other = clrs_packed(c);
    INVALID("rank", CLRS_SORT, .rank = 1);
    INVALID("k", CLRS_ARGSORT, .indices_out = out, .k = 1);
    INVALID("median", CLRS_SORT, .median = CLRS_MEDIAN_LOWER);
    INVALID("skip_nan", CLRS_SORT, .skip_nan = CL_TRUE);
    INVALID("quantiles", CLRS_MEDIAN, .keys_out = out, .quantiles = &(double){0.5});
    INVALID("method", CLRS_MEDIAN, .keys_out = out, .method = CLRS_METHOD_LOWER);
    INVALID("result_type", CLRS_SELECT, .keys_out = out, .k = 1, .result_type = CLRS_F32);
    INVALID("index_type", CLRS_MEDIAN, .keys_out = out, .index_type = CLRS_I64);
    INVALID("index_type", CLRS_SORT, .index_type = CLRS_I64);
    INVALID("longest", CLRS_SORT, .longest = LENGTH);
    INVALID("value_size", CLRS_SORT, .value_size = 4);
    INVALID("offset_type", CLRS_SORT, .offset_type = CLRS_U32);
    INVALID("values", CLRS_ARGSORT, .indices_out = out, .values = other);
    for (clrs_operation operation = CLRS_MEDIAN; operation <= CLRS_QUANTILE; operation++) {
        INVALID("values", operation, .keys_out = out, .values = other);
        INVALID("indices_out", operation, .keys_out = out, .indices_out = other);
        INVALID("descending", operation, .keys_out = out, .descending = CL_TRUE);
    }
    INVALID("network", CLRS_REARRANGE, .keys_out = out, .network = CLRS_NETWORK_BUBBLE);
    INVALID("network", CLRS_SORT, .length = 65, .count = 1, .network = CLRS_NETWORK_BUBBLE);
    INVALID("network", CLRS_SORT, .lengths = out, .offset_type = CLRS_U32, .network = CLRS_NETWORK_SHELL);
    INVALID("network", CLRS_SORT, .offsets = out, .offset_type = CLRS_U32, .network = CLRS_NETWORK_BATCHER);
}

static void robust_fields_that_make_no_sense(void **state)
{
    (void)state;
    const clrs_view out = at(b, 0), other = at(c, 0);
#define BAD_CLIP(word, ...)                                                                                            \
    INVALID(word, CLRS_SIGMA_CLIP, .sigma_lower = 3, .sigma_upper = 3, .mask_out = out, __VA_ARGS__)
    BAD_CLIP("sigma_lower is -1", .sigma_lower = -1);
    BAD_CLIP("sigma_upper", .sigma_upper = NAN);
    BAD_CLIP("both 0", .sigma_lower = 0, .sigma_upper = 0);
    BAD_CLIP("center is 2", .center = 2);
    BAD_CLIP("deviation is 2", .deviation = 2);
    BAD_CLIP("statistics is 32", .statistics = 32, .keys_out = other);
    BAD_CLIP("keys_out is missing", .statistics = CLRS_CLIP_STD);
    BAD_CLIP("statistics is 0", .keys_out = other);
    BAD_CLIP("both given", .clipped_out = other);
    BAD_CLIP("all missing", .mask_out = at(NULL, 0));
    BAD_CLIP("skip_nan", .skip_nan = true);
    BAD_CLIP("centers", .centers = other);
    OVERLAPS("keys_out", CLRS_SIGMA_CLIP, .sigma_lower = 3, .length = 1, .statistics = 1, .keys_out = at(a, 0));
    OVERLAPS("clipped_out", CLRS_SIGMA_CLIP, .sigma_lower = 3, .clipped_out = at(a, 1), .count = 1);
    INVALID("scale", CLRS_MAD, .keys_out = out, .scale = INFINITY);
    INVALID("result_type", CLRS_MAD, .keys_out = out, .type = CLRS_I32);
    INVALID("proportion is 0.5", CLRS_TRIMMED_MEAN, .keys_out = out, .proportion = 0.51);
    INVALID("proportion", CLRS_TRIMMED_MEAN, .keys_out = out, .proportion = NAN);
    INVALID("tuning is 0", CLRS_BIWEIGHT, .keys_out = out);
    INVALID("result_type", CLRS_MODE, .keys_out = out, .result_type = CLRS_F32);
    INVALID("proportion", CLRS_MEDIAN, .keys_out = out, .proportion = 0.1);
    INVALID("rounds", CLRS_MAD, .keys_out = out, .rounds = 1);

    clrs_profile small = the.native;
    small.has_doubles = false;
    rig_pretend(&the, small);
    REFUSED(CLRS_UNSUPPORTED, "doubles", CLRS_TRIMMED_MEAN, .keys_out = out, .type = CLRS_F64, .count = 1);
    rig_pretend(&the, the.native);
}

static void views_at_odds(void **state)
{
    (void)state;
    INVALID("stride", CLRS_SORT, .keys = {.buffer = a, .element_stride = 1});
    INVALID("stride", CLRS_SORT, .keys = {.buffer = a, .layout = CLRS_INTERLEAVED, .group_stride = 1});
    INVALID("lengths", CLRS_SORT, .lengths = at(b, 0), .offsets = at(c, 0), .offset_type = CLRS_U32);
    INVALID("lengths", CLRS_SORT, .lengths = clrs_strided(b, 0, 1, 1), .offset_type = CLRS_U32);
    INVALID("offsets", CLRS_SORT, .offsets = clrs_interleaved(b), .offset_type = CLRS_U32);
    INVALID("keys", CLRS_SORT, .keys = clrs_interleaved(a), .offsets = at(b, 0), .offset_type = CLRS_U32);
    INVALID("keys_out", CLRS_SORT, .keys_out = clrs_interleaved(c), .offsets = at(b, 0), .offset_type = CLRS_U32);
}

static void buffers_that_cannot_serve(void **state)
{
    (void)state;
    test_device other = device_open();
    cl_mem foreign = device_buffer(&other, BYTES, NULL);
    cl_mem read_only = clCreateBuffer(the.device.context, CL_MEM_READ_ONLY, BYTES, NULL, NULL);
    cl_mem write_only = clCreateBuffer(the.device.context, CL_MEM_WRITE_ONLY, BYTES, NULL, NULL);
    INVALID("keys", CLRS_SORT, .keys = at(foreign, 0));
    INVALID("indices_out", CLRS_SORT, .indices_out = at(foreign, 0));
    INVALID("keys", CLRS_SORT, .keys = at(read_only, 0));
    INVALID("keys", CLRS_SORT, .keys = at(write_only, 0));
    INVALID("keys", CLRS_MEDIAN, .keys = at(write_only, 0), .keys_out = at(b, 0));
    INVALID("keys_out", CLRS_SORT, .keys_out = at(read_only, 0));
    INVALID("values", CLRS_SORT, .values = at(read_only, 0), .value_size = 4);
    INVALID("offsets", CLRS_SORT, .offsets = at(write_only, 0), .offset_type = CLRS_U32);
    INVALID("skipped", CLRS_SORT, .lengths = at(b, 0), .offset_type = CLRS_U32, .skipped = at(read_only, 0));
    FAILS(clrs_sort_small(the.handle, other.queue, JOB(.k = 0), 0, NULL, NULL), CLRS_INVALID_ARGUMENT, "queue");
    CL_MUST(clReleaseMemObject(foreign) | clReleaseMemObject(read_only) | clReleaseMemObject(write_only));
    device_close(&other);
}

static void views_one_element_too_far(void **state)
{
    (void)state;
    OUTSIDE("keys", CLRS_SORT, .keys = at(a, 1));
    OUTSIDE("keys", CLRS_SORT, .keys = clrs_interleaved(a), .count = COUNT + 1);
    OUTSIDE("keys", CLRS_SORT, .type = CLRS_F64);
    OUTSIDE("keys", CLRS_SORT, .keys = clrs_strided(a, LENGTH - 2, -1, LENGTH));
    OUTSIDE("keys", CLRS_SORT, .keys = {a, 0, 1, LENGTH, ELEMENTS / 2 + 1, .layout = CLRS_STRIDED},
            .group_size = COUNT / 2);
    OUTSIDE("keys_out", CLRS_SORT, .keys_out = at(b, 1));
    OUTSIDE("keys_out", CLRS_MEDIAN, .keys_out = at(b, ELEMENTS - COUNT + 1));
    OUTSIDE("keys_out", CLRS_SELECT, .keys_out = at(b, ELEMENTS - 2 * COUNT + 1), .k = 2);
    OUTSIDE("values", CLRS_SORT, .values = at(b, 0), .value_size = 8);
    OUTSIDE("values_out", CLRS_SORT, .keys_out = at(b, 0), .values = at(c, 0), .values_out = at(d, 1), .value_size = 4);
    OUTSIDE("indices_out", CLRS_ARGSORT, .type = CLRS_U8, .indices_out = at(b, 1));
    OUTSIDE("lengths", CLRS_SORT, .lengths = at(b, ELEMENTS - COUNT + 1), .offset_type = CLRS_U32);
    OUTSIDE("offsets", CLRS_SORT, .offsets = at(b, ELEMENTS / 2 - COUNT), .offset_type = CLRS_I64);
    OUTSIDE("ends", CLRS_SORT, .offsets = at(b, 0), .ends = at(c, ELEMENTS - COUNT + 1), .offset_type = CLRS_I32);
    OUTSIDE("skipped", CLRS_SORT, .lengths = at(b, 0), .offset_type = CLRS_U32, .skipped = at(c, ELEMENTS));
    OUTSIDE("keys", CLRS_SORT, .keys = at(a, ELEMENTS + 1), .offsets = at(b, 0), .offset_type = CLRS_U32);
}

/* Each of these would be in bounds if its arithmetic wrapped. */
static void sizes_that_wrap(void **state)
{
    (void)state;
    const size_t quarter = SIZE_MAX / 4 + 1;
    OUTSIDE("keys", CLRS_SORT, .count = quarter / 2 + 1);
    OUTSIDE("keys", CLRS_SORT, .count = quarter / LENGTH + 1);
    OUTSIDE("keys", CLRS_SORT, .keys = clrs_interleaved(a), .count = quarter / 2 + 1);
    OUTSIDE("keys", CLRS_SORT, .keys = at(a, quarter));
    OUTSIDE("keys", CLRS_SORT, .keys = at(a, SIZE_MAX));
    OUTSIDE("keys", CLRS_SORT, .keys = clrs_strided(a, 0, 1, (ptrdiff_t)quarter), .count = 5);
    OUTSIDE("keys", CLRS_SORT, .keys = clrs_strided(a, 0, PTRDIFF_MIN, 1), .length = 3);
    OUTSIDE("keys", CLRS_SORT, .keys = clrs_strided(a, 2, PTRDIFF_MAX, PTRDIFF_MAX), .length = 2, .count = 2);
    REFUSED(CLRS_UNSUPPORTED, "count", CLRS_SORT, .count = SIZE_MAX, .offsets = at(b, 0), .offset_type = CLRS_U32);
}

static void outputs_that_overlap(void **state)
{
    (void)state;
    OVERLAPS("keys", CLRS_SORT, .keys = clrs_strided(a, 0, 1, 1));
    OVERLAPS("keys", CLRS_SORT, .keys = clrs_strided(a, 0, 0, 1));
    OVERLAPS("keys_out", CLRS_SORT, .keys_out = clrs_strided(b, 0, 1, LENGTH - 1));
    OVERLAPS("keys_out", CLRS_SORT, .keys_out = {b, 0, 1, LENGTH, 0, .layout = CLRS_STRIDED}, .group_size = 2);
    OVERLAPS("keys_out", CLRS_MEDIAN, .keys_out = clrs_strided(b, 0, 1, 0));
    OVERLAPS("keys_out", CLRS_SORT, .count = 2, .keys_out = at(a, 2 * LENGTH - 1));
    OVERLAPS("keys_out", CLRS_REARRANGE, .keys_out = clrs_interleaved(a));
    OVERLAPS("keys_out", CLRS_MEDIAN, .keys_out = at(a, 0));
    OVERLAPS("keys_out", CLRS_SELECT, .keys_out = at(a, 0), .k = 2);
    OVERLAPS("values", CLRS_SORT, .values = at(a, 0), .value_size = 4);
    OVERLAPS("values", CLRS_SORT, .count = 2, .keys = clrs_strided(a, 1, 4, 32), .values = clrs_strided(a, 0, 2, 16),
             .value_size = 8);
    OVERLAPS("indices_out", CLRS_ARGSORT, .indices_out = at(a, 0));
    OVERLAPS("indices_out", CLRS_SORT, .keys_out = at(b, 0), .indices_out = at(b, 0));
    OVERLAPS("values_out", CLRS_SORT, .keys_out = at(b, 0), .values = at(c, 0), .values_out = at(a, 0),
             .value_size = 4);
    OVERLAPS("lengths", CLRS_SORT, .lengths = at(a, 0), .offset_type = CLRS_U32);
    OVERLAPS("offsets", CLRS_SORT, .offsets = at(a, ELEMENTS - COUNT - 1), .offset_type = CLRS_U32);
    OVERLAPS("skipped", CLRS_SORT, .lengths = at(b, 0), .offset_type = CLRS_U32, .skipped = at(b, COUNT - 1));
}

static cl_mem part_of(cl_mem parent, size_t origin, size_t bytes)
{
    cl_int status;
    cl_mem part =
        clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){origin, bytes}, &status);
    assert_int_equal(status, CL_SUCCESS);
    return part;
}

static void sub_buffers_alias_their_parent(void **state)
{
    (void)state;
    cl_mem low = part_of(a, 0, BYTES / 2);
    cl_mem high = part_of(a, BYTES / 2, BYTES / 2);
    cl_mem whole = part_of(a, 0, BYTES);
    OUTSIDE("keys", CLRS_SORT, .count = COUNT / 2, .keys = at(low, 1));
    OVERLAPS("keys_out", CLRS_SORT, .count = COUNT / 2, .keys = at(a, 1), .keys_out = at(high, 0));
    OVERLAPS("keys_out", CLRS_SORT, .count = COUNT / 2, .keys = at(high, 0), .keys_out = at(whole, 1));
    OVERLAPS("indices_out", CLRS_ARGSORT, .count = COUNT / 2, .keys = at(low, 0), .indices_out = at(a, 0));
    assert_int_equal(clrs_sort_small(the.handle, the.device.queue,
                                     JOB(.count = COUNT / 2, .keys = at(low, 0), .keys_out = at(high, 0)), 0, NULL,
                                     NULL),
                     CLRS_OK);
    CL_MUST(clFinish(the.device.queue));
    CL_MUST(clReleaseMemObject(low) | clReleaseMemObject(high) | clReleaseMemObject(whole));
}

static void structs_of_another_size(void **state)
{
    (void)state;
    INVALID("struct_size", CLRS_SORT, .struct_size = 0);
    INVALID("struct_size", CLRS_SORT, .struct_size = sizeof(clrs_job) - 8);
    INVALID("struct_size", CLRS_SORT, .struct_size = sizeof(clrs_job) + 8);
    clrs_info info = {.struct_size = sizeof info - 8};
    assert_int_equal(clrs_prepare(the.handle, CLRS_SORT, JOB(.k = 0), &info), CLRS_INVALID_ARGUMENT);
    assert_null(info.source);
}

static void memory_of_another_kind(void **state)
{
    (void)state;
    int keys[1];
    INVALID("keys has both a buffer and host memory", CLRS_SORT, .keys = {a, .host = keys});
    INVALID("keys has both a buffer and CUDA memory", CLRS_SORT, .keys = {a, .cuda = keys});
    INVALID("keys_out is CUDA memory", CLRS_SORT, .keys_out = {.cuda = keys, .cuda_bytes = sizeof keys});
}

static void a_device_without_64_bit_integers(void **state)
{
    (void)state;
    clrs_profile small = the.native;
    small.has_int64 = false;
    small.buffer_bytes = 1 << 30;
    rig_pretend(&the, small);
    REFUSED(CLRS_UNSUPPORTED, "64", CLRS_SORT, .type = CLRS_I64, .count = 1);
    REFUSED(CLRS_UNSUPPORTED, "64", CLRS_SORT, .offsets = at(b, 0), .offset_type = CLRS_U64);
    rig_pretend(&the, the.native);
}

static void every_status_has_a_name(void **state)
{
    (void)state;
    assert_string_equal(clrs_status_string(CLRS_OVERLAP), "CLRS_OVERLAP");
    assert_string_equal(clrs_status_string(CL_OUT_OF_RESOURCES), "CL_OUT_OF_RESOURCES");
    assert_string_equal(clrs_status_string(CL_INVALID_EVENT_WAIT_LIST), "CL_INVALID_EVENT_WAIT_LIST");
    assert_string_equal(clrs_status_string(CL_KERNEL_ARG_INFO_NOT_AVAILABLE), "CL_KERNEL_ARG_INFO_NOT_AVAILABLE");
    assert_string_equal(clrs_status_string(CL_INVALID_DEVICE_PARTITION_COUNT), "CL_INVALID_DEVICE_PARTITION_COUNT");
    assert_string_equal(clrs_status_string(CLRS_INTERRUPTED), "CLRS_INTERRUPTED");
    assert_non_null(clrs_status_string(INT32_MIN));
    assert_non_null(clrs_status_string(1));
    assert_string_equal(clrs_version(), CLRS_VERSION);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, make_buffers, release_buffers)

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(null_arguments),
        TEST(fields_out_of_range),
        TEST(weights_and_labels_that_do_not_fit),
        TEST(views_that_are_missing),
        TEST(fields_that_the_call_has_no_use_for),
        TEST(robust_fields_that_make_no_sense),
        TEST(views_at_odds),
        TEST(buffers_that_cannot_serve),
        TEST(views_one_element_too_far),
        TEST(sizes_that_wrap),
        TEST(outputs_that_overlap),
        TEST(sub_buffers_alias_their_parent),
        TEST(structs_of_another_size),
        TEST(memory_of_another_kind),
        TEST(a_device_without_64_bit_integers),
        TEST(every_status_has_a_name),
    };
    return RUN_TESTS(tests, argc, argv);
}
