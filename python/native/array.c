#include "python/native/array.h"

#include <clrs_cuda.h>
#include <string.h>

#include "python/native/target.h"

/* What an ndarray's `__array_struct__` points to, by NumPy's array interface protocol. Unlike the buffer protocol, it
 * is open to the stable ABI of Python 3.10, and describes arrays of any dtype. */
typedef struct array_interface {
    int two;
    int dimensions;
    char kind;
    int item_size;
    int flags;
    const intptr_t *shape;
    const intptr_t *strides;
    void *data;
} array_interface;

enum { NOT_SWAPPED = 0x200 };

static bool check_dimensions(Py_ssize_t count)
{
    if (count > MAX_DIMENSIONS)
        PyErr_Format(PyExc_ValueError, "an array has %zd axes, and may have at most %d", count, MAX_DIMENSIONS);
    return count >= 0 && count <= MAX_DIMENSIONS;
}

bool read_integers(PyObject *tuple, ptrdiff_t *integers, int *count)
{
    const Py_ssize_t size = PyTuple_Size(tuple);
    if (!check_dimensions(size))
        return false;
    *count = (int)size;
    for (Py_ssize_t i = 0; i < size; i++) {
        integers[i] = PyNumber_AsSsize_t(PyTuple_GetItem(tuple, i), PyExc_OverflowError);
        if (integers[i] == -1 && PyErr_Occurred())
            return false;
    }
    return true;
}

static bool read_ndarray(PyObject *object, array *result)
{
    static PyObject *attribute;
    if (!attribute)
        attribute = PyUnicode_InternFromString("__array_struct__");
    PyObject *const capsule = attribute ? PyObject_GetAttr(object, attribute) : NULL;
    const array_interface *const from = capsule ? PyCapsule_GetPointer(capsule, NULL) : NULL;
    const bool is_read = from && check_dimensions(from->dimensions);
    if (is_read) {
        /* NumPy gives no flags for a dtype with fields, such as the one that stands for a tensor's bfloat16. */
        result->is_addressable = (from->flags & NOT_SWAPPED) || (from->kind == 'V' && !from->flags);
        result->buffer = NULL;
        result->start = (uintptr_t)from->data;
        result->item_size = from->item_size;
        result->dimensions = from->dimensions;
        for (int i = 0; i < from->dimensions; i++) {
            result->shape[i] = from->shape[i];
            result->strides[i] = from->strides[i];
        }
    }
    Py_XDECREF(capsule);
    return is_read;
}

static bool read_layout(PyObject *layout, array *result)
{
    PyObject *buffer = NULL, *shape = NULL, *strides = NULL;
    unsigned long long start = 0;
    Py_ssize_t item_size = 0;
    int stride_count = 0;
    const bool is_tensor = PyTuple_Size(layout) == 4;
    if (!(is_tensor ? PyArg_ParseTuple(layout, "KnOO", &start, &item_size, &shape, &strides)
                    : PyArg_ParseTuple(layout, "OKnOO", &buffer, &start, &item_size, &shape, &strides)) ||
        !read_integers(shape, result->shape, &result->dimensions) ||
        !read_integers(strides, result->strides, &stride_count))
        return false;
    result->is_addressable = true;
    result->start = (uintptr_t)start;
    result->item_size = item_size;
    result->buffer = is_tensor ? NULL : PyLong_AsVoidPtr(buffer);
    for (int i = 0; is_tensor && i < stride_count; i++)
        result->strides[i] *= item_size;
    if (stride_count != result->dimensions)
        PyErr_SetString(PyExc_ValueError, "an array needs one stride for each axis");
    return !PyErr_Occurred();
}

bool read_array(PyObject *object, array *result)
{
    result->is_present = object != Py_None;
    result->is_addressable = true;
    if (!result->is_present)
        return true;
    if (!(PyTuple_CheckExact(object) ? read_layout(object, result) : read_ndarray(object, result)))
        return false;
    uintptr_t steps = result->start;
    for (int i = 0; i < result->dimensions; i++)
        if (result->shape[i] > 1)
            steps |= (uintptr_t)result->strides[i];
    result->is_addressable &= (steps & (uintptr_t)(result->item_size - 1)) == 0;
    return true;
}

