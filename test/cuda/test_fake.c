/* What can be tested with no GPU: errors, leaks, the search for NVRTC, and which calls of the driver's are made when.
 * The argument is the path of the library of fake.c. $CLRS_TEST_NVRTC may name a real NVRTC. */
#include <dlfcn.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/device/cuda/calls.h"
#include "lib/plan/profile.h"
#include "test/cuda/check.h"
#include "test/cuda/fake.h"

enum { BYTES = 1 << 22, LONG = 100000, UNKNOWN_FAILURE = 999 };

static fake_cuda *fake;
static const char *fake_path;
static void *in, *out; /* on device 0 */
static fake_stream stream;

static clrs_handle *create(void)
{
    clrs_handle *handle = NULL;
    CHECK_OK(clrs_cuda_create(0, &handle));
    return handle;
}

static clrs_job short_sort(void)
{
    return *CLRS_JOB(.type = CLRS_F32, .length = 9, .count = 100, .keys = clrs_cuda_view(in, BYTES));
}

/* It has a table, and scratch memory of which some is zeroed. */
static clrs_job long_quantiles(void)
{
    static const double quantiles[] = {0.1, 0.5};
    return *CLRS_JOB(.type = CLRS_F32, .length = LONG, .count = 2, .k = 2, .quantiles = quantiles,
                     .keys = clrs_cuda_view(in, BYTES), .keys_out = clrs_cuda_view(out, BYTES));
}

static clrs_status sort_once(clrs_handle *handle)
{
    const clrs_job job = short_sort();
    return clrs_cuda_enqueue(handle, &stream, CLRS_SORT, &job);
}

static void check_nothing_is_left(void)
{
    CHECK(fake->depth == 0 && fake->capture_mode == 0);
    CHECK(fake->streams == 0 && fake->pools == 0 && fake->programs == 0 && fake->allocations == 2);
}

static void set_capture(bool is_on)
{
    stream.is_captured = fake->is_capturing = is_on;
}

/* ---- The driver ---- */

static void with_no_driver(void)
{
    clrs_handle *handle = NULL;
    if (!dlopen("libcuda.so.1", RTLD_NOW))
        CHECK_FAILS(clrs_cuda_create(0, &handle), CLRS_DEVICE_NOT_FOUND, "Install NVIDIA's driver");
}

static void a_missing_driver_is_named(void)
{
    check_in_child(with_no_driver);
}

static void a_driver_that_cannot_start_is_asked_again(void)
{
    clrs_handle *handle = NULL;
    fake->countdown = 1;
    fake->failure = CLRS_CUDA_ERROR_NO_DEVICE;
    CHECK_FAILS(clrs_cuda_create(0, &handle), CLRS_DEVICE_NOT_FOUND, "CUDA_VISIBLE_DEVICES");
    CHECK_FAILS(clrs_cuda_create(-1, &handle), CLRS_DEVICE_NOT_FOUND, "CUDA has 2");
    CHECK_FAILS(clrs_cuda_create(FAKE_DEVICES, &handle), CLRS_DEVICE_NOT_FOUND, "CUDA has 2");
    CHECK_OK(clrs_cuda_create(1, &handle));
    CHECK(strcmp(clrs_device_name(handle), "Fake GPU 1") == 0);
    clrs_destroy(handle);
    check_nothing_is_left();
}

static clrs_handle *of_parent;

static void use_after_fork(void)
{
    clrs_handle *handle = NULL;
    CHECK_FAILS(sort_once(of_parent), CLRS_DEVICE_NOT_AVAILABLE, "forked");
    CHECK_FAILS(clrs_cuda_create(0, &handle), CLRS_DEVICE_NOT_AVAILABLE, "forked");
    clrs_destroy(of_parent);
    CHECK(fake->pools == 1);
}

static void a_forked_child_is_refused(void)
{
    of_parent = create();
    check_in_child(use_after_fork);
    clrs_destroy(of_parent);
}

static clrs_status use_everything(clrs_handle **handle)
{
    static float keys[900];
    const clrs_job job = long_quantiles();
    clrs_status status = *handle ? CLRS_OK : clrs_cuda_create(0, handle);
    if (status == CLRS_OK)
        status = clrs_cuda_enqueue(*handle, &stream, CLRS_QUANTILE, &job);
    if (status == CLRS_OK)
        status = clrs_run(*handle, CLRS_SORT,
                          CLRS_JOB(.type = CLRS_F32, .length = 9, .count = 100, .keys = clrs_host(keys)));
    return status;
}

