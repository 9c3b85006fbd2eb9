/* The GPU's kernels compile as CUDA C++, for every compute capability. No GPU is needed, only NVRTC: $CLRS_TEST_NVRTC
 * is the path of its library. Without that variable, what needs it is skipped. */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "clsrc/embedded.h"
#include "lib/plan/filter/filter.h"
#include "lib/program/source.h"
#include "test/lib/fixture.h"
#include "test/lib/planning.h"
#include "test/support/draw_filter.h"

static const unsigned capabilities[] = {75, 80, 86, 90, 100, 120};

static struct {
    int (*create)(void **program, const char *source, const char *name, int headers, void *texts, void *names);
    int (*compile)(void *program, int count, const char *const *options);
    int (*log_size)(void *program, size_t *size);
    int (*log)(void *program, char *log);
    int (*ptx_size)(void *program, size_t *size);
    int (*ptx)(void *program, char *ptx);
    int (*destroy)(void **program);
} nvrtc;

static void need_nvrtc(void)
{
    const char *const library_path = getenv("CLRS_TEST_NVRTC");
    if (!library_path)
        skip();
    void *const library = dlopen(library_path, RTLD_NOW);
    if (!library)
        fail_msg("%s", dlerror());
    void *const functions[] = {dlsym(library, "nvrtcCreateProgram"),     dlsym(library, "nvrtcCompileProgram"),
                               dlsym(library, "nvrtcGetProgramLogSize"), dlsym(library, "nvrtcGetProgramLog"),
                               dlsym(library, "nvrtcGetPTXSize"),        dlsym(library, "nvrtcGetPTX"),
                               dlsym(library, "nvrtcDestroyProgram")};
    memcpy(&nvrtc, functions, sizeof nvrtc);
}

/* Compiles to machine code. Returns the PTX, or the log of a failure, for the caller to free. */
static char *compile(const char *source, unsigned capability, bool must_succeed)
{
    char architecture[32];
    snprintf(architecture, sizeof architecture, "-arch=sm_%u", capability);
    const char *const options[] = {architecture, "-std=c++20", "-w"};
    void *program = NULL;
    size_t size = 0;
    assert_int_equal(nvrtc.create(&program, source, "clrs.cu", 0, NULL, NULL), 0);
    const bool has_succeeded = nvrtc.compile(program, COUNT_OF(options), options) == 0;
    (has_succeeded ? nvrtc.ptx_size : nvrtc.log_size)(program, &size);
    char *const text = must_calloc(size, 1);
    (has_succeeded ? nvrtc.ptx : nvrtc.log)(program, text);
    nvrtc.destroy(&program);
    if (has_succeeded != must_succeed) {
        fprintf(stderr, "%.3000s\n", text);
        fail_msg("for sm_%u: %.100s", capability, source);
    }
    return text;
}

static char *cuda_source(const clrs_variant *variant)
{
    unsigned comparators;
    char *const source = clrs_source(variant, CLRS_CUDA_PRELUDE, &comparators);
    assert_non_null(source);
    return source;
}

/* Returns whether the kernel keeps all its private variables in registers. */
static bool compile_variant(const clrs_variant *variant, unsigned capability)
{
    char *const source = cuda_source(variant), *const ptx = compile(source, capability, true);
    const bool is_in_registers = !strstr(ptx, "__local_depot");
    free(ptx);
    free(source);
    return is_in_registers;
}

static clrs_profile profile_of(unsigned capability)
{
    const clrs_device_facts facts = {
        .is_cpu = false,
        .vendor_id = CLRS_VENDOR_NVIDIA,
        .platform_name = "NVIDIA CUDA",
        .compute_capability = capability / 10,
        .compute_units = 100,
        .max_group = 1024,
        .local_bytes = 48 << 10,
        .has_local_memory = true,
        .parameter_bytes = 4096,
        .buffer_bytes = (uint64_t)16 << 30,
        .has_int64 = true,
        .has_doubles = true,
    };
    return clrs_profile_of(&facts);
}

