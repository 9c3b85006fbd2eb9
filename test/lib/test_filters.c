/* Filters that other libraries got wrong, and one job for each of the ways in which a filter can run. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/api/handle.h"
#include "lib/plan/filter/filter.h"
#include "test/lib/fixture.h"
#include "test/support/host_filter.h"
#include "test/support/sweep.h"

#define FILTER(...) CLRS_FILTER_JOB(__VA_ARGS__)

/* With no local memory there is no room for a tile, so the kernels for large windows take small ones too. */
static void give_local_memory(bool any)
{
    clrs_profile profile = rig_shape(&the, fixture_shape());
    profile.local_bytes = any ? profile.local_bytes : 0;
    rig_pretend(&the, profile);
}

static void assert_gives(const clrs_filter_job *job, const double *input, size_t count, const double *expected,
                         size_t expected_count)
{
    assert_true(count == filter_elements(job) && count == expected_count);
    const clrs_type result_type = filter_result_type(job);
    /* A GPU's kernels are slow to build on a CPU. */
    const bool is_quick = fixture_shape() == SHAPE_GPU && !fixture_is_thorough();
    for (int has_local_memory = is_quick; has_local_memory < 2; has_local_memory++) {
        give_local_memory(has_local_memory);
        host_filter f = host_filter_of(job);
        put(&f.memory, KEYS, job->type, input, count);
        assert_true(host_filter_run(&the, &f, stderr));
        for (size_t i = 0; i < count; i++)
            assert_int_equal(key_load(result_type, host_filter_buffer(&f, KEYS_OUT)->after + i * key_size(result_type)),
                             key_from(result_type, expected[i]));
        host_job_free(&f.memory);
    }
}

static void a_window_may_be_wider_than_the_data(void **state)
{
    (void)state;
    assert_gives(FILTER(.type = CLRS_I16, .axes = 1, .shape = {3}, .window = {9}), NUMBERS(9, 1, 4), NUMBERS(4, 4, 4));
    assert_gives(FILTER(.type = CLRS_I16, .axes = 1, .shape = {1}, .window = {9}), NUMBERS(7), NUMBERS(7));
}

static void an_even_window_reaches_further_back(void **state)
{
    (void)state;
    assert_gives(FILTER(.type = CLRS_I16, .axes = 1, .shape = {6}, .window = {4}, .median = CLRS_MEDIAN_UPPER),
                 NUMBERS(5, 1, 8, 2, 9, 4), NUMBERS(5, 5, 5, 8, 8, 4));
}

static void a_nan_spreads_or_is_skipped(void **state)
{
    (void)state;
    assert_gives(FILTER(.type = CLRS_F32, .axes = 1, .shape = {5}, .window = {3}), NUMBERS(5, -NAN, 8, 2, 9),
                 NUMBERS(NAN, NAN, NAN, 8, 9));
    assert_gives(FILTER(.type = CLRS_F32, .axes = 1, .shape = {5}, .window = {3}, .skip_nan = CL_TRUE),
                 NUMBERS(5, NAN, 8, 2, 9), NUMBERS(5, 6.5, 5, 8, 9));
}

static void corners_keep_their_keys(void **state)
{
    (void)state;
    assert_gives(FILTER(.type = CLRS_U8, .axes = 2, .shape = {3, 3}, .window = {3, 3}),
                 NUMBERS(6, 6, 6, 6, 6, 6, 6, 6, 6), NUMBERS(6, 6, 6, 6, 6, 6, 6, 6, 6));
}

/* A footprint of one key, three places back, moves the data and so shows what lies before it. */
static void each_border_continues_the_data_as_the_header_says(void **state)
{
    (void)state;
    static const unsigned char first_only[7] = {1};
    static const double before[][3] = {{3, 2, 1}, {1, 1, 1}, {4, 3, 2}, {2, 3, 4}, {9, 9, 9}};
    const cl_short fill = 9;
    for (clrs_border border = 0; border < COUNT_OF(before); border++)
        assert_gives(FILTER(.type = CLRS_I16, .axes = 1, .shape = {4}, .window = {7}, .footprint = first_only,
                            .border = border, .fill = border == CLRS_BORDER_CONSTANT ? &fill : NULL),
                     NUMBERS(1, 2, 3, 4), NUMBERS(before[border][0], before[border][1], before[border][2], 1));
}