static void any_call_may_fail_and_nothing_sticks_or_leaks(void)
{
    fake->failure = UNKNOWN_FAILURE;
    unsigned failures = 0;
    for (bool has_failed = true; has_failed; failures += has_failed) {
        clrs_handle *handle = NULL;
        fake->countdown = failures + 1;
        const clrs_status status = use_everything(&handle);
        has_failed = fake->countdown == 0;
        fake->countdown = 0;
        CHECK(has_failed ? status != CLRS_OK && strstr(clrs_last_error(), "999") : status == CLRS_OK);
        CHECK_OK(use_everything(&handle));
        clrs_destroy(handle);
        check_nothing_is_left();
    }
    CHECK(failures > 30);
}

/* ---- NVRTC ---- */

static void an_nvrtc_that_does_not_suit_is_named(void)
{
    const struct {
        int major, oldest, newest;
        const char *words;
    } cases[] = {{11, 75, 90, "NVRTC 11.0, which is too old for clrs"},
                 {14, 75, 90, "too new for the driver"},
                 {12, 75, 89, "too old for the GPU"},
                 {13, 100, 120, "too new for the GPU"}};
    const fake_cuda usual = *fake;
    clrs_handle *const handle = create();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        fake->nvrtc_major = cases[i].major;
        fake->nvrtc_oldest = cases[i].oldest;
        fake->nvrtc_newest = cases[i].newest;
        CHECK_FAILS(sort_once(handle), CLRS_COMPILER_NOT_AVAILABLE, cases[i].words);
    }
    clrs_destroy(handle);
    *fake = usual;
}

static void a_missing_nvrtc_can_be_supplied_later(void)
{
    clrs_handle *const handle = create();
    setenv("CLRS_NVRTC", "./absent.so", 1);
    CHECK_FAILS(sort_once(handle), CLRS_COMPILER_NOT_AVAILABLE, "./absent.so cannot be loaded");
    CHECK(strstr(clrs_last_error(), "nvidia-cuda-nvrtc") != NULL);
    unsetenv("CLRS_NVRTC");
    CHECK_OK(clrs_cuda_add_nvrtc(handle, "./absent.so"));
    CHECK_OK(clrs_cuda_add_nvrtc(handle, fake_path));
    const unsigned compiles = fake->compiles;
    CHECK_OK(sort_once(handle));
    CHECK(fake->compiles == compiles + 1);
    setenv("CLRS_NVRTC", fake_path, 1);
    clrs_destroy(handle);
}

static void a_later_gpu_of_the_same_major_capability_is_served(void)
{
    fake->capability = 93;
    clrs_handle *const handle = create();
    fake->capability = 90;
    CHECK_OK(sort_once(handle));
    CHECK(strcmp(fake->architecture, "-arch=sm_90") == 0);
    clrs_destroy(handle);
}

static int remove_entry(const char *path, const struct stat *facts, int type, struct FTW *walk)
{
    (void)facts, (void)type, (void)walk;
    return remove(path);
}

static void a_kernel_on_disk_needs_no_nvrtc_and_is_loaded_once(void)
{
    char folder[] = "cuda-cache-XXXXXX";
    CHECK(mkdtemp(folder) != NULL);
    const clrs_job job = short_sort();
    for (clrs_origin origin = CLRS_FROM_SOURCE; origin <= CLRS_FROM_DISK; origin++) {
        clrs_handle *const handle = create();
        clrs_info info = {.struct_size = sizeof info};
        const unsigned loads = fake->loads;
        CHECK_OK(clrs_set_cache_dir(handle, folder));
        CHECK_OK(clrs_prepare(handle, CLRS_SORT, &job, &info));
        CHECK(info.origin == origin && (origin == CLRS_FROM_SOURCE || fake->loads == loads));
        clrs_destroy(handle);
        setenv("CLRS_NVRTC", "./absent.so", 1);
    }
    setenv("CLRS_NVRTC", fake_path, 1);
    CHECK(nftw(folder, remove_entry, 2, FTW_DEPTH | FTW_PHYS) == 0);
}

static void the_real_nvrtc_gives_machine_code(void)
{
    clrs_handle *const handle = create();
    setenv("CLRS_NVRTC", getenv("CLRS_TEST_NVRTC"), 1); // NOLINT(clang-analyzer-core.NonNullParamChecker): see main
    CHECK_OK(sort_once(handle));
    CHECK(fake->loaded_elf);
    setenv("CLRS_NVRTC", fake_path, 1);
    clrs_destroy(handle);
}

