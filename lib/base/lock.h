/* A lock that one thread holds at a time. A thread must not acquire one that it already holds. */
#pragma once

#ifdef _WIN32
/* The room for an SRWLOCK, so that windows.h and its macros stay out of the rest of the library. */
typedef struct clrs_lock {
    void *state;
} clrs_lock;
#define CLRS_LOCK_INITIALIZER                                                                                          \
    {                                                                                                                  \
        0                                                                                                              \
    }
#else
#include <pthread.h>
typedef pthread_mutex_t clrs_lock;
#define CLRS_LOCK_INITIALIZER PTHREAD_MUTEX_INITIALIZER
#endif

void clrs_lock_init(clrs_lock *lock);
void clrs_lock_destroy(clrs_lock *lock);
void clrs_lock_acquire(clrs_lock *lock);
void clrs_lock_release(clrs_lock *lock);