static void a_border_goes_round_the_data_many_times(void **state)
{
    (void)state;
    static const unsigned char first_only[23] = {1};
    assert_gives(FILTER(.type = CLRS_I16, .axes = 1, .shape = {4}, .window = {23}, .footprint = first_only,
                        .border = CLRS_BORDER_REFLECT),
                 NUMBERS(1, 2, 3, 4), NUMBERS(3, 2, 1, 1));
    assert_gives(FILTER(.type = CLRS_I16, .axes = 1, .shape = {4}, .window = {23}, .footprint = first_only,
                        .border = CLRS_BORDER_MIRROR),
                 NUMBERS(1, 2, 3, 4), NUMBERS(2, 3, 4, 3));
    assert_gives(FILTER(.type = CLRS_I16, .axes = 1, .shape = {4}, .window = {23}, .footprint = first_only,
                        .border = CLRS_BORDER_WRAP),
                 NUMBERS(1, 2, 3, 4), NUMBERS(2, 3, 4, 1));
}

/* A GPU's work-group looks for NaNs only if it has loaded one, and it loads two short keys in each word. */
static void a_lone_nan_spreads_from_any_column(void **state)
{
    (void)state;
    enum { WIDTH = 1100, HEIGHT = 4, STEP = 61 };
    for (size_t column = 0; column < WIDTH; column += STEP) {
        host_filter f = host_filter_of(FILTER(.type = CLRS_F16, .axes = 2, .shape = {HEIGHT, WIDTH}, .window = {3, 3}));
        for (size_t i = 0; i < filter_elements(&f.job); i++)
            key_store(CLRS_F16, host_filter_buffer(&f, KEYS)->before + i * key_size(CLRS_F16),
                      key_from(CLRS_F16, i == WIDTH + column ? NAN : (double)(i % 7)));
        assert_true(host_filter_run(&the, &f, stderr));
        host_job_free(&f.memory);
    }
}

static void a_trailing_window_of_integers_gives_floats(void **state)
{
    (void)state;
    assert_gives(FILTER(.type = CLRS_I8, .result_type = CLRS_F64, .axes = 1, .shape = {5}, .window = {4}, .origin = {1},
                        .border = CLRS_BORDER_SHRINK, .min_count = 2),
                 NUMBERS(127, 126, -128, 0, 3), NUMBERS(NAN, 126.5, 126, 63, 1.5));
}

static void a_moving_quantile_rounds_as_the_plain_one(void **state)
{
    (void)state;
    assert_gives(FILTER(.type = CLRS_F32, .axes = 1, .shape = {6}, .window = {5}, .origin = {2}, .min_count = 5,
                        .border = CLRS_BORDER_SHRINK, .has_quantile = CL_TRUE, .quantile = 0.8,
                        .method = CLRS_METHOD_NEAREST),
                 NUMBERS(5, 1, 9, 3, 7, 2), NUMBERS(NAN, NAN, NAN, NAN, 7, 7));
}

/* The greatest key is one like any other, although absent keys are sorted as if they were that. */
static void absent_keys_are_left_out_and_empty_windows_marked(void **state)
{
    (void)state;
    const cl_uchar nodata = 7;
    host_filter f = host_filter_of(FILTER(.type = CLRS_U8, .axes = 1, .shape = {8}, .window = {3}, .nodata = &nodata,
                                          .mask.buffer = SOME_BUFFER, .mask_out.buffer = SOME_BUFFER));
    PUT(&f.memory, KEYS, CLRS_U8, 1, 255, 7, 9, 7, 2, 4, 8);
    PUT(&f.memory, MASK_GRID, CLRS_U8, 0, 0, 0, 1, 0, 0, 0, 200);
    assert_true(host_filter_run(&the, &f, stderr));
    EXPECT(&f.memory, KEYS_OUT, CLRS_U8, 1, 128, 255, 7, 2, 3, 3, 4);
    EXPECT(&f.memory, MASK_OUT_GRID, CLRS_U8, 0, 0, 0, 1, 0, 0, 0, 0);
    host_job_free(&f.memory);
}

