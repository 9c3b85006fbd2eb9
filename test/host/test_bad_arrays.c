/* clrs_run refuses a job that it would leave partly undone, names the array, and writes nothing. */
#include <string.h>

#include "test/host/ways.h"
#include "test/lib/fixture.h"

enum { ITEMS = 6 };
static const cl_int given[ITEMS] = {6, 5, 4, 3, 2, 1};

/* A job's entries. The first `count` + 1 are offsets, or with `ends` the first `count`. */
typedef struct arrays {
    size_t count;
    cl_int entries[4], ends[3];
    bool has_ends, has_lengths, counts_skipped;
    size_t length, longest;
} arrays;

typedef struct outcome {
    clrs_status status;
    cl_int keys[ITEMS], out[ITEMS];
    cl_uint skipped;
} outcome;

/* Has every view in host memory, or every view in a buffer. */
static outcome run(clrs_operation operation, const arrays *a, bool in_buffers)
{
    outcome got = {.skipped = 0};
    memcpy(got.keys, given, sizeof given);
    clrs_job job = *CLRS_JOB(.type = CLRS_I32, .count = a->count, .length = a->length, .longest = a->longest,
                             .offset_type = CLRS_I32, .k = operation == CLRS_SELECT || operation == CLRS_QUANTILE,
                             .quantiles = operation == CLRS_QUANTILE ? &(const double){0.5} : NULL);
    const struct {
        clrs_view *view;
        const void *host;
        size_t bytes;
    } views[] = {
        {&job.keys, got.keys, sizeof got.keys},
        {operation == CLRS_ARGSORT ? &job.indices_out : &job.keys_out, operation == CLRS_SORT ? NULL : got.out,
         sizeof got.out},
        {a->has_lengths ? &job.lengths : &job.offsets, a->entries, sizeof a->entries},
        {&job.ends, a->has_ends ? a->ends : NULL, sizeof a->ends},
        {&job.skipped, a->counts_skipped ? &got.skipped : NULL, sizeof got.skipped},
    };
    for (size_t i = 0; i < COUNT_OF(views); i++)
        *views[i].view = in_buffers && views[i].host
                             ? clrs_packed(device_buffer(&the.device, views[i].bytes, views[i].host))
                             : clrs_host(views[i].host);
    got.status = clrs_run(the.handle, operation, &job);
    void *const results[COUNT_OF(views)] = {got.keys, got.out, [4] = &got.skipped};
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        if (views[i].view->buffer && results[i])
            device_read(&the.device, views[i].view->buffer, 0, views[i].bytes, results[i]);
        if (views[i].view->buffer)
            CL_MUST(clReleaseMemObject(views[i].view->buffer));
    }
    return got;
}

static void assert_refused(clrs_operation operation, arrays a, clrs_status status, const char *message)
{
    for (int in_buffers = 0; in_buffers <= 1; in_buffers++) {
        const outcome got = run(operation, &a, in_buffers);
        assert_int_equal(got.status, status);
        assert_error_mentions(message);
        assert_memory_equal(got.keys, given, sizeof given);
        assert_memory_equal(got.out, (cl_int[ITEMS]){0}, sizeof got.out);
        assert_int_equal(got.skipped, 0);
    }
}

static void every_operation_refuses_a_bad_array(void **state)
{
    (void)state;
    for (clrs_operation operation = CLRS_SORT; operation <= CLRS_QUANTILE; operation++) {
        assert_refused(operation, (arrays){3, {0, 2, 1, 3}, .length = 2}, CLRS_INVALID_ARGUMENT,
                       "array 1 ends at offset 1, before it begins at 2");
        assert_refused(operation, (arrays){2, {0, 1, 4}, .length = 3, .longest = 2}, CLRS_INVALID_ARGUMENT,
                       "array 1 has 3 keys");
        assert_refused(operation, (arrays){2, {-1, 1, 2}, .length = 3}, CLRS_INVALID_ARGUMENT,
                       "array 0 has a negative offset");
        assert_refused(operation, (arrays){2, {3, 4}, .has_lengths = true, .length = 3}, CLRS_INVALID_ARGUMENT,
                       "array 1 has 4 keys");
        assert_refused(operation, (arrays){2, {3, -2}, .has_lengths = true, .length = 3}, CLRS_INVALID_ARGUMENT,
                       "array 1 has a negative length");
    }
    assert_refused(CLRS_SORT, (arrays){3, .entries = {0, 3, 2, 6}}, CLRS_INVALID_ARGUMENT, "array 1 ends");
    assert_int_equal(run(CLRS_SORT, &(arrays){2, .entries = {0, 3, ITEMS + 1}}, true).status, CLRS_OUT_OF_BOUNDS);
    assert_error_mentions("array 1 ends at offset 7");
}

static void a_sort_refuses_arrays_that_overlap(void **state)
{
    (void)state;
    for (clrs_operation operation = CLRS_SORT; operation <= CLRS_ARGSORT; operation++) {
        assert_refused(operation, (arrays){3, {4, 0, 2}, {6, 3, 4}, .has_ends = true}, CLRS_OVERLAP,
                       "array 1 and array 2 both hold offset 2");
        assert_refused(operation, (arrays){3, {0, 3, 2, 6}, .counts_skipped = true}, CLRS_OVERLAP,
                       "array 0 and array 2");
    }
}