bool read_arrays(PyObject *const *arguments, Py_ssize_t argument_count, array *arrays, int count)
{
    if (argument_count != 2 + count) {
        PyErr_Format(PyExc_TypeError, "expected a target, a job and %d arrays", count);
        return false;
    }
    for (int i = 0; i < count; i++) {
        if (!read_array(arguments[2 + i], &arrays[i]))
            return false;
        arrays[i].is_on_cuda = is_cuda_target(arguments[0]);
    }
    return true;
}

static ptrdiff_t magnitude(ptrdiff_t stride)
{
    return stride < 0 ? -stride : stride;
}

static bool continues(const axis *slow, const axis *fast)
{
    for (int i = 0; i < MAX_ARRAYS; i++)
        if (slow->strides[i] != fast->strides[i] * fast->size)
            return false;
    return true;
}

void merge_axes(axis_list *axes)
{
    int sorted = 0;
    for (int i = 0; i < axes->count; i++) {
        const axis next = axes->at[i];
        if (next.size == 1)
            continue;
        int to = sorted++;
        for (; to > 0 && magnitude(axes->at[to - 1].strides[0]) > magnitude(next.strides[0]); to--)
            axes->at[to] = axes->at[to - 1];
        axes->at[to] = next;
    }
    axes->count = 0;
    for (int i = 0; i < sorted; i++) {
        if (axes->count && continues(&axes->at[i], &axes->at[axes->count - 1]))
            axes->at[axes->count - 1].size *= axes->at[i].size;
        else
            axes->at[axes->count++] = axes->at[i];
    }
}

void split_axes(axis_list *axes, int most, axis_list *looped)
{
    for (looped->count = 0; axes->count > most; looped->count++) {
        int shortest = 0;
        for (int i = 1; i < axes->count; i++)
            if (axes->at[i].size <= axes->at[shortest].size)
                shortest = i;
        looped->at[looped->count] = axes->at[shortest];
        axes->count--;
        memmove(&axes->at[shortest], &axes->at[shortest + 1], (size_t)(axes->count - shortest) * sizeof(axis));
    }
}

size_t count_indices(const axis_list *axes)
{
    size_t count = 1;
    for (int i = 0; i < axes->count; i++)
        count *= (size_t)axes->at[i].size;
    return count;
}

ptrdiff_t shift_to(const axis_list *axes, size_t number, int which)
{
    ptrdiff_t shift = 0;
    for (int i = 0; i < axes->count; i++) {
        shift += (ptrdiff_t)(number % (size_t)axes->at[i].size) * axes->at[i].strides[which];
        number /= (size_t)axes->at[i].size;
    }
    return shift;
}

/* A view of a GPU's memory has bounds, which are those of the whole array. */
static clrs_view cuda_view_at(const array *of, ptrdiff_t shift)
{
    ptrdiff_t before = 0, bytes = of->item_size;
    for (int i = 0; i < of->dimensions; i++) {
        const ptrdiff_t reach = (of->shape[i] - 1) * of->strides[i];
        before += reach < 0 ? -reach : 0;
        bytes += magnitude(reach);
    }
    // NOLINTNEXTLINE(performance-no-int-to-ptr): Python gives addresses as integers
    clrs_view view = clrs_cuda_view((const void *)(of->start - (uintptr_t)before), (size_t)bytes);
    view.offset = (size_t)((before + shift) / of->item_size);
    return view;
}

clrs_view view_at(const array *of, ptrdiff_t shift)
{
    if (of->is_on_cuda)
        return cuda_view_at(of, shift);
    const uintptr_t start = of->start + (uintptr_t)shift;
    if (of->buffer)
        return (clrs_view){.buffer = of->buffer, .offset = start / (size_t)of->item_size};
    return clrs_host((const void *)start); // NOLINT(performance-no-int-to-ptr): Python gives addresses as integers
}
