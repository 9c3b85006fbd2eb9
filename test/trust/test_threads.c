/* Threads and queues that share a handle. A fault here may show as a hang, which meson's time limit ends. */
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "lib/api/handle.h"
#include "test/trust/harness.h"

enum { THREADS = 6 };

typedef struct worker {
    size_t number;
    clrs_handle *handle;
    bool ok;
} worker;

static pthread_barrier_t together;

/* Runs `work` on workers that all have `handle`, and asserts that each sets its `ok`. */
static void run_workers(void *(*work)(void *), clrs_handle *handle)
{
    pthread_t threads[THREADS];
    worker workers[THREADS];
    pthread_barrier_init(&together, NULL, THREADS);
    for (size_t i = 0; i < THREADS; i++) {
        workers[i] = (worker){i, handle, false};
        assert_int_equal(pthread_create(&threads[i], NULL, work, &workers[i]), 0);
    }
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    pthread_barrier_destroy(&together);
    for (size_t i = 0; i < THREADS; i++)
        assert_true(workers[i].ok);
}

static void *sort_with_one_kernel(void *argument)
{
    worker *const w = argument;
    sample s = sample_make(&device, SAMPLE_PLAIN, 1 + w->number, w->number);
    pthread_barrier_wait(&together);
    w->ok = true;
    for (int round = 0; round < 300 && w->ok; round++)
        w->ok = sample_sorts(&s, w->handle);
    sample_free(&s);
    return NULL;
}

static void a_kernel_is_built_once_and_shared_on_one_queue(void **state)
{
    (void)state;
    const long sources = spy_count.sources;
    clrs_handle *const handle = handle_for(&device, NULL);
    run_workers(sort_with_one_kernel, handle);
    clrs_destroy(handle);
    assert_int_equal(spy_count.sources - sources, 1);
}

/* A third of the workers share a queue, a third have their own, and a third have one that is out of order. Their jobs
 * grow, so that scratch is replaced while others use it. */
static void *sort_every_kind(void *argument)
{
    worker *const w = argument;
    const test_device own = w->number % 3 ? with_new_queue(&device, w->number % 3 == 2) : device;
    pthread_barrier_wait(&together);
    w->ok = true;
    for (size_t round = 0; round < 16 && w->ok; round++) {
        sample s = sample_make(&own, (w->number + round) % SAMPLE_KINDS, 1 + round / 4, 100 * w->number + round);
        w->ok = clrs_set_cache_dir(w->handle, round % 2 ? folder.text : NULL) == CLRS_OK &&
                sample_sorts(&s, w->handle) && sample_sorts(&s, w->handle);
        sample_free(&s);
    }
    if (own.queue != device.queue)
        CL_MUST(clReleaseCommandQueue(own.queue));
    return NULL;
}

static void scratch_is_shared_by_threads_and_queues(void **state)
{
    (void)state;
    clrs_handle *const handle = handle_for(&device, NULL);
    run_workers(sort_every_kind, handle);
    clrs_destroy(handle);
}

static void *sort_with_own_handles(void *argument)
{
    worker *const w = argument;
    sample s = sample_make(&device, SAMPLE_PLAIN, 1, w->number);
    pthread_barrier_wait(&together);
    w->ok = true;
    for (int round = 0; round < 3; round++) {
        clrs_handle *const handle = handle_for(&device, folder.text);
        w->ok = w->ok && sample_sorts(&s, handle);
        clrs_destroy(handle);
    }
    sample_free(&s);
    return NULL;
}

static void handles_of_many_threads_share_a_folder(void **state)
{
    (void)state;
    run_workers(sort_with_own_handles, NULL);
    assert_int_equal(folder_find(folder.text, "*", NULL), 1);
}

static void *fail_in_own_way(void *argument)
{
    worker *const w = argument;
    const clrs_type type = 7000 + (clrs_type)w->number;
    char figure[16];
    snprintf(figure, sizeof figure, "%u", type);
    const bool began_empty = clrs_last_error()[0] == '\0';
    const clrs_status status = clrs_sort_small(w->handle, device.queue, CLRS_JOB(.type = type), 0, NULL, NULL);
    pthread_barrier_wait(&together);
    w->ok = began_empty && status != CLRS_OK && strstr(clrs_last_error(), figure);
    return NULL;
}

