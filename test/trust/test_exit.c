/* Processes that end badly, or run short of something. Each test starts this program again as such a process. */
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/api/handle.h"
#include "test/trust/harness.h"

extern char **environ;
static char *own_path;

/* ---- The processes ---- */

static clrs_handle *handle;

static void sort_with_new_handle(sample_kind kind)
{
    device = device_open();
    sample s = sample_make(&device, kind, 1, 1);
    CL_MUST(clrs_create(device.context, device.id, &handle));
    if (!sample_sorts(&s, handle))
        exit(EXIT_FAILURE);
    sample_free(&s);
}

static void destroy_handle(void)
{
    clrs_destroy(handle);
}

/* Leaves the handle with the queues and the buffers of a job that went in chunks. */
static void run_in_chunks(void)
{
    handle->runner.device->shares_memory = false;
    cl_uint keys[] = {5, 4, 3, 2, 1, 0, 0, 0, 0, 0};
    clrs_view spread = clrs_host(keys);
    spread.layout = CLRS_STRIDED;
    spread.element_stride = 2;
    CL_MUST(clrs_run(handle, CLRS_SORT, CLRS_JOB(.type = CLRS_U32, .length = 5, .count = 1, .keys = spread)));
    if (keys[8] != 5)
        die("the keys are not sorted");
}

/* Like the destructor of a C++ global, the handler is registered before the driver is loaded. So it runs after the
 * destructors of the driver's compiler. The handle has the last reference to the context by then. */
static void destroy_at_exit(void)
{
    atexit(destroy_handle);
    sort_with_new_handle(SAMPLE_PLAIN);
    run_in_chunks();
    device_close(&device);
}

static void destroy_with_no_room_to_write(void)
{
    sort_with_new_handle(SAMPLE_PLAIN);
    if (setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, 0}) != 0)
        die("cannot limit the size of files");
    destroy_handle();
}

static void never_destroy(void)
{
    sort_with_new_handle(SAMPLE_PLAIN);
    _exit(EXIT_SUCCESS);
}

/* Lets the address space grow by only `more` bytes. */
static void limit_address_space(size_t more)
{
    char pages[64];
    FILE *const file = fopen("/proc/self/statm", "r");
    struct rlimit limit;
    if (!file || !fgets(pages, sizeof pages, file) || fclose(file) != 0 || getrlimit(RLIMIT_AS, &limit) != 0)
        die("cannot tell the size of the address space");
    limit.rlim_cur = strtoul(pages, NULL, 10) * (size_t)sysconf(_SC_PAGESIZE) + more;
    if (setrlimit(RLIMIT_AS, &limit) != 0)
        die("cannot limit the address space");
}

static void run_out_of_address_space(void)
{
    enum { KEYS = 1 << 27 };
    sort_with_new_handle(SAMPLE_LONG);
    sample small = sample_make(&device, SAMPLE_LONG, 1, 1);
    cl_int status;
    cl_mem keys = clCreateBuffer(device.context, CL_MEM_ALLOC_HOST_PTR, KEYS * sizeof(cl_uint), NULL, &status);
    cl_must(status, "clCreateBuffer");
    const clrs_job *const huge = CLRS_JOB(.type = CLRS_U32, .length = KEYS, .count = 1, .keys = clrs_packed(keys));
    CL_MUST(clrs_prepare(handle, CLRS_SORT, huge, NULL));

    limit_address_space(KEYS);
    if (clrs_sort_small(handle, device.queue, huge, 0, NULL, NULL) == CLRS_OK || !strstr(clrs_last_error(), "scratch"))
        die("the job was not refused for its scratch: %s", clrs_last_error());
    if (!sample_sorts(&small, handle))
        die("the handle is no longer usable");
    destroy_handle();
}

/* There is room to compile a kernel, but not for PoCL to give its binary. */
static void build_in_little_address_space(void)
{
    device = device_open();
    sample s = sample_make(&device, SAMPLE_PLAIN, 1, 1), other = sample_make(&device, SAMPLE_OTHER, 1, 1);
    if (!sample_sorts(&other, handle_for(&device, NULL)))
        die("the driver cannot build at all");
    CL_MUST(clrs_create(device.context, device.id, &handle));
    limit_address_space(200 << 20);
    if (!sample_sorts(&s, handle))
        die("the job failed");
}

static void use_after_fork(void)
{
    sort_with_new_handle(SAMPLE_PLAIN);
    sample s = sample_make(&device, SAMPLE_PLAIN, 1, 1);
    const pid_t child = fork();
    if (child == 0) {
        alarm(60); /* A hang would otherwise outlive the test. */
        clrs_handle *another = NULL;
        cl_uint keys[] = {2, 1};
        const clrs_job *const job = CLRS_JOB(.type = CLRS_U32, .length = 2, .count = 1, .keys = clrs_host(keys));
        const clrs_status statuses[] = {clrs_run(handle, CLRS_SORT, job), sample_enqueue(&s, handle, NULL),
                                        clrs_prepare(handle, CLRS_SORT, &s.job, NULL),
                                        clrs_create(device.context, device.id, &another),
                                        clrs_open(device.name, &another)};
        for (size_t i = 0; i < COUNT_OF(statuses); i++)
            if (statuses[i] != CLRS_DEVICE_NOT_AVAILABLE || !strstr(clrs_last_error(), "fork"))
                _exit(EXIT_FAILURE);
        destroy_handle();
        _exit(EXIT_SUCCESS);
    }
    int status = 0;
    if (waitpid(child, &status, 0) != child || status != 0 || !sample_sorts(&s, handle))
        die("the child ended with %d, or the parent's handle no longer works", status);
}

