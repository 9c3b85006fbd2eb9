/* Masks, nodata, counts, times and the indices of medians: first inputs with their answers written out, then drawn jobs
 * for each kernel. */
#include <math.h>

#include "test/lib/fixture.h"
#include "test/support/draw.h"

#define NOT_A_TIME (-0x1p63)

enum { RESULTS = VIEW(KEYS_OUT) | VIEW(COUNTS_OUT) };

static void only_a_nan_that_is_present_spoils_a_median(void **state)
{
    (void)state;
    host_job h = plain_job(CLRS_MEDIAN, CLRS_JOB(.type = CLRS_F32, .length = 3, .count = 5), RESULTS | VIEW(MASK));
    PUT(&h, KEYS, CLRS_F32, 1, 4, 1000, NAN, 2, 3, NAN, 2, 3, 7, 8, 9, -0.0, 0.0, 5);
    PUT(&h, MASK, CLRS_U8, 0, 0, 1, 128, 0, 0, 0, 0, 1, 1, 2, 255, 0, 0, 0);
    host_job_set_nodata(&h, key_from(CLRS_F32, 0));
    assert_runs(&h);
    EXPECT(&h, KEYS_OUT, CLRS_F32, 2.5, 2.5, NAN, NAN, 5);
    EXPECT(&h, COUNTS_OUT, CLRS_U32, 2, 2, 2, 0, 1);

    host_job_set_nodata(&h, key_from(CLRS_F32, -NAN));
    assert_runs(&h);
    EXPECT(&h, KEYS_OUT, CLRS_F32, 2.5, 2.5, 2, NAN, 0);
    EXPECT(&h, COUNTS_OUT, CLRS_U32, 2, 2, 1, 0, 3);
    host_job_free(&h);
}

static void the_greatest_integer_counts_and_no_key_gives_nodata(void **state)
{
    (void)state;
    host_job h = plain_job(
        CLRS_QUANTILE, CLRS_JOB(.type = CLRS_I32, .length = 3, .count = 2, .k = 2, .quantiles = (const double[]){0, 1}),
        RESULTS);
    PUT(&h, KEYS, CLRS_I32, INT32_MAX, -9999, 3, -9999, -9999, -9999);
    host_job_set_nodata(&h, key_from(CLRS_I32, -9999));
    assert_runs(&h);
    EXPECT(&h, KEYS_OUT, CLRS_I32, 3, INT32_MAX, -9999, -9999);
    EXPECT(&h, COUNTS_OUT, CLRS_U32, 2, 0);
    host_job_free(&h);
}

static void times_are_rounded_as_in_numpy(void **state)
{
    (void)state;
    clrs_job job = *CLRS_JOB(.type = CLRS_TIME, .length = 2, .count = 3);
    host_job h = plain_job(CLRS_MEDIAN, &job, VIEW(KEYS_OUT));
    PUT(&h, KEYS, CLRS_I64, -3, -8, 1, 2, NOT_A_TIME, 4);
    assert_runs(&h);
    EXPECT(&h, KEYS_OUT, CLRS_I64, -5, 1, NOT_A_TIME);
    host_job_free(&h);

    job.k = 3, job.quantiles = (const double[]){0.3, 0.5, 0.7}, job.skip_nan = true;
    h = plain_job(CLRS_QUANTILE, &job, VIEW(KEYS_OUT));
    PUT(&h, KEYS, CLRS_I64, -3, -8, 0, 10, NOT_A_TIME, 4);
    assert_runs(&h);
    EXPECT(&h, KEYS_OUT, CLRS_I64, -7, -5, -4, 3, 5, 7, 4, 4, 4);
    host_job_free(&h);
}

#define ALL(layout) .views = {(layout), PACKED, [MASK] = (layout), [COUNTS_OUT] = PACKED}
#define WITH_INDICES .views = {PACKED, PACKED, [INDICES_OUT] = PACKED}

/* A length for each kernel, with the types whose greatest key has the padding's code among them. */
static const recipe recipes[] = {
    {CLRS_MEDIAN, {.type = CLRS_U8, .length = 5}, ALL(PACKED), .has_nodata = true},
    {CLRS_QUANTILE, {.type = CLRS_F32, .length = 12, .k = 3, .skip_nan = true}, ALL(COLUMNS), .grouped = true},
    {CLRS_MEDIAN, {.type = CLRS_I32, .length = 97}, ALL(INTERLEAVED), .has_nodata = true},
    {CLRS_QUANTILE, {.type = CLRS_U32, .length = 513, .k = 2}, ALL(PITCHED), .has_nodata = true},
    {CLRS_MEDIAN, {.type = CLRS_F16, .length = 1025}, ALL(INTERLEAVED)},
    {CLRS_QUANTILE, {.type = CLRS_I16, .length = 40001, .k = 2}, ALL(PACKED), .has_nodata = true},
    {CLRS_MEDIAN, {.type = CLRS_F32, .offset_type = CLRS_U32}, ALL(PACKED), .ragged = BY_OFFSETS, .has_nodata = true},
    {CLRS_QUANTILE, {.type = CLRS_TIME, .length = 301, .k = 5, .skip_nan = true}, ALL(PACKED)},
    {CLRS_SELECT,
     {.type = CLRS_TIME, .length = 9, .k = 7, .descending = true, .skip_nan = true},
     .views = {PACKED, PACKED}},
    {CLRS_MEDIAN, {.type = CLRS_F16, .length = 6, .median = CLRS_MEDIAN_UPPER, .skip_nan = true}, WITH_INDICES},
    {CLRS_MEDIAN, {.type = CLRS_F32, .length = 40001, .median = CLRS_MEDIAN_LOWER}, WITH_INDICES},
};

static void every_kernel_agrees_with_the_reference(void **state)
{
    (void)state;
    rng r = {23};
    for (size_t i = 0; i < COUNT_OF(recipes); i++)
        for (unsigned turn = 0; turn < (fixture_is_thorough() ? 200 : 16); turn++) {
            host_job h = draw_job(&r, &recipes[i]);
            assert_runs(&h);
            host_job_free(&h);
        }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_nan_that_is_present_spoils_a_median),
        cmocka_unit_test(the_greatest_integer_counts_and_no_key_gives_nodata),
        cmocka_unit_test(times_are_rounded_as_in_numpy),
        cmocka_unit_test(every_kernel_agrees_with_the_reference),
    };
    return RUN_TESTS(tests, argc, argv);
}
