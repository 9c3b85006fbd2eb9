/* Weights, labels, and more quantiles than a selection takes: the jobs that work on a copy of their keys. */
#include <math.h>

#include "test/lib/fixture.h"
#include "test/support/draw.h"

#define QUANTILES(...) .quantiles = (const double[]){__VA_ARGS__}, .k = COUNT_OF(((const double[]){__VA_ARGS__}))
#define WEIGHED(...)                                                                                                   \
    CLRS_JOB(.type = CLRS_F32, .weight_type = CLRS_F64, .method = CLRS_METHOD_INVERTED_CDF, __VA_ARGS__)

static void weights_of_zero_and_bad_ones(void **state)
{
    (void)state;
    host_job h = plain_job(CLRS_QUANTILE, WEIGHED(.length = 3, .count = 6, QUANTILES(0, 1)),
                           VIEW(KEYS_OUT) | VIEW(WEIGHTS) | VIEW(SKIPPED));
    PUT(&h, KEYS, CLRS_F32, 3, 5, 8, 3, 5, 8, 3, 5, 8, 3, 5, 8, 3, 5, 8, 3, NAN, 8);
    PUT(&h, WEIGHTS, CLRS_F64, 0, 2, 1, 0x1p-1074, -0.0, 0, 0, 0, 0, 1, -1, 1, 1e308, 1e308, 1, 1, 0, 1);
    PUT(&h, SKIPPED, CLRS_U32, 10);
    assert_runs(&h);
    EXPECT(&h, KEYS_OUT, CLRS_F32, 5, 8, 3, 3, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN);
    EXPECT(&h, SKIPPED, CLRS_U32, 13);
    host_job_free(&h);
}

/* On a GPU its sums have three levels, which round otherwise than the reference. */
static void no_quantile_of_a_long_array_is_a_key_that_weighs_nothing(void **state)
{
    (void)state;
    enum { LENGTH = 70000, EVERY = 100, WEIGHED_KEYS = LENGTH / EVERY };
    host_job h = plain_job(CLRS_QUANTILE, WEIGHED(.length = LENGTH, .count = 1, .k = (size_t)3 * WEIGHED_KEYS),
                           VIEW(KEYS_OUT) | VIEW(WEIGHTS));
    for (size_t i = 0; i < LENGTH; i++) {
        const size_t rank = i * 9973 % LENGTH;
        ((float *)h.buffers[h.buffer_of[KEYS]].before)[i] = (float)rank;
        ((double *)h.buffers[h.buffer_of[WEIGHTS]].before)[i] = rank % EVERY == 1 ? 0.1 : 0;
    }
    double *const quantiles = host_job_quantiles(&h);
    for (size_t j = 0; j < h.job.k; j++) {
        const size_t keys = j / 3 + 1;
        quantiles[j] = fmin((double)keys / WEIGHED_KEYS * (1 + ((double)(j % 3) - 1) * 1e-15), 1);
    }
    uploaded u = trial_upload(&the.device, &h);
    assert_int_equal(job_enqueue(the.handle, the.device.queue, CLRS_QUANTILE, &u.job, 0, NULL, NULL), CLRS_OK);
    assert_true(trial_download(&the.device, &u, &h, stderr));
    for (size_t j = 0; j < h.job.k; j++) {
        const size_t found = (size_t)((const float *)h.buffers[h.buffer_of[KEYS_OUT]].after)[j];
        assert_int_equal(found % EVERY, 1);
        assert_in_range(found / EVERY, j / 3, j / 3 + 1);
    }
    host_job_free(&h);
}

static void groups_follow_each_other_in_the_output(void **state)
{
    (void)state;
    host_job h = plain_job(
        CLRS_QUANTILE,
        CLRS_JOB(.type = CLRS_F32, .length = 5, .count = 2, .groups = 3, .label_type = CLRS_I32, QUANTILES(0.5, 1)),
        VIEW(KEYS_OUT) | VIEW(LABELS));
    PUT(&h, KEYS, CLRS_F32, 1, 2, 3, 4, 5, 10, 20, 30, 40, 50);
    PUT(&h, LABELS, CLRS_I32, 2, -1, 0, 2, 3);
    assert_runs(&h);
    EXPECT(&h, KEYS_OUT, CLRS_F32, 3, 3, NAN, NAN, 2.5, 4, 30, 30, NAN, NAN, 25, 40);
    host_job_free(&h);
}

static bool works_on_a_copy(const recipe *what)
{
    return what->job.groups || (what->operation == CLRS_QUANTILE && (what->job.k > 8 || what->job.weight_type));
}

/* The general series of drawn jobs has few of these. Each builds several programs. */
static void drawn_jobs_match_the_reference(void **state)
{
    (void)state;
    enum { RECIPES = 60, JOBS_EACH = 12 };
    if (!fixture_is_thorough())
        skip();
    rng r = {fixture_shape()};
    for (size_t recipes = 0; recipes < RECIPES;) {
        const recipe what = draw_recipe(&r, false);
        if (!works_on_a_copy(&what))
            continue;
        clrs_profile profile = draw_device(&r, &the, fixture_shape(), &what);
        profile.local_bytes = rig_shape(&the, fixture_shape()).local_bytes;
        rig_pretend(&the, profile);
        rng for_jobs = {++recipes};
        for (size_t i = 0; i < JOBS_EACH; i++) {
            host_job h = draw_job(&for_jobs, &what);
            assert_runs(&h);
            host_job_free(&h);
        }
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(weights_of_zero_and_bad_ones),
        cmocka_unit_test(no_quantile_of_a_long_array_is_a_key_that_weighs_nothing),
        cmocka_unit_test(groups_follow_each_other_in_the_output),
        cmocka_unit_test(drawn_jobs_match_the_reference),
    };
    return RUN_TESTS(tests, argc, argv);
}
