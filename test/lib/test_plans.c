/* What planning and source generation make of jobs, with no program built: profiles, the number of variants, and that
 * the sources compile cleanly. argv[2], if given, is clang. */
#include <stdlib.h>
#include <string.h>

#include "clsrc/embedded.h"
#include "lib/job/task.h"
#include "lib/plan/families.h"
#include "lib/plan/filter/filter.h"
#include "lib/program/source.h"
#include "test/lib/clang.h"
#include "test/lib/fixture.h"
#include "test/lib/planning.h"
#include "test/support/draw_filter.h"

static const char *clang;

static const clrs_device_facts h100 = {
    .is_cpu = false,
    .vendor_id = CLRS_VENDOR_NVIDIA,
    .platform_name = "NVIDIA CUDA",
    .compute_capability = 9,
    .compute_units = 132,
    .int_lanes = 1,
    .max_group = 1024,
    .local_bytes = 48 << 10,
    .has_local_memory = true,
    .parameter_bytes = 4352,
    .buffer_bytes = (cl_ulong)20 << 30,
    .has_int64 = true,
    .has_doubles = true,
};

/* The same with some fields changed. */
#define PROFILE_WITH(profile, ...)                                                                                     \
    do {                                                                                                               \
        clrs_device_facts facts = h100;                                                                                \
        __VA_ARGS__;                                                                                                   \
        (profile) = clrs_profile_of(&facts);                                                                           \
    } while (0)

static clrs_profile cpu_profile(void)
{
    clrs_profile profile;
    PROFILE_WITH(profile, facts.is_cpu = true, facts.platform_name = "Portable Computing Language",
                 facts.compute_capability = 0, facts.int_lanes = 16, facts.local_bytes = 1 << 20);
    return profile;
}

static void a_profile_follows_the_type_the_limits_and_the_vendor(void **state)
{
    (void)state;
    const clrs_profile nvidia = clrs_profile_of(&h100);
    clrs_profile other;
    assert_true(nvidia.target == CLRS_GPU && nvidia.ptx_capability == 9 && nvidia.compares_pairs &&
                nvidia.local_bytes == 48 << 10);
    assert_true(cpu_profile().target == CLRS_CPU && cpu_profile().vector_bytes == 64 &&
                cpu_profile().local_bytes == 1 << 20);

    PROFILE_WITH(other, facts.platform_name = "Portable Computing Language");
    assert_int_equal(other.ptx_capability, 0);
    PROFILE_WITH(other, facts.compute_capability = 8);
    assert_true(other.ptx_capability == 8 && other.groups_can_wait && !other.compares_pairs);
    PROFILE_WITH(other, facts.compute_capability = 6);
    assert_int_equal(other.ptx_capability, 0);
    PROFILE_WITH(other, facts.vendor_id = CLRS_VENDOR_AMD);
    assert_true(other.local_bytes == 32 << 10 && other.register_bytes < nvidia.register_bytes);
    PROFILE_WITH(other, facts.vendor_id = CLRS_VENDOR_INTEL, facts.local_bytes = 16 << 10);
    assert_true(other.local_bytes == (16 << 10) - 512 && other.register_bytes == 256);
    PROFILE_WITH(other, facts.is_cpu = true, facts.platform_name = "rusticl");
    assert_int_equal(other.register_bytes, 128);
    assert_int_equal(other.target, CLRS_GPU);
    PROFILE_WITH(other, facts.has_local_memory = false);
    assert_true(nvidia.has_local_memory && !other.has_local_memory);
    PROFILE_WITH(other, facts.parameter_bytes = 256);
    assert_true(clrs_index_size(&nvidia) == 8 && clrs_index_size(&other) == 4);
}

/* The programs that small jobs of every length from 1 to 300 need. A selection's ranks change with the length. */
static size_t count_shared_programs(clrs_operation operation, clrs_type type, bool has_lengths, clrs_profile profile)
{
    static const double third = 1.0 / 3;
    static variant_set set;
    set.count = 0;
    profile.shares_programs = true;
    for (size_t length = 1; length <= 300; length++) {
        clrs_job job = *CLRS_JOB(.type = type, .length = length, .count = 50, .keys = ANY, .keys_out = ANY);
        if (operation == CLRS_ARGSORT || operation == CLRS_SELECT)
            job.indices_out = ANY;
        if (operation == CLRS_SELECT)
            job.k = length / 3 + 1, job.rank = length % 2 * length / 2;
        if (operation == CLRS_QUANTILE)
            job.k = 1, job.quantiles = &third;
        if (has_lengths)
            job.lengths = ANY, job.offset_type = CLRS_U32;
        clrs_plan plan;
        plan_job(operation, &job, &profile, false, &plan);
        for (unsigned i = 0; i < plan.variant_count; i++)
            add_variant(&set, &plan.variants[i]);
        clrs_release_plan(&plan);
    }
    return set.count;
}