static void open_without_a_writable_home(void)
{
    unsetenv("POCL_CACHE_DIR");
    unsetenv("XDG_CACHE_HOME");
    setenv("HOME", "/dev/null", 1);
    if (clrs_open("Portable Computing Language", &handle) == CLRS_OK || !strstr(clrs_last_error(), "POCL_CACHE_DIR"))
        die("the cure is not named: %s", clrs_last_error());
}

static const struct {
    const char *name;
    void (*run)(void);
} processes[] = {
    {"destroy-at-exit", destroy_at_exit},
    {"no-room-to-write", destroy_with_no_room_to_write},
    {"never-destroy", never_destroy},
    {"out-of-address-space", run_out_of_address_space},
    {"little-address-space", build_in_little_address_space},
    {"fork", use_after_fork},
    {"no-home", open_without_a_writable_home},
};

/* ---- The tests ---- */

/* `driver_cache` is PoCL's. An empty one makes it compile, and only a compiler that has run has anything to destroy. */
static void assert_succeeds(const char *process, const char *cache, const char *driver_cache)
{
    char setting[2][600], name[32], env[] = "env";
    snprintf(setting[0], sizeof setting[0], "CLRS_CACHE_DIR=%s", cache);
    snprintf(setting[1], sizeof setting[1], "%s=%s", driver_cache ? "POCL_CACHE_DIR" : "UNUSED",
             driver_cache ? driver_cache : "");
    snprintf(name, sizeof name, "%s", process);
    pid_t child;
    int status;
    assert_int_equal(
        posix_spawnp(&child, env, NULL, NULL, (char *[]){env, setting[0], setting[1], own_path, name, NULL}, environ),
        0);
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static void assert_succeeds_and_stores(const char *process, bool compiles)
{
    const path cache = path_in(folder.text, "clrs"), driver_cache = path_in(folder.text, "driver");
    assert_succeeds(process, cache.text, compiles ? driver_cache.text : NULL);
    assert_true(folder_find(cache.text, "*.clrs", NULL) > 0);
}

static void a_handle_may_be_destroyed_during_exit(void **state)
{
    (void)state;
    assert_succeeds_and_stores("destroy-at-exit", true);
}

static void a_handle_may_be_destroyed_with_no_room_to_write(void **state)
{
    (void)state;
    assert_succeeds_and_stores("no-room-to-write", true);
}

static void kernels_are_stored_though_the_handle_is_never_destroyed(void **state)
{
    (void)state;
    assert_succeeds_and_stores("never-destroy", false);
}

static void scratch_beyond_the_address_space_is_an_error(void **state)
{
    (void)state;
    if (device.is_gpu || !file_exists("/proc/self/statm"))
        skip(); /* a GPU's memory is not under that limit */
    assert_succeeds("out-of-address-space", "", NULL);
}

static void a_binary_that_there_is_no_memory_for_is_not_stored(void **state)
{
    (void)state;
    if (device.is_gpu || !file_exists("/proc/self/statm"))
        skip();
    assert_succeeds("little-address-space", folder.text, NULL);
    assert_int_equal(folder_find(folder.text, "*.clrs", NULL), 0);
}

static void a_forked_child_gets_errors(void **state)
{
    (void)state;
    assert_succeeds("fork", "", NULL);
}

static void a_home_that_pocl_cannot_write_is_explained(void **state)
{
    (void)state;
    assert_succeeds("no-home", "", NULL);
}

int main(int count, char **arguments)
{
    for (size_t i = 0; count > 1 && i < COUNT_OF(processes); i++) {
        if (strcmp(arguments[1], processes[i].name) == 0) {
            processes[i].run();
            return EXIT_SUCCESS;
        }
    }
    if (count > 1)
        die("no process is named %s", arguments[1]);
    own_path = arguments[0];
    const struct CMUnitTest tests[] = {
        TRUST_TEST(a_handle_may_be_destroyed_during_exit),
        TRUST_TEST(a_handle_may_be_destroyed_with_no_room_to_write),
        TRUST_TEST(kernels_are_stored_though_the_handle_is_never_destroyed),
        TRUST_TEST(scratch_beyond_the_address_space_is_an_error),
        TRUST_TEST(a_binary_that_there_is_no_memory_for_is_not_stored),
        TRUST_TEST(a_forked_child_gets_errors),
        TRUST_TEST(a_home_that_pocl_cannot_write_is_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
