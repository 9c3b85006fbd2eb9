/* Interrupting the built-in device. Its clock is replaced by one that races, so that it polls at every chance. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "test/builtin/child.h"
#include "test/builtin/rows.h"

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's name
int64_t __wrap_clrs_steady_time(void);

int64_t __wrap_clrs_steady_time(void)
{
    static _Atomic int64_t now;
    return atomic_fetch_add(&now, 1000000) + 1000000;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

enum { KEYS = 1 << 21 };
static const size_t lengths[] = {8, 64, 1024, 1 << 17, KEYS};

typedef struct countdown {
    pthread_t caller;
    unsigned polls, stop_at; /* 0 for never */
} countdown;

static bool count_down(void *context)
{
    countdown *const own = context;
    CHECK(pthread_equal(own->caller, pthread_self()));
    return ++own->polls == own->stop_at;
}

static void interrupt_at_every_stage(clrs_handle *handle, size_t length, bool has_values, bool is_alone)
{
    const rows shuffled = make_rows(length, KEYS / length, has_values);
    const rows batch = make_rows(length, KEYS / length, has_values);
    countdown whole = {pthread_self(), 0, 0};
    clrs_set_interrupt(handle, count_down, &whole);
    CHECK(sort_rows(handle, &batch) == CLRS_OK && is_sorted(&batch));
    CHECK(!is_alone || whole.polls >= 4);

    for (unsigned stop_at = 1; stop_at <= whole.polls; stop_at += 1 + whole.polls / 6) {
        memcpy(batch.keys, shuffled.keys, KEYS * sizeof *batch.keys);
        if (has_values)
            memcpy(batch.values, shuffled.values, KEYS * sizeof *batch.values);
        countdown part = {pthread_self(), 0, stop_at};
        clrs_set_interrupt(handle, count_down, &part);
        const clrs_status status = sort_rows(handle, &batch);
        CHECK(part.polls <= stop_at && status == (part.polls == stop_at ? CLRS_INTERRUPTED : CLRS_OK));
        CHECK(is_whole(&batch));
        CHECK(!is_alone || stop_at > whole.polls / 4 || !is_sorted(&batch));
    }
    free_rows(&shuffled);
    free_rows(&batch);
}

static void an_interrupted_sort_in_place_loses_nothing(void)
{
    for (unsigned threads = 1; threads <= 3; threads += 2)
        for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++)
            interrupt_at_every_stage(open_with_threads(threads), lengths[i], (i + threads / 2) % 2, threads == 1);
}

static void selections_and_filters_are_interrupted(void)
{
    clrs_handle *const handle = open_with_threads(1);
    const rows in = make_rows(KEYS, 1, false), out = make_rows(KEYS, 1, false);
    countdown first = {pthread_self(), 0, 1};
    clrs_set_interrupt(handle, count_down, &first);
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++, first.polls = 0)
        CHECK(clrs_run(handle, CLRS_MEDIAN,
                       CLRS_JOB(.type = CLRS_I32, .length = lengths[i], .count = KEYS / lengths[i],
                                .keys = clrs_host(in.keys), .keys_out = clrs_host(out.keys))) == CLRS_INTERRUPTED);

    static const clrs_type types[] = {CLRS_U8, CLRS_I32};
    for (size_t window = 3; window <= 33; window += 30)
        for (size_t i = 0; i < 2; i++, first.polls = 0)
            CHECK(clrs_run_filter(handle, CLRS_FILTER_JOB(.type = types[i], .axes = 2, .shape = {1024, KEYS / 1024},
                                                          .window = {window, window}, .keys = {.host = in.keys},
                                                          .keys_out = {.host = out.keys})) == CLRS_INTERRUPTED);
}