static void small_jobs_of_any_operation_and_type_share_a_dozen_programs(void **state)
{
    (void)state;
    const clrs_profile profiles[] = {clrs_profile_of(&h100), cpu_profile()};
    for (size_t i = 0; i < 2 * COUNT_OF(profiles); i++)
        for (clrs_operation operation = CLRS_SORT; operation <= CLRS_QUANTILE; operation++)
            for (clrs_type type = CLRS_I8; type <= CLRS_F64; type++) {
                const size_t programs = count_shared_programs(operation, type, i % 2, profiles[i / 2]);
                if (programs > 12)
                    fail_msg("%s of %s in shape %d needs %zu", operation_name(operation), key_name(type),
                             profiles[i / 2].target, programs);
            }
}

static void a_named_network_runs_even_in_a_small_job(void **state)
{
    (void)state;
    clrs_profile profile = clrs_profile_of(&h100);
    profile.shares_programs = true;
    clrs_plan plan;
    plan_job(CLRS_SORT,
             CLRS_JOB(.type = CLRS_F32, .length = 11, .count = 1, .keys = ANY, .network = CLRS_NETWORK_BUBBLE),
             &profile, false, &plan);
    unsigned comparators = 0;
    free(clrs_source(&plan.variants[0], NULL, &comparators));
    assert_int_equal(comparators, 11 * 10 / 2);
    clrs_release_plan(&plan);
}

static void an_operation_that_no_family_knows_is_refused(void **state)
{
    (void)state;
    enum { UNKNOWN = 31 };
    const clrs_profile profiles[] = {clrs_profile_of(&h100), cpu_profile()};
    for (size_t i = 0; i < 2 * COUNT_OF(profiles); i++) {
        const clrs_job *const job =
            CLRS_JOB(.type = CLRS_F32, .length = i % 2 ? 9 : 9000, .count = 50, .keys = ANY, .keys_out = ANY);
        clrs_task task;
        assert_int_equal(clrs_make_task(CLRS_MEDIAN, job, false, &task), CLRS_OK);
        task.operation = UNKNOWN;
        clrs_plan plan;
        clrs_start_plan(&plan, false);
        assert_int_equal(clrs_plan_task(&task, &profiles[i / 2], &plan), CLRS_UNSUPPORTED);
        assert_int_equal(plan.pass_count, 0);
        clrs_release_plan(&plan);
    }
}

static void every_job_fits_the_embedded_profiles_arguments(void **state)
{
    (void)state;
    clrs_profile profiles[] = {clrs_profile_of(&h100), cpu_profile()};
    rng r = {5};
    for (unsigned i = 0; i < 4000; i++) {
        const recipe what = draw_recipe(&r, false);
        const clrs_job job = job_of(&what);
        clrs_profile *const profile = &profiles[i % 2];
        profile->parameter_bytes = 256;
        clrs_plan plan;
        plan_job(what.operation, &job, profile, false, &plan);
        assert_int_equal(clrs_check_parameters(&plan, profile), CLRS_OK);
        profile->parameter_bytes = 32;
        assert_int_equal(clrs_check_parameters(&plan, profile), plan.pass_count ? CLRS_UNSUPPORTED : CLRS_OK);
        clrs_release_plan(&plan);
    }
}

/* No test runs the kernels that have inline PTX, and a misspelt constant in an #if is silently 0 on any driver. */
static void programs_compile_with_no_undefined_constant(void **state)
{
    (void)state;
    if (!clang)
        skip();
    static variant_set set;
    const clrs_profile profiles[] = {clrs_profile_of(&h100), cpu_profile()};
    bool has_ptx = false;
    rng r = {4};
    for (unsigned i = 0; set.count < (fixture_is_thorough() ? 380 : 60); i++) {
        recipe what = draw_recipe(&r, false);
        if (i == 0)
            what = (recipe){CLRS_SORT, *CLRS_JOB(.type = CLRS_F32, .length = 9), .views = {INTERLEAVED}};
        const clrs_job job = job_of(&what);
        clrs_plan plan;
        plan_job(what.operation, &job, &profiles[i % 2], true, &plan);
        for (unsigned v = 0; v < plan.variant_count; v++) {
            unsigned comparators;
            char *const source =
                add_variant(&set, &plan.variants[v]) ? clrs_source(&plan.variants[v], NULL, &comparators) : NULL;
            FILE *const output =
                source
                    ? clang_compile(clang, i == 0 ? "-S -o - " UNDEFINED_IS_ERROR : "-fsyntax-only " UNDEFINED_IS_ERROR,
                                    source, 0)
                    : NULL;
            if (output) {
                has_ptx = has_ptx || count_lines_with(output, "ld.global.L2::256B") > 0;
                fclose(output);
            }
            free(source);
        }
        clrs_release_plan(&plan);
    }
    assert_true(has_ptx);
}

