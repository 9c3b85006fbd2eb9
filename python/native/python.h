/* Python's header, which must come before any other, and the module's functions. clrsort/_native.pyi describes them. */
#ifndef CLRS_PYTHON_NATIVE_PYTHON_H
#define CLRS_PYTHON_NATIVE_PYTHON_H

/* Avoid Py_RETURN_NONE and its kin, and formats with "#": newer headers compile them to code that 3.10 cannot run. */
#define Py_LIMITED_API 0x030A0000
#include <Python.h>

PyObject *py_open_device(PyObject *module, PyObject *arguments);
PyObject *py_adopt_opencl(PyObject *module, PyObject *arguments);
PyObject *py_open_cuda(PyObject *module, PyObject *arguments);
PyObject *py_list_opencl(PyObject *module, PyObject *unused);

PyObject *py_read_dlpack(PyObject *module, PyObject *capsule);

PyObject *py_run_rows(PyObject *module, PyObject *const *arguments, Py_ssize_t count);
PyObject *py_select_tensor(PyObject *module, PyObject *const *arguments, Py_ssize_t count);
PyObject *py_median_tensor(PyObject *module, PyObject *const *arguments, Py_ssize_t count);
PyObject *py_run_filter(PyObject *module, PyObject *const *arguments, Py_ssize_t count);
PyObject *py_sort_segments(PyObject *module, PyObject *const *arguments, Py_ssize_t count);
PyObject *py_reduce_segments(PyObject *module, PyObject *const *arguments, Py_ssize_t count);

PyObject *py_call_driver(PyObject *module, PyObject *function);
PyObject *py_begin_exit(PyObject *module, PyObject *unused);
PyObject *py_after_fork(PyObject *module, PyObject *unused);

PyObject *py_generate(PyObject *module, PyObject *arguments);

#endif
