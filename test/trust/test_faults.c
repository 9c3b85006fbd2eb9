/* Each allocation and each OpenCL call fails in turn, and nothing is left behind. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/device/opencl/state.h"
#include "test/trust/harness.h"

typedef enum stage { CREATING, BUILDING, RUNNING_AGAIN, DESTROYING } stage;

/* The life of one handle, with a fault during one stage of it. */
typedef struct trial {
    sample_kind kind;
    const char *cache;
    bool stores;          /* the cache is emptied after each trial */
    bool has_wait_list;   /* of one event */
    bool is_out_of_order; /* the job's queue */
    bool has_busy_queues; /* more than the pool keeps scratch for have a job each */
    stage faulty;
    bool lasting;
    const char *must_reach; /* a call that has to be among those failed */

    const sample *sample;
    long successes;

    const char *failed_call; /* NULL once `successes` covers the whole stage */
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
    cl_event earlier = NULL, done = NULL;
    if (t->has_wait_list)
        CL_MUST(clEnqueueMarkerWithWaitList(device.queue, 0, NULL, &earlier));
    begin(t, now);
    const clrs_status status = sample_enqueue_after(t->sample, handle, earlier, &done);
    end(t, now, status);
    if (earlier)
        CL_MUST(clReleaseEvent(earlier));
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

/* Runs the job while other queues, which are held back, each have scratch of their own. */
static void run_job_among_busy_queues(trial *t, stage now, clrs_handle *handle)
{
    sample others[CLRS_KEPT_SETS];
    cl_event gate = gate_make(&device);
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        const test_device queue = with_new_queue(&device, false);
        others[i] = sample_make(&queue, SAMPLE_LONG, 1, i);
        CL_MUST(clrs_sort_small(handle, queue.queue, &others[i].job, 1, &gate, NULL));
    }
    run_job(t, now, handle);
    gate_open(gate);
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        expect(t, sample_is_sorted(&others[i]), "a wrong result on another queue");
        CL_MUST(clReleaseCommandQueue(others[i].device.queue));
        sample_free(&others[i]);
    }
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
        (t->has_busy_queues ? run_job_among_busy_queues : run_job)(t, RUNNING_AGAIN, handle);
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

/* Runs `model` with a fault at each call of its stage in turn. Gives how many calls there are. */
static long sweep(trial model)
{
    const test_device queue = with_new_queue(&device, model.is_out_of_order);
    sample s = sample_make(model.is_out_of_order ? &queue : &device, model.kind, 1, 1);
    model.sample = &s;
    bool reached = !model.must_reach;
    for (;; model.successes++) {
        trial t = model;
        run_trial(&t);
        if (!t.failed_call)
            break;
        reached = reached || strcmp(t.failed_call, model.must_reach) == 0;
        for (path entry; model.stores && folder_find(folder.text, "*", &entry);)
            assert_int_equal(unlink(entry.text), 0);
    }
    print_message("%ld faults\n", model.successes);
    if (!reached)
        fail_msg("the sweep never came to %s", model.must_reach);
    sample_free(&s);
    CL_MUST(clReleaseCommandQueue(queue.queue));
    return model.successes;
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
    sweep((trial){.cache = folder.text, .faulty = CREATING, .must_reach = "clRetainContext"});
    sweep((trial){.cache = folder.text, .faulty = CREATING, .must_reach = "clRetainContext", .lasting = true});
}

static void faults_in_checking_the_driver(void **state)
{
    (void)state;
    assert_int_equal(setenv("CLRS_VERIFY", "1", 1), 0);
    sweep((trial){.faulty = CREATING, .must_reach = "clWaitForEvents"});
}

static void faults_in_a_job_built_from_source(void **state)
{
    (void)state;
    sweep((trial){.cache = folder.text, .stores = true, .faulty = BUILDING, .must_reach = "clGetProgramInfo"});
    assert_int_equal(folder_find(folder.text, "*.clrs", NULL), 1);
    assert_int_equal(folder_find(folder.text, "*", NULL), 1);
    sweep((trial){.faulty = BUILDING, .must_reach = "clBuildProgram", .lasting = true});
}

