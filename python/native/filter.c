/* Turns arrays of any shape and strides into the library's filter jobs. */
#include "python/native/array.h"

#include <stdlib.h>
#include <string.h>

#include "python/native/target.h"

/* An axis has a stride in the footprint too. */
enum { KEYS, KEYS_OUT, MASK_OUT, MASK, ARRAYS, FOOTPRINT = ARRAYS };

/* A FilterJob of clrsort/_filters.py, with its arrays. */
typedef struct filter {
    clrs_filter_job job;
    array arrays[ARRAYS];
    ptrdiff_t window[MAX_DIMENSIONS], origin[MAX_DIMENSIONS];
    axis axes[CLRS_MAX_AXES]; /* of the job, the slowest first */
    axis_list looped;
} filter;

static void insert_axis(filter *all, axis next, ptrdiff_t window, ptrdiff_t origin)
{
    clrs_filter_job *const job = &all->job;
    size_t to = job->axes++;
    for (; to > 0 && llabs(all->axes[to - 1].strides[KEYS]) < llabs(next.strides[KEYS]); to--) {
        all->axes[to] = all->axes[to - 1];
        job->shape[to] = job->shape[to - 1];
        job->window[to] = job->window[to - 1];
        job->origin[to] = job->origin[to - 1];
    }
    all->axes[to] = next;
    job->shape[to] = (size_t)next.size;
    job->window[to] = (size_t)window;
    job->origin[to] = origin;
}

/* Axes that the window does not reach along are merged where they can be, and looped over where they are too many. */
static bool find_axes(filter *all)
{
    const array *const keys = &all->arrays[KEYS];
    int wide = 0;
    ptrdiff_t footprint_stride = 1;
    for (int i = 0; i < keys->dimensions; i++) {
        wide += all->window[i] > 1;
        footprint_stride *= all->window[i];
    }
    if (wide > CLRS_MAX_AXES)
        return PyErr_Format(PyExc_ValueError, "the window is wider than 1 on %d axes, and may be on at most %d", wide,
                            CLRS_MAX_AXES);
    axis_list batch;
    batch.count = 0;
    for (int i = 0; i < keys->dimensions; i++) {
        axis next = {.size = keys->shape[i]};
        for (int which = 0; which < ARRAYS; which++)
            next.strides[which] = all->arrays[which].is_present ? all->arrays[which].strides[i] : 0;
        if (all->window[i] > 1) {
            next.strides[FOOTPRINT] = footprint_stride /= all->window[i];
            insert_axis(all, next, all->window[i], all->origin[i]);
        } else {
            batch.at[batch.count++] = next;
        }
    }
    merge_axes(&batch);
    split_axes(&batch, CLRS_MAX_AXES - wide, &all->looped);
    for (int i = batch.count; i-- > 0;)
        insert_axis(all, batch.at[i], 1, 0);
    if (all->job.axes == 0)
        insert_axis(all, (axis){.size = 1}, 1, 0);
    return true;
}

/* Returns a footprint with its axes in the order of the job's, for PyMem_Free. */
static unsigned char *reorder_footprint(const filter *all, const char *given, size_t size)
{
    axis_list window;
    window.count = 0;
    for (size_t i = all->job.axes; i-- > 0;)
        window.at[window.count++] = (axis){(ptrdiff_t)all->job.window[i], {all->axes[i].strides[FOOTPRINT]}};
    if (count_indices(&window) != size) {
        PyErr_SetString(PyExc_ValueError, "the footprint does not fit the window");
        return NULL;
    }
    unsigned char *const footprint = PyMem_Malloc(size);
    if (!footprint)
        PyErr_NoMemory();
    for (size_t i = 0; footprint && i < size; i++)
        footprint[i] = given[shift_to(&window, i, 0)] != 0;
    return footprint;
}

