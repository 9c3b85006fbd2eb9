/* Selects from a PyTorch tensor and allocates the results, in one call. A small job on a GPU takes as long as the host
 * needs to launch it, and in Python these steps would be a third of that. */
#include "python/native/rows.h"

enum { TORCH, TENSOR, DIM, KEEPS_DIM, RANK, K, DESCENDING, SELECT_ARGUMENTS };
enum { SKIP_NAN = KEEPS_DIM + 1, MEDIAN_ARGUMENTS };
enum { KEY_TYPES, PLACE_OF, INDEX_DTYPE }; /* a Torch of _native.pyi */

static struct {
    PyObject *data_ptr, *dtype, *element_size, *get_device, *shape, *stride;
} names;

static bool intern(PyObject **name, const char *text)
{
    return *name || (*name = PyUnicode_InternFromString(text));
}

#define INTERN(name) intern(&names.name, #name)

/* The functions that take a new reference use it up, and take NULL for an exception that is already set. */

static bool take_integer(PyObject *integer, ptrdiff_t *result)
{
    *result = integer ? (ptrdiff_t)PyLong_AsSsize_t(integer) : -1;
    Py_XDECREF(integer);
    return *result != -1 || !PyErr_Occurred();
}

static bool take_integers(PyObject *tuple, ptrdiff_t *integers, int *count)
{
    const bool is_read = tuple && read_integers(tuple, integers, count);
    Py_XDECREF(tuple);
    return is_read;
}

static PyObject *ask(PyObject *tensor, PyObject *method)
{
    return PyObject_CallMethodObjArgs(tensor, method, NULL);
}

static bool read_address(PyObject *tensor, array *result)
{
    PyObject *const address = ask(tensor, names.data_ptr);
    result->start = address ? (uintptr_t)PyLong_AsVoidPtr(address) : 0;
    Py_XDECREF(address);
    result->is_present = true;
    result->is_addressable = result->start % (size_t)result->item_size == 0;
    result->buffer = NULL;
    return !PyErr_Occurred();
}

static bool read_keys(PyObject *tensor, array *keys)
{
    if (!take_integer(ask(tensor, names.element_size), &keys->item_size) ||
        !take_integers(ask(tensor, names.stride), keys->strides, &keys->dimensions))
        return false;
    for (int i = 0; i < keys->dimensions; i++)
        keys->strides[i] *= keys->item_size;
    return read_address(tensor, keys);
}

/* A tuple of `count` numbers, without the one at `left_out`. */
static PyObject *tuple_of(const ptrdiff_t *numbers, int count, int left_out)
{
    PyObject *tuple = PyTuple_New(count - (left_out >= 0));
    for (int i = 0, filled = 0; tuple && i < count; i++) {
        if (i == left_out)
            continue;
        PyObject *const number = PyLong_FromSsize_t(numbers[i]);
        if (!number || PyTuple_SetItem(tuple, filled++, number) < 0)
            Py_CLEAR(tuple);
    }
    return tuple;
}

/* What makes a result, which is in C order. It has the keys' shape, but for the job's `k` along `dim`. */
typedef struct result_maker {
    PyObject *empty, *shape, *strides;
    array in_items;
} result_maker;

static bool prepare_results(result_maker *maker, const array *keys, int dim, ptrdiff_t k, bool keeps_dim)
{
    array *const result = &maker->in_items;
    result->dimensions = keys->dimensions;
    ptrdiff_t stride = 1;
    for (int i = keys->dimensions; i-- > 0; stride *= result->shape[i] ? result->shape[i] : 1) {
        result->shape[i] = i == dim ? k : keys->shape[i];
        result->strides[i] = stride;
    }
    maker->shape = tuple_of(result->shape, result->dimensions, keeps_dim ? -1 : dim);
    maker->strides = maker->shape ? tuple_of(result->strides, result->dimensions, keeps_dim ? -1 : dim) : NULL;
    return maker->strides;
}

static PyObject *new_result(const result_maker *maker, PyObject *dtype, ptrdiff_t item_size, array *result)
{
    PyObject *tensor = PyObject_CallFunctionObjArgs(maker->empty, maker->shape, maker->strides, dtype, NULL);
    result->item_size = item_size;
    result->dimensions = maker->in_items.dimensions;
    for (int i = 0; i < result->dimensions; i++) {
        result->shape[i] = maker->in_items.shape[i];
        result->strides[i] = maker->in_items.strides[i] * item_size;
    }
    if (tensor && !read_address(tensor, result))
        Py_CLEAR(tensor);
    return tensor;
}

static PyObject *run_into_new(PyObject *torch, PyObject *tensor, const result_maker *maker, target *to, rows *all,
                              int dim)
{
    array *const arrays = all->arrays;
    PyObject *const dtype = PyObject_GetAttr(tensor, names.dtype);
    PyObject *const values = dtype ? new_result(maker, dtype, arrays[KEYS].item_size, &arrays[KEYS_OUT]) : NULL;
    PyObject *const indices =
        values ? new_result(maker, PyTuple_GetItem(torch, INDEX_DTYPE), sizeof(int64_t), &arrays[INDICES_OUT]) : NULL;
    for (int which = 0; which < USUAL_ARRAYS; which++)
        arrays[which].is_on_cuda = to->is_cuda;
    PyObject *const is_done = indices ? run_rows(all, to, &(const ptrdiff_t){dim}, 1, dim) : NULL;
    PyObject *const result = !is_done             ? NULL
                             : is_done == Py_True ? PyTuple_Pack(2, values, indices)
                                                  : Py_NewRef(Py_None);
    Py_XDECREF(is_done);
    Py_XDECREF(indices);
    Py_XDECREF(values);
    Py_XDECREF(dtype);
    return result;
}