static void faults_in_a_job_from_disk(void **state)
{
    (void)state;
    fill_cache(SAMPLE_PLAIN);
    sweep(
        (trial){.cache = folder.text, .faulty = BUILDING, .must_reach = "clCreateProgramWithBinary", .lasting = true});
    sweep((trial){.cache = folder.text, .faulty = RUNNING_AGAIN, .must_reach = "clEnqueueNDRangeKernel"});
}

static void faults_in_a_job_with_scratch(void **state)
{
    (void)state;
    fill_cache(SAMPLE_RAGGED);
    sweep((trial){SAMPLE_RAGGED, folder.text, .faulty = BUILDING, .must_reach = "clCreateBuffer"});
    sweep((trial){SAMPLE_RAGGED, folder.text, .faulty = RUNNING_AGAIN, .must_reach = "clGetEventInfo"});
}

/* The wait list is joined with the first use of the new scratch. */
static void faults_in_a_job_with_a_wait_list(void **state)
{
    (void)state;
    fill_cache(SAMPLE_LONG);
    sweep((trial){SAMPLE_LONG, folder.text, .has_wait_list = true, .faulty = BUILDING,
                  .must_reach = "clEnqueueNDRangeKernel"});
}

static void faults_in_a_quantile_and_a_filter(void **state)
{
    (void)state;
    fill_cache(SAMPLE_QUANTILE);
    sweep((trial){SAMPLE_QUANTILE, folder.text, .faulty = BUILDING, .must_reach = "clCreateBuffer"});
    fill_cache(SAMPLE_FILTER);
    sweep((trial){SAMPLE_FILTER, folder.text, .faulty = BUILDING, .must_reach = "clEnqueueNDRangeKernel"});
}

static void faults_in_a_job_with_nothing_to_do(void **state)
{
    (void)state;
    sweep(
        (trial){SAMPLE_EMPTY, .has_wait_list = true, .faulty = BUILDING, .must_reach = "clEnqueueMarkerWithWaitList"});
    sweep((trial){SAMPLE_EMPTY, .is_out_of_order = true, .faulty = BUILDING, .must_reach = "clEnqueueFillBuffer"});
}

static void faults_in_a_job_among_many_busy_queues(void **state)
{
    (void)state;
    fill_cache(SAMPLE_LONG);
    sweep((trial){SAMPLE_LONG, folder.text, .has_busy_queues = true, .faulty = RUNNING_AGAIN,
                  .must_reach = "clGetEventInfo"});
}

/* In particular it asks for no binary, which makes some drivers compile. */
static void destroying_makes_no_call_that_can_fail(void **state)
{
    (void)state;
    assert_int_equal(sweep((trial){SAMPLE_RAGGED, folder.text, .faulty = DESTROYING}), 0);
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

static char **spied_calls;

/* The sweeps above reach every function that the library calls, but for those that cannot fail. */
static void every_call_was_failed(void **state)
{
    (void)state;
    assert_non_null(spied_calls[0]);
    for (char **call = spied_calls; *call; call++)
        if (!spy_has_failed(*call) && strcmp(*call, "free") != 0 && !strstr(*call, "Release"))
            fail_msg("no sweep has failed %s", *call);
}

/* The arguments are the functions that the spy stands before. */
int main(int count, char **arguments)
{
    (void)count;
    spied_calls = arguments + 1;
    const struct CMUnitTest tests[] = {
        TRUST_TEST(faults_in_making_a_handle),
        TRUST_TEST(faults_in_checking_the_driver),
        TRUST_TEST(faults_in_a_job_built_from_source),
        TRUST_TEST(faults_in_a_job_from_disk),
        TRUST_TEST(faults_in_a_job_with_scratch),
        TRUST_TEST(faults_in_a_job_with_a_wait_list),
        TRUST_TEST(faults_in_a_quantile_and_a_filter),
        TRUST_TEST(faults_in_a_job_with_nothing_to_do),
        TRUST_TEST(faults_in_a_job_among_many_busy_queues),
        TRUST_TEST(destroying_makes_no_call_that_can_fail),
        TRUST_TEST(refused_scratch_leaves_the_input_intact),
        TRUST_TEST(a_failed_build_gives_its_log_and_is_tried_again),
        cmocka_unit_test(every_call_was_failed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
