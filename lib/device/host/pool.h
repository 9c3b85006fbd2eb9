/* The one pool of threads that all handles and callers share. A caller always works on its own pass, and the pool's
 * threads only help, so a pass ends however few of them could be started, and whatever else they are doing. */
#pragma once

#include <stdatomic.h>

#include "lib/device/host/work_group.h"

/* One call of the library, through all its passes. The caller sets the first four fields, and zeroes the rest. */
typedef struct clrs_host_call {
    unsigned threads;            /* that may work on it at once, with the caller */
    unsigned char *local_memory; /* the caller's */
    bool (*should_stop)(
        void *context); /* or NULL. Only the caller's thread asks it, every few hundredths of a second. */
    void *context;

    atomic_bool is_stopping;
    int64_t next_poll;
} clrs_host_call;

/* Returns when every work-group has run. Once the call `is_stopping`, kernels cut their work short. A pass of one group
 * takes no lock and makes no system call. */
void clrs_run_pass(clrs_host_call *call, const clrs_host_pass *pass);

/* Asks `should_stop` if that is due, and returns `is_stopping`. */
bool clrs_poll(clrs_host_call *call);
