/* Each allocation and each OpenCL call fails in turn, and nothing is left behind, then or in the long run. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "test/trust/harness.h"

typedef enum stage { CREATING, BUILDING, RUNNING_AGAIN, DESTROYING } stage;

/* The life of one handle, with a fault during one stage of it. */
typedef struct trial {
    const sample *sample;
    const char *cache;
    stage faulty;
    long successes;
    bool lasting;

    const char *failed_call; /* NULL once `successes` covers the whole stage */
    bool reported;
    const char *complaint;
} trial;

static void begin(const trial *t, stage now)
{
    if (now == t->faulty)
        spy_fail_after(t->successes, t->lasting);
}

static void expect(trial *t, bool truth, const char *complaint)
{
    if (!truth && !t->complaint)
        t->complaint = complaint;
}

/* A fault may be absorbed, as the disk cache's are. Otherwise the status is the failed call's, with a message. */
static void end(trial *t, stage now, clrs_status status)
{
    if (now == t->faulty)
        t->failed_call = spy_stop_failing();
    if (status == CLRS_OK)
        return;
    t->reported = true;
    expect(t, now == t->faulty && t->failed_call, "an error without a fault");
    expect(t, clrs_last_error()[0], "no message");
    if (!t->failed_call || t->lasting)
        return;
    if (strncmp(t->failed_call, "cl", 2) != 0) {
        expect(t, status == CL_OUT_OF_HOST_MEMORY, "the wrong status");
    } else {
        expect(t, status == CL_OUT_OF_RESOURCES || status == CL_MEM_OBJECT_ALLOCATION_FAILURE, "the wrong status");
        expect(t, strstr(clrs_last_error(), t->failed_call) || strstr(clrs_last_error(), "scratch"),
               "a message that does not say what failed");
    }
}

static void run_job(trial *t, stage now, clrs_handle *handle)
{
    sample_reset(t->sample);
    const long launches = spy_count.launches;
    cl_event done = NULL;
    begin(t, now);
    const clrs_status status = sample_enqueue(t->sample, handle, &done);
    end(t, now, status);
    if (status == CLRS_OK) {
        CL_MUST(clWaitForEvents(1, &done));
        CL_MUST(clReleaseEvent(done));
        expect(t, sample_is_sorted(t->sample), "success with a wrong result");
        return;
    }
    expect(t, !done, "an event for a job that failed");
    /* A kernel that is enqueued cannot be taken back, so all that allocates must come before the first. */
    const char *const call = t->failed_call ? t->failed_call : "";
    if (spy_count.launches == launches)
        expect(t, sample_is_untouched(t->sample), "changed keys");
    else
        expect(t, strncmp(call, "cl", 2) == 0 && !strstr(call, "Create"), "a job that was half done");
    expect(t, sample_sorts(t->sample, handle), "a handle that is no longer usable");
}

static void *live(void *argument)
{
    trial *const t = argument;
    clrs_handle *handle = NULL;
    begin(t, CREATING);
    clrs_status status = clrs_create(device.context, device.id, &handle);
    expect(t, (status == CLRS_OK) == (handle != NULL), "a handle at odds with the status");
    if (status == CLRS_OK)
        status = clrs_set_cache_dir(handle, t->cache);
    end(t, CREATING, status);

    if (t->faulty >= BUILDING)
        run_job(t, BUILDING, handle);
    if (t->faulty >= RUNNING_AGAIN)
        run_job(t, RUNNING_AGAIN, handle);
    begin(t, DESTROYING);
    clrs_destroy(handle);
    end(t, DESTROYING, CLRS_OK);
    return NULL;
}

/* On a thread of its own, which begins without a last error. */
static void run_trial(trial *t)
{
    const long blocks = spy_count.blocks, references = spy_count.references;
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, live, t), 0);
    pthread_join(thread, NULL);
    expect(t, spy_count.blocks == blocks, "leaked memory");
    expect(t, spy_count.references == references, "a leaked OpenCL object");
    if (t->complaint)
        fail_msg("failing call %ld (%s) of stage %d gave %s", t->successes, t->failed_call ? t->failed_call : "none",
                 t->faulty, t->complaint);
}

