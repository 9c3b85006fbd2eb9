/* The built-in device's threads, as the program around them meets them. Linux only, since it reads /proc. */
#include <dirent.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "test/builtin/child.h"
#include "test/builtin/rows.h"

enum { LENGTH = 300, COUNT = 2000 }; /* enough to be shared among threads */

static atomic_uint threads_started;
static atomic_bool refuses_threads;

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names
int __real_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *argument);
int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *argument);

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *argument)
{
    if (refuses_threads)
        return EAGAIN;
    threads_started++;
    return __real_pthread_create(thread, attributes, run, argument);
}

/* The tests' own threads are not counted. */
static pthread_t start_own_thread(const pthread_attr_t *attributes, void *(*run)(void *), void *argument)
{
    pthread_t thread;
    CHECK(__real_pthread_create(&thread, attributes, run, argument) == 0);
    return thread;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static void small_jobs_start_no_thread(void)
{
    clrs_handle *const handle = open_with_threads(4);
    CHECK(sorts_rows(handle, 9, 1) && sorts_rows(handle, 9, 100) && sorts_rows(handle, 1000, 1));
    CHECK(threads_started == 0);
}

static void the_environment_bounds_the_threads(void)
{
    CHECK(sorts_rows(open_with_threads(1), LENGTH, COUNT) && threads_started == 0);
    setenv("OMP_NUM_THREADS", "3,2", 1);
    CHECK(sorts_rows(open_with_threads(2), LENGTH, COUNT) && threads_started == 1);

    clrs_handle *handle = NULL;
    unsetenv("CLRS_THREADS");
    CHECK(clrs_open("host", &handle) == CLRS_OK && sorts_rows(handle, LENGTH, COUNT) && threads_started == 2);

    static const char *const wrong[] = {"0", "-1", "two", "2x"};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        setenv("CLRS_THREADS", wrong[i], 1);
        CHECK(clrs_open("host", &handle) == CLRS_INVALID_ARGUMENT && strstr(clrs_last_error(), "CLRS_THREADS"));
    }
}

static void threads_that_cannot_start_are_not_missed(void)
{
    clrs_handle *const handle = open_with_threads(4);
    refuses_threads = true;
    CHECK(sorts_rows(handle, LENGTH, COUNT));
    refuses_threads = false;
    CHECK(sorts_rows(handle, LENGTH, COUNT) && threads_started == 3);
}

/* A short kernel, a long one in local memory, and one that takes several passes through scratch. */
static void *sort_every_kind(void *handle)
{
    CHECK(sorts_rows(handle, 9, 20000) && sorts_rows(handle, 64, 3000));
    CHECK(sorts_rows(handle, LENGTH, COUNT / 4) && sorts_rows(handle, 200000, 1));
    return NULL;
}

static void callers_and_handles_share_one_pool(void)
{
    clrs_handle *const handles[] = {open_with_threads(3), open_with_threads(3)};
    pthread_t callers[8];
    for (size_t i = 0; i < 8; i++)
        callers[i] = start_own_thread(NULL, sort_every_kind, handles[i % 2]);
    for (size_t i = 0; i < 8; i++)
        pthread_join(callers[i], NULL);
    CHECK(threads_started == 2);
}

static void a_caller_may_have_a_small_stack(void)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    CHECK(pthread_attr_setstacksize(&attributes, IS_SANITIZED ? 2 << 20 : 128 << 10) == 0);
    pthread_join(start_own_thread(&attributes, sort_every_kind, open_with_threads(1)), NULL);
}

#ifndef __SANITIZE_THREAD__ /* which cannot follow a child of several threads that starts more */
static void *sort_for_ever(void *handle)
{
    const rows batch = make_rows(LENGTH, COUNT / 10, false);
    while (sort_rows(handle, &batch) == CLRS_OK)
        continue;
    abort();
}

static clrs_handle *inherited;

static void sort_with_new_threads(void)
{
    threads_started = 0;
    CHECK(sorts_rows(inherited, LENGTH, COUNT) && threads_started == 2);
}

static void a_child_works_whatever_its_parent_was_doing(void)
{
    inherited = open_with_threads(3);
    CHECK(sorts_rows(inherited, LENGTH, COUNT) && passes_in_child(sort_with_new_threads));
    start_own_thread(NULL, sort_for_ever, inherited);
    start_own_thread(NULL, sort_for_ever, inherited);
    for (unsigned i = 0; i < 20; i++)
        CHECK(passes_in_child(sort_with_new_threads));
}
#endif

static void signals_are_left_to_the_program(void)
{
    enum { SIGNALS = 32 };
    struct sigaction before[SIGNALS], after;
    for (int number = 1; number < SIGNALS; number++)
        sigaction(number, NULL, &before[number]);
    CHECK(sorts_rows(open_with_threads(3), LENGTH, COUNT));

    sigset_t mask;
    pthread_sigmask(SIG_SETMASK, NULL, &mask);
    CHECK(!sigismember(&mask, SIGINT) && !sigismember(&mask, SIGUSR1));
    for (int number = 1; number < SIGNALS; number++)
        CHECK(sigaction(number, NULL, &after) == 0 && after.sa_handler == before[number].sa_handler);

    /* A thread of the pool that took this signal would end the process. */
    int taken = 0;
    sigemptyset(&mask);
    sigaddset(&mask, SIGUSR1);
    pthread_sigmask(SIG_BLOCK, &mask, NULL);
    kill(getpid(), SIGUSR1);
    CHECK(sigwait(&mask, &taken) == 0 && taken == SIGUSR1);
}

static unsigned count_running_threads(void)
{
    DIR *const tasks = opendir("/proc/self/task");
    CHECK(tasks);
    unsigned running = 0;
    for (const struct dirent *task; (task = readdir(tasks)) != NULL;) {
        char path[300], state = 0;
        snprintf(path, sizeof path, "/proc/self/task/%s/stat", task->d_name);
        FILE *const file = task->d_name[0] == '.' ? NULL : fopen(path, "r");
        if (file) {
            running += fscanf(file, "%*s %*s %c", &state) == 1 && state == 'R';
            fclose(file);
        }
    }
    closedir(tasks);
    return running;
}

/* If they never do, the child's alarm ends it. */
static void idle_threads_sleep(void)
{
    CHECK(sorts_rows(open_with_threads(4), LENGTH, COUNT) && threads_started == 3);
    while (count_running_threads() > 1)
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
}

int main(void)
{
    const child_test tests[] = {
        CHILD_TEST(small_jobs_start_no_thread),
        CHILD_TEST(the_environment_bounds_the_threads),
        CHILD_TEST(threads_that_cannot_start_are_not_missed),
        CHILD_TEST(callers_and_handles_share_one_pool),
        CHILD_TEST(a_caller_may_have_a_small_stack),
#ifndef __SANITIZE_THREAD__
        CHILD_TEST(a_child_works_whatever_its_parent_was_doing),
#endif
        CHILD_TEST(signals_are_left_to_the_program),
        CHILD_TEST(idle_threads_sleep),
    };
    return run_child_tests(tests, sizeof tests / sizeof *tests);
}
