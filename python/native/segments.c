/* Sorts rows of different lengths in place. */
#include "python/native/array.h"

#include "python/native/target.h"

enum { OFFSETS, KEYS, VALUES, SKIPPED, ARRAYS };

static clrs_view packed(const array *of)
{
    return of->is_present ? view_at(of, 0) : (clrs_view){0};
}

PyObject *py_run_segments(PyObject *module, PyObject *const *arguments, Py_ssize_t count)
{
    (void)module;
    array arrays[ARRAYS];
    target to;
    clrs_job job = clrs_job_init();
    Py_ssize_t segments = 0, usual_length = 0, value_size = 0;
    if (!read_arrays(arguments, count, arrays, ARRAYS) || !read_target(arguments[0], &to) ||
        !PyArg_ParseTuple(arguments[1], "IInnnI", &job.type, &job.offset_type, &segments, &usual_length, &value_size,
                          &job.descending))
        return NULL;
    if (!arrays[OFFSETS].is_addressable)
        return Py_NewRef(Py_False);
    job.count = (size_t)segments;
    job.length = (size_t)usual_length;
    job.value_size = (size_t)value_size;
    job.offsets = packed(&arrays[OFFSETS]);
    job.keys = packed(&arrays[KEYS]);
    job.values = packed(&arrays[VALUES]);
    job.skipped = packed(&arrays[SKIPPED]);
    return begin_jobs(&to, 1) ? end_jobs(&to, submit_job(&to, CLRS_SORT, &job)) : NULL;
}
