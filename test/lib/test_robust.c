/* Robust statistics: drawn jobs, and answers that are known without the reference. */
#include <math.h>
#include <stdlib.h>

#include "lib/api/handle.h"
#include "test/lib/fixture.h"
#include "test/lib/planning.h"

enum { ALL_STATISTICS = 2 * CLRS_CLIP_HIGH - 1 };

#define CLIP_JOB(...) CLRS_JOB(.sigma_lower = 3, .sigma_upper = 3, __VA_ARGS__)

static clrs_profile *profile(void)
{
    return &the.handle->runner.device->profile;
}

static bool has_denormals(void)
{
    cl_device_fp_config config = CL_FP_DENORM;
    if (!the.device.stream)
        CL_MUST(clGetDeviceInfo(the.device.id, CL_DEVICE_SINGLE_FP_CONFIG, sizeof config, &config, NULL));
    return config & CL_FP_DENORM;
}

/* Each recipe may cost a build, so the sample keeps to the commonest type. */
static void drawn_jobs_match_the_reference(void **state)
{
    (void)state;
    enum { RECIPES = 10, THOROUGH_RECIPES = 400, JOBS = 12 };
    const clrs_profile usual = *profile();
    const char *const seed = getenv("CLRS_TEST_SEED");
    rng r = {seed ? strtoull(seed, NULL, 10) : 1};
    for (size_t i = 0; i < (fixture_is_thorough() ? THOROUGH_RECIPES : RECIPES); i++) {
        recipe what;
        do
            what = draw_recipe_of(&r, i % 2 ? CLRS_SIGMA_CLIP : CLRS_SIGMA_CLIP + (clrs_operation)(i % 5), false);
        while (!fixture_is_thorough() ? what.job.type != CLRS_F32 : key_size(what.job.type) == 8 && !usual.has_doubles);
        what.has_denormals = has_denormals();
        for (size_t j = 0; j < JOBS; j++) {
            host_job h = draw_job(&r, &what);
            assert_runs(&h);
            host_job_free(&h);
        }
    }
}

/* Runs the job on one array, and checks it against the reference too. The caller frees it. */
#define RUN_ON(operation, job, views, ...) run_on(operation, job, views, NUMBERS(__VA_ARGS__))
static host_job run_on(clrs_operation operation, clrs_job *job, unsigned views, const double *keys, size_t length)
{
    job->length = length;
    job->count = 1;
    host_job h = plain_job(operation, job, VIEW(KEYS_OUT) | VIEW(COUNTS_OUT) | views);
    put(&h, KEYS, job->type, keys, length);
    assert_runs(&h);
    return h;
}

static void expect_one(host_job h, double result, double count)
{
    EXPECT(&h, KEYS_OUT, job_result_type(&h.job), result);
    EXPECT(&h, COUNTS_OUT, CLRS_U32, count);
    host_job_free(&h);
}

static void known_answers(void **state)
{
    (void)state;
    clrs_job *const mad = CLRS_JOB(.type = CLRS_F32, .skip_nan = true);
    expect_one(RUN_ON(CLRS_MAD, mad, 0, 1, 2, 4, 6, 96, NAN), 2, 5);
    expect_one(RUN_ON(CLRS_MAD, mad, 0, 1, 2, 4, 7, 96, -INFINITY), 3, 6);
    expect_one(RUN_ON(CLRS_MAD, mad, 0, -0x1p127, -0x1p127, -0x1p127, 0x1p127, 0x1p127, 0x1p127), 0x1p127, 6);

    clrs_job *const trimmed = CLRS_JOB(.type = CLRS_F32, .skip_nan = true, .proportion = 0.2);
    expect_one(RUN_ON(CLRS_TRIMMED_MEAN, trimmed, 0, 1, 2, 4, 6, 96, NAN), 4, 5);
    expect_one(RUN_ON(CLRS_TRIMMED_MEAN, trimmed, 0, 1, 2, 4, 6, INFINITY, INFINITY), INFINITY, 6);

    clrs_job *const biweight = CLRS_JOB(.type = CLRS_F32, .tuning = 6);
    expect_one(RUN_ON(CLRS_BIWEIGHT, biweight, 0, 3, 4, 5, 6, 7, 1000, -1000), 5, 7);
    expect_one(RUN_ON(CLRS_BIWEIGHT, biweight, 0, 5, 5, 5, 5, 6, 7, INFINITY), 5, 7);

    clrs_job *const mode = CLRS_JOB(.type = CLRS_F32);
    expect_one(RUN_ON(CLRS_MODE, mode, 0, 7, NAN, 3, 7, 3, -NAN), 3, 2);
    expect_one(RUN_ON(CLRS_MODE, mode, 0, -1, -0.0, 0, -1, -0.0, NAN), 0, 3);
}

