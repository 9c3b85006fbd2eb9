/* Jobs on rows of different lengths: a sort in place, medians or quantiles. */
#include "python/native/array.h"

#include "python/native/fields.h"
#include "python/native/target.h"

static clrs_view packed(const array *of)
{
    return of->is_present ? view_at(of, 0) : (clrs_view){0};
}

/* Reads the _Segments of clrsort/_segments.py. */
static bool read_segments(PyObject *segments, clrs_job *job)
{
    Py_ssize_t count = 0, usual_length = 0;
    if (!PyArg_ParseTuple(segments, "IInn", &job->type, &job->offset_type, &count, &usual_length))
        return false;
    job->count = (size_t)count;
    job->length = (size_t)usual_length;
    return true;
}

PyObject *py_sort_segments(PyObject *module, PyObject *const *arguments, Py_ssize_t count)
{
    enum { OFFSETS, SORTED_KEYS, VALUES, SKIPPED, ARRAYS };
    (void)module;
    array arrays[ARRAYS];
    target to;
    clrs_job job = clrs_job_init();
    PyObject *segments = NULL;
    Py_ssize_t value_size = 0;
    if (!read_arrays(arguments, count, arrays, ARRAYS) || !read_target(arguments[0], &to) ||
        !PyArg_ParseTuple(arguments[1], "OnI", &segments, &value_size, &job.descending) ||
        !read_segments(segments, &job))
        return NULL;
    if (!arrays[OFFSETS].is_addressable)
        return Py_NewRef(Py_False);
    job.value_size = (size_t)value_size;
    job.offsets = packed(&arrays[OFFSETS]);
    job.keys = packed(&arrays[SORTED_KEYS]);
    job.values = packed(&arrays[VALUES]);
    job.skipped = packed(&arrays[SKIPPED]);
    return begin_jobs(&to, 1) ? end_jobs(&to, submit_job(&to, CLRS_SORT, &job)) : NULL;
}

PyObject *py_reduce_segments(PyObject *module, PyObject *const *arguments, Py_ssize_t count)
{
    enum { OFFSETS, RESULTS, COUNTS, SKIPPED, GIVEN_KEYS, MASK, ARRAYS };
    (void)module;
    array arrays[ARRAYS];
    target to;
    clrs_job job = clrs_job_init();
    clrs_operation operation = 0;
    PyObject *segments = NULL, *quantiles = NULL, *numbers = NULL;
    if (!read_arrays(arguments, count, arrays, ARRAYS) || !read_target(arguments[0], &to) ||
        !PyArg_ParseTuple(arguments[1], "OIIIISO", &segments, &operation, &job.result_type, &job.skip_nan, &job.method,
                          &quantiles, &numbers) ||
        !read_segments(segments, &job) || !read_numbers(numbers, &job))
        return NULL;
    if (!arrays[OFFSETS].is_addressable || !arrays[GIVEN_KEYS].is_addressable)
        return Py_NewRef(Py_False);
    job.k = read_quantiles(quantiles, operation, &job);
    job.offsets = packed(&arrays[OFFSETS]);
    job.keys_out = packed(&arrays[RESULTS]);
    job.keys_out.layout = job.k > 1 ? CLRS_INTERLEAVED : CLRS_PACKED;
    job.counts_out = packed(&arrays[COUNTS]);
    job.skipped = packed(&arrays[SKIPPED]);
    job.keys = packed(&arrays[GIVEN_KEYS]);
    job.mask = packed(&arrays[MASK]);
    return begin_jobs(&to, 1) ? end_jobs(&to, submit_job(&to, operation, &job)) : NULL;
}
