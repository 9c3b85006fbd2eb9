/* The ways through a GPU's filter kernels that drawn jobs seldom take. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "clsrc/filter/gpu/buckets/parameters.h"
#include "lib/api/handle.h"
#include "lib/plan/filter/filter.h"
#include "test/lib/fixture.h"
#include "test/support/host_filter.h"

#define FILTER(...) CLRS_FILTER_JOB(__VA_ARGS__)

/* Small groups are quick to run on a CPU, and make small patches. */
static clrs_profile pretend(size_t local_bytes)
{
    clrs_profile profile = rig_shape(&the, SHAPE_GPU);
    profile.max_group = 32;
    profile.compute_units = 1;
    profile.local_bytes = local_bytes;
    rig_pretend(&the, profile);
    return profile;
}

static void plan_filter(const clrs_filter_job *job, const clrs_profile *profile, const char *file, clrs_plan *plan)
{
    clrs_filter_task task;
    clrs_start_plan(plan, false);
    assert_int_equal(clrs_make_filter_task(job, true, &task), CLRS_OK);
    assert_int_equal(clrs_plan_filter(&task, profile, plan), CLRS_OK);
    assert_non_null(strstr(plan->variants[0].kernel->file, file));
}

static void set_key(host_filter *f, size_t element, double value)
{
    key_store(f->job.type, host_filter_buffer(f, KEYS)->before + filter_locate(&f->job, KEYS, element),
              key_from(f->job.type, value));
}

static void run_and_free(host_filter *f)
{
    assert_true(host_filter_run(&the, f, stderr));
    host_job_free(&f->memory);
}

/* A slope has results in most buckets, which take several batches. A batch is in scratch with little local memory. */
static void a_disc_is_right_on_slopes_steps_and_plains(void **state)
{
    (void)state;
    enum { SIDE = 19, WIDTH = 150, HEIGHT = 90, KINDS = 4 };
    static const size_t local_sizes[] = {48 << 10, 1 << 10};
    unsigned char disc[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++)
        disc[i] = hypot(i % SIDE - (SIDE - 1) / 2.0, floor((double)i / SIDE) - (SIDE - 1) / 2.0) < SIDE / 2.0;
    for (size_t run = 0; run < KINDS * COUNT_OF(local_sizes); run++) {
        pretend(local_sizes[run / KINDS]);
        host_filter f = host_filter_of(
            FILTER(.type = CLRS_U16, .axes = 2, .shape = {HEIGHT, WIDTH}, .window = {SIDE, SIDE}, .footprint = disc));
        for (size_t i = 0; i < (size_t)WIDTH * HEIGHT; i++) {
            const size_t kinds[KINDS] = {i, i % WIDTH / 7, i * i % 7 < 2 ? UINT16_MAX : 0, UINT16_MAX};
            set_key(&f, i, (double)kinds[run % KINDS]);
        }
        run_and_free(&f);
    }
}

/* Every pixel of the first sample is less than all the others, so those share one bucket. */
static void a_misleading_sample_is_taken_again(void **state)
{
    (void)state;
    enum { LENGTH = 4000, WINDOW = 3001, MOST_SAMPLES = 128 * SAMPLES_A_BUCKET };
    const clrs_profile profile = pretend(48 << 10);
    const clrs_filter_job *const job =
        FILTER(.type = CLRS_I32, .axes = 1, .shape = {LENGTH}, .window = {WINDOW}, .origin = {-(WINDOW / 2)});
    clrs_plan plan;
    plan_filter(job, &profile, "buckets.cl", &plan);
    const unsigned pixels = ((const bucket_layout *)plan.table)->patch.pixel_count;
    clrs_release_plan(&plan);
    assert_in_range(pixels, LENGTH, 2 * LENGTH);

    host_filter f = host_filter_of(job);
    for (size_t i = 0; i < LENGTH; i++)
        set_key(&f, i, (double)(i * 7919 % LENGTH));
    for (unsigned i = 0; i < MOST_SAMPLES; i++) {
        const unsigned pixel = sampled_pixel(i, pixels);
        set_key(&f, pixel < LENGTH ? pixel : 2 * LENGTH - 1 - pixel, -1);
    }
    run_and_free(&f);
}

static void a_thin_window_slides_end_to_end(void **state)
{
    (void)state;
    const clrs_profile profile = pretend(48 << 10);
    const clrs_filter_job *const job = FILTER(.type = CLRS_I16, .axes = 2, .shape = {5, 1500}, .window = {2, 900});
    clrs_plan plan;
    plan_filter(job, &profile, "buckets.cl", &plan);
    assert_true(((const bucket_layout *)plan.table)->is_end_to_end);
    clrs_release_plan(&plan);
    host_filter f = host_filter_of(job);
    run_and_free(&f);
}

static void boxes_give_their_least_and_greatest_keys(void **state)
{
    (void)state;
    const clrs_profile profile = pretend(16 << 10);
    clrs_filter_job jobs[] = {
        *FILTER(.type = CLRS_F32, .axes = 2, .shape = {50, 150}, .window = {21, 14}, .border = CLRS_BORDER_CONSTANT),
        *FILTER(.type = CLRS_U8, .axes = 1, .shape = {3000}, .window = {300}, .origin = {70}),
        *FILTER(.type = CLRS_I16, .axes = 5, .shape = {4, 9, 11, 12, 2}, .window = {2, 5, 4, 7, 1}),
    };
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        jobs[i].has_rank = CL_TRUE;
        jobs[i].rank = i > 0 ? filter_box(&jobs[i]) - 1 : 0;
        clrs_plan plan;
        plan_filter(&jobs[i], &profile, "extreme.cl", &plan);
        clrs_release_plan(&plan);
        host_filter f = host_filter_of(&jobs[i]);
        run_and_free(&f);
    }
}

/* From left to right, windows need the usual ranks, then the spare ones, then graphs of their own, and then none. */
static void small_windows_are_right_with_any_share_of_missing_keys(void **state)
{
    (void)state;
    enum { WIDTH = 300, HEIGHT = 24, NODATA = 77 };
    const cl_ushort nodata = NODATA;
    const clrs_filter_job jobs[] = {
        *FILTER(.type = CLRS_F32, .axes = 2, .shape = {HEIGHT, WIDTH}, .window = {5, 5}, .skip_nan = CL_TRUE),
        *FILTER(.type = CLRS_U16, .axes = 2, .shape = {HEIGHT, WIDTH}, .window = {3, 4}, .nodata = &nodata,
                .border = CLRS_BORDER_SHRINK, .min_count = 3),
    };
    clrs_profile profile = pretend(48 << 10);
    profile.register_bytes = 256;
    profile.compares_pairs = true;
    rig_pretend(&the, profile);
    rng r = {1};
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        host_filter f = host_filter_of(&jobs[i]);
        for (size_t at = 0; at < (size_t)WIDTH * HEIGHT; at++) {
            const bool is_missing = rng_between(&r, 20, WIDTH - 20) < at % WIDTH;
            set_key(&f, at, !is_missing ? (double)rng_between(&r, 65400, UINT16_MAX) : jobs[i].nodata ? NODATA : NAN);
        }
        run_and_free(&f);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_disc_is_right_on_slopes_steps_and_plains),
        cmocka_unit_test(a_misleading_sample_is_taken_again),
        cmocka_unit_test(a_thin_window_slides_end_to_end),
        cmocka_unit_test(boxes_give_their_least_and_greatest_keys),
        cmocka_unit_test(small_windows_are_right_with_any_share_of_missing_keys),
    };
    return RUN_TESTS(tests, argc, argv);
}