static clrs_grid grid_of(const filter *all, int which, size_t index)
{
    const array *const of = &all->arrays[which];
    if (!of->is_present)
        return (clrs_grid){0};
    const ptrdiff_t shift = shift_to(&all->looped, index, which);
    const clrs_view view = view_at(of, shift);
    clrs_grid grid = {.buffer = view.buffer, .host = view.host, .offset = view.offset, .layout = CLRS_STRIDED};
    grid.cuda = view.cuda;
    grid.cuda_bytes = view.cuda_bytes;
    for (size_t i = 0; i < all->job.axes; i++)
        grid.strides[i] = all->axes[i].strides[which] / of->item_size;
    return grid;
}

static PyObject *submit_all(filter *all, target *to)
{
    const size_t jobs = count_indices(&all->looped);
    if (!begin_jobs(to, jobs))
        return NULL;
    clrs_status status = CLRS_OK;
    for (size_t index = 0; index < jobs && status == CLRS_OK; index++) {
        all->job.keys = grid_of(all, KEYS, index);
        all->job.keys_out = grid_of(all, KEYS_OUT, index);
        all->job.mask = grid_of(all, MASK, index);
        all->job.mask_out = grid_of(all, MASK_OUT, index);
        status = submit_filter(to, &all->job);
    }
    return end_jobs(to, status);
}

/* Whether the arrays have one shape, with so many dimensions, and only the masks are missing. */
static bool are_alike(const array arrays[ARRAYS], int dimensions)
{
    bool are = arrays[KEYS].is_present && arrays[KEYS_OUT].is_present;
    for (const array *each = arrays; each < arrays + ARRAYS && are; each++)
        are = !each->is_present ||
              (each->dimensions == dimensions &&
               memcmp(each->shape, arrays[KEYS].shape, (size_t)dimensions * sizeof *each->shape) == 0);
    return are;
}

/* The key in some bytes, or NULL if there are none. */
static const void *key_in(PyObject *bytes)
{
    return PyBytes_Size(bytes) ? PyBytes_AsString(bytes) : NULL;
}

PyObject *py_run_filter(PyObject *module, PyObject *const *arguments, Py_ssize_t count)
{
    (void)module;
    filter all;
    target to;
    if (!read_arrays(arguments, count, all.arrays, ARRAYS) || !read_target(arguments[0], &to))
        return NULL;
    all.job = clrs_filter_job_init();
    clrs_filter_job *const job = &all.job;
    PyObject *window = NULL, *origin = NULL, *given_footprint = NULL, *given_fill = NULL, *given_nodata = NULL;
    Py_ssize_t rank = 0, min_count = 0;
    int windows = 0, origins = 0;
    if (!PyArg_ParseTuple(arguments[1], "IOOSISnnIISdI", &job->type, &window, &origin, &given_footprint, &job->border,
                          &given_fill, &rank, &min_count, &job->skip_nan, &job->result_type, &given_nodata,
                          &job->quantile, &job->method) ||
        !read_integers(window, all.window, &windows) || !read_integers(origin, all.origin, &origins))
        return NULL;
    const array *const keys = &all.arrays[KEYS], *const out = &all.arrays[KEYS_OUT];
    const size_t footprint_size = (size_t)PyBytes_Size(given_footprint);
    if (!are_alike(all.arrays, windows) || origins != windows)
        return PyErr_Format(PyExc_ValueError, "the arrays do not fit the job");
    if (!keys->is_addressable || !out->is_addressable)
        return Py_NewRef(Py_False);
    job->has_rank = rank >= 0;
    job->rank = rank >= 0 ? (size_t)rank : 0;
    job->min_count = (size_t)min_count;
    job->has_quantile = job->quantile >= 0;
    job->quantile = job->has_quantile ? job->quantile : 0;
    job->fill = key_in(given_fill);
    job->nodata = key_in(given_nodata);
    if (!find_axes(&all))
        return NULL;
    unsigned char *const footprint =
        footprint_size ? reorder_footprint(&all, PyBytes_AsString(given_footprint), footprint_size) : NULL;
    job->footprint = footprint;
    PyObject *const result = PyErr_Occurred() ? NULL : submit_all(&all, &to);
    PyMem_Free(footprint);
    return result;
}
