#include "python/native/fields.h"

#include <string.h>

#define FIELD(name) #name, offsetof(clrs_job, name)

const view_field view_fields[] = {
    [KEYS] = {FIELD(keys), FOR_EACH_KEY},
    [KEYS_OUT] = {FIELD(keys_out), FOR_EACH_RESULT},
    [INDICES_OUT] = {FIELD(indices_out), FOR_EACH_RESULT},
    {FIELD(mask), FOR_EACH_KEY},
    {FIELD(counts_out), FOR_EACH_ROW},
    {FIELD(weights), FOR_EACH_KEY},
    {FIELD(labels), FOR_EACH_KEY},
    {FIELD(skipped), FOR_THE_JOB},
    {FIELD(centers), FOR_EACH_ROW},
    {FIELD(mask_out), FOR_EACH_KEY},
    {FIELD(clipped_out), FOR_EACH_KEY},
    {FIELD(values), FOR_EACH_KEY},
    {FIELD(values_out), FOR_EACH_KEY},
};

typedef enum number_type { AS_UINT32, AS_SIZE, AS_DOUBLE, AS_BYTES } number_type;

static const struct number_field {
    const char *name;
    size_t offset;
    number_type type;
} number_fields[] = {
    {FIELD(median), AS_UINT32},      {FIELD(nodata), AS_BYTES},       {FIELD(weight_type), AS_UINT32},
    {FIELD(groups), AS_SIZE},        {FIELD(label_type), AS_UINT32},  {FIELD(statistics), AS_UINT32},
    {FIELD(sigma_lower), AS_DOUBLE}, {FIELD(sigma_upper), AS_DOUBLE}, {FIELD(rounds), AS_SIZE},
    {FIELD(ddof), AS_SIZE},          {FIELD(center), AS_UINT32},      {FIELD(deviation), AS_UINT32},
    {FIELD(scale), AS_DOUBLE},       {FIELD(proportion), AS_DOUBLE},  {FIELD(tuning), AS_DOUBLE},
    {FIELD(ties), AS_UINT32},        {FIELD(value_size), AS_SIZE},
};

static bool is_named(PyObject *name, const char *text)
{
    return PyUnicode_Check(name) && PyUnicode_CompareWithASCIIString(name, text) == 0;
}

const view_field *find_view_field(PyObject *name)
{
    for (size_t i = USUAL_ARRAYS; i < sizeof view_fields / sizeof *view_fields; i++)
        if (is_named(name, view_fields[i].name))
            return &view_fields[i];
    PyErr_Format(PyExc_ValueError, "a job has no view named %R", name);
    return NULL;
}

static void set_number(const struct number_field *field, PyObject *value, clrs_job *job)
{
    char *const to = (char *)job + field->offset;
    switch (field->type) {
    case AS_UINT32:
        memcpy(to, &(uint32_t){(uint32_t)PyLong_AsUnsignedLong(value)}, sizeof(uint32_t));
        break;
    case AS_SIZE:
        memcpy(to, &(size_t){PyLong_AsSize_t(value)}, sizeof(size_t));
        break;
    case AS_DOUBLE:
        memcpy(to, &(double){PyFloat_AsDouble(value)}, sizeof(double));
        break;
    case AS_BYTES:
        memcpy(to, (const void *)&(const void *){PyBytes_AsString(value)}, sizeof(const void *));
        break;
    }
}

static void read_number(PyObject *name, PyObject *value, clrs_job *job)
{
    for (size_t i = 0; i < sizeof number_fields / sizeof *number_fields; i++)
        if (is_named(name, number_fields[i].name)) {
            set_number(&number_fields[i], value, job);
            return;
        }
    PyErr_Format(PyExc_ValueError, "a job has no number named %R", name);
}

bool read_numbers(PyObject *pairs, clrs_job *job)
{
    const Py_ssize_t count = PyTuple_Size(pairs);
    for (Py_ssize_t i = 0; i < count; i++) {
        PyObject *const pair = PyTuple_GetItem(pairs, i), *const value = PyTuple_GetItem(pair, 1);
        if (value)
            read_number(PyTuple_GetItem(pair, 0), value, job);
        if (PyErr_Occurred())
            return false;
    }
    return count >= 0;
}

size_t read_quantiles(PyObject *doubles, clrs_operation operation, clrs_job *job)
{
    if (operation != CLRS_QUANTILE)
        return 0;
    job->quantiles = (const void *)PyBytes_AsString(doubles); /* which Python aligns as it does its objects */
    return job->quantiles ? (size_t)PyBytes_Size(doubles) / sizeof(double) : 0;
}
