/* A call into the library: the GIL, Ctrl-C, errors, fork and exit. */
#ifndef CLRS_PYTHON_NATIVE_CALL_H
#define CLRS_PYTHON_NATIVE_CALL_H

#include "python/native/python.h"

#include <clrs_core.h>

typedef struct library_call {
    PyThreadState *thread;
    struct library_call *outer; /* the call that a signal handler made this one from */
    double last_poll;           /* in seconds; 0 before the first */
} library_call;

/* Releases the GIL. Returns false, with the GIL and an exception, where no call may begin. */
bool begin_call(library_call *call, bool needs_driver);

/* Takes the GIL back. Returns false, with an exception, unless `status` is CLRS_OK. */
bool end_call(library_call *call, clrs_status status);

/* For clrs_set_interrupt. Runs Python's signal handlers now and then, and says whether one has raised. */
bool should_stop(void *unused);

/* Whether this is a forked child of a process that had used a driver. */
bool is_driver_inherited(void);

#endif