/* Gives how many of the faults were reported as errors. */
static long sweep(sample_kind kind, const char *cache, stage faulty, bool lasting)
{
    sample s = sample_make(&device, kind, 1, 1);
    long reported = 0;
    for (long successes = 0;; successes++) {
        trial t = {.sample = &s, .cache = cache, .faulty = faulty, .successes = successes, .lasting = lasting};
        run_trial(&t);
        reported += t.reported;
        if (!t.failed_call) {
            print_message("stage %d: %ld faults, %ld reported\n", faulty, successes, reported);
            break;
        }
        path entry;
        if (faulty == DESTROYING && folder_find(folder.text, "*", &entry))
            assert_int_equal(unlink(entry.text), 0);
    }
    sample_free(&s);
    return reported;
}

static void fill_cache(sample_kind kind)
{
    sample s = sample_make(&device, kind, 1, 1);
    clrs_handle *const handle = handle_for(&device, folder.text);
    assert_true(sample_sorts(&s, handle));
    clrs_destroy(handle);
    sample_free(&s);
}

static void faults_in_making_a_handle(void **state)
{
    (void)state;
    assert_true(sweep(SAMPLE_PLAIN, folder.text, CREATING, false) > 0);
    assert_true(sweep(SAMPLE_PLAIN, folder.text, CREATING, true) > 0);
}

static void faults_in_a_job_built_from_source(void **state)
{
    (void)state;
    assert_true(sweep(SAMPLE_PLAIN, NULL, BUILDING, false) > 0);
}

static void faults_in_a_job_from_disk(void **state)
{
    (void)state;
    fill_cache(SAMPLE_PLAIN);
    assert_true(sweep(SAMPLE_PLAIN, folder.text, BUILDING, true) > 0);
    assert_true(sweep(SAMPLE_PLAIN, folder.text, RUNNING_AGAIN, false) > 0);
}

static void faults_in_a_job_with_scratch(void **state)
{
    (void)state;
    fill_cache(SAMPLE_RAGGED);
    assert_true(sweep(SAMPLE_RAGGED, folder.text, BUILDING, false) > 0);
    assert_true(sweep(SAMPLE_RAGGED, folder.text, RUNNING_AGAIN, false) > 0);
}

static void faults_in_storing_a_kernel(void **state)
{
    (void)state;
    sweep(SAMPLE_PLAIN, folder.text, DESTROYING, false);
    assert_int_equal(folder_find(folder.text, "*.clrs", NULL), 1);
    assert_int_equal(folder_find(folder.text, "*", NULL), 1);
}

static void refused_scratch_leaves_the_input_intact(void **state)
{
    (void)state;
    for (sample_kind kind = SAMPLE_RAGGED; kind <= SAMPLE_LONG; kind++) {
        sample s = sample_make(&device, kind, 1, 1);
        clrs_handle *const handle = handle_for(&device, NULL);
        spy_driver.refuses_buffers = true;
        assert_int_equal(sample_enqueue(&s, handle, NULL), CL_MEM_OBJECT_ALLOCATION_FAILURE);
        assert_error_mentions("scratch");
        assert_true(sample_is_untouched(&s));
        spy_driver.refuses_buffers = false;
        assert_true(sample_sorts(&s, handle));
        clrs_destroy(handle);
        sample_free(&s);
    }
}

static void a_failed_build_gives_its_log_and_is_tried_again(void **state)
{
    (void)state;
    char source[5000] = "#error ";
    memset(source + strlen(source), 'x', 4000);
    strncat(source, " the end of a long log\n", 100);
    sample s = sample_make(&device, SAMPLE_PLAIN, 1, 1);
    clrs_handle *const handle = handle_for(&device, NULL);

    spy_driver.prologue = source;
    assert_int_equal(sample_enqueue(&s, handle, NULL), CL_BUILD_PROGRAM_FAILURE);
    assert_error_mentions("the end of a long log");
    spy_driver.prologue = NULL;
    assert_true(sample_sorts(&s, handle));
    clrs_destroy(handle);
    sample_free(&s);
}

