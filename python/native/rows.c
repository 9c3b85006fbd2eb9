/* Turns arrays of any shape and strides into the library's batches of rows. */
#include "python/native/rows.h"

enum {
    BATCH_AXES = 2,          /* a job's arrays and its groups */
    FEWEST_LOOPED = 1 << 17, /* keys in each of several jobs. With fewer, a copy that merges their axes is faster. */
};

/* An array for each key is broadcast against the keys, as in NumPy. */
static ptrdiff_t stride_along(const rows *all, int which, int key_axis)
{
    const array *const of = &all->arrays[which];
    const int own = key_axis - (all->arrays[KEYS].dimensions - of->dimensions);
    return own < 0 || of->shape[own] == 1 ? 0 : of->strides[own];
}

/* Sets the strides along the rows, and lists the other axes. Returns false if the keys' rows have no one stride. */
static bool find_axes(rows *all, const ptrdiff_t *along, int along_count, int result_axis)
{
    const array *const keys = &all->arrays[KEYS];
    axis_list row;
    row.count = all->batch.count = 0;
    for (int i = 0; i < keys->dimensions; i++) {
        bool is_along = false;
        for (int j = 0; j < along_count; j++)
            is_along |= along[j] == i;
        axis_list *const list = is_along ? &row : &all->batch;
        axis *const next = &list->at[list->count++];
        *next = (axis){keys->shape[i], {keys->strides[i]}};
        for (int which = USUAL_ARRAYS; which < all->array_count; which++)
            if (all->fields[which]->shape == FOR_EACH_KEY)
                next->strides[which] = stride_along(all, which, i);
    }
    all->job.length = count_indices(&row);
    merge_axes(&row);

    all->results = 1;
    for (int which = 0; which < all->array_count; which++) {
        const array *const of = &all->arrays[which];
        const view_shape shape = all->fields[which]->shape;
        all->strides[which] = 0;
        if (!of->is_present || shape == FOR_THE_JOB)
            continue;
        if (shape == FOR_EACH_KEY) {
            all->strides[which] = row.count ? row.at[0].strides[which] : of->item_size;
            continue;
        }
        const int own_axis = shape == FOR_EACH_RESULT ? result_axis : -1;
        if (own_axis >= 0)
            all->results = (size_t)of->shape[own_axis];
        all->strides[which] = own_axis >= 0 && all->results > 1 ? of->strides[own_axis] : of->item_size;
        for (int i = 0, outer = 0; i < of->dimensions; i++)
            if (i != own_axis)
                all->batch.at[outer++].strides[which] = of->shape[i] == 1 ? 0 : of->strides[i];
    }
    merge_axes(&all->batch);
    split_axes(&all->batch, BATCH_AXES, &all->looped);
    return row.count <= 1 || all->job.length == 0;
}

/* The view is packed where it can be, so that a single row gets the same kernel as many. */
static clrs_view view_of(const rows *all, int which, size_t length, ptrdiff_t shift)
{
    const array *const of = &all->arrays[which];
    if (!of->is_present || length == 0) /* An empty array may have no memory. */
        return (clrs_view){0};
    clrs_view view = view_at(of, shift);
    const int axes = all->batch.count;
    const ptrdiff_t element_stride = all->strides[which] / of->item_size;
    const ptrdiff_t array_stride = axes > 0 ? all->batch.at[0].strides[which] / of->item_size : 0;
    const ptrdiff_t group_stride = axes > 1 ? all->batch.at[1].strides[which] / of->item_size : 0;
    if (element_stride != 1 || (axes > 0 && array_stride != (ptrdiff_t)length) || axes > 1) {
        view.layout = CLRS_STRIDED;
        view.element_stride = element_stride;
        view.array_stride = array_stride;
        view.group_stride = group_stride;
    }
    return view;
}

/* With labels, an array for each row names the first of that row's groups, and the others follow it in memory. */
static size_t count_groups(const clrs_job *job)
{
    return job->groups ? job->groups : 1;
}

/* Submits the job for one index of the looped axes. */
static clrs_status submit_batch(rows *all, target *to, size_t index)
{
    clrs_job *const job = &all->job;
    const size_t groups = count_groups(job);
    const size_t lengths[] = {[FOR_EACH_KEY] = job->length, [FOR_EACH_RESULT] = all->results, [FOR_EACH_ROW] = groups};
    for (int which = 0; which < all->array_count; which++) {
        const view_field *const field = all->fields[which];
        *view_in(job, field) = field->shape == FOR_THE_JOB
                                   ? view_at(&all->arrays[which], 0)
                                   : view_of(all, which, lengths[field->shape], shift_to(&all->looped, index, which));
    }
    if (all->operation == CLRS_QUANTILE || all->operation == CLRS_SELECT)
        job->k = all->results / groups;
    return submit_job(to, all->operation, job);
}

static bool broadcasts_to(const array *from, const array *to)
{
    const int lacking = to->dimensions - from->dimensions;
    for (int i = 0; i < from->dimensions && lacking >= 0; i++)
        if (from->shape[i] != 1 && from->shape[i] != to->shape[i + lacking])
            return false;
    return lacking >= 0;
}