/* ---- Jobs ---- */

static void memory_and_streams_of_elsewhere_are_refused(void)
{
    clrs_handle *const handle = create();
    void *const foreign = fake->allocate(1, BYTES, false), *const managed = fake->allocate(1, BYTES, true);
    static float host[900];
    const struct {
        clrs_view keys;
        clrs_status status;
        const char *words;
    } cases[] = {
        {clrs_cuda_view(foreign, BYTES), CLRS_INVALID_ARGUMENT, "keys is on CUDA device 1"},
        {clrs_cuda_view(host, sizeof host), CLRS_INVALID_ARGUMENT, "not a GPU's memory"},
        {clrs_host(host), CLRS_INVALID_ARGUMENT, "host memory"},
        {clrs_cuda_view(in, sizeof host - 1), CLRS_OUT_OF_BOUNDS, "keys"},
        {clrs_cuda_view(in, SIZE_MAX), CLRS_OUT_OF_BOUNDS, "more than any memory"},
        {clrs_cuda_view((char *)in + 2, sizeof host), CLRS_INVALID_ARGUMENT, "aligned"},
    };
    const unsigned launches = fake->launches;
    clrs_job job = short_sort();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        job.keys = cases[i].keys;
        CHECK_FAILS(clrs_cuda_enqueue(handle, &stream, CLRS_SORT, &job), cases[i].status, cases[i].words);
    }
    job = short_sort();
    CHECK_FAILS(clrs_cuda_enqueue(handle, &(fake_stream){.device = 1}, CLRS_SORT, &job), CLRS_INVALID_ARGUMENT,
                "stream");
    CHECK_FAILS(clrs_cuda_enqueue(NULL, &stream, CLRS_SORT, &job), CLRS_INVALID_ARGUMENT, "handle is NULL");
    job.keys_out = clrs_cuda_view((float *)in + 1, sizeof host);
    CHECK_FAILS(clrs_cuda_enqueue(handle, &stream, CLRS_SORT, &job), CLRS_OVERLAP, "overlaps keys");
    CHECK(fake->launches == launches);

    job.keys_out = clrs_cuda_view(managed, BYTES);
    CHECK_OK(clrs_cuda_enqueue(handle, NULL, CLRS_SORT, &job));
    fake->free(foreign);
    fake->free(managed);
    clrs_destroy(handle);
    check_nothing_is_left();
}

typedef struct ledger {
    bool is_empty;
    unsigned allocations, releases;
} ledger;

static void *allocate(void *context, size_t bytes, void *for_stream)
{
    ledger *const own = context;
    CHECK(for_stream == &stream);
    own->allocations += !own->is_empty;
    return own->is_empty ? NULL : fake->allocate(0, bytes, false);
}

static void release(void *context, void *memory, void *for_stream)
{
    CHECK(for_stream == &stream);
    ((ledger *)context)->releases++;
    fake->free(memory);
}

static void an_allocator_gives_all_the_scratch_memory(void)
{
    fake->lacks_pools = true;
    clrs_handle *const handle = create();
    fake->lacks_pools = false;
    ledger calls = {.is_empty = true};
    const clrs_cuda_allocator allocator = {allocate, release, &calls, false};
    const clrs_job job = long_quantiles(), without_scratch = short_sort();
    const unsigned launches = fake->launches;
    CHECK_FAILS(clrs_cuda_enqueue(handle, &stream, CLRS_QUANTILE, &job), CLRS_UNSUPPORTED, "clrs_cuda_allocator");
    CHECK_FAILS(clrs_cuda_enqueue_with(handle, &stream, &allocator, CLRS_QUANTILE, &job), CLRS_OUT_OF_DEVICE_MEMORY,
                "split the job");
    CHECK(fake->launches == launches);
    calls.is_empty = false;
    CHECK_OK(clrs_cuda_enqueue_with(handle, &stream, &allocator, CLRS_SORT, &without_scratch));
    CHECK_OK(clrs_cuda_enqueue_with(handle, &stream, &allocator, CLRS_QUANTILE, &job));
    CHECK(calls.allocations == 1 && calls.releases == 1);
    clrs_destroy(handle);
    check_nothing_is_left();
}