static void expect_clipped(host_job h, const double *mask, size_t length)
{
    expect(&h, MASK_OUT, CLRS_U8, mask, length);
    host_job_free(&h);
}

static void only_the_outlier_is_clipped_at_any_scale(void **state)
{
    (void)state;
    for (clrs_deviation deviation = CLRS_DEVIATION_STD; deviation <= CLRS_DEVIATION_MAD_STD; deviation++) {
        clrs_job *const job = CLIP_JOB(.type = CLRS_F32, .statistics = ALL_STATISTICS, .deviation = deviation);
        static const double units[] = {1, 0x1p-90, 0x1p100};
        for (const double *u = units; u < units + COUNT_OF(units); u++)
            expect_clipped(RUN_ON(CLRS_SIGMA_CLIP, job, VIEW(MASK_OUT), 8 * *u, 9 * *u, 7 * *u, 0x1.ep127, 8 * *u,
                                  9 * *u, 7 * *u, 8 * *u, 9 * *u, 7 * *u, NAN),
                           NUMBERS(0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1));
        const double x = 0x1.99999ap-4;
        expect_clipped(RUN_ON(CLRS_SIGMA_CLIP, job, VIEW(MASK_OUT), x, x, x, x, x, x, x, x, x, x, -INFINITY),
                       NUMBERS(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1));
    }
}

/* A bound at the median must not vanish beside an outlier, nor an infinite one for want of a spread. */
static void the_least_and_the_greatest_sigmas(void **state)
{
    (void)state;
    clrs_job *const job =
        CLRS_JOB(.type = CLRS_F32, .statistics = ALL_STATISTICS, .sigma_upper = INFINITY, .rounds = 1);
    expect_clipped(RUN_ON(CLRS_SIGMA_CLIP, job, VIEW(MASK_OUT), 0x1p-90, 0x2p-90, 0x3p-90, 0x1p127),
                   NUMBERS(1, 1, 0, 0));
    job->deviation = CLRS_DEVIATION_MAD_STD;
    expect_clipped(RUN_ON(CLRS_SIGMA_CLIP, job, VIEW(MASK_OUT), 5, 5, 5, 9), NUMBERS(0, 0, 0, 0));
}

static void a_stack_needs_no_scratch(void **state)
{
    (void)state;
    clrs_plan plan;
    plan_job(CLRS_SIGMA_CLIP,
             CLIP_JOB(.type = CLRS_F32, .length = 64, .count = 1 << 20, .keys = clrs_interleaved(ANY.buffer),
                      .mask_out = clrs_interleaved(ANY.buffer)),
             profile(), false, &plan);
    assert_int_equal(plan.scratch_count, 0);
    assert_int_equal(plan.pass_count, 1);
    clrs_release_plan(&plan);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(drawn_jobs_match_the_reference),
        cmocka_unit_test(known_answers),
        cmocka_unit_test(only_the_outlier_is_clipped_at_any_scale),
        cmocka_unit_test(the_least_and_the_greatest_sigmas),
        cmocka_unit_test(a_stack_needs_no_scratch),
    };
    return RUN_TESTS(tests, argc, argv);
}