static void each_thread_has_its_own_error(void **state)
{
    (void)state;
    clrs_handle *const handle = handle_for(&device, NULL);
    run_workers(fail_in_own_way, handle);
    clrs_destroy(handle);
}

static atomic_bool stall_next_build;

static void stall(void)
{
    if (atomic_exchange(&stall_next_build, false)) {
        pthread_barrier_wait(&together);
        pthread_barrier_wait(&together);
    }
}

static void *sort_the_other_kind(void *argument)
{
    worker *const w = argument;
    sample s = sample_make(&device, SAMPLE_OTHER, 1, 1);
    w->ok = sample_sorts(&s, w->handle);
    sample_free(&s);
    return NULL;
}

static void a_slow_build_holds_up_no_other_kernel(void **state)
{
    (void)state;
    worker slow = {.handle = handle_for(&device, NULL)};
    sample ready = sample_make(&device, SAMPLE_PLAIN, 1, 1), unbuilt = sample_make(&device, SAMPLE_LONG, 1, 1);
    assert_true(sample_sorts(&ready, slow.handle));

    spy_driver.before_build = stall;
    stall_next_build = true;
    pthread_barrier_init(&together, NULL, 2);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, sort_the_other_kind, &slow), 0);
    pthread_barrier_wait(&together);
    const bool sorted = sample_sorts(&ready, slow.handle) && sample_sorts(&unbuilt, slow.handle);
    pthread_barrier_wait(&together);
    pthread_join(thread, NULL);
    pthread_barrier_destroy(&together);

    assert_true(sorted && slow.ok);
    sample_free(&ready);
    sample_free(&unbuilt);
    clrs_destroy(slow.handle);
}

/* If the held job lent its scratch to the others, a program whose gate waits for their results would hang. */
static void a_waiting_job_holds_up_no_other(void **state)
{
    (void)state;
    clrs_handle *const handle = handle_for(&device, NULL);
    for (int out_of_order = 0; out_of_order <= 1; out_of_order++) {
        const test_device first = with_new_queue(&device, out_of_order);
        sample held = sample_make(&first, SAMPLE_RAGGED, 2, 1);
        sample passing = sample_make(&device, SAMPLE_RAGGED, 1, 2);
        cl_event gate = gate_make(&device), done;
        assert_int_equal(clrs_sort_small(handle, first.queue, &held.job, 1, &gate, NULL), CLRS_OK);
        assert_int_equal(
            clrs_sort_small(handle, out_of_order ? first.queue : device.queue, &passing.job, 0, NULL, &done), CLRS_OK);
        CL_MUST(clWaitForEvents(1, &done));
        assert_true(sample_is_sorted(&passing));
        gate_open(gate);
        CL_MUST(clFinish(first.queue));
        assert_true(sample_is_sorted(&held));

        CL_MUST(clReleaseEvent(done));
        sample_free(&held);
        sample_free(&passing);
        CL_MUST(clReleaseCommandQueue(first.queue));
    }
    clrs_destroy(handle);
}

/* On an out-of-order queue: jobs with nothing to do, and jobs that also wait for their new scratch memory. */
static void a_job_waits_for_nothing_but_its_list(void **state)
{
    (void)state;
    clrs_handle *const handle = handle_for(&device, NULL);
    const test_device queue = with_new_queue(&device, true);
    sample held = sample_make(&queue, SAMPLE_LONG, 1, 1);
    sample passing[] = {sample_make(&queue, SAMPLE_EMPTY, 1, 2), sample_make(&queue, SAMPLE_LONG, 1, 3)};
    cl_event gate = gate_make(&device), earlier = NULL;
    CL_MUST(sample_enqueue_after(&held, handle, gate, NULL));
    for (size_t i = 0; i < 3; i++) {
        cl_event done = NULL;
        CL_MUST(sample_enqueue_after(&passing[i / 2], handle, earlier, &done));
        CL_MUST(clWaitForEvents(1, &done));
        if (earlier)
            CL_MUST(clReleaseEvent(earlier));
        earlier = done;
    }
    gate_open(gate);
    assert_true(sample_is_sorted(&passing[1]) && sample_is_sorted(&held));

    CL_MUST(clReleaseEvent(earlier));
    sample_free(&held);
    for (size_t i = 0; i < COUNT_OF(passing); i++)
        sample_free(&passing[i]);
    CL_MUST(clReleaseCommandQueue(queue.queue));
    clrs_destroy(handle);
}