static void sound_arrays_run_in_any_order_and_bad_ones_are_counted_on_request(void **state)
{
    (void)state;
    for (way which = 0; which < WAY_CRAMPED; which++) {
        take_way(the.handle, which, sizeof given, 2);
        for (int in_buffers = 0; in_buffers <= 1; in_buffers++) {
            /* The empty array lies inside another, and shares no element with it. */
            outcome got = run(CLRS_SORT, &(arrays){3, {3, 4, 0}, {6, 4, 3}, .has_ends = true}, in_buffers);
            assert_int_equal(got.status, CLRS_OK);
            assert_memory_equal(got.keys, ((cl_int[]){4, 5, 6, 1, 2, 3}), sizeof given);

            got = run(CLRS_SORT, &(arrays){2, {1, 3, 6}, .longest = 2, .counts_skipped = true}, in_buffers);
            assert_int_equal(got.status, CLRS_OK);
            assert_memory_equal(got.keys, ((cl_int[]){6, 4, 5, 3, 2, 1}), sizeof given);
            assert_int_equal(got.skipped, 1);

            got = run(CLRS_MEDIAN, &(arrays){2, {0, 1}, {3, 4}, .has_ends = true}, in_buffers);
            assert_int_equal(got.status, CLRS_OK);
            assert_memory_equal(got.out, ((cl_int[]){5, 4}), sizeof(cl_int[2]));
        }
    }
    take_way(the.handle, WAY_NATIVE, 0, 0);
}

/* As CUB's callers do, this gives one list as both `offsets` and `ends`. It does not begin at 0. */
static void ends_may_be_the_offsets_from_the_second_on(void **state)
{
    (void)state;
    static const cl_int offsets[] = {1, 3, ITEMS};
    for (way which = 0; which < WAY_CRAMPED; which++) {
        take_way(the.handle, which, sizeof given, 2);
        cl_int keys[ITEMS];
        memcpy(keys, given, sizeof given);
        assert_int_equal(
            clrs_run(the.handle, CLRS_SORT,
                     CLRS_JOB(.type = CLRS_I32, .count = 2, .keys = clrs_host(keys), .offset_type = CLRS_I32,
                              .offsets = clrs_host(offsets), .ends = clrs_host(offsets + 1))),
            CLRS_OK);
        assert_memory_equal(keys, ((cl_int[]){6, 4, 5, 1, 2, 3}), sizeof given);
    }
    take_way(the.handle, WAY_NATIVE, 0, 0);
}

static void bad_weights_are_refused_or_counted(void **state)
{
    (void)state;
    static const cl_char weights[ITEMS] = {1, -1, 1, 0, 0, 0};
    cl_int out[3];
    clrs_job job = *CLRS_JOB(.type = CLRS_I32, .length = 2, .count = 3, .k = 1, .quantiles = &(const double){0.5},
                             .method = CLRS_METHOD_INVERTED_CDF, .weight_type = CLRS_I8, .keys = clrs_host(given),
                             .weights = clrs_host(weights), .keys_out = clrs_host(out));
    for (way which = 0; which < WAY_CRAMPED; which++) {
        take_way(the.handle, which, sizeof given, 3);
        job.skipped = clrs_host(NULL);
        assert_int_equal(clrs_run(the.handle, CLRS_QUANTILE, &job), CLRS_INVALID_ARGUMENT);
        assert_error_mentions("the weights of 2 arrays");
        cl_uint skipped = 5;
        job.skipped = clrs_host(&skipped);
        memset(out, 1, sizeof out);
        assert_int_equal(clrs_run(the.handle, CLRS_QUANTILE, &job), CLRS_OK);
        assert_memory_equal(out, ((cl_int[]){0, 4, 0}), sizeof out);
        assert_int_equal(skipped, 7);
    }
    take_way(the.handle, WAY_NATIVE, 0, 0);

    job.offset_type = CLRS_I32;
    job.offsets = clrs_host((cl_int[]){0, 3, 2, 6});
    assert_int_equal(clrs_run(the.handle, CLRS_QUANTILE, &job), CLRS_OVERLAP);
}

static void a_label_beyond_the_groups_is_named(void **state)
{
    (void)state;
    cl_int out[2] = {0};
    assert_int_equal(clrs_run(the.handle, CLRS_MEDIAN,
                              CLRS_JOB(.type = CLRS_I32, .length = ITEMS, .count = 1, .groups = 2,
                                       .label_type = CLRS_I16, .labels = clrs_host((cl_short[]){0, -9, 1, 1, 2, 0}),
                                       .keys = clrs_host(given), .keys_out = clrs_host(out))),
                     CLRS_INVALID_ARGUMENT);
    assert_error_mentions("labels[4] is 2, but there are only 2 groups");
    assert_memory_equal(out, (cl_int[2]){0}, sizeof out);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_operation_refuses_a_bad_array),
        cmocka_unit_test(a_sort_refuses_arrays_that_overlap),
        cmocka_unit_test(sound_arrays_run_in_any_order_and_bad_ones_are_counted_on_request),
        cmocka_unit_test(ends_may_be_the_offsets_from_the_second_on),
        cmocka_unit_test(bad_weights_are_refused_or_counted),
        cmocka_unit_test(a_label_beyond_the_groups_is_named),
    };
    return RUN_TESTS(tests, argc, argv);
}
