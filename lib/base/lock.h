/* A lock that one thread holds at a time. A thread must not acquire one that it already holds. */
#pragma once

#ifdef _WIN32
/* Stands for an SRWLOCK, so that windows.h and its macros stay out of the rest of the library. */
typedef void *clrs_lock;
#define CLRS_LOCK_INITIALIZER ((void *)0)
#else
#include <pthread.h>
typedef pthread_mutex_t clrs_lock;
#define CLRS_LOCK_INITIALIZER PTHREAD_MUTEX_INITIALIZER
#endif

static inline void clrs_lock_init(clrs_lock *lock)
{
    *lock = (clrs_lock)CLRS_LOCK_INITIALIZER;
}

void clrs_lock_destroy(clrs_lock *lock);
void clrs_lock_acquire(clrs_lock *lock);
void clrs_lock_release(clrs_lock *lock);