/* All start at once, after the handle is gone. */
static void jobs_in_flight_keep_their_own_scratch(void **state)
{
    (void)state;
    enum { JOBS = 12 };
    const test_device queues[] = {with_new_queue(&device, false), with_new_queue(&device, false),
                                  with_new_queue(&device, true)};
    sample samples[JOBS];
    for (size_t i = 0; i < JOBS; i++)
        samples[i] = sample_make(&queues[i % COUNT_OF(queues)], i % 2 ? SAMPLE_LONG : SAMPLE_RAGGED, 1 + i % 5, i);
    clrs_handle *const handle = handle_for(&device, NULL);
    cl_event gate = gate_make(&device);
    for (size_t i = 0; i < JOBS; i++)
        assert_int_equal(clrs_sort_small(handle, samples[i].device.queue, &samples[i].job, 1, &gate, NULL), CLRS_OK);
    clrs_destroy(handle);
    gate_open(gate);

    for (size_t i = 0; i < JOBS; i++) {
        CL_MUST(clFinish(samples[i].device.queue));
        assert_true(sample_is_sorted(&samples[i]));
        sample_free(&samples[i]);
    }
    for (size_t i = 0; i < COUNT_OF(queues); i++)
        CL_MUST(clReleaseCommandQueue(queues[i].queue));
}

/* PoCL 3.1 counts a kernel's running launches in a table. It adds a row for each wider grid, and one when it is asked
 * for the binary, and aborts if a launch ends when the first row with that work-group size counts none. The next two
 * tests are of what keeps clear of that. */
static void a_kernel_is_stored_while_it_runs(void **state)
{
    (void)state;
    char unseen[64]; /* so that the driver has to compile, which makes the moment long */
    snprintf(unseen, sizeof unseen, "typedef int unseen_%lld;\n", (long long)time(NULL));
    spy_driver.prologue = unseen;
    sample s = sample_make(&device, SAMPLE_PLAIN, 5000, 1);
    clrs_handle *const handle = handle_for(&device, NULL), *const storing = handle_for(&device, folder.text);
    assert_true(sample_sorts(&s, handle));
    for (int i = 0; i < 30; i++)
        CL_MUST(sample_enqueue(&s, handle, NULL));
    CL_MUST(clFlush(device.queue));
    nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL); /* for one of them to start */
    assert_int_equal(origin_of(storing, &s), CLRS_FROM_SOURCE);
    clrs_destroy(storing);
    clrs_destroy(handle);
    assert_true(sample_is_sorted(&s));
    assert_int_equal(folder_find(folder.text, "*", NULL), 1);
    sample_free(&s);
}

static void a_cpu_kernel_has_one_grid(void **state)
{
    (void)state;
    clrs_handle *const handle = handle_for(&device, NULL);
    handle->runner.device->profile.target = CLRS_CPU;
    for (sample_kind kind = 0; kind < SAMPLE_KINDS; kind++) {
        sample s = sample_make(&device, kind, 20, 1);
        assert_true(sample_sorts(&s, handle));
        const size_t grid = spy_count.last_grid;
        sample_free(&s);
        s = sample_make(&device, kind, 1, 1);
        assert_true(sample_sorts(&s, handle));
        assert_int_equal(spy_count.last_grid, grid);
        sample_free(&s);
    }
    clrs_destroy(handle);
}

int main(int count, char **arguments)
{
    if (count > 1)
        cmocka_set_test_filter(arguments[1]);
    const struct CMUnitTest tests[] = {
        TRUST_TEST(a_kernel_is_built_once_and_shared_on_one_queue),
        TRUST_TEST(scratch_is_shared_by_threads_and_queues),
        TRUST_TEST(handles_of_many_threads_share_a_folder),
        TRUST_TEST(each_thread_has_its_own_error),
        TRUST_TEST(a_slow_build_holds_up_no_other_kernel),
        TRUST_TEST(a_waiting_job_holds_up_no_other),
        TRUST_TEST(a_job_waits_for_nothing_but_its_list),
        TRUST_TEST(jobs_in_flight_keep_their_own_scratch),
        TRUST_TEST(a_kernel_is_stored_while_it_runs),
        TRUST_TEST(a_cpu_kernel_has_one_grid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
