/* Quantiles, result types, and NaNs that a selection skips: first inputs with their answers written out, then the
 * arithmetic of every type against the reference. */
#include <math.h>

#include "lib/plan/quantiles.h"
#include "test/lib/fixture.h"
#include "test/support/statistics.h"

#define QUANTILES(...) .quantiles = (const double[]){__VA_ARGS__}, .k = COUNT_OF(((const double[]){__VA_ARGS__}))

/* The job's arrays, whose keys are given, lie back to back. Its results must have exactly the expected bits. */
static void expect_results(clrs_operation operation, const clrs_job *job, const double *keys, size_t key_count,
                           const double *results, size_t result_count)
{
    host_job h = plain_job(operation, job, VIEW(KEYS_OUT));
    assert_int_equal(key_count, job->length * job->count);
    put(&h, KEYS, job->type, keys, key_count);
    assert_runs(&h);
    expect(&h, KEYS_OUT, job_result_type(job), results, result_count);
    host_job_free(&h);
}

static void quantiles_beside_infinities(void **state)
{
    (void)state;
    expect_results(CLRS_QUANTILE, CLRS_JOB(.type = CLRS_F32, .length = 3, .count = 3, QUANTILES(0.5, 0.75, 1)),
                   NUMBERS(2, 6, INFINITY, -INFINITY, 1, -INFINITY, INFINITY, -INFINITY, -INFINITY),
                   NUMBERS(6, INFINITY, INFINITY, -INFINITY, -INFINITY, 1, -INFINITY, NAN, INFINITY));
}

static void a_small_key_beside_a_huge_one_is_exact(void **state)
{
    (void)state;
    expect_results(CLRS_QUANTILE,
                   CLRS_JOB(.type = CLRS_F32, .length = 2, .count = 1, .skip_nan = CL_TRUE, QUANTILES(1, 0)),
                   NUMBERS(-3e9, 7), NUMBERS(7, -3e9));
}

static void an_array_of_only_nans_has_no_quantile(void **state)
{
    (void)state;
    expect_results(CLRS_QUANTILE,
                   CLRS_JOB(.type = CLRS_F32, .length = 2, .count = 3, .skip_nan = CL_TRUE, QUANTILES(0.25)),
                   NUMBERS(NAN, -NAN, 1, 3, -NAN, 4), NUMBERS(NAN, 1.5, 4));
}

static void integers_do_not_overflow_and_round_down(void **state)
{
    (void)state;
    expect_results(CLRS_QUANTILE, CLRS_JOB(.type = CLRS_I8, .length = 2, .count = 2, QUANTILES(0.5, 0.999)),
                   NUMBERS(-100, 120, 0, -3), NUMBERS(10, 119, -2, -1));
}

static void each_method_is_numpys(void **state)
{
    (void)state;
    static const double results[][3] = {
        [CLRS_METHOD_LINEAR] = {15, 30, 70},
        [CLRS_METHOD_LOWER] = {10, 20, 40},
        [CLRS_METHOD_HIGHER] = {20, 40, 80},
        [CLRS_METHOD_NEAREST] = {10, 40, 80},
        [CLRS_METHOD_MIDPOINT] = {15, 30, 60},
        [CLRS_METHOD_INVERTED_CDF] = {10, 20, 80},
        [CLRS_METHOD_AVERAGED_INVERTED_CDF] = {10, 20, 80},
        [CLRS_METHOD_CLOSEST_OBSERVATION] = {10, 20, 40},
        [CLRS_METHOD_INTERPOLATED_INVERTED_CDF] = {10, 18, 57},
        [CLRS_METHOD_HAZEN] = {11, 27, 77},
        [CLRS_METHOD_WEIBULL] = {10, 25, 90},
        [CLRS_METHOD_MEDIAN_UNBIASED] = {10, 26, 80},
        [CLRS_METHOD_NORMAL_UNBIASED] = {10, 26, 79},
    };
    for (clrs_method method = 0; method < COUNT_OF(results); method++)
        expect_results(
            CLRS_QUANTILE,
            CLRS_JOB(.type = CLRS_U8, .length = 5, .count = 1, .method = method, QUANTILES(0.125, 0.375, 0.6875)),
            NUMBERS(80, 10, 160, 40, 20), results[method], 3);
}

static void methods_that_step_do_so_on_a_key(void **state)
{
    (void)state;
    expect_results(CLRS_QUANTILE,
                   CLRS_JOB(.type = CLRS_U8, .length = 5, .count = 1, .method = CLRS_METHOD_CLOSEST_OBSERVATION,
                            QUANTILES(0.5, 0.7, 0)),
                   NUMBERS(10, 20, 30, 40, 50), NUMBERS(20, 40, 10));
    expect_results(CLRS_QUANTILE,
                   CLRS_JOB(.type = CLRS_U8, .length = 5, .count = 1, .method = CLRS_METHOD_AVERAGED_INVERTED_CDF,
                            QUANTILES(0, 0.4, 1)),
                   NUMBERS(10, 20, 30, 40, 50), NUMBERS(10, 25, 50));
}

static void a_median_is_rounded_to_nearest_or_is_the_quiet_nan(void **state)
{
    (void)state;
    const double ulp = 0x1p-23;
    expect_results(CLRS_MEDIAN, CLRS_JOB(.type = CLRS_F32, .length = 2, .count = 5),
                   NUMBERS(1, 1 + ulp, 1 + ulp, 1 + 2 * ulp, 1, 0.75 * ulp, 1, -NAN, INFINITY, -INFINITY),
                   NUMBERS(1, 1 + 2 * ulp, 0.5 + ulp / 2, NAN, NAN));
}

