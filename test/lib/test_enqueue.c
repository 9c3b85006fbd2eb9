/* Calls behave like clEnqueue*, clrs_prepare keeps its promise, and scratch is used only where it must be. */
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "test/lib/fixture.h"
#include "test/support/reference.h"

/* One kernel; one with lengths; several chained through scratch; and those behind a list made on the device. */
enum { SHORT, PADDED, LONG, RAGGED, KINDS, LONG_LENGTH = 10000 };

static host_job job_of_kind(int kind, size_t count)
{
    const clrs_job *job = CLRS_JOB(.type = CLRS_U32, .length = kind >= LONG ? LONG_LENGTH : 7, .count = count,
                                   .offset_type = kind == PADDED || kind == RAGGED ? CLRS_U32 : 0);
    const role ragged = kind == PADDED ? LENGTHS : kind == RAGGED ? OFFSETS : KEYS;
    host_job h = plain_job(CLRS_SORT, job, VIEW(KEYS_OUT) | VIEW(ragged));
    for (size_t a = 0; ragged != KEYS && a < count + (kind == RAGGED); a++) {
        const size_t entry = kind == PADDED ? a % 8 : a / 3 * (LONG_LENGTH + 305) + (a % 3 == 2 ? 305 : a % 3 * 5);
        key_store(CLRS_U32, h.buffers[h.buffer_of[ragged]].before + a * sizeof(cl_uint), entry);
    }
    h.job.length = kind == RAGGED ? 7 : job->length;
    return h;
}

static cl_int status_of(cl_event event)
{
    cl_int status;
    CL_MUST(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    return status;
}

/* NULL where the device has no such queue. */
static cl_command_queue queue_of(bool out_of_order)
{
    return clCreateCommandQueue(the.device.context, the.device.id,
                                out_of_order ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0, NULL);
}

static cl_event closed_gate(void)
{
    cl_int status;
    cl_event gate = clCreateUserEvent(the.device.context, &status);
    assert_int_equal(status, CL_SUCCESS);
    return gate;
}

/* `done` must not complete before the gate opens, and must after. Releases both. */
static void open_gate(cl_command_queue queue, cl_event gate, cl_event done)
{
    CL_MUST(clFlush(queue));
    nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL); /* a chance for whatever does not wait to run */
    assert_true(status_of(done) > CL_COMPLETE);
    CL_MUST(clSetUserEventStatus(gate, CL_COMPLETE));
    CL_MUST(clWaitForEvents(1, &done));
    CL_MUST(clReleaseEvent(done) | clReleaseEvent(gate));
}

static void assert_right(uploaded *u, host_job *h)
{
    assert_true(trial_download(&the.device, u, h, stderr) && reference_check(h, stderr));
    host_job_free(h);
}

/* The inputs arrive only behind a gate, from another queue, and the outputs are read on the job's event alone.
 * A call that waited would never return. */
static void jobs_wait_for_their_list_and_signal_their_end(void **state)
{
    (void)state;
    for (int out_of_order = 0; out_of_order < 2; out_of_order++)
        for (int kind = SHORT; kind < KINDS; kind++) {
            cl_command_queue queue = queue_of(out_of_order);
            if (!queue)
                skip();
            host_job h = job_of_kind(kind, 9);
            uploaded u = trial_upload(&the.device, &h);
            cl_event gate = closed_gate();
            cl_event arrived[ROLES];
            cl_uint inputs = 0;
            for (role which = KEYS; which < ROLES; which++)
                if (host_job_has(&h, which))
                    CL_MUST(clEnqueueFillBuffer(the.device.queue, u.buffers[h.buffer_of[which]], "", 1, 0,
                                                h.buffers[h.buffer_of[which]].bytes, 0, NULL, NULL));
            CL_MUST(clFinish(the.device.queue));
            for (size_t b = 1; b < COUNT_OF(h.buffers); b++)
                if (u.buffers[b])
                    CL_MUST(clEnqueueWriteBuffer(the.device.queue, u.buffers[b], CL_FALSE, 0, h.buffers[b].bytes,
                                                 h.buffers[b].before, 1, &gate, &arrived[inputs++]));
            CL_MUST(clFlush(the.device.queue));

            cl_event done;
            assert_int_equal(clrs_sort_small(the.handle, queue, &u.job, inputs, arrived, &done), CLRS_OK);
            open_gate(queue, gate, done);
            assert_right(&u, &h);
            while (inputs)
                CL_MUST(clReleaseEvent(arrived[--inputs]));
            CL_MUST(clReleaseCommandQueue(queue));
        }
}

static void nothing_to_do_still_gives_an_event(void **state)
{
    (void)state;
    cl_mem buffer = device_buffer(&the.device, 64, NULL);
    const struct {
        clrs_operation operation;
        const clrs_job *job;
    } jobs[] = {
        {CLRS_SORT, CLRS_JOB(.type = CLRS_F32, .length = 9)},
        {CLRS_ARGSORT, CLRS_JOB(.type = CLRS_F32, .length = 9)},
        {CLRS_SELECT, CLRS_JOB(.type = CLRS_F32, .length = 9, .k = 2)},
        {CLRS_MEDIAN, CLRS_JOB(.type = CLRS_F32, .length = 9)},
        {CLRS_REARRANGE, CLRS_JOB(.type = CLRS_F32, .length = 9)},
        {CLRS_SORT, CLRS_JOB(.type = CLRS_F32, .count = 5)},
        {CLRS_ARGSORT, CLRS_JOB(.type = CLRS_F32, .count = 5)},
        {CLRS_SORT, CLRS_JOB(.type = CLRS_F32, .count = 5, .keys = clrs_packed(buffer))},
        {CLRS_SELECT, CLRS_JOB(.type = CLRS_F32, .length = 2, .count = 5, .keys = clrs_packed(buffer))},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(jobs); i++) {
        cl_command_queue queue = queue_of(i % 2);
        if (!queue)
            continue;
        cl_event gate = closed_gate();
        cl_event done;
        if (job_enqueue(the.handle, queue, jobs[i / 2].operation, jobs[i / 2].job, 1, &gate, &done) != CLRS_OK)
            fail_msg("job %zu: %s", i / 2, clrs_last_error());
        open_gate(queue, gate, done);
        CL_MUST(clReleaseCommandQueue(queue));
    }
    CL_MUST(clReleaseMemObject(buffer));
}

