/* That jobs of any size have plans within bounds, and need no program that clrs_prepare missed. This only plans, so it
 * can try jobs larger than any memory. The planners' own assertions check the lengths of a plan's lists. */
#include "lib/base/arithmetic.h"
#include "lib/job/task.h"
#include "lib/plan/catalog.h"
#include "lib/plan/families.h"
#include "lib/plan/filter/filter.h"
#include "test/lib/fixture.h"
#include "test/lib/planning.h"

enum { JOBS = 100000, FILTERS = 1000 };

/* Up to 2^bits - 1, as often small as large, and often just below a power of two. */
static size_t draw_size(rng *r, unsigned bits)
{
    const size_t most = ((size_t)2 << rng_below(r, bits)) - 1;
    return rng_one_in(r, 4) ? most : rng_between(r, most / 2 + 1, most);
}

static clrs_profile draw_profile(rng *r)
{
    if (rng_one_in(r, 5)) {
        clrs_profile builtin = clrs_catalog_profile(16U << rng_below(r, 3), (unsigned)draw_size(r, 9));
        builtin.shares_programs = true;
        return builtin;
    }
    const bool is_cpu = rng_one_in(r, 4), is_nvidia = !is_cpu && rng_one_in(r, 2);
    return clrs_profile_of(&(clrs_device_facts){
        .is_cpu = is_cpu,
        .vendor_id = is_nvidia          ? CLRS_VENDOR_NVIDIA
                     : rng_one_in(r, 2) ? CLRS_VENDOR_AMD
                                        : CLRS_VENDOR_INTEL,
        .platform_name = is_nvidia ? "NVIDIA CUDA" : "another",
        .compute_capability = is_nvidia ? (uint32_t)rng_between(r, 6, 9) : 0,
        .compute_units = (uint32_t)draw_size(r, 9),
        .int_lanes = 4U << rng_below(r, 3),
        .max_group = (size_t)64 << rng_below(r, 5),
        .local_bytes = is_cpu ? (size_t)32 << 10 << rng_below(r, 7) : rng_between(r, 1, 4) << 14,
        .has_local_memory = !is_cpu,
        .parameter_bytes = 1024,
        .buffer_bytes = (uint64_t)1 << rng_between(r, 27, SIZE_MAX > UINT32_MAX ? 36 : 30),
        .has_int64 = true,
        .has_doubles = true,
    });
}

/* Gives the operands that offsets cut up so many keys. Returns the bytes in all, or 0 if one fits no buffer. */
static size_t size_operands(clrs_task *task, size_t keys, const clrs_profile *profile)
{
    size_t total = 0;
    for (clrs_operand *operand = task->operands; operand < task->operands + CLRS_ROLES; operand++) {
        if (operand->at_offsets)
            operand->axes[CLRS_ELEMENT_AXIS].count = keys;
        size_t bytes = operand->item_size;
        for (unsigned axis = 0; axis < operand->axis_count; axis++)
            bytes = clrs_saturated_product(bytes, operand->axes[axis].stride ? operand->axes[axis].count : 1);
        if (bytes > profile->buffer_bytes || bytes > SIZE_MAX / 1024)
            return 0;
        total += operand->buffer_size = bytes;
    }
    return total;
}

/* Says what is wrong with the plan of a task whose operands have so many bytes, or returns NULL. `for_any_count` is the
 * task that clrs_prepare was given. */
static const char *find_fault(clrs_planner *planner, const void *task, const void *for_any_count, size_t bytes,
                              const clrs_profile *profile)
{
    enum { TIMES_THE_JOB = 32, FOR_ANY_JOB = 256 << 20, FOR_A_UNIT = 1 << 20 };
    const uint64_t most_scratch =
        (uint64_t)TIMES_THE_JOB * bytes + FOR_ANY_JOB + (uint64_t)FOR_A_UNIT * profile->compute_units;
    static clrs_plan plan, ahead;
    clrs_start_plan(&plan, false);
    const clrs_status status = planner(task, profile, &plan);
    clrs_release_plan(&plan);
    if (status != CLRS_OK)
        return status == CLRS_UNSUPPORTED && most_scratch > profile->buffer_bytes ? NULL : clrs_last_error();

    uint64_t scratch = 0;
    for (unsigned i = 0; i < plan.scratch_count; i++)
        scratch += plan.scratch_sizes[i];
    if (scratch > most_scratch)
        return "it takes too much scratch memory";
    for (unsigned i = 0; i < plan.pass_count; i++)
        if (plan.passes[i].groups > INT32_MAX)
            return "it has more work-groups than CUDA can launch";
    if (profile->has_catalog)
        return NULL;

    clrs_start_plan(&ahead, true);
    assert_int_equal(planner(for_any_count, profile, &ahead), CLRS_OK);
    clrs_release_plan(&ahead);
    for (unsigned i = 0; i < plan.variant_count; i++)
        if (!has_variant(&ahead, &plan.variants[i]))
            return "it needs a variant that was not prepared";
    return NULL;
}

