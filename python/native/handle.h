/* The library's handles as Python objects, which destroy them when they go. */
#ifndef CLRS_PYTHON_NATIVE_HANDLE_H
#define CLRS_PYTHON_NATIVE_HANDLE_H

#include "python/native/python.h"

#include <clrs_core.h>

/* Returns NULL with an exception if `object` is no handle. */
clrs_handle *read_handle(PyObject *object, bool *needs_driver);

#endif
