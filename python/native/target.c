#include "python/native/target.h"

#include "python/native/handle.h"

static bool read_opencl(PyObject *object, target *result)
{
    PyObject *handle = NULL, *queue = NULL;
    if (!PyArg_ParseTuple(object, "OOO!O!", &handle, &queue, &PyTuple_Type, &result->awaited, &PyList_Type,
                          &result->event_list))
        return false;
    result->handle = read_handle(handle, &result->needs_driver);
    result->queue = result->handle ? PyLong_AsVoidPtr(queue) : NULL;
    return !PyErr_Occurred();
}

/* The library calls this without the GIL. An exception is left for end_call to find. */
static void *allocate_scratch(void *context, size_t bytes, void *stream)
{
    (void)stream;
    target *const to = context;
    PyEval_RestoreThread(to->call.thread);
    Py_CLEAR(to->scratch); /* whose job is enqueued */
    to->scratch = PyErr_Occurred() ? NULL : PyObject_CallFunction(to->allocate, "K", (unsigned long long)bytes);
    PyObject *const address = to->scratch ? PyTuple_GetItem(to->scratch, 1) : NULL;
    void *const memory = address ? PyLong_AsVoidPtr(address) : NULL;
    to->call.thread = PyEval_SaveThread();
    return memory;
}

bool is_cuda_target(PyObject *object)
{
    return PyTuple_CheckExact(object) && PyTuple_Size(object) == 3;
}

static bool read_cuda(PyObject *object, target *result)
{
    PyObject *const allocator = PyTuple_GetItem(object, 2);
    int serves_graphs = 0;
    if (allocator != Py_None && !PyArg_ParseTuple(allocator, "Op", &result->allocate, &serves_graphs))
        return false;
    result->is_cuda = true;
    result->allocator = (clrs_cuda_allocator){allocate_scratch, NULL, result, serves_graphs};
    result->handle = read_handle(PyTuple_GetItem(object, 0), &result->needs_driver);
    result->stream = result->handle ? PyLong_AsVoidPtr(PyTuple_GetItem(object, 1)) : NULL;
    return !PyErr_Occurred();
}

bool read_target(PyObject *object, target *result)
{
    *result = (target){0};
    if (is_cuda_target(object))
        return read_cuda(object, result);
    if (PyTuple_CheckExact(object))
        return read_opencl(object, result);
    result->handle = read_handle(object, &result->needs_driver);
    return result->handle;
}

bool is_host_memory(const target *to)
{
    return !to->queue && !to->is_cuda;
}

static bool make_wait_list(target *to, size_t jobs)
{
    to->wait_count = (cl_uint)PyTuple_Size(to->awaited);
    to->events = PyMem_Calloc(to->wait_count + jobs, sizeof(cl_event));
    if (!to->events)
        return PyErr_NoMemory();
    for (cl_uint i = 0; i < to->wait_count; i++)
        to->events[i] = PyLong_AsVoidPtr(PyTuple_GetItem(to->awaited, i));
    return !PyErr_Occurred();
}

bool begin_jobs(target *to, size_t jobs)
{
    if ((!to->queue || make_wait_list(to, jobs)) && begin_call(&to->call, to->needs_driver))
        return true;
    PyMem_Free(to->events);
    return false;
}

static const cl_event *wait_list(const target *to)
{
    return to->wait_count ? to->events : NULL;
}

static cl_event *next_event(target *to)
{
    return &to->events[to->wait_count + to->submitted++];
}

/* Many short jobs make a long call too, though none of them would ask. */
static bool stops_between_jobs(target *to)
{
    return to->submitted++ && should_stop(NULL);
}

clrs_status submit_job(target *to, clrs_operation operation, const clrs_job *job)
{
    typedef clrs_status enqueue(clrs_handle *, cl_command_queue, const clrs_job *, cl_uint, const cl_event *,
                                cl_event *);
    static enqueue *const enqueues[] = {
        [CLRS_SORT] = clrs_sort_small,
        [CLRS_ARGSORT] = clrs_argsort_small,
        [CLRS_SELECT] = clrs_select_small,
        [CLRS_MEDIAN] = clrs_median_small,
        [CLRS_REARRANGE] = clrs_rearrange,
        [CLRS_QUANTILE] = clrs_quantile_small,
        [CLRS_SIGMA_CLIP] = clrs_sigma_clip_small,
        [CLRS_MAD] = clrs_mad_small,
        [CLRS_TRIMMED_MEAN] = clrs_trimmed_mean_small,
        [CLRS_BIWEIGHT] = clrs_biweight_small,
        [CLRS_MODE] = clrs_mode_small,
        [CLRS_RANK] = clrs_rank_small,
    };
    if (to->is_cuda)
        return clrs_cuda_enqueue_with(to->handle, to->stream, to->allocate ? &to->allocator : NULL, operation, job);
    if (to->queue)
        return enqueues[operation](to->handle, to->queue, job, to->wait_count, wait_list(to), next_event(to));
    return stops_between_jobs(to) ? CLRS_INTERRUPTED : clrs_run(to->handle, operation, job);
}

clrs_status submit_filter(target *to, const clrs_filter_job *job)
{
    if (to->is_cuda)
        return clrs_cuda_enqueue_filter_with(to->handle, to->stream, to->allocate ? &to->allocator : NULL, job);
    if (to->queue)
        return clrs_filter(to->handle, to->queue, job, to->wait_count, wait_list(to), next_event(to));
    return stops_between_jobs(to) ? CLRS_INTERRUPTED : clrs_run_filter(to->handle, job);
}

/* Also after a failure, since the jobs before it are under way. */
static void hand_over_events(const target *to)
{
    PyObject *type = NULL, *value = NULL, *traceback = NULL;
    PyErr_Fetch(&type, &value, &traceback);
    const cl_event *const events = to->events + to->wait_count;
    for (size_t i = 0; i < to->submitted && events[i] && !PyErr_Occurred(); i++) {
        PyObject *const event = PyLong_FromVoidPtr(events[i]);
        if (event)
            PyList_Append(to->event_list, event);
        Py_XDECREF(event);
    }
    if (type)
        PyErr_Restore(type, value, traceback);
}

PyObject *end_jobs(target *to, clrs_status status)
{
    end_call(&to->call, status);
    Py_CLEAR(to->scratch);
    if (to->queue) {
        hand_over_events(to);
        PyMem_Free(to->events);
    }
    return PyErr_Occurred() ? NULL : Py_NewRef(Py_True);
}
