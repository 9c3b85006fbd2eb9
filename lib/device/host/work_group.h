/* Running one work-group of a compiled kernel on this thread. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* What each thread has for local memory: the most that a planner may ask for, and the gaps between arrays. */
enum { CLRS_LOCAL_MEMORY_BYTES = (512 + 4) << 10 };

/* Every compiled kernel has this signature, whatever its own parameters are. */
typedef void clrs_entry(void *const *buffers, const uint64_t *numbers);

/* A pass of a plan, with its kernel found and its buffers as addresses. */
typedef struct clrs_host_pass {
    clrs_entry *entry;
    void *const *buffers;
    const uint64_t *numbers;
    size_t groups;
} clrs_host_pass;

/* A thread, as kernels see it. */
typedef struct clrs_worker {
    unsigned char *local_memory; /* CLRS_LOCAL_MEMORY_BYTES from memory.h */
    bool (*is_stopping)(void *context);
    void *context;
} clrs_worker;

void clrs_run_work_group(const clrs_host_pass *pass, size_t group, const clrs_worker *worker);

/* The running kernel calls these, through builtins.cl. */
size_t clrs_group_id(void);
size_t clrs_group_count(void);
void *clrs_take_local_memory(size_t bytes);
bool clrs_is_stopping(void);
