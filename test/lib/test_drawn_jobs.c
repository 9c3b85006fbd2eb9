/* The start of the series that clrs-bench --check runs. */
#include "test/lib/fixture.h"
#include "test/support/sweep.h"

enum { RECIPES = 16, THOROUGH_RECIPES = 300 };

static void drawn_jobs_match_the_reference(void **state)
{
    (void)state;
    const size_t recipes = fixture_is_thorough() ? THOROUGH_RECIPES : RECIPES;
    const sweep s = {.seed = fixture_shape(), .jobs = recipes * JOBS_PER_RECIPE, .shape = fixture_shape()};
    assert_int_equal(sweep_run(&the, &s, stderr), 0);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(drawn_jobs_match_the_reference)};
    return RUN_TESTS(tests, argc, argv);
}
