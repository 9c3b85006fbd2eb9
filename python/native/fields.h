/* The fields of a clrs_job that Python gives by their names. */
#ifndef CLRS_PYTHON_NATIVE_FIELDS_H
#define CLRS_PYTHON_NATIVE_FIELDS_H

#include "python/native/python.h"

#include <clrs_core.h>

/* What an array has an element for. */
typedef enum view_shape { FOR_EACH_KEY, FOR_EACH_RESULT, FOR_EACH_ROW, FOR_THE_JOB } view_shape;

typedef struct view_field {
    const char *name;
    size_t offset; /* in a clrs_job */
    view_shape shape;
} view_field;

/* The views that every job on rows is given a place for, which `view_fields` begins with. */
enum { KEYS, KEYS_OUT, INDICES_OUT, USUAL_ARRAYS };

extern const view_field view_fields[];

static inline clrs_view *view_in(clrs_job *job, const view_field *field)
{
    return (clrs_view *)((char *)job + field->offset);
}

/* Returns NULL with an exception if no view has that name. */
const view_field *find_view_field(PyObject *name);

/* Sets the numbers in a tuple of pairs, each a name and a value. A pointer is given as bytes, which must outlive the
 * job. Returns false with an exception. */
bool read_numbers(PyObject *pairs, clrs_job *job);

/* Gives a job for quantiles the doubles in a bytes object, which must outlive it, and returns how many there are. It
 * may set an exception. */
size_t read_quantiles(PyObject *doubles, clrs_operation operation, clrs_job *job);

#endif
