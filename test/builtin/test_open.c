/* Choosing the built-in device and its instruction set, and what it refuses. */
#include <stdlib.h>
#include <string.h>

#include "clrs.h"
#include "lib/base/error.h"
#include "lib/device/host/compiled.h"
#include "lib/device/opencl/search.h"
#include "test/builtin/child.h"
#include "test/builtin/rows.h"
#include "test/support/random.h"

/* The CPU seems to lack this set and all later ones, and the machine to have no OpenCL device. */
static clrs_instruction_set first_lacking = CLRS_INSTRUCTION_SETS;
static unsigned searches;

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names
bool __real_clrs_cpu_runs(clrs_instruction_set set);
bool __wrap_clrs_cpu_runs(clrs_instruction_set set);
clrs_status __wrap_clrs_search_opencl(const char *source, const char *wanted, clrs_device **device);

bool __wrap_clrs_cpu_runs(clrs_instruction_set set)
{
    return set < first_lacking && __real_clrs_cpu_runs(set);
}

clrs_status __wrap_clrs_search_opencl(const char *source, const char *wanted, clrs_device **device)
{
    (void)device;
    searches++;
    return clrs_fail(CLRS_DEVICE_NOT_FOUND, "%s is \"%s\", but there is no OpenCL device", source, wanted);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static bool opens_host(const char *name)
{
    clrs_handle *handle = NULL;
    const bool ok = clrs_open(name, &handle) == CLRS_OK && strncmp(clrs_device_name(handle), "host (", 6) == 0 &&
                    sorts_rows(handle, 9, 5);
    clrs_destroy(handle);
    return ok;
}

static bool is_refused(const char *name, clrs_status status, const char *cure)
{
    clrs_handle *handle = NULL;
    return clrs_open(name, &handle) == status && !handle && strstr(clrs_last_error(), cure);
}

static void its_name_opens_no_driver(void)
{
    setenv("CLRS_DEVICE", "host", 1);
    CHECK(opens_host("host") && opens_host("HOST") && opens_host(NULL) && searches == 0);
}

static void it_stands_in_for_a_missing_cpu_but_not_for_a_gpu(void)
{
    unsetenv("CLRS_DEVICE");
    CHECK(opens_host(NULL) && opens_host("cpu") && searches == 2);
    CHECK(is_refused("gpu", CLRS_DEVICE_NOT_FOUND, "no OpenCL device"));
}

static void the_fastest_set_that_runs_is_chosen(void)
{
    unsetenv("CLRS_INSTRUCTION_SET");
    const char *fastest = NULL;
    for (first_lacking = 0; first_lacking < CLRS_INSTRUCTION_SETS;) {
        const clrs_instruction_set gained = first_lacking++;
        if (clrs_compiled_sets[gained].count > 0 && clrs_cpu_runs(gained))
            fastest = clrs_instruction_set_name(gained);
        CHECK(!fastest || strstr(clrs_device_name(open_with_threads(1)), fastest));
    }
    first_lacking = 0;
    CHECK(is_refused("host", CLRS_DEVICE_NOT_FOUND, "-Dinstruction_sets=all"));
    CHECK(is_refused("cpu", CLRS_DEVICE_NOT_FOUND, "-Dinstruction_sets=all") && strstr(clrs_last_error(), "OpenCL"));
}

static void a_set_that_cannot_be_had_is_refused(void)
{
    setenv("CLRS_INSTRUCTION_SET", "mmx", 1);
    CHECK(is_refused("host", CLRS_INVALID_ARGUMENT, "avx2"));
    for (clrs_instruction_set set = 0; set < CLRS_INSTRUCTION_SETS; set++) {
        setenv("CLRS_INSTRUCTION_SET", clrs_instruction_set_name(set), 1);
        CHECK(!clrs_cpu_runs(set)                  ? is_refused("host", CLRS_DEVICE_NOT_FOUND, "does not run")
              : clrs_compiled_sets[set].count == 0 ? is_refused("host", CLRS_DEVICE_NOT_FOUND, "left out")
                                                   : opens_host("host"));
    }
}

/* The reference allows a quantile of floats a few ulps, and SSE4.2 has to imitate the fused multiply-add in it. */
static void every_set_gives_the_same_bits(void)
{
    enum { LENGTH = 5, COUNT = 4000, K = 3 };
    static float keys[COUNT * LENGTH];
    static uint32_t results[CLRS_INSTRUCTION_SETS][COUNT * K];
    rng r = {1};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        keys[i] = (float)(rng_unit(&r) - 0.5);

    const uint32_t *first = NULL;
    for (clrs_instruction_set set = 0; set < CLRS_INSTRUCTION_SETS; set++) {
        if (!clrs_cpu_runs(set) || clrs_compiled_sets[set].count == 0)
            continue;
        setenv("CLRS_INSTRUCTION_SET", clrs_instruction_set_name(set), 1);
        CHECK(clrs_run(open_with_threads(1), CLRS_QUANTILE,
                       CLRS_JOB(.type = CLRS_F32, .length = LENGTH, .count = COUNT, .k = K,
                                .quantiles = (const double[K]){0.1, 0.37, 0.9}, .keys = clrs_host(keys),
                                .keys_out = clrs_host(results[set]))) == CLRS_OK);
        first = first ? first : results[set];
        CHECK(memcmp(first, results[set], sizeof results[set]) == 0);
    }
}

static void it_has_no_opencl_objects_and_takes_none(void)
{
    clrs_handle *const handle = open_with_threads(1);
    cl_command_queue own = NULL;
    CHECK(!clrs_get_context(handle) && !clrs_get_device(handle));
    CHECK(clrs_get_queue(handle, &own) != CLRS_OK && !own);

    /* Nothing may look into these. */
    cl_mem buffer = (cl_mem)(void *)&searches;
    cl_command_queue queue = (cl_command_queue)(void *)&searches;
    const clrs_job *const job = CLRS_JOB(.type = CLRS_F32, .length = 9, .count = 1, .keys = clrs_packed(buffer));
    CHECK(clrs_sort_small(handle, queue, job, 0, NULL, NULL) != CLRS_OK && strstr(clrs_last_error(), "OpenCL"));
    CHECK(clrs_run(handle, CLRS_SORT, job) == CLRS_INVALID_ARGUMENT && strstr(clrs_last_error(), "OpenCL"));
}

int main(void)
{
    const child_test tests[] = {
        CHILD_TEST(its_name_opens_no_driver),
        CHILD_TEST(it_stands_in_for_a_missing_cpu_but_not_for_a_gpu),
        CHILD_TEST(the_fastest_set_that_runs_is_chosen),
        CHILD_TEST(a_set_that_cannot_be_had_is_refused),
        CHILD_TEST(every_set_gives_the_same_bits),
        CHILD_TEST(it_has_no_opencl_objects_and_takes_none),
    };
    return run_child_tests(tests, sizeof tests / sizeof *tests);
}
