/* CLRS_RANK: known answers, runs of ties that cross the parts of a long array, and refusals. */
#include <math.h>
#include <string.h>

#include "test/lib/fixture.h"
#include "test/support/draw.h"

static void each_kind_of_tie(void **state)
{
    (void)state;
    static const double expected[][6] = {
        [CLRS_TIES_AVERAGE] = {5, 1.5, NAN, 3.5, 1.5, 3.5},
        [CLRS_TIES_MIN] = {5, 1, NAN, 3, 1, 3},
        [CLRS_TIES_MAX] = {5, 2, NAN, 4, 2, 4},
        [CLRS_TIES_DENSE] = {3, 1, NAN, 2, 1, 2},
        [CLRS_TIES_ORDINAL] = {5, 1, NAN, 3, 2, 4},
    };
    host_job h = plain_job(
        CLRS_RANK, CLRS_JOB(.type = CLRS_F32, .length = 6, .count = 1, .result_type = CLRS_F32, .skip_nan = true),
        VIEW(KEYS_OUT));
    PUT(&h, KEYS, CLRS_F32, INFINITY, 0, NAN, 7, -0.0, 7);
    for (h.job.ties = CLRS_TIES_AVERAGE; h.job.ties <= CLRS_TIES_ORDINAL; h.job.ties++) {
        assert_runs(&h);
        expect(&h, KEYS_OUT, CLRS_F32, expected[h.job.ties], 6);
    }
    host_job_free(&h);
}

/* The greatest integer has the code that stands in for absent keys. */
static void the_greatest_key_does_not_tie_with_absent_ones(void **state)
{
    (void)state;
    host_job h = plain_job(CLRS_RANK, CLRS_JOB(.type = CLRS_U8, .length = 5, .count = 1, .result_type = CLRS_U32),
                           VIEW(KEYS_OUT) | VIEW(MASK));
    PUT(&h, KEYS, CLRS_U8, 3, 255, 255, 9, 255);
    PUT(&h, MASK, CLRS_U8, 1, 0, 1, 0, 0);
    for (h.job.ties = CLRS_TIES_MIN; h.job.ties <= CLRS_TIES_ORDINAL; h.job.ties++)
        assert_runs(&h);
    EXPECT(&h, KEYS_OUT, CLRS_U32, 0, 2, 0, 1, 3);
    host_job_free(&h);
}

/* Runs of every length from 1 to most of the array, some of them masked whole, or all but their ends. */
static void runs_of_ties_cross_parts(void **state)
{
    (void)state;
    const size_t length = fixture_shape() == SHAPE_GPU ? 13001 : 70001; /* a few parts */
    host_job h = plain_job(CLRS_RANK, CLRS_JOB(.type = CLRS_F32, .length = length, .count = 2, .result_type = CLRS_F64),
                           VIEW(KEYS_OUT) | VIEW(MASK) | VIEW(COUNTS_OUT));
    unsigned char *const keys = h.buffers[h.buffer_of[KEYS]].before, *const mask = h.buffers[h.buffer_of[MASK]].before;
    rng r = {1};
    for (size_t i = 0, value = 0; i < 2 * length; value++) {
        const size_t run = i == length / 8 ? length * 7 / 8 - 9 : 1 + rng_below(&r, (size_t)1 << rng_below(&r, 12));
        const size_t style = rng_below(&r, 4);
        for (size_t j = 0; j < run && i < 2 * length && (j == 0 || i != length / 8); j++, i++) {
            const size_t at = i / length * length + i * 7919 % length;
            key_store(CLRS_F32, keys + at * sizeof(float), key_from(CLRS_F32, (double)value));
            mask[at] = style == 0 || (style == 1 && j > 0 && j + 1 < run) || (style == 2 && rng_one_in(&r, 2));
        }
    }
    for (h.job.ties = CLRS_TIES_AVERAGE; h.job.ties <= CLRS_TIES_ORDINAL; h.job.ties++)
        assert_runs(&h);

    h.job.ties = CLRS_TIES_AVERAGE;
    key_store(CLRS_F32, keys, key_none(CLRS_F32));
    for (unsigned char is_masked = 0; is_masked < 2; is_masked++) {
        mask[0] = is_masked;
        assert_runs(&h);
    }

    h.buffer_of[MASK] = 0;
    h.job.skip_nan = true;
    for (h.job.ties = CLRS_TIES_AVERAGE; h.job.ties <= CLRS_TIES_DENSE; h.job.ties += CLRS_TIES_DENSE)
        assert_runs(&h);
    host_job_free(&h);
}

static void narrow_keys_are_counted_in_parts(void **state)
{
    (void)state;
    host_job h = plain_job(CLRS_RANK, CLRS_JOB(.type = CLRS_I8, .length = 40001, .count = 1, .result_type = CLRS_F32),
                           VIEW(KEYS_OUT) | VIEW(COUNTS_OUT));
    host_job_set_nodata(&h, key_from(CLRS_I8, -3));
    for (h.job.ties = CLRS_TIES_AVERAGE; h.job.ties <= CLRS_TIES_ORDINAL; h.job.ties++)
        assert_runs(&h);
    host_job_free(&h);
}

static void drawn_jobs_match_the_reference(void **state)
{
    (void)state;
    enum { RECIPES = 2, THOROUGH_RECIPES = 200, JOBS = 16 };
    rng r = {1};
    for (size_t i = 0; i < (fixture_is_thorough() ? THOROUGH_RECIPES : RECIPES); i++) {
        const recipe what = draw_recipe_of(&r, CLRS_RANK, false);
        for (size_t j = 0; j < JOBS; j++) {
            host_job h = draw_job(&r, &what);
            assert_runs(&h);
            host_job_free(&h);
        }
    }
}

static void assert_invalid(clrs_operation operation, const clrs_job *job, const char *cause)
{
    assert_int_equal(clrs_prepare(the.handle, operation, job, NULL), CLRS_INVALID_ARGUMENT);
    assert_non_null(strstr(clrs_last_error(), cause));
}

static void bad_fields_are_named(void **state)
{
    (void)state;
    assert_invalid(CLRS_RANK, CLRS_JOB(.type = CLRS_F32), "result_type");
    assert_invalid(CLRS_RANK, CLRS_JOB(.type = CLRS_F32, .result_type = CLRS_I64), "average");
    assert_invalid(CLRS_RANK, CLRS_JOB(.type = CLRS_F32, .result_type = CLRS_F32, .ties = CLRS_TIES_ORDINAL + 1),
                   "ties");
    assert_invalid(CLRS_RANK, CLRS_JOB(.type = CLRS_F32, .result_type = CLRS_F32, .descending = true), "descending");
    assert_invalid(CLRS_SORT, CLRS_JOB(.type = CLRS_F32, .ties = CLRS_TIES_MIN), "ties");
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_tie),
        cmocka_unit_test(the_greatest_key_does_not_tie_with_absent_ones),
        cmocka_unit_test(runs_of_ties_cross_parts),
        cmocka_unit_test(narrow_keys_are_counted_in_parts),
        cmocka_unit_test(drawn_jobs_match_the_reference),
        cmocka_unit_test(bad_fields_are_named),
    };
    return RUN_TESTS(tests, argc, argv);
}