/* Raises unless the arrays have the shapes that find_axes takes for granted. */
static bool check_shapes(const rows *all, int along_count, int result_axis)
{
    const array *const keys = &all->arrays[KEYS];
    const int outer = keys->dimensions - along_count;
    bool fits = keys->is_present;
    for (int which = KEYS_OUT; which < all->array_count && fits; which++) {
        const array *const of = &all->arrays[which];
        if (which < USUAL_ARRAYS)
            fits = !of->is_present || (of->dimensions == outer + (result_axis >= 0) && result_axis < of->dimensions);
        else if (all->fields[which]->shape == FOR_EACH_KEY)
            fits = of->is_present && broadcasts_to(of, keys);
        else
            fits = of->is_present && of->dimensions == (all->fields[which]->shape == FOR_THE_JOB ? 1 : outer);
    }
    if (!fits)
        PyErr_SetString(PyExc_ValueError, "the arrays do not fit the job");
    return fits;
}

PyObject *run_rows(rows *all, target *to, const ptrdiff_t *along, int along_count, int result_axis)
{
    clrs_job *const job = &all->job;
    for (int which = 0; which < all->array_count; which++) {
        if (which < USUAL_ARRAYS)
            all->fields[which] = &view_fields[which];
        const bool holds_indices = which == INDICES_OUT || all->fields[which]->offset == offsetof(clrs_job, counts_out);
        if (holds_indices && all->arrays[which].is_present)
            job->index_type = all->arrays[which].item_size == 8   ? CLRS_I64
                              : all->arrays[which].item_size == 4 ? CLRS_U32
                                                                  : CLRS_U8;
    }

    bool can_follow = find_axes(all, along, along_count, result_axis);
    const size_t batches = count_indices(&all->looped);
    job->count = count_indices(&all->batch);
    job->group_size = all->batch.count > 1 ? (size_t)all->batch.at[0].size : 0;
    if (!batches || !job->count || !all->results)
        return Py_NewRef(Py_True);
    if (all->operation == CLRS_QUANTILE && all->quantile_count * count_groups(job) != all->results)
        return PyErr_Format(PyExc_ValueError, "the output does not fit the quantiles");
    for (int which = 0; which < all->array_count; which++)
        can_follow &= all->arrays[which].is_addressable;
    /* On a device, the copy would itself take a job for each index of the looped axes. */
    if (!can_follow || (is_host_memory(to) && batches > 1 && job->count * job->length < FEWEST_LOOPED))
        return Py_NewRef(Py_False);

    if (!begin_jobs(to, batches))
        return NULL;
    clrs_status status = CLRS_OK;
    for (size_t index = 0; index < batches && status == CLRS_OK; index++)
        status = submit_batch(all, to, index);
    return end_jobs(to, status);
}

static unsigned field_of(PyObject *row_job, Py_ssize_t number)
{
    return (unsigned)PyLong_AsLong(PyTuple_GetItem(row_job, number));
}

/* Finds the fields of the arrays that follow the usual ones. */
static bool read_view_names(PyObject *names, rows *all)
{
    const Py_ssize_t count = PyTuple_Size(names);
    if (count > MAX_ARRAYS - USUAL_ARRAYS)
        PyErr_Format(PyExc_ValueError, "a job has at most %d arrays", MAX_ARRAYS);
    if (count < 0 || count > MAX_ARRAYS - USUAL_ARRAYS)
        return false;
    all->array_count = USUAL_ARRAYS + (int)count;
    for (Py_ssize_t i = 0; i < count; i++)
        if (!(all->fields[USUAL_ARRAYS + i] = find_view_field(PyTuple_GetItem(names, i))))
            return false;
    return true;
}

PyObject *py_run_rows(PyObject *module, PyObject *const *arguments, Py_ssize_t count)
{
    enum { OPERATION, TYPE, ALONG, RESULT_AXIS, DESCENDING, RESULT_TYPE, SKIP_NAN, METHOD, QUANTILES, NUMBERS, VIEWS };
    (void)module;
    if (count < 2)
        return PyErr_Format(PyExc_TypeError, "expected a target, a job and its arrays");
    rows all;
    target to;
    /* PyArg_ParseTuple would show in the time of a small call. */
    PyObject *const given = arguments[1], *const views = PyTuple_GetItem(given, VIEWS);
    if (!views || !read_view_names(views, &all) || !read_arrays(arguments, count, all.arrays, all.array_count) ||
        !read_target(arguments[0], &to))
        return NULL;
    all.operation = field_of(given, OPERATION);
    all.job = clrs_job_init();
    all.job.type = field_of(given, TYPE);
    all.job.descending = field_of(given, DESCENDING);
    all.job.result_type = field_of(given, RESULT_TYPE);
    all.job.skip_nan = field_of(given, SKIP_NAN);
    all.job.method = field_of(given, METHOD);
    all.quantile_count = read_quantiles(PyTuple_GetItem(given, QUANTILES), all.operation, &all.job);
    const int result_axis = (int)field_of(given, RESULT_AXIS);
    ptrdiff_t along[MAX_DIMENSIONS];
    int along_count = 0;
    if (PyErr_Occurred() || !read_integers(PyTuple_GetItem(given, ALONG), along, &along_count) ||
        !read_numbers(PyTuple_GetItem(given, NUMBERS), &all.job) || !check_shapes(&all, along_count, result_axis))
        return NULL;
    return run_rows(&all, &to, along, along_count, result_axis);
}