static void add_plan(variant_set *set, clrs_plan *plan)
{
    for (unsigned i = 0; i < plan->variant_count; i++)
        add_variant(set, &plan->variants[i]);
    clrs_release_plan(plan);
}

static void add_job(variant_set *set, const clrs_profile *profile, clrs_operation operation, const clrs_job *job)
{
    clrs_plan plan;
    plan_job(operation, job, profile, true, &plan);
    add_plan(set, &plan);
}

static void add_filter(variant_set *set, const clrs_profile *profile, const clrs_filter_job *job)
{
    clrs_filter_task task;
    clrs_plan plan;
    clrs_start_plan(&plan, true);
    assert_int_equal(clrs_make_filter_task(job, true, &task), CLRS_OK);
    assert_int_equal(clrs_plan_filter(&task, profile, &plan), CLRS_OK);
    add_plan(set, &plan);
}

/* Together these have every kernel, and all the inline PTX. */
static void add_every_kernel(variant_set *set, const clrs_profile *profile)
{
    add_job(set, profile, CLRS_SORT, CLRS_JOB(.type = CLRS_F32, .length = 9, .keys = clrs_interleaved(ANY.buffer)));
    add_job(set, profile, CLRS_SORT, CLRS_JOB(.type = CLRS_I64, .length = 200, .keys = ANY));
    add_job(set, profile, CLRS_SORT, CLRS_JOB(.type = CLRS_U32, .length = 20000, .keys = ANY));
    add_job(set, profile, CLRS_SORT, CLRS_JOB(.type = CLRS_F16, .length = 1 << 24, .keys = ANY));
    add_job(set, profile, CLRS_ARGSORT, CLRS_JOB(.type = CLRS_F32, .length = 1 << 20, .keys = ANY, .indices_out = ANY));
    add_job(set, profile, CLRS_SORT,
            CLRS_JOB(.type = CLRS_F32, .length = 200, .keys = ANY, .offsets = ANY, .offset_type = CLRS_U32));
    add_job(set, profile, CLRS_MEDIAN, CLRS_JOB(.type = CLRS_F32, .length = 2000, .keys = ANY, .keys_out = ANY));
    add_job(set, profile, CLRS_MEDIAN, CLRS_JOB(.type = CLRS_F64, .length = 100000, .keys = ANY, .keys_out = ANY));
    add_job(set, profile, CLRS_SELECT,
            CLRS_JOB(.type = CLRS_F32, .length = 100000, .k = 50, .keys = ANY, .indices_out = ANY));
    add_job(set, profile, CLRS_SELECT,
            CLRS_JOB(.type = CLRS_F16, .length = 199, .k = 199, .skip_nan = true, .keys = ANY, .keys_out = ANY));
    for (size_t length = 9; length <= 900; length *= 100)
        add_job(set, profile, CLRS_RANK,
                CLRS_JOB(.type = CLRS_F32, .length = length, .result_type = CLRS_F64, .keys = ANY, .keys_out = ANY));
    add_filter(set, profile, CLRS_FILTER_JOB(.type = CLRS_U8, .axes = 2, .shape = {999, 999}, .window = {3, 3}));
    add_filter(set, profile, CLRS_FILTER_JOB(.type = CLRS_F32, .axes = 2, .shape = {999, 999}, .window = {41, 41}));
    add_filter(set, profile, CLRS_FILTER_JOB(.type = CLRS_F32, .axes = 1, .shape = {99999}, .window = {901}));
    add_filter(set, profile,
               CLRS_FILTER_JOB(.type = CLRS_I16, .axes = 2, .shape = {999, 999}, .window = {21, 21}, .has_rank = true));
}