/* Keys swing ever wider about zero, so a window's median leaps over all the earlier ranks at every step. */
static void put_swings(host_filter *f)
{
    for (size_t i = 0; i < filter_elements(&f->job); i++)
        key_store(f->job.type, host_filter_buffer(f, KEYS)->before + i * key_size(f->job.type), i % 2 ? i : -i);
}

static void large_grids_are_right_in_every_kernel(void **state)
{
    (void)state;
    const clrs_filter_job jobs[] = {
        *FILTER(.type = CLRS_U8, .axes = 3, .shape = {60, 900, 3}, .window = {3, 3, 1}),
        *FILTER(.type = CLRS_F32, .axes = 2, .shape = {110, 800}, .window = {5, 5}, .border = CLRS_BORDER_MIRROR),
        *FILTER(.type = CLRS_I8, .axes = 2, .shape = {270, 80}, .window = {18, 17}, .border = CLRS_BORDER_SHRINK),
        *FILTER(.type = CLRS_I32, .axes = 1, .shape = {12000}, .window = {300}),
        *FILTER(.type = CLRS_I32, .axes = 1, .shape = {50000}, .window = {9001}, .border = CLRS_BORDER_WRAP),
    };
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        host_filter f = host_filter_of(&jobs[i]);
        if (jobs[i].axes == 1)
            put_swings(&f);
        assert_true(host_filter_run(&the, &f, stderr));
        host_job_free(&f.memory);
    }
}

/* Its keys are `key_at(row, column, &random)`, and its mask, if it has one, leaves out a third. */
static void assert_filters(const clrs_filter_job *job, double key_at(size_t, size_t, rng *))
{
    host_filter f = host_filter_of(job);
    rng r = {filter_box(job)};
    for (size_t i = 0, width = job->shape[job->axes - 1]; i < filter_elements(job); i++) {
        key_store(job->type, host_filter_buffer(&f, KEYS)->before + i * key_size(job->type),
                  key_from(job->type, key_at(i / width, i % width, &r)));
        if (filter_has(job, MASK_GRID))
            host_filter_buffer(&f, MASK_GRID)->before[i] = rng_one_in(&r, 3);
    }
    assert_true(host_filter_run(&the, &f, stderr));
    host_job_free(&f.memory);
}

/* In the stripes, the median of an odd number of rows leaps over all the grey pixels at every step. */
static double stripes_beside_grey(size_t row, size_t column, rng *r)
{
    return (double)rng_below(r, 50) + (column % 128 >= 64 ? 100 : (double)(row % 2 * 200));
}

/* A few outliers leave the other keys to differ only in their lowest bits, in runs both short and long. */
static double close_beside_outliers(size_t row, size_t column, rng *r)
{
    return rng_one_in(r, 300) ? (row % 2 ? -1e300 : NAN)
                              : 1 + ldexp((double)rng_below(r, 1 << 24), column % 2 ? -52 : -32);
}

static void hard_keys_are_right_in_large_windows(void **state)
{
    (void)state;
    if (fixture_shape() == SHAPE_GPU && !fixture_is_thorough())
        skip();
    static unsigned char ball[31 * 31];
    assert_filters(FILTER(.type = CLRS_F64, .axes = 2, .shape = {150, 260}, .window = {41, 41}), stripes_beside_grey);
    assert_filters(FILTER(.type = CLRS_U8, .axes = 2, .shape = {330, 400}, .window = {301, 290}), stripes_beside_grey);
    clrs_filter_job jobs[] = {
        *FILTER(.type = CLRS_F64, .axes = 2, .shape = {90, 110}, .window = {31, 31}, .footprint = ball),
        *FILTER(.type = CLRS_F64, .axes = 3, .shape = {20, 25, 30}, .window = {9, 9, 9}, .footprint = ball),
    };
    for (clrs_filter_job *job = jobs; job < jobs + COUNT_OF(jobs); job++) {
        const size_t keys = filter_make_ball(job, ball);
        const size_t ranks[] = {0, keys / 3, keys - 1};
        for (size_t i = 0; i < COUNT_OF(ranks); i++) {
            clrs_filter_job of_rank = *job;
            of_rank.has_rank = CL_TRUE;
            of_rank.rank = ranks[i];
            assert_filters(&of_rank, close_beside_outliers);
        }
        job->mask.buffer = SOME_BUFFER;
        assert_filters(job, close_beside_outliers);
    }
}

