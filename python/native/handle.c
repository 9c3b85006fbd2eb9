#include "python/native/handle.h"

#include <clrs.h>
#include <clrs_cuda.h>
#include <string.h>

#include "lib/device/opencl/names.h"
#include "python/native/call.h"

/* A handle is a capsule with one of these names. */
static const char BUILT_IN[] = "clrsort.built_in", WITH_DRIVER[] = "clrsort.with_driver";

clrs_handle *read_handle(PyObject *object, bool *needs_driver)
{
    *needs_driver = PyCapsule_GetName(object) != BUILT_IN;
    return PyCapsule_GetPointer(object, *needs_driver ? WITH_DRIVER : BUILT_IN);
}

static void destroy(PyObject *capsule)
{
    bool needs_driver = false;
    clrs_handle *const handle = read_handle(capsule, &needs_driver);
    if (!needs_driver || !is_driver_inherited())
        clrs_destroy(handle);
}

static PyObject *wrap(clrs_handle *handle, bool needs_driver)
{
    clrs_set_interrupt(handle, should_stop, NULL);
    PyObject *const capsule = PyCapsule_New(handle, needs_driver ? WITH_DRIVER : BUILT_IN, destroy);
    if (!capsule)
        clrs_destroy(handle);
    return capsule;
}

PyObject *py_open_device(PyObject *module, PyObject *arguments)
{
    (void)module;
    const char *name = NULL;
    if (!PyArg_ParseTuple(arguments, "s", &name))
        return NULL;
    const bool needs_driver = strcmp(name, "host") != 0;
    clrs_handle *handle = NULL;
    library_call call;
    if (!begin_call(&call, needs_driver) || !end_call(&call, clrs_open(name, &handle)))
        return NULL;
    return wrap(handle, needs_driver);
}

static int read_pointer(PyObject *integer, void *result)
{
    void *const pointer = PyLong_AsVoidPtr(integer);
    *(void **)result = pointer;
    return !PyErr_Occurred();
}

PyObject *py_adopt_opencl(PyObject *module, PyObject *arguments)
{
    (void)module;
    void *context = NULL, *device = NULL;
    if (!PyArg_ParseTuple(arguments, "O&O&", read_pointer, &context, read_pointer, &device))
        return NULL;
    clrs_handle *handle = NULL;
    library_call call;
    if (!begin_call(&call, true) || !end_call(&call, clrs_create(context, device, &handle)))
        return NULL;
    return wrap(handle, true);
}

PyObject *py_open_cuda(PyObject *module, PyObject *arguments)
{
    (void)module;
    int device = 0;
    PyObject *nvrtc_files = NULL;
    if (!PyArg_ParseTuple(arguments, "iO!", &device, &PyTuple_Type, &nvrtc_files))
        return NULL;
    clrs_handle *handle = NULL;
    library_call call;
    if (!begin_call(&call, true) || !end_call(&call, clrs_cuda_create(device, &handle)))
        return NULL;
    PyObject *capsule = wrap(handle, true);
    for (Py_ssize_t i = 0; capsule && i < PyTuple_Size(nvrtc_files); i++) {
        PyObject *const file = PyUnicode_EncodeFSDefault(PyTuple_GetItem(nvrtc_files, i));
        const char *const path = file ? PyBytes_AsString(file) : NULL;
        if (!path || !begin_call(&call, true) || !end_call(&call, clrs_cuda_add_nvrtc(handle, path)))
            Py_CLEAR(capsule);
        Py_XDECREF(file);
    }
    return capsule;
}

/* Adds the device's name to the list, unless its driver cannot give one. Returns false with an exception. */
static bool add_name(PyObject *list, cl_device_id device)
{
    clrs_opencl_names names;
    library_call call;
    if (!begin_call(&call, true))
        return false;
    const bool has_name = clrs_name_device(device, &names) == CLRS_OK;
    if (!end_call(&call, CLRS_OK) || !has_name)
        return !PyErr_Occurred();
    PyObject *const name = PyUnicode_DecodeUTF8(names.device, (Py_ssize_t)strlen(names.device), "replace");
    const bool is_added = name && PyList_Append(list, name) == 0;
    Py_XDECREF(name);
    return is_added;
}

PyObject *py_list_opencl(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    enum { MOST_DEVICES = 256 };
    cl_device_id devices[MOST_DEVICES];
    cl_uint count = 0;
    library_call call;
    if (!begin_call(&call, true) || !end_call(&call, clrs_list_devices(MOST_DEVICES, devices, &count)))
        return NULL;
    PyObject *list = PyList_New(0);
    for (cl_uint i = 0; list && i < count && i < MOST_DEVICES; i++)
        if (!add_name(list, devices[i]))
            Py_CLEAR(list);
    return list;
}
