/* Robust statistics: drawn jobs, known answers, and keys that are hard on arithmetic. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/api/handle.h"
#include "test/lib/fixture.h"
#include "test/support/draw.h"
#include "test/support/hard_keys.h"
#include "test/support/robust.h"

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

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(drawn_jobs_match_the_reference),
    };
    return RUN_TESTS(tests, argc, argv);
}
