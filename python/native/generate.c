/* The generator of sorting networks. */
#include "python/native/python.h"

#include <clrs_gen.h>

PyObject *py_generate(PyObject *module, PyObject *arguments)
{
    (void)module;
    clrs_gen_options options = clrs_gen_options_init();
    if (!PyArg_ParseTuple(arguments, "(IIII)(zzzz)(IIII)(IIIII)I", &options.what, &options.network, &options.median,
                          &options.language, &options.type, &options.name, &options.payload, &options.less,
                          &options.length, &options.lanes, &options.align, &options.rank, &options.descending,
                          &options.skip_nan, &options.no_nan, &options.runtime_count, &options.in_vector,
                          &options.has_rank))
        return NULL;
    char *source = NULL;
    PyThreadState *const thread = PyEval_SaveThread();
    const clrs_gen_status status = clrs_gen_source(&options, &source);
    PyEval_RestoreThread(thread);
    if (status != CLRS_GEN_OK)
        return PyErr_Format(status == CLRS_GEN_INVALID_ARGUMENT ? PyExc_ValueError
                            : status == CLRS_GEN_OUT_OF_MEMORY  ? PyExc_MemoryError
                                                                : PyExc_RuntimeError,
                            "%s", clrs_gen_last_error());
    PyObject *const text = PyUnicode_FromString(source);
    clrs_gen_free(source);
    return text;
}