static clrs_job draw_job_of_any_size(rng *r, const recipe *what)
{
    clrs_job job = job_of(what);
    job.group_size = what->grouped ? draw_size(r, 6) : 0;
    job.count = clrs_larger(job.group_size, 1) * draw_size(r, rng_one_in(r, 2) ? 8 : 25);
    if (!job.network && rng_one_in(r, 2))
        job.length = clrs_larger(job.length, draw_size(r, 31));
    if (job.rounds)
        job.rounds = (uint32_t)draw_size(r, 5);
    if (job.groups)
        job.groups = clrs_smaller(rng_one_in(r, 2) ? draw_size(r, 31) : job.groups, UINT32_MAX / job.count);
    if (what->operation == CLRS_SELECT && job.length && rng_one_in(r, 2)) {
        job.k = clrs_smaller(draw_size(r, 31), job.length);
        job.rank = rng_one_in(r, 2) ? 0 : job.length - job.k;
    }
    return job;
}

static void jobs_of_any_size(void **state)
{
    (void)state;
    rng r = {1};
    for (size_t i = 0; i < JOBS; i++) {
        const recipe what = draw_recipe(&r, false);
        const clrs_profile profile = draw_profile(&r);
        clrs_job job = draw_job_of_any_size(&r, &what);
        clrs_task task, prepared;
        if (clrs_make_task(what.operation, &job, false, &task) != CLRS_OK || task.is_empty)
            continue;
        job.count = rng_one_in(&r, 2) ? 0 : clrs_larger(job.group_size, 1) * 1000;
        assert_int_equal(clrs_make_task(what.operation, &job, true, &prepared), CLRS_OK);
        const size_t bytes = size_operands(&task, draw_size(&r, 31), &profile);
        const char *const fault = bytes ? find_fault(clrs_plan_task, &task, &prepared, bytes, &profile) : NULL;
        if (fault)
            fail_msg("job %zu, %s of %zu arrays of %zu %s: %s", i, operation_name(what.operation), task.job.count,
                     job.length, key_name(job.type), fault);
    }
}

/* Its windows are too large for a min/max graph, which would take long to find. */
static clrs_filter_job draw_filter_of_any_size(rng *r)
{
    clrs_filter_job job = *CLRS_FILTER_JOB(.type = (clrs_type)rng_between(r, CLRS_I8, CLRS_F64),
                                           .axes = rng_between(r, 1, CLRS_MAX_AXES));
    size_t keys = 1;
    for (size_t i = 0; i < job.axes; i++) {
        job.shape[i] = draw_size(r, 32 / (unsigned)job.axes);
        job.window[i] = clrs_smaller(draw_size(r, 20 / (unsigned)job.axes + 2), CLRS_MAX_WINDOW / keys);
        keys *= job.window[i];
    }
    job.window[rng_below(r, job.axes)] *= clrs_divide_up(256, keys);
    job.has_rank = rng_one_in(r, 3);
    job.has_quantile = !job.has_rank && rng_one_in(r, 2);
    job.rank = job.has_rank ? rng_below(r, 2) * keys / 2 : 0;
    job.quantile = job.has_quantile ? (double)rng_below(r, 3) / 2 : 0;
    job.mask.buffer = !job.has_rank && rng_one_in(r, 3) ? ANY.buffer : NULL;
    return job;
}

static void filters_of_any_size(void **state)
{
    (void)state;
    rng r = {2};
    for (size_t i = 0; i < FILTERS; i++) {
        const clrs_profile profile = draw_profile(&r);
        const clrs_filter_job job = draw_filter_of_any_size(&r);
        clrs_filter_task task;
        assert_int_equal(clrs_make_filter_task(&job, true, &task), CLRS_OK);
        uint64_t bytes = key_size(job.type);
        for (size_t axis = 0; axis < job.axes; axis++)
            bytes *= job.shape[axis];
        if (bytes > profile.buffer_bytes)
            continue;
        const char *const fault = find_fault(clrs_plan_filter, &task, &task, (size_t)bytes, &profile);
        if (fault)
            fail_msg("filter %zu, of %s with %zu keys: %s", i, key_name(job.type), task.keys, fault);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jobs_of_any_size),
        cmocka_unit_test(filters_of_any_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