/* The first job holds its scratch behind a gate while the second, on another queue, runs to its end. */
static void a_held_job_holds_up_no_other_and_outlives_its_handle(void **state)
{
    (void)state;
    rig own = the;
    assert_int_equal(clrs_create(the.device.context, the.device.id, &own.handle), CLRS_OK);
    assert_int_equal(clrs_set_cache_dir(own.handle, NULL), CLRS_OK);
    rig_pretend(&own, rig_shape(&own, fixture_shape()));
    cl_command_queue queue = queue_of(false);
    host_job held = job_of_kind(RAGGED, 6);
    host_job other = job_of_kind(RAGGED, 5);
    uploaded u = trial_upload(&the.device, &held);
    cl_event gate = closed_gate();
    cl_event done;
    assert_int_equal(clrs_sort_small(own.handle, queue, &u.job, 1, &gate, &done), CLRS_OK);
    assert_true(trial_run(&own, &other, stderr));
    clrs_destroy(own.handle);
    open_gate(queue, gate, done);
    assert_right(&u, &held);
    host_job_free(&other);
    CL_MUST(clReleaseCommandQueue(queue));
}

static void a_bad_wait_list_is_an_error(void **state)
{
    (void)state;
    for (size_t count = 0; count < 2; count++) {
        host_job h = job_of_kind(SHORT, count);
        uploaded u = trial_upload(&the.device, &h);
        const clrs_status status = clrs_sort_small(the.handle, the.device.queue, &u.job, 1, NULL, NULL);
        assert_true(status == CL_INVALID_EVENT_WAIT_LIST || status == CLRS_INVALID_ARGUMENT);
        trial_download(&the.device, &u, &h, stderr);
        host_job_free(&h);
    }
}

/* Prepared with one tiny buffer for every view, and no arrays. This test must be the first to use its handle. */
static void a_prepared_job_builds_nothing(void **state)
{
    (void)state;
    cl_mem stand_in = device_buffer(&the.device, 1, NULL);
    for (int kind = SHORT; kind < KINDS; kind++) {
        host_job model = job_of_kind(kind, 0);
        for (role which = KEYS; which < ROLES; which++)
            job_view(&model.job, which)->buffer = host_job_has(&model, which) ? stand_in : NULL;
        clrs_info first = {.struct_size = sizeof first};
        clrs_info again = first;
        const long launches = spy_count.launches;
        assert_int_equal(clrs_prepare(the.handle, CLRS_SORT, &model.job, &first), CLRS_OK);
        assert_int_equal(clrs_prepare(the.handle, CLRS_SORT, &model.job, &again), CLRS_OK);
        assert_int_equal(spy_count.launches, launches);
        assert_int_equal(again.origin, CLRS_FROM_MEMORY);
        assert_string_equal(first.source, again.source);
        if (kind == SHORT)
            assert_true(first.origin != CLRS_FROM_MEMORY && first.comparators == 16);

        const long builds = spy_count.sources + spy_count.binaries;
        for (size_t count = 1; count < (kind >= LONG ? 40U : 100000U); count = 5 * count + 1) {
            host_job h = job_of_kind(kind, count);
            h.job.keys.offset = count % 4;
            host_job_grow(&h, KEYS, h.buffers[h.buffer_of[KEYS]].bytes + 16);
            assert_runs(&h);
            host_job_free(&h);
        }
        assert_int_equal(spy_count.sources + spy_count.binaries, builds);
        host_job_free(&model);
    }
    CL_MUST(clReleaseMemObject(stand_in));
}

/* How many buffers the library makes to run a job. */
static long buffers_made(const clrs_job *job)
{
    const long before = spy_count.buffers;
    assert_int_equal(clrs_sort_small(the.handle, the.device.queue, job, 0, NULL, NULL), CLRS_OK);
    CL_MUST(clFinish(the.device.queue));
    return spy_count.buffers - before;
}

/* This test must be the first to run a job on its handle. */
static void scratch_is_only_for_long_arrays_and_is_reused(void **state)
{
    (void)state;
    for (int kind = SHORT; kind < KINDS; kind++) {
        host_job h = job_of_kind(kind, 50);
        uploaded u = trial_upload(&the.device, &h);
        const long at_first = buffers_made(&u.job);
        assert_true(kind >= LONG || at_first == 0);
        assert_int_equal(buffers_made(&u.job), 0);
        assert_right(&u, &h);
    }
}

static int renew_handle(void **state)
{
    return fixture_close(state) | fixture_open(state);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_prepared_job_builds_nothing),
        cmocka_unit_test_setup(scratch_is_only_for_long_arrays_and_is_reused, renew_handle),
        cmocka_unit_test(jobs_wait_for_their_list_and_signal_their_end),
        cmocka_unit_test(nothing_to_do_still_gives_an_event),
        cmocka_unit_test(a_held_job_holds_up_no_other_and_outlives_its_handle),
        cmocka_unit_test(a_bad_wait_list_is_an_error),
    };
    return RUN_TESTS(tests, argc, argv);
}
