/* That the built-in device has a kernel for every job. This only plans, so it can try very many. */
#include <stdlib.h>
#include <string.h>

#include "lib/plan/catalog.h"
#include "lib/plan/filter/filter.h"
#include "test/lib/fixture.h"
#include "test/lib/planning.h"
#include "test/support/draw_filter.h"

enum { JOBS = 60000, FILTERS = 10000, MOST_VARIANTS = 400 };

typedef struct catalog {
    clrs_profile profile;
    size_t count;
    clrs_variant *variants;
    bool is_used[MOST_VARIANTS];
} catalog;

/* The build lists the variants for one core. */
static catalog catalog_for(unsigned vector_bytes)
{
    catalog made = {.profile = clrs_catalog_profile(vector_bytes, 1)};
    made.count = clrs_list_catalog(&made.profile, &made.variants);
    if (!made.variants || made.count > MOST_VARIANTS)
        die("the catalog has %zu variants", made.count);
    return made;
}

/* Releases the plan. */
static bool has_variants_of(catalog *in, clrs_plan *plan)
{
    unsigned found = 0;
    for (const clrs_variant *wanted = plan->variants; wanted < plan->variants + plan->variant_count; wanted++)
        for (size_t i = 0; i < in->count; i++)
            if (in->variants[i].kernel == wanted->kernel &&
                memcmp(in->variants[i].constants, wanted->constants, sizeof wanted->constants) == 0)
                in->is_used[i] = ++found;
    clrs_release_plan(plan);
    return found == plan->variant_count;
}

static bool has_job(catalog *in, clrs_operation operation, const clrs_job *job)
{
    clrs_plan plan;
    plan_job(operation, job, &in->profile, false, &plan);
    return has_variants_of(in, &plan);
}

static bool has_filter(catalog *in, const clrs_filter_job *job)
{
    clrs_filter_task task;
    clrs_plan plan;
    clrs_start_plan(&plan, false);
    if (clrs_make_filter_task(job, true, &task) != CLRS_OK ||
        (!task.is_empty && clrs_plan_filter(&task, &in->profile, &plan) != CLRS_OK))
        fail_msg("%s", clrs_last_error());
    return has_variants_of(in, &plan);
}

static void draw_jobs(catalog *in, rng *r)
{
    static const size_t counts[] = {1, 3, 4, 63, 64, 1000, 1 << 20};
    for (size_t i = 0; i < JOBS; i++) {
        const recipe what = i % 8
                                ? draw_recipe(r, false)
                                : draw_recipe_of(r, (clrs_operation)rng_between(r, CLRS_SIGMA_CLIP, CLRS_MODE), false);
        clrs_job job = job_of(&what);
        job.count = counts[rng_below(r, COUNT_OF(counts))];
        if (!job.network && rng_one_in(r, 10))
            job.length += (size_t)1 << rng_between(r, 10, 30);
        if (what.ragged < BY_OFFSETS && what.operation == CLRS_MEDIAN && rng_one_in(r, 4))
            job.keys = clrs_strided(ANY.buffer, 0, 1, 1);
        in->profile.compute_units = 1U << rng_below(r, 8);
        if (!has_job(in, what.operation, &job))
            fail_msg("job %zu: %s of %s, length %zu", i, operation_name(what.operation), key_name(job.type),
                     job.length);
    }
}

static void draw_filters(catalog *in, rng *r)
{
    static filter_recipe what;
    for (size_t i = 0; i < FILTERS; i++) {
        draw_filter_recipe(r, false, &what);
        what.job.footprint = what.has_footprint ? what.footprint : NULL;
        in->profile.compute_units = 1U << rng_below(r, 8);
        if (!has_filter(in, &what.job))
            fail_msg("filter %zu, of %s", i, key_name(what.job.type));
    }
    /* Too few of those are large rectangles of bytes, or convert their least keys. */
    static const clrs_type result_types[] = {0, CLRS_F32, CLRS_F64};
    for (clrs_type type = CLRS_I8; type <= CLRS_U64; type++)
        for (size_t i = 0; i < 2 * COUNT_OF(result_types); i++)
            assert_true(
                has_filter(in, CLRS_FILTER_JOB(.type = type, .result_type = result_types[i / 2], .axes = 2,
                                               .shape = {500, 500}, .window = {30, 30}, .has_quantile = i % 2)));
    assert_true(has_filter(in, CLRS_FILTER_JOB(.type = CLRS_F32, .axes = 1, .shape = {1 << 24}, .window = {1 << 20})));
    assert_true(
        has_filter(in, CLRS_FILTER_JOB(.type = CLRS_U8, .axes = 2, .shape = {5000, 5000}, .window = {999, 999})));
}

/* These have exact lengths, and options for all that makes a key absent. */
static void plan_short_stacks(catalog *in)
{
    static const double nodata = -9999;
    for (clrs_type type = CLRS_F32; type <= CLRS_F64; type++)
        for (size_t frames = 2; frames <= 9; frames++) {
            clrs_job job = *CLRS_JOB(.type = type, .length = frames, .count = 777, .keys = clrs_interleaved(ANY.buffer),
                                     .keys_out = ANY, .nodata = &nodata, .skip_nan = frames % 2);
            assert_true(has_job(in, CLRS_MEDIAN, &job));
            job.nodata = NULL, job.mask = job.keys, job.counts_out = ANY;
            assert_true(has_job(in, CLRS_MEDIAN, &job));
        }
}

static void general_variants_take_every_job(void **state)
{
    (void)state;
    for (unsigned vector_bytes = 16; vector_bytes <= 64; vector_bytes *= 2) {
        catalog all = catalog_for(vector_bytes);
        rng r = {vector_bytes};
        plan_short_stacks(&all);
        all.profile.shares_programs = true;
        draw_jobs(&all, &r);
        draw_filters(&all, &r);
        for (size_t i = 0; i < all.count; i++)
            if (all.variants[i].base.is_general && !all.is_used[i])
                fail_msg("no job needs variant %zu, of %s", i, all.variants[i].kernel->file);
        free(all.variants);
    }
}

/* They would be right without those, and only the benchmark would notice. */
static void common_jobs_of_any_size_have_exact_variants(void **state)
{
    (void)state;
    catalog all = catalog_for(32);
    all.profile.compute_units = 6;
    assert_true(has_job(&all, CLRS_SORT, CLRS_JOB(.type = CLRS_F32, .length = 9, .count = 777, .keys = ANY)));
    assert_false(has_job(&all, CLRS_SORT, CLRS_JOB(.type = CLRS_BF16, .length = 9, .count = 777, .keys = ANY)));
    for (size_t side = 10; side < 10000; side *= 3) {
        assert_true(has_filter(&all, CLRS_FILTER_JOB(.type = CLRS_U8, .axes = 2, .shape = {side, 2 * side + 1},
                                                     .window = {3, 3}, .border = CLRS_BORDER_NEAREST)));
        assert_true(has_filter(&all, CLRS_FILTER_JOB(.type = CLRS_F32, .axes = 3, .shape = {5, side, side},
                                                     .window = {1, 7, 7}, .has_rank = true, .rank = 24)));
    }
    free(all.variants);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(general_variants_take_every_job),
        cmocka_unit_test(common_jobs_of_any_size_have_exact_variants),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
