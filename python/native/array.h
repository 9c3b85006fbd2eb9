/* Where the elements of a Python array lie, and how to walk several arrays in step. */
#ifndef CLRS_PYTHON_NATIVE_ARRAY_H
#define CLRS_PYTHON_NATIVE_ARRAY_H

#include "python/native/python.h"

#include <clrs_core.h>

enum { MAX_DIMENSIONS = 64, MAX_ARRAYS = 8 };

typedef struct array {
    bool is_present;
    bool is_addressable; /* aligned, and in native byte order */
    bool is_on_cuda;
    clrs_opencl_buffer buffer;
    uintptr_t start; /* the first element's byte offset in `buffer`, or without one its address */
    ptrdiff_t item_size;
    int dimensions;
    ptrdiff_t shape[MAX_DIMENSIONS];
    ptrdiff_t strides[MAX_DIMENSIONS]; /* in bytes */
} array;

/* These return false with an exception. */

/* `object` is None, an ndarray, a Layout or a TensorLayout, as in _native.pyi. */
bool read_array(PyObject *object, array *result);

/* Reads a tuple of at most MAX_DIMENSIONS integers. */
bool read_integers(PyObject *tuple, ptrdiff_t *integers, int *count);

/* Reads the `count` arrays that follow the target and the job among a function's arguments. */
bool read_arrays(PyObject *const *arguments, Py_ssize_t argument_count, array *arrays, int count);

/* One axis that several arrays share, with each one's stride in bytes. */
typedef struct axis {
    ptrdiff_t size;
    ptrdiff_t strides[MAX_ARRAYS];
} axis;

typedef struct axis_list {
    int count;
    axis at[MAX_DIMENSIONS];
} axis_list;

/* Leaves the fewest axes that visit the same elements in step, ordered by the first array's strides, least first. */
void merge_axes(axis_list *axes);

/* Moves the shortest axes to `looped`, until at most `most` remain. */
void split_axes(axis_list *axes, int most, axis_list *looped);

size_t count_indices(const axis_list *axes);

/* The bytes from the start of array `which` to the index with that number. */
ptrdiff_t shift_to(const axis_list *axes, size_t number, int which);

/* A packed view from `shift` bytes past the array's start. */
clrs_view view_at(const array *of, ptrdiff_t shift);

#endif