/* A driver's threads may let go of a finished command a little after clFinish returns. */
static cl_uint settled_references(cl_context context, cl_uint expected)
{
    cl_uint count = 0;
    for (int tries = 0; tries < 5000 && count != expected; tries++) {
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
        CL_MUST(clGetContextInfo(context, CL_CONTEXT_REFERENCE_COUNT, sizeof count, &count, NULL));
    }
    return count;
}

static void nothing_holds_a_context_after_its_handle(void **state)
{
    (void)state;
    for (size_t round = 0; round < 20; round++) {
        const test_device fresh = device_open();
        clrs_handle *const handle = handle_for(&fresh, round < 2 ? NULL : folder.text);
        sample s = sample_make(&fresh, round % 2 ? SAMPLE_RAGGED : SAMPLE_PLAIN, 1, round);
        assert_true(sample_sorts(&s, handle));
        sample_free(&s);
        CL_MUST(clReleaseCommandQueue(fresh.queue));
        clrs_destroy(handle);
        assert_int_equal(settled_references(fresh.context, 1), 1);
        CL_MUST(clReleaseContext(fresh.context));
    }
}

static void a_handle_keeps_its_context_alive(void **state)
{
    (void)state;
    test_device fresh = device_open();
    const test_device remembered = fresh;
    clrs_handle *const handle = handle_for(&fresh, NULL);
    device_close(&fresh);

    const test_device revived = with_new_queue(&remembered, false);
    sample s = sample_make(&revived, SAMPLE_PLAIN, 1, 1);
    assert_true(sample_sorts(&s, handle));
    sample_free(&s);
    CL_MUST(clReleaseCommandQueue(revived.queue));
    clrs_destroy(handle);
}

/* The driver's too. 0 where the C library does not tell. */
static size_t heap_bytes(void)
{
#ifdef __GLIBC__
    const struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
#else
    return 0;
#endif
}

/* Every hundredth job needs scratch, and every other one gives an event. */
static void run_many(clrs_handle *handle, const sample *plain, const sample *ragged, int jobs)
{
    for (int i = 1; i <= jobs; i++) {
        cl_event done;
        assert_int_equal(sample_enqueue(i % 100 ? plain : ragged, handle, i % 2 ? &done : NULL), CLRS_OK);
        if (i % 2)
            CL_MUST(clReleaseEvent(done));
        if (i % 500 == 0)
            CL_MUST(clFinish(device.queue));
    }
}

static void a_hundred_thousand_jobs_leave_memory_flat(void **state)
{
    (void)state;
    sample plain = sample_make(&device, SAMPLE_PLAIN, 1, 1), ragged = sample_make(&device, SAMPLE_RAGGED, 1, 2);
    clrs_handle *const handle = handle_for(&device, NULL);
    run_many(handle, &plain, &ragged, 2000);
    const long blocks = spy_count.blocks, references = spy_count.references, buffers = spy_count.buffers;
    const size_t heap = heap_bytes();

    run_many(handle, &plain, &ragged, 100000);
    assert_int_equal(spy_count.blocks, blocks);
    assert_int_equal(spy_count.references, references);
    assert_int_equal(spy_count.buffers, buffers);
    assert_in_range(heap_bytes(), 0, heap + 500000);
    assert_true(sample_is_sorted(&plain) && sample_is_sorted(&ragged));
    clrs_destroy(handle);
    sample_free(&plain);
    sample_free(&ragged);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TRUST_TEST(faults_in_making_a_handle),
        TRUST_TEST(faults_in_a_job_built_from_source),
        TRUST_TEST(faults_in_a_job_from_disk),
        TRUST_TEST(faults_in_a_job_with_scratch),
        TRUST_TEST(faults_in_storing_a_kernel),
        TRUST_TEST(refused_scratch_leaves_the_input_intact),
        TRUST_TEST(a_failed_build_gives_its_log_and_is_tried_again),
        TRUST_TEST(nothing_holds_a_context_after_its_handle),
        TRUST_TEST(a_handle_keeps_its_context_alive),
        TRUST_TEST(a_hundred_thousand_jobs_leave_memory_flat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