/* These take long to compile, and their own PTX is the same for every capability. */
static void add_robust_kernels(variant_set *set, const clrs_profile *profile)
{
    add_job(set, profile, CLRS_MAD,
            CLRS_JOB(.type = CLRS_F32, .keys = ANY, .keys_out = ANY, .offsets = ANY, .offset_type = CLRS_U32));
    add_job(set, profile, CLRS_SIGMA_CLIP,
            CLRS_JOB(.type = CLRS_F16, .length = 1 << 20, .sigma_lower = 3, .sigma_upper = 3, .keys = ANY,
                     .mask_out = ANY));
    add_job(set, profile, CLRS_MAD,
            CLRS_JOB(.type = CLRS_U16, .result_type = CLRS_F32, .length = 5000, .keys = clrs_interleaved(ANY.buffer),
                     .keys_out = ANY));
    add_job(set, profile, CLRS_MODE, CLRS_JOB(.type = CLRS_F16, .length = 1 << 20, .keys = ANY, .keys_out = ANY));
}

static bool has_file(const variant_set *set, const char *file)
{
    for (size_t i = 0; i < set->count; i++)
        if (strcmp(set->variants[i].kernel->file, file) == 0)
            return true;
    return false;
}

static void every_kernel_compiles_for_every_capability(void **state)
{
    (void)state;
    need_nvrtc();
    static variant_set set;
    for (size_t c = 0; c < COUNT_OF(capabilities); c++) {
        const clrs_profile profile = profile_of(capabilities[c]);
        set.count = 0;
        add_every_kernel(&set, &profile);
        if (c == 0)
            add_robust_kernels(&set, &profile);
        for (const clrs_kernel_file *file = clrs_kernel_files; file < clrs_kernel_files + CLRS_KERNEL_FILES; file++)
            if (c == 0 && strstr(file->name, "/gpu/") && strstr(file->text, "clrs_kernel(") &&
                !strstr(file->text, "#pragma once") && !has_file(&set, file->name))
                fail_msg("no job here needs %s", file->name);
        for (size_t i = 0; i < set.count; i++)
            if (!compile_variant(&set.variants[i], capabilities[c]))
                fail_msg("%s keeps a private array in memory", set.variants[i].kernel->file);
    }
}

static void drawn_jobs_compile(void **state)
{
    (void)state;
    need_nvrtc();
    static variant_set set;
    rng r = {22};
    for (unsigned i = 0; set.count < (fixture_is_thorough() ? 380 : 20); i++) {
        const unsigned capability = capabilities[i % COUNT_OF(capabilities)];
        const clrs_profile profile = profile_of(capability);
        const size_t first = set.count;
        if (i % 5 == 0) {
            filter_recipe what;
            draw_filter_recipe(&r, false, &what);
            add_filter(&set, &profile, &what.job);
        } else {
            const recipe what = draw_recipe(&r, false);
            const clrs_job job = job_of(&what);
            add_job(&set, &profile, what.operation, &job);
        }
        for (size_t v = first; v < set.count; v++)
            compile_variant(&set.variants[v], capability);
    }
}

static void a_vector_literal_of_opencl_is_refused(void **state)
{
    (void)state;
    need_nvrtc();
    const clrs_profile profile = profile_of(90);
    static variant_set set;
    add_job(&set, &profile, CLRS_SORT, CLRS_JOB(.type = CLRS_F32, .length = 4, .keys = ANY));
    char *const source = cuda_source(&set.variants[0]), *const literal = strstr(source, "= MAKE(uint4)(");
    assert_non_null(literal);
    free(compile(source, 90, true));
    memset(literal + 2, ' ', strlen("MAKE"));
    free(compile(source, 90, false));
    free(source);
}

/* CUDA would compile it, and give each work-item a copy of its own. */
static void no_variable_is_declared_with_local_alone(void **state)
{
    (void)state;
    for (const clrs_kernel_file *file = clrs_kernel_files; file < clrs_kernel_files + CLRS_KERNEL_FILES; file++)
        for (const char *at = file->text; !strstr(file->name, "/cpu/") && (at = strstr(at, "    local ")); at++)
            if (at[strcspn(at, "*;")] == ';')
                fail_msg("%s needs LOCAL_VARIABLE in: %.60s", file->name, at);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kernel_compiles_for_every_capability),
        cmocka_unit_test(drawn_jobs_compile),
        cmocka_unit_test(a_vector_literal_of_opencl_is_refused),
        cmocka_unit_test(no_variable_is_declared_with_local_alone),
    };
    fixture_choose(argc, argv);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
