/* Reads where the elements of a DLPack capsule lie. */
#include "python/native/python.h"

#include <stdint.h>

/* How the contents of a capsule named "dltensor" begin, by DLPack's specification. */
typedef struct dlpack_tensor {
    void *data;
    int32_t device_type, device;
    int32_t dimensions;
    uint8_t type_code, bits;
    uint16_t lanes;
    const int64_t *shape;
    const int64_t *strides; /* in elements; NULL for C order */
    uint64_t byte_offset;
} dlpack_tensor;

PyObject *py_read_dlpack(PyObject *module, PyObject *capsule)
{
    (void)module;
    const dlpack_tensor *const tensor = PyCapsule_GetPointer(capsule, "dltensor");
    PyObject *const strides = tensor ? PyTuple_New(tensor->dimensions) : NULL;
    if (!strides)
        return NULL;
    const int64_t item_size = tensor->bits / 8 * (int64_t)tensor->lanes;
    int64_t elements = 1;
    for (int32_t i = tensor->dimensions; i-- > 0; elements *= tensor->shape[i]) {
        PyObject *const stride = PyLong_FromLongLong((tensor->strides ? tensor->strides[i] : elements) * item_size);
        if (!stride || PyTuple_SetItem(strides, i, stride) < 0) {
            Py_DECREF(strides);
            return NULL;
        }
    }
    return Py_BuildValue("KN", (unsigned long long)(uintptr_t)tensor->data + tensor->byte_offset, strides);
}
