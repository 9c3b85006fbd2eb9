/* What the built-in device needs of the operating system. posix.c and windows.c each implement it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Straight from the system, since malloc may hold on to what is freed. NULL if memory ran out. */
void *clrs_map_pages(size_t bytes);
void clrs_unmap_pages(void *pages, size_t bytes);

/* Microseconds by a clock that is never set back. */
int64_t clrs_steady_time(void);

/* That this process may run on; at least 1. */
unsigned clrs_count_processors(void);

/* Starts a thread that takes no signals and is never joined. False if the system refuses. */
typedef struct clrs_thread_start {
    void (*run)(struct clrs_thread_start *start);
} clrs_thread_start;
bool clrs_start_thread(clrs_thread_start *start);

/* The pool's one lock, and the two conditions that threads wait for under it. */
typedef enum clrs_pool_condition { CLRS_WORK_OFFERED, CLRS_HELPER_LEFT, CLRS_POOL_CONDITIONS } clrs_pool_condition;

void clrs_lock_pool(void);
void clrs_unlock_pool(void);

/* Both may return early. */
void clrs_await(clrs_pool_condition condition);
void clrs_await_briefly(clrs_pool_condition condition, unsigned milliseconds);

void clrs_wake_one(clrs_pool_condition condition);
void clrs_wake_all(clrs_pool_condition condition);

/* From now on, a forked child starts with the lock free and nobody waiting, and then calls `reset`, which must be the
 * same in every call. False if memory ran out. */
bool clrs_reset_after_forks(void (*reset)(void));