static void results_are_converted_first(void **state)
{
    (void)state;
    expect_results(CLRS_MEDIAN, CLRS_JOB(.type = CLRS_I32, .length = 2, .count = 2, .result_type = CLRS_F64),
                   NUMBERS(INT32_MAX, INT32_MAX - 1, -3, 0), NUMBERS(INT32_MAX - 0.5, -1.5));
}

static void a_selection_that_skips_nans_lacks_their_ranks(void **state)
{
    (void)state;
    host_job h = plain_job(CLRS_SELECT,
                           CLRS_JOB(.type = CLRS_F32, .length = 4, .count = 1, .k = 3, .descending = CL_TRUE,
                                    .skip_nan = CL_TRUE, .index_type = CLRS_I64),
                           VIEW(KEYS_OUT) | VIEW(INDICES_OUT));
    PUT(&h, KEYS, CLRS_F32, -NAN, -INFINITY, NAN, 2);
    assert_runs(&h);
    EXPECT(&h, KEYS_OUT, CLRS_F32, 2, -INFINITY, NAN);
    EXPECT(&h, INDICES_OUT, CLRS_I64, 3, 1, -1);
    host_job_free(&h);
}

/* Devices run the same code as this, on the host. */
static void places_are_rounded_as_doubles_are(void **state)
{
    (void)state;
    rng r = {1};
    for (unsigned i = 0; i < 1000000; i++) {
        const unsigned numbers = 1 + (unsigned)(rng_next(&r) >> (33 + rng_below(&r, 31))) % INT32_MAX;
        const double q = draw_quantile(&r, numbers);
        const clrs_method method = (clrs_method)rng_below(&r, CLRS_METHOD_NORMAL_UNBIASED + 1);
        const between expected = quantile_place(q, method, numbers);
        const quantile_point got = point_among(clrs_take_apart(q, method), numbers);
        double weight = 0;
        for (size_t part = COUNT_OF(got.weight); part-- > 0;)
            weight = ldexp(weight + got.weight[part], -32);
        assert_int_equal(got.lower, expected.lower);
        assert_int_equal(got.upper, expected.upper);
        if (got.lower < got.upper)
            assert_true(expected.weight < 0x1p-64 ? weight < 0x1p-64 : weight == expected.weight);
    }
}

/* Pairs of keys, so that every result is one interpolation. */
static void run_pairs(rng *r, clrs_operation operation, clrs_type type, clrs_type result_type)
{
    enum { STYLES = 24, KEYS_IN_STYLE = 256 };
    const size_t k = operation == CLRS_QUANTILE ? 12 : 0;
    host_job h = plain_job(operation,
                           CLRS_JOB(.type = type, .result_type = result_type, .length = 2,
                                    .count = (size_t)STYLES * KEYS_IN_STYLE / 2, .k = k),
                           VIEW(KEYS_OUT));
    double *const quantiles = k ? host_job_quantiles(&h) : NULL;
    for (size_t j = 0; j < k; j++)
        quantiles[j] = j % 2 ? draw_quantile(r, 1000) : ldexp((double)(rng_next(r) >> 11), -53 - (int)(j * j / 3));
    unsigned char *to = h.buffers[h.buffer_of[KEYS]].before;
    for (size_t style = 0; style < STYLES; style++) {
        uint64_t keys[KEYS_IN_STYLE];
        keys_draw(type, r, keys, KEYS_IN_STYLE);
        for (size_t i = 0; i < KEYS_IN_STYLE; i++, to += key_size(type))
            key_store(type, to, keys[i]);
    }
    assert_runs(&h);
    host_job_free(&h);
}

/* Each combination costs a build. The sample has each kind of conversion once between the two shapes. */
static void every_type_interpolates_and_converts(void **state)
{
    (void)state;
    static const clrs_type result_types[] = {0, CLRS_F32, CLRS_F64};
    rng r = {2};
    for (clrs_type type = CLRS_I8; type <= CLRS_F64; type++) {
        for (unsigned i = 0; i < COUNT_OF(result_types); i++) {
            const bool is_ours = (type + i) % 2 == (fixture_shape() == SHAPE_GPU);
            if (fixture_is_thorough() || (is_ours && (type >= CLRS_I32 || type == CLRS_I8 + i)))
                run_pairs(&r, CLRS_QUANTILE, type, result_types[i]);
            if (fixture_is_thorough() ||
                (is_ours && (i == 0 ? key_is_float(type) : type == CLRS_I64 || type == CLRS_F64)))
                run_pairs(&r, CLRS_MEDIAN, type, result_types[i]);
        }
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quantiles_beside_infinities),
        cmocka_unit_test(a_small_key_beside_a_huge_one_is_exact),
        cmocka_unit_test(an_array_of_only_nans_has_no_quantile),
        cmocka_unit_test(integers_do_not_overflow_and_round_down),
        cmocka_unit_test(each_method_is_numpys),
        cmocka_unit_test(methods_that_step_do_so_on_a_key),
        cmocka_unit_test(a_median_is_rounded_to_nearest_or_is_the_quiet_nan),
        cmocka_unit_test(results_are_converted_first),
        cmocka_unit_test(a_selection_that_skips_nans_lacks_their_ranks),
        cmocka_unit_test(places_are_rounded_as_doubles_are),
        cmocka_unit_test(every_type_interpolates_and_converts),
    };
    return RUN_TESTS(tests, argc, argv);
}