static void the_largest_window_runs(void **state)
{
    (void)state;
    if (fixture_shape() == SHAPE_GPU && !fixture_is_thorough())
        skip();
    host_filter f = host_filter_of(FILTER(.type = CLRS_I32, .axes = 1, .shape = {3000}, .window = {1 << 20}));
    assert_true(host_filter_run(&the, &f, stderr));
    host_job_free(&f.memory);
}

static void a_median_over_a_sliding_view_runs_as_a_filter(void **state)
{
    (void)state;
    enum { LENGTH = 300, KEYS_IN_ALL = 9000 };
    const struct {
        size_t count, group_size;
        clrs_view keys;
    } views[] = {
        {1, 0, {.element_stride = 1, .array_stride = 1}},
        {KEYS_IN_ALL - LENGTH + 1, 0, {.element_stride = 1, .array_stride = 1}},
        {700, 0, {.offset = 2 * (size_t)LENGTH, .element_stride = -2, .array_stride = 2}},
        {700, 0, {.offset = 699, .element_stride = 1, .array_stride = -1}},
        {600, 200, {.element_stride = 3, .array_stride = 3, .group_stride = 1}},
    };
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        host_job h = plain_job(CLRS_MEDIAN,
                               CLRS_JOB(.type = CLRS_I32, .length = LENGTH, .count = views[i].count,
                                        .group_size = views[i].group_size, .keys = views[i].keys),
                               VIEW(KEYS_OUT));
        h.job.keys.layout = CLRS_STRIDED;
        if (h.buffers[h.buffer_of[KEYS]].bytes < sizeof(cl_int[KEYS_IN_ALL]))
            host_job_grow(&h, KEYS, sizeof(cl_int[KEYS_IN_ALL]));

        clrs_job any_count = h.job;
        any_count.count = 0;
        any_count.keys.buffer = any_count.keys_out.buffer = device_buffer(&the.device, 1, NULL);
        clrs_info info = {.struct_size = sizeof info};
        assert_int_equal(clrs_prepare(the.handle, CLRS_MEDIAN, &any_count, &info), CLRS_OK);
        assert_non_null(strstr(info.source, "clsrc/filter/"));
        CL_MUST(clReleaseMemObject(any_count.keys.buffer));

        const long built = spy_count.sources;
        assert_runs(&h);
        assert_int_equal(spy_count.sources, built);
        host_job_free(&h);
    }
}

static void a_prepared_filter_builds_nothing_more(void **state)
{
    (void)state;
    const cl_int fill = -5;
    clrs_filter_job job =
        *FILTER(.type = CLRS_I32, .axes = 2, .shape = {40, 50}, .window = {2, 3}, .has_rank = CL_TRUE);
    clrs_info info = {.struct_size = sizeof info};
    assert_int_equal(clrs_prepare_filter(the.handle, &job, &info), CLRS_OK);
    assert_int_equal(info.origin, CLRS_FROM_SOURCE);
    assert_in_range(info.comparators, 1, 5);

    const long built = spy_count.sources;
    job.keys.offset = 3;
    job.border = CLRS_BORDER_CONSTANT;
    job.fill = &fill;
    host_filter f = host_filter_of(&job);
    assert_true(host_filter_run(&the, &f, stderr));
    assert_int_equal(spy_count.sources, built);
    host_job_free(&f.memory);
}

static void scratch_is_a_quarter_of_the_input_or_16_mebibytes(void **state)
{
    (void)state;
    static const size_t windows[][3] = {{1, 1, 10001}, {1, 100, 100}, {21, 21, 21}, {1, 31, 31},
                                        {1, 2, 5000},  {1, 255, 39},  {10001, 1, 1}};
    clrs_profile profile = the.handle->runner.device->profile;
    profile.compute_units = 132;
    for (size_t i = 0; i < 2 * COUNT_OF(windows); i++)
        for (clrs_type type = CLRS_I8; type <= CLRS_F64; type++)
            for (size_t side = 50; side <= 800; side *= 2) {
                clrs_filter_task task;
                clrs_plan plan;
                assert_int_equal(
                    clrs_make_filter_task(FILTER(.type = type, .axes = 3, .shape = {side, side, 40 * side},
                                                 .window = {windows[i / 2][0], windows[i / 2][1], windows[i / 2][2]},
                                                 .has_rank = i % 2),
                                          true, &task),
                    CLRS_OK);
                const size_t quarter = 10 * side * side * side * key_size(type), least = (size_t)16 << 20;
                clrs_start_plan(&plan, false);
                assert_int_equal(clrs_plan_filter(&task, &profile, &plan), CLRS_OK);
                assert_true(plan.scratch_count <= 1);
                assert_in_range(plan.table_size + (plan.scratch_count ? plan.scratch_sizes[0] : 0), 1,
                                quarter > least ? quarter : least);
                clrs_release_plan(&plan);
            }
}