static void robust_statistics_are_interrupted_at_every_stage(void)
{
    clrs_handle *const handle = open_with_threads(1);
    const rows in = make_rows(KEYS, 1, false), out = make_rows(KEYS, 1, false);
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        const clrs_job *const job =
            CLRS_JOB(.type = CLRS_I32, .length = lengths[i], .count = KEYS / lengths[i], .sigma_lower = 1.5,
                     .sigma_upper = 1.5, .keys = clrs_host(in.keys), .mask_out = clrs_host(out.keys));
        countdown whole = {pthread_self(), 0, 0};
        clrs_set_interrupt(handle, count_down, &whole);
        CHECK(clrs_run(handle, CLRS_SIGMA_CLIP, job) == CLRS_OK && whole.polls >= 4);
        for (unsigned stop_at = 1; stop_at <= whole.polls; stop_at += 1 + whole.polls / 6) {
            countdown part = {pthread_self(), 0, stop_at};
            clrs_set_interrupt(handle, count_down, &part);
            CHECK(clrs_run(handle, CLRS_SIGMA_CLIP, job) == CLRS_INTERRUPTED);
        }
    }
}

/* The row is one key over and over, so that it can be long and take no memory. */
static void the_selection_of_one_row_polls_throughout(void)
{
    enum { LENGTH = 1 << 25 };
    const int32_t key = 7;
    const clrs_view row = {.layout = CLRS_STRIDED, .host = clrs_host(&key).host};
    for (unsigned threads = 1; threads <= 3; threads += 2) {
        clrs_handle *const handle = open_with_threads(threads);
        int32_t median = 0;
        const clrs_job *const job =
            CLRS_JOB(.type = CLRS_I32, .length = LENGTH, .count = 1, .keys = row, .keys_out = clrs_host(&median));
        countdown whole = {pthread_self(), 0, 0};
        clrs_set_interrupt(handle, count_down, &whole);
        CHECK(clrs_run(handle, CLRS_MEDIAN, job) == CLRS_OK && median == key);
        CHECK(threads > 1 || whole.polls >= LENGTH / (1 << 20));

        countdown part = {pthread_self(), 0, 3};
        clrs_set_interrupt(handle, count_down, &part);
        const clrs_status status = clrs_run(handle, CLRS_MEDIAN, job);
        CHECK(status == (part.polls == 3 ? CLRS_INTERRUPTED : CLRS_OK));
    }
}

/* As a signal's handler may in Python. */
static bool run_another_job(void *handle)
{
    static bool is_nested;
    if (is_nested)
        return false;
    is_nested = true;
    CHECK(sorts_rows(handle, 1000, 100));
    is_nested = false;
    return false;
}

static void the_poll_may_run_a_job(void)
{
    for (unsigned threads = 3; threads > 0; threads /= 3) {
        clrs_handle *const handle = open_with_threads(threads);
        clrs_set_interrupt(handle, run_another_job, handle);
        CHECK(sorts_rows(handle, 1024, KEYS / 1024));
    }
}

static bool fork_at_second_poll(void *child)
{
    static unsigned polls;
    if (++polls == 2 && (*(pid_t *)child = fork()) == 0)
        alarm(300);
    return false;
}

static void a_child_of_the_poll_does_not_wait_for_lost_threads(void)
{
    clrs_handle *const handle = open_with_threads(3);
    const rows batch = make_rows(1024, KEYS / 1024, false);
    pid_t child = -1;
    clrs_set_interrupt(handle, fork_at_second_poll, &child);
    while (child < 0) {
        const clrs_status status = sort_rows(handle, &batch);
        CHECK(status == CLRS_OK ? is_sorted(&batch) : child == 0 && status == CLRS_INTERRUPTED);
    }
    int status = 0;
    CHECK(child == 0 || (waitpid(child, &status, 0) == child && status == 0));
}

int main(void)
{
    const child_test tests[] = {
        CHILD_TEST(an_interrupted_sort_in_place_loses_nothing),
        CHILD_TEST(selections_and_filters_are_interrupted),
        CHILD_TEST(robust_statistics_are_interrupted_at_every_stage),
        CHILD_TEST(the_selection_of_one_row_polls_throughout),
        CHILD_TEST(the_poll_may_run_a_job),
        CHILD_TEST(a_child_of_the_poll_does_not_wait_for_lost_threads),
    };
    return run_child_tests(tests, sizeof tests / sizeof *tests);
}