static void a_graph_gets_only_memory_that_it_can_keep(void)
{
    clrs_handle *const handle = create();
    ledger calls = {0};
    clrs_cuda_allocator allocator = {allocate, release, &calls, false};
    const clrs_job job = long_quantiles();
    CHECK_OK(clrs_prepare(handle, CLRS_QUANTILE, &job, NULL));
    const fake_cuda before = *fake;
    set_capture(true);
    CHECK_OK(clrs_cuda_enqueue_with(handle, &stream, &allocator, CLRS_QUANTILE, &job));
    CHECK(calls.allocations == 0 && fake->table_bytes > before.table_bytes);
    allocator.serves_graphs = true;
    CHECK_OK(clrs_cuda_enqueue_with(handle, &stream, &allocator, CLRS_QUANTILE, &job));
    CHECK(calls.allocations == 1);
    clrs_destroy(handle);
    set_capture(false);
    CHECK(fake->compiles == before.compiles && fake->loads == before.loads && fake->waits == before.waits);
    check_nothing_is_left();
}

static void the_zeros_of_a_table_take_no_launches(void)
{
    enum { QUANTILES = 100, LENGTH = 64 };
    double quantiles[QUANTILES];
    for (int i = 0; i < QUANTILES; i++)
        quantiles[i] = (i + 0.5) / QUANTILES;
    clrs_handle *const handle = create();
    clrs_job job = long_quantiles();
    job.length = LENGTH, job.k = QUANTILES, job.quantiles = quantiles;
    size_t written[2];
    for (job.skip_nan = 0; job.skip_nan < 2; job.skip_nan++) { /* which needs the points of every length */
        fake->table_bytes = 0;
        CHECK_OK(clrs_cuda_enqueue(handle, &stream, CLRS_QUANTILE, &job));
        written[job.skip_nan] = fake->table_bytes;
    }
    CHECK(written[0] > 0 && written[0] < written[1] / 8);
    clrs_destroy(handle);
}

/* Outside a capture, this many small jobs get a kernel of their own. */
static void a_job_that_has_run_is_captured_with_no_build(void)
{
    clrs_handle *const handle = create();
    clrs_job job = short_sort();
    job.count = CLRS_SMALL_JOB_KEYS / job.length / 2;
    CHECK_OK(clrs_cuda_enqueue(handle, &stream, CLRS_SORT, &job));
    const unsigned compiles = fake->compiles;
    for (int is_captured = 1; is_captured >= 0; is_captured--) {
        set_capture(is_captured);
        for (unsigned i = 0; i < 3 * CLRS_SMALL_JOBS_IN_A_BUILD; i++)
            CHECK_OK(clrs_cuda_enqueue(handle, &stream, CLRS_SORT, &job));
        CHECK(fake->compiles == compiles + !is_captured);
    }
    clrs_destroy(handle);
}

static void other_streams_work_during_a_capture(void)
{
    clrs_handle *handle = NULL;
    fake->is_capturing = true;
    CHECK_OK(use_everything(&handle));
    clrs_destroy(handle);
    fake->is_capturing = false;
    check_nothing_is_left();
}

int main(int argc, char **argv)
{
    if (!CHECK(argc == 2))
        return check_result();
    RUN(a_missing_driver_is_named);
    /* From now on, this is what the driver's name finds. */
    void *const library = dlopen(fake_path = argv[1], RTLD_NOW);
    fake = library ? dlsym(library, "fake") : NULL;
    if (!fake)
        return !CHECK(fake != NULL);
    setenv("CLRS_NVRTC", fake_path, 1);
    setenv("CLRS_CACHE_DIR", "", 1);
    in = fake->allocate(0, BYTES, false);
    out = fake->allocate(0, BYTES, false);

    RUN(a_driver_that_cannot_start_is_asked_again);
    RUN(a_forked_child_is_refused);
    RUN(a_missing_nvrtc_can_be_supplied_later);
    RUN(an_nvrtc_that_does_not_suit_is_named);
    RUN(a_later_gpu_of_the_same_major_capability_is_served);
    RUN(a_kernel_on_disk_needs_no_nvrtc_and_is_loaded_once);
    RUN(memory_and_streams_of_elsewhere_are_refused);
    RUN(an_allocator_gives_all_the_scratch_memory);
    RUN(a_graph_gets_only_memory_that_it_can_keep);
    RUN(the_zeros_of_a_table_take_no_launches);
    RUN(a_job_that_has_run_is_captured_with_no_build);
    RUN(other_streams_work_during_a_capture);
    RUN(any_call_may_fail_and_nothing_sticks_or_leaks);
    if (getenv("CLRS_TEST_NVRTC"))
        RUN(the_real_nvrtc_gives_machine_code);
    return check_result();
}