static void each_window_gets_the_kernel_that_suits_it(void **state)
{
    (void)state;
    static const struct {
        clrs_type type;
        size_t height, width;
        const char *files[2]; /* for each clrs_target */
    } windows[] = {
        {CLRS_F32, 15, 15, {"gpu/tile.cl", "cpu/tile.cl"}},   {CLRS_F32, 17, 17, {"buckets.cl", "cpu/ranked.cl"}},
        {CLRS_U8, 17, 17, {"buckets.cl", "histogram.cl"}},    {CLRS_F64, 1, 31, {"gpu/tile.cl", "cpu/tile.cl"}},
        {CLRS_F32, 1, 101, {"gpu/tile.cl", "cpu/ranked.cl"}}, {CLRS_F32, 1001, 1, {"buckets.cl", "cpu/ranked.cl"}},
    };
    clrs_profile profile = the.handle->runner.device->profile;
    profile.vector_bytes = 64;
    profile.register_bytes = 512;
    for (size_t i = 0; i < COUNT_OF(windows); i++) {
        clrs_filter_task task;
        clrs_plan plan;
        clrs_start_plan(&plan, true);
        const clrs_filter_job *job = FILTER(.type = windows[i].type, .axes = 2, .shape = {4000, 4000},
                                            .window = {windows[i].height, windows[i].width});
        assert_int_equal(clrs_make_filter_task(job, true, &task), CLRS_OK);
        assert_int_equal(clrs_plan_filter(&task, &profile, &plan), CLRS_OK);
        assert_non_null(strstr(plan.variants[0].kernel->file, windows[i].files[profile.target]));
        clrs_release_plan(&plan);
    }
}

/* The series that clrs-bench --check --filters runs. */
static void drawn_filters_match_the_reference(void **state)
{
    (void)state;
    const size_t recipes = fixture_is_thorough() ? 300 : 3;
    const sweep s = {.seed = 10 + fixture_shape(),
                     .jobs = recipes * JOBS_PER_RECIPE,
                     .shape = fixture_shape(),
                     .only_filters = true};
    assert_int_equal(sweep_run(&the, &s, stderr), 0);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_window_may_be_wider_than_the_data),
        cmocka_unit_test(an_even_window_reaches_further_back),
        cmocka_unit_test(a_nan_spreads_or_is_skipped),
        cmocka_unit_test(corners_keep_their_keys),
        cmocka_unit_test(each_border_continues_the_data_as_the_header_says),
        cmocka_unit_test(a_border_goes_round_the_data_many_times),
        cmocka_unit_test(a_lone_nan_spreads_from_any_column),
        cmocka_unit_test(a_trailing_window_of_integers_gives_floats),
        cmocka_unit_test(a_moving_quantile_rounds_as_the_plain_one),
        cmocka_unit_test(absent_keys_are_left_out_and_empty_windows_marked),
        cmocka_unit_test(large_grids_are_right_in_every_kernel),
        cmocka_unit_test(hard_keys_are_right_in_large_windows),
        cmocka_unit_test(the_largest_window_runs),
        cmocka_unit_test(a_median_over_a_sliding_view_runs_as_a_filter),
        cmocka_unit_test(a_prepared_filter_builds_nothing_more),
        cmocka_unit_test(scratch_is_a_quarter_of_the_input_or_16_mebibytes),
        cmocka_unit_test(each_window_gets_the_kernel_that_suits_it),
        cmocka_unit_test(drawn_filters_match_the_reference),
    };
    return RUN_TESTS(tests, argc, argv);
}