static void filters_compile_with_no_undefined_constant(void **state)
{
    (void)state;
    if (!clang)
        skip();
    const clrs_profile profiles[] = {clrs_profile_of(&h100), cpu_profile()};
    bool has_ptx = false;
    rng r = {4};
    for (unsigned i = 0; i < (fixture_is_thorough() ? 200 : 16); i++) {
        filter_recipe what;
        draw_filter_recipe(&r, false, &what);
        if (i < 4)
            what.job = *CLRS_FILTER_JOB(.type = CLRS_U8, .axes = 2, .shape = {99, 99}, .window = {i < 2 ? 3 : 99, 9});
        clrs_filter_task task;
        clrs_plan plan;
        unsigned comparators;
        clrs_start_plan(&plan, true);
        assert_int_equal(clrs_make_filter_task(&what.job, true, &task), CLRS_OK);
        assert_int_equal(clrs_plan_filter(&task, &profiles[i % 2], &plan), CLRS_OK);
        char *const source = clrs_source(&plan.variants[0], NULL, &comparators);
        FILE *const output = clang_compile(
            clang, i == 0 ? "-S -o - " UNDEFINED_IS_ERROR : "-fsyntax-only " UNDEFINED_IS_ERROR, source, 0);
        has_ptx = has_ptx || count_lines_with(output, "min.u16x2") > 0;
        fclose(output);
        free(source);
        clrs_release_plan(&plan);
    }
    assert_true(has_ptx);
}

/* The bytes in all the kernel's `.shared .align N .b8 name[SIZE];`. */
static size_t local_bytes_of(const clrs_variant *variant)
{
    unsigned comparators;
    char *const source = clrs_source(variant, NULL, &comparators), line[1024];
    FILE *const ptx = clang_compile(clang, "-O0 -w -S -o -", source, 0);
    size_t bytes = 0;
    for (rewind(ptx); fgets(line, sizeof line, ptx);)
        if (strstr(line, ".shared .align") && strchr(line, '['))
            bytes += strtoul(strchr(line, '[') + 1, NULL, 10);
    fclose(ptx);
    free(source);
    return bytes;
}

static void filters_leave_the_driver_some_local_memory(void **state)
{
    (void)state;
    if (!clang)
        skip();
    clrs_profile profile;
    PROFILE_WITH(profile, facts.vendor_id = 0, facts.compute_capability = 0, facts.local_bytes = 32 << 10);
    for (size_t side = 21; side <= 81; side += 20) {
        const clrs_filter_job *const job =
            CLRS_FILTER_JOB(.type = CLRS_F32, .axes = 2, .shape = {2000, 2000}, .window = {side, side});
        clrs_filter_task task;
        clrs_plan plan;
        clrs_start_plan(&plan, true);
        assert_int_equal(clrs_make_filter_task(job, true, &task), CLRS_OK);
        assert_int_equal(clrs_plan_filter(&task, &profile, &plan), CLRS_OK);
        assert_in_range(local_bytes_of(&plan.variants[0]), side <= 41 ? 16 << 10 : 0, 31 << 10);
        clrs_release_plan(&plan);
    }
}

static void a_build_log_names_the_file_and_the_line(void **state)
{
    (void)state;
    if (!clang)
        skip();
    const clrs_profile profile = clrs_profile_of(&h100);
    clrs_plan plan;
    plan_job(CLRS_SORT, CLRS_JOB(.type = CLRS_F32, .length = 9, .keys = ANY), &profile, true, &plan);
    unsigned comparators;
    char *const source = clrs_source(&plan.variants[0], NULL, &comparators);
    clrs_release_plan(&plan);

    /* The fault comes after some includes, in a file that is itself included. */
    static const char file[] = "clsrc/sort/gpu/short/sort.cl", call[] = "= keys_load(";
    const char *text = "";
    for (size_t i = 0; i < CLRS_KERNEL_FILES; i++)
        text = strcmp(clrs_kernel_files[i].name, file) == 0 ? clrs_kernel_files[i].text : text;
    unsigned line = 1;
    for (const char *end = strstr(text, call); text < end; text++)
        line += *text == '\n';
    char place[64];
    snprintf(place, sizeof place, "%s:%u:", file, line);

    strstr(source, call)[2] = '@';
    FILE *const log = clang_compile(clang, "-fsyntax-only", source, 1);
    assert_true(count_lines_with(log, place) > 0);
    fclose(log);
    free(source);
}

int main(int argc, char **argv)
{
    clang = argc > 2 ? argv[2] : NULL;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_profile_follows_the_type_the_limits_and_the_vendor),
        cmocka_unit_test(small_jobs_of_any_operation_and_type_share_a_dozen_programs),
        cmocka_unit_test(a_named_network_runs_even_in_a_small_job),
        cmocka_unit_test(an_operation_that_no_family_knows_is_refused),
        cmocka_unit_test(every_job_fits_the_embedded_profiles_arguments),
        cmocka_unit_test(programs_compile_with_no_undefined_constant),
        cmocka_unit_test(filters_compile_with_no_undefined_constant),
        cmocka_unit_test(filters_leave_the_driver_some_local_memory),
        cmocka_unit_test(a_build_log_names_the_file_and_the_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
