/* The random jobs again, through host memory. They are those of test/lib/, so a driver's cache has most of their
 * kernels. Usage: test_drawn_jobs SHAPE [FIRST_RECIPE RECIPES [filters]] */
#include <stdlib.h>

#include "test/host/ways.h"
#include "test/lib/fixture.h"
#include "test/support/draw.h"
#include "test/support/sweep.h"

enum { RECIPES = 3, THOROUGH_RECIPES = 300, JOBS_PER_KIND = 24 };

static size_t first_recipe, recipes;
static bool only_filters;

static void drawn_jobs_match_the_reference(void **state)
{
    (void)state;
    const sweep s = {.seed = fixture_shape(),
                     .only_filters = only_filters,
                     .first = first_recipe * JOBS_PER_RECIPE,
                     .jobs = recipes * JOBS_PER_RECIPE,
                     .shape = fixture_shape(),
                     .trial = host_trial,
                     .filter_trial = host_filter_trial};
    assert_int_equal(sweep_run(&the, &s, stderr), 0);
}

/* A few random recipes would miss most of the ways in which a job is cut up, so these name each of them. */
static void every_kind_of_batch_matches_the_reference(void **state)
{
    (void)state;
    static const recipe kinds[] = {
        {CLRS_SORT, {.type = CLRS_I32, .length = 3}, {SCATTERED, INTERLEAVED}, .grouped = true},
        {CLRS_SORT, {.type = CLRS_I32, .length = 3, .value_size = 12}, {FIELD, ABSENT, FIELD}, .ragged = FIXED},
        {CLRS_REARRANGE, {.type = CLRS_I32, .length = 3}, {WINDOWS, COLUMNS}, .ragged = FIXED},
        {CLRS_SORT,
         {.type = CLRS_I32, .length = 5, .offset_type = CLRS_I32},
         {PACKED, PACKED},
         BY_LENGTHS,
         .counts_skipped = true},
        {CLRS_SORT,
         {.type = CLRS_I32, .length = 5, .offset_type = CLRS_U32},
         {PACKED, PACKED},
         BY_OFFSETS,
         .counts_skipped = true},
        {CLRS_SORT, {.type = CLRS_I32, .length = 5, .offset_type = CLRS_I64}, {PACKED}, .ragged = BY_ENDS},
        {CLRS_REARRANGE,
         {.type = CLRS_I32, .length = 5, .offset_type = CLRS_U64},
         {PACKED, PITCHED},
         BY_OFFSETS,
         .grouped = true},
        {CLRS_SIGMA_CLIP,
         {.type = CLRS_F32, .length = 9, .sigma_lower = 3, .sigma_upper = 3, .offset_type = CLRS_U32},
         {PITCHED, [MASK] = INTERLEAVED, [COUNTS_OUT] = PACKED, [CLIPPED_OUT] = AS_INPUT},
         .ragged = BY_LENGTHS},
        {CLRS_RANK,
         {.type = CLRS_F32, .length = 5, .result_type = CLRS_F32, .offset_type = CLRS_I64, .longest = 9},
         {PACKED, AS_INPUT, [MASK] = PACKED, [COUNTS_OUT] = PACKED},
         BY_ENDS,
         .counts_skipped = true},
    };
    rng r = {1};
    for (size_t i = 0; i < COUNT_OF(kinds) * JOBS_PER_KIND; i++) {
        host_job h = draw_job(&r, &kinds[i / JOBS_PER_KIND]);
        assert_true(host_trial(&the, &h, stderr));
        host_job_free(&h);
    }
}

/* The window is lopsided along the axis that is cut, and with few slices reaches past both ends. */
static void every_border_is_kept_across_chunks(void **state)
{
    (void)state;
    static const size_t slices[] = {1, 2, 7, 60};
    for (clrs_border border = 0; border <= CLRS_BORDER_SHRINK; border++)
        for (ptrdiff_t origin = -2; origin <= 2; origin += 4)
            for (size_t i = 0; i < 2 * COUNT_OF(slices); i++) {
                const clrs_grid mask = {.buffer = i % 2 ? SOME_BUFFER : NULL};
                host_filter f = host_filter_of(
                    CLRS_FILTER_JOB(.type = CLRS_I32, .axes = 2, .shape = {slices[i / 2], 20}, .window = {5, 1},
                                    .origin = {origin}, .border = border, .mask = mask, .mask_out = mask));
                for (size_t at = 0; mask.buffer && at < filter_elements(&f.job); at++)
                    host_filter_buffer(&f, MASK_GRID)->before[at] &= 1;
                assert_true(host_filter_trial(&the, &f, stderr));
                host_job_free(&f.memory);
            }
}

int main(int argc, char **argv)
{
    first_recipe = argc > 3 ? strtoul(argv[2], NULL, 10) : 0;
    recipes = argc > 3 ? strtoul(argv[3], NULL, 10) : fixture_is_thorough() ? THOROUGH_RECIPES : RECIPES;
    only_filters = argc > 4;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(drawn_jobs_match_the_reference),
        cmocka_unit_test(every_kind_of_batch_matches_the_reference),
        cmocka_unit_test(every_border_is_kept_across_chunks),
    };
    return RUN_TESTS(tests, argc, argv);
}
