#include "python/native/call.h"

#include <string.h>
#include <time.h>

/* Taking the GIL may mean waiting 5 ms for another thread, so a call seldom does. */
static const double POLL_SECONDS = 0.05;

/* The GIL guards these. They change only here in C, where no KeyboardInterrupt can fall between two steps. */
static struct {
    size_t calls; /* in progress */
    bool has_used_driver;
    bool is_driver_inherited;
    bool is_exiting;
    unsigned long exiting_thread;
} process;

static _Thread_local library_call *innermost;
static _Thread_local size_t calls_of_thread;

static bool must_thread_end(void)
{
    if (!process.is_exiting || PyThread_get_thread_ident() == process.exiting_thread)
        return false;
    PyErr_SetNone(PyExc_SystemExit); /* which ends a daemon thread silently */
    return true;
}

static bool enter(bool needs_driver)
{
    if (needs_driver && process.is_driver_inherited) {
        PyErr_SetString(PyExc_RuntimeError,
                        "a device's driver does not survive fork, and this process was forked from one that had used "
                        "it. Call clrsort.use('host'), or start workers with multiprocessing.get_context('spawn').");
        return false;
    }
    if (must_thread_end())
        return false;
    process.has_used_driver |= needs_driver;
    process.calls++;
    calls_of_thread++;
    return true;
}

static void leave(void)
{
    process.calls--;
    calls_of_thread--;
}

bool begin_call(library_call *call, bool needs_driver)
{
    if (!enter(needs_driver))
        return false;
    *call = (library_call){.thread = PyEval_SaveThread(), .outer = innermost};
    innermost = call;
    return true;
}

static PyObject *exception_for(clrs_status status)
{
    switch (status) {
    case CLRS_INVALID_ARGUMENT:
    case CLRS_OUT_OF_BOUNDS:
    case CLRS_OVERLAP:
        return PyExc_ValueError;
    case CLRS_OUT_OF_DEVICE_MEMORY:
    case CLRS_OUT_OF_HOST_MEMORY:
        return PyExc_MemoryError;
    default:
        return PyExc_RuntimeError;
    }
}

bool end_call(library_call *call, clrs_status status)
{
    innermost = call->outer;
    PyEval_RestoreThread(call->thread);
    leave();
    if (PyErr_Occurred()) /* in should_stop, even if the job then ran to its end */
        return false;
    if (status == CLRS_OK)
        return true;
    const char *const text = clrs_last_error();
    PyObject *const message = PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "replace");
    if (message)
        PyErr_SetObject(exception_for(status), message);
    Py_XDECREF(message);
    return false;
}

bool should_stop(void *unused)
{
    (void)unused;
    library_call *const call = innermost;
    struct timespec time = {0};
    (void)timespec_get(&time, TIME_UTC);
    const double now = (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
    if (call->last_poll == 0 || now < call->last_poll)
        call->last_poll = now;
    if (now - call->last_poll < POLL_SECONDS)
        return false;
    PyEval_RestoreThread(call->thread);
    const bool stops = PyErr_Occurred() || must_thread_end() || PyErr_CheckSignals() < 0;
    call->thread = PyEval_SaveThread();
    if (!stops)
        call->last_poll = now;
    return stops;
}

bool is_driver_inherited(void)
{
    return process.is_driver_inherited;
}

PyObject *py_call_driver(PyObject *module, PyObject *function)
{
    (void)module;
    if (!enter(true))
        return NULL;
    PyObject *const result = PyObject_CallNoArgs(function);
    leave();
    return result;
}

PyObject *py_begin_exit(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    process.is_exiting = true;
    process.exiting_thread = PyThread_get_thread_ident();
    return PyLong_FromSize_t(process.calls - calls_of_thread);
}

PyObject *py_after_fork(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    process.calls = calls_of_thread;
    process.is_driver_inherited = process.has_used_driver;
    return Py_NewRef(Py_None);
}
