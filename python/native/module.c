/* The module clrsort._native: its functions, and the headers' constants by name. */
#include "python/native/python.h"

#include <clrs_core.h>
#include <clrs_gen.h>

/* Python keeps functions of every signature as one type. */
#define FAST(function) (PyCFunction)(void (*)(void))(function), METH_FASTCALL

static PyMethodDef functions[] = {
    {"open_device", py_open_device, METH_VARARGS, NULL}, {"adopt_opencl", py_adopt_opencl, METH_VARARGS, NULL},
    {"list_opencl", py_list_opencl, METH_NOARGS, NULL},  {"open_cuda", py_open_cuda, METH_VARARGS, NULL},
    {"read_dlpack", py_read_dlpack, METH_O, NULL},       {"run_rows", FAST(py_run_rows), NULL},
    {"median_tensor", FAST(py_median_tensor), NULL},     {"select_tensor", FAST(py_select_tensor), NULL},
    {"run_filter", FAST(py_run_filter), NULL},           {"sort_segments", FAST(py_sort_segments), NULL},
    {"reduce_segments", FAST(py_reduce_segments), NULL}, {"call_driver", py_call_driver, METH_O, NULL},
    {"begin_exit", py_begin_exit, METH_NOARGS, NULL},    {"after_fork", py_after_fork, METH_NOARGS, NULL},
    {"generate", py_generate, METH_VARARGS, NULL},       {0},
};

/* clang-format off */
#define C(name) {#name, CLRS_##name}
static const struct {
    const char *name;
    long value;
} constants[] = {
    C(MAX_QUANTILES),
    C(SORT), C(ARGSORT), C(SELECT), C(MEDIAN), C(REARRANGE), C(QUANTILE),
    C(SIGMA_CLIP), C(MAD), C(TRIMMED_MEAN), C(BIWEIGHT), C(MODE), C(RANK),
    C(MEDIAN_LOWER), C(CENTER_MEDIAN), C(CENTER_MEAN), C(DEVIATION_STD), C(DEVIATION_MAD_STD),
    C(CLIP_MEAN), C(CLIP_MEDIAN), C(CLIP_STD), C(CLIP_LOW), C(CLIP_HIGH),
    C(TIES_AVERAGE), C(TIES_MIN), C(TIES_MAX), C(TIES_DENSE), C(TIES_ORDINAL),
    C(I8), C(U8), C(I16), C(U16), C(I32), C(U32), C(I64), C(U64), C(F16), C(BF16), C(F32), C(F64), C(TIME),
    C(METHOD_LINEAR), C(METHOD_LOWER), C(METHOD_HIGHER), C(METHOD_NEAREST), C(METHOD_MIDPOINT),
    C(METHOD_INVERTED_CDF), C(METHOD_AVERAGED_INVERTED_CDF), C(METHOD_CLOSEST_OBSERVATION),
    C(METHOD_INTERPOLATED_INVERTED_CDF), C(METHOD_HAZEN), C(METHOD_WEIBULL), C(METHOD_MEDIAN_UNBIASED),
    C(METHOD_NORMAL_UNBIASED),
    C(BORDER_REFLECT), C(BORDER_NEAREST), C(BORDER_MIRROR), C(BORDER_WRAP), C(BORDER_CONSTANT), C(BORDER_SHRINK),
    C(GEN_SORT), C(GEN_MEDIAN), C(GEN_SELECT), C(GEN_TOPK), C(GEN_ARRAY), C(GEN_BUNDLE), C(GEN_DIAGRAM),
    C(GEN_NETWORK_BEST), C(GEN_NETWORK_BUBBLE), C(GEN_NETWORK_SHELL), C(GEN_NETWORK_ODD_EVEN), C(GEN_NETWORK_BATCHER),
    C(GEN_MEDIAN_MEAN), C(GEN_MEDIAN_LOWER), C(GEN_MEDIAN_UPPER),
    C(GEN_LANGUAGE_OPENCL), C(GEN_LANGUAGE_C), C(GEN_LANGUAGE_CUDA), C(GEN_LANGUAGE_GLSL), C(GEN_LANGUAGE_HLSL),
    C(GEN_LANGUAGE_WGSL), C(GEN_LANGUAGE_METAL), C(GEN_LANGUAGE_JSON),
};
/* clang-format on */

PyMODINIT_FUNC PyInit__native(void); // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
PyMODINIT_FUNC PyInit__native(void)
{
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "clrsort._native", .m_size = -1,
                                     .m_methods = functions};
    PyObject *module = PyModule_Create(&definition);
    for (size_t i = 0; module && i < sizeof constants / sizeof *constants; i++)
        if (PyModule_AddIntConstant(module, constants[i].name, constants[i].value) < 0)
            Py_CLEAR(module);
    return module;
}