static PyObject *select_into_new(PyObject *torch, PyObject *tensor, rows *all, int dim, ptrdiff_t k, bool keeps_dim)
{
    PyObject *const device = ask(tensor, names.get_device);
    PyObject *const place =
        device ? PyObject_CallFunctionObjArgs(PyTuple_GetItem(torch, PLACE_OF), device, NULL) : NULL;
    result_maker maker;
    maker.empty = place ? PyTuple_GetItem(place, 1) : NULL;
    maker.shape = maker.strides = NULL;
    target to;
    const bool is_ready = maker.empty && read_target(PyTuple_GetItem(place, 0), &to) &&
                          prepare_results(&maker, &all->arrays[KEYS], dim, k, keeps_dim);
    PyObject *const result = is_ready ? run_into_new(torch, tensor, &maker, &to, all, dim) : NULL;
    Py_XDECREF(maker.strides);
    Py_XDECREF(maker.shape);
    Py_XDECREF(place);
    Py_XDECREF(device);
    return result;
}

/* Returns false, with no exception, for anything but an int from `least` to `most`. */
static bool read_between(PyObject *object, ptrdiff_t least, ptrdiff_t most, ptrdiff_t *result)
{
    int overflows = 0;
    if (!PyLong_CheckExact(object))
        return false;
    const long long number = PyLong_AsLongLongAndOverflow(object, &overflows);
    *result = (ptrdiff_t)number;
    return !overflows && least <= number && number <= most;
}

/* Reads the arguments that all calls here begin with, and starts the job. Returns false with an exception, or without
 * one if the dtype or `dim` is not one that is taken as it is. */
static bool begin_job(PyObject *const *arguments, Py_ssize_t count, Py_ssize_t wanted, rows *all, int *dim)
{
    if (count != wanted || !PyTuple_CheckExact(arguments[TORCH]) || PyTuple_Size(arguments[TORCH]) <= INDEX_DTYPE) {
        PyErr_Format(PyExc_TypeError, "expected a Torch, a tensor and %zd more arguments", wanted - DIM);
        return false;
    }
    if (!(INTERN(data_ptr) && INTERN(dtype) && INTERN(element_size) && INTERN(get_device) && INTERN(shape) &&
          INTERN(stride)))
        return false;
    array *const keys = &all->arrays[KEYS];
    if (!take_integers(PyObject_GetAttr(arguments[TENSOR], names.shape), keys->shape, &keys->dimensions))
        return false;
    PyObject *const dtype = PyObject_GetAttr(arguments[TENSOR], names.dtype);
    if (!dtype)
        return false;
    PyObject *const key_type = PyDict_GetItem(PyTuple_GetItem(arguments[TORCH], KEY_TYPES), dtype);
    Py_DECREF(dtype);

    ptrdiff_t type = 0, given = 0;
    if (!key_type || !read_between(key_type, CLRS_I8, CLRS_F64, &type) ||
        !read_between(arguments[DIM], -keys->dimensions, keys->dimensions - 1, &given))
        return false;
    *dim = (int)given + (given < 0 ? keys->dimensions : 0);
    all->array_count = USUAL_ARRAYS;
    all->job = clrs_job_init();
    all->job.type = (clrs_type)type;
    return true;
}

/* `flag` is an argument whose truth goes to `field`. */
static PyObject *finish_job(PyObject *const *arguments, rows *all, int dim, ptrdiff_t k, PyObject *flag,
                            uint32_t *field)
{
    const int is_set = PyObject_IsTrue(flag), keeps_dim = is_set < 0 ? -1 : PyObject_IsTrue(arguments[KEEPS_DIM]);
    if (keeps_dim < 0 || !read_keys(arguments[TENSOR], &all->arrays[KEYS]))
        return NULL;
    *field = (uint32_t)is_set;
    return select_into_new(arguments[TORCH], arguments[TENSOR], all, dim, k, keeps_dim || k != 1);
}

PyObject *py_select_tensor(PyObject *module, PyObject *const *arguments, Py_ssize_t count)
{
    (void)module;
    rows all;
    int dim = 0;
    if (!begin_job(arguments, count, SELECT_ARGUMENTS, &all, &dim))
        return PyErr_Occurred() ? NULL : Py_NewRef(Py_None);
    const ptrdiff_t length = all.arrays[KEYS].shape[dim];
    ptrdiff_t rank = 0, k = length;
    if (!read_between(arguments[RANK], 0, length, &rank) ||
        (arguments[K] != Py_None && !read_between(arguments[K], 0, length, &k)) || rank + k > length)
        return Py_NewRef(Py_None);
    all.operation = k == length ? CLRS_SORT : CLRS_SELECT;
    all.job.rank = (size_t)rank;
    return finish_job(arguments, &all, dim, k, arguments[DESCENDING], &all.job.descending);
}

PyObject *py_median_tensor(PyObject *module, PyObject *const *arguments, Py_ssize_t count)
{
    (void)module;
    rows all;
    int dim = 0;
    if (!begin_job(arguments, count, MEDIAN_ARGUMENTS, &all, &dim) || all.arrays[KEYS].shape[dim] == 0)
        return PyErr_Occurred() ? NULL : Py_NewRef(Py_None);
    all.operation = CLRS_MEDIAN;
    all.job.median = CLRS_MEDIAN_LOWER;
    return finish_job(arguments, &all, dim, 1, arguments[SKIP_NAN], &all.job.skip_nan);
}
