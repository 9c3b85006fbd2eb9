/* system.h for Linux, macOS and other POSIX systems. */
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): affinity, and huge pages

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "lib/device/host/system.h"

/* ---- Memory ---- */

void *clrs_map_pages(size_t bytes)
{
    void *const pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) // NOLINT(performance-no-int-to-ptr)
        return NULL;
#ifdef MADV_HUGEPAGE
    /* One fault then brings in 2 MiB, not 4 KiB. */
    if (bytes >= 4 << 20)
        madvise(pages, bytes, MADV_HUGEPAGE);
#endif
    return pages;
}

void clrs_unmap_pages(void *pages, size_t bytes)
{
    munmap(pages, bytes);
}

/* ---- The clock and the processors ---- */

int64_t clrs_steady_time(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

unsigned clrs_count_processors(void)
{
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(getpid(), sizeof allowed, &allowed) == 0)
        return (unsigned)CPU_COUNT(&allowed);
#endif
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 1 ? (unsigned)online : 1;
}

/* ---- Threads ---- */

static void *run_thread(void *argument)
{
    clrs_thread_start *const start = argument;
    start->run(start);
    return NULL;
}

bool clrs_start_thread(clrs_thread_start *start)
{
    /* Faults stay unblocked, so that the program's own handler still reports, say, a mapped file that was cut short. */
    static const int faults[] = {SIGBUS, SIGFPE, SIGILL, SIGSEGV};
    sigset_t blocked, before;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        sigdelset(&blocked, faults[i]);

    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&attributes, 2 << 20); /* which also holds all the program's thread-local variables */

    /* A thread inherits its creator's mask, so it is never open to a signal. */
    pthread_t thread;
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    const bool has_started = pthread_create(&thread, &attributes, run_thread, start) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return has_started;
}

/* ---- The pool's lock ---- */

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t conditions[CLRS_POOL_CONDITIONS] = {PTHREAD_COND_INITIALIZER, PTHREAD_COND_INITIALIZER};

void clrs_lock_pool(void)
{
    pthread_mutex_lock(&lock);
}

void clrs_unlock_pool(void)
{
    pthread_mutex_unlock(&lock);
}

void clrs_await(clrs_pool_condition condition)
{
    pthread_cond_wait(&conditions[condition], &lock); // NOLINT(bugprone-spuriously-wake-up-functions,cert-con*)
}

void clrs_await_briefly(clrs_pool_condition condition, unsigned milliseconds)
{
    struct timespec end = {0};
    clock_gettime(CLOCK_REALTIME, &end);
    const int64_t nanoseconds = end.tv_nsec + (int64_t)milliseconds * 1000000;
    end.tv_sec += (time_t)(nanoseconds / 1000000000);
    end.tv_nsec = (long)(nanoseconds % 1000000000);
    pthread_cond_timedwait(&conditions[condition], &lock, &end);
}

void clrs_wake_one(clrs_pool_condition condition)
{
    pthread_cond_signal(&conditions[condition]);
}

void clrs_wake_all(clrs_pool_condition condition)
{
    pthread_cond_broadcast(&conditions[condition]);
}

static _Atomic(void (*)(void)) reset_pool;
static atomic_bool is_watching_forks;

/* The threads that held the lock or waited are gone, and all that it guarded is about to be reset. */
static void start_child(void)
{
    pthread_mutex_init(&lock, NULL);
    for (unsigned i = 0; i < CLRS_POOL_CONDITIONS; i++)
        pthread_cond_init(&conditions[i], NULL);
    void (*const reset)(void) = atomic_load(&reset_pool);
    reset();
}

/* Threads that race here each add the handler, which does no harm. A lock could be caught by a fork. */
bool clrs_reset_after_forks(void (*reset)(void))
{
    if (atomic_load(&is_watching_forks))
        return true;
    atomic_store(&reset_pool, reset);
    if (pthread_atfork(NULL, NULL, start_child) != 0)
        return false;
    atomic_store(&is_watching_forks, true);
    return true;
}
