/* A job on the rows of arrays of any shape and strides. */
#ifndef CLRS_PYTHON_NATIVE_ROWS_H
#define CLRS_PYTHON_NATIVE_ROWS_H

#include "python/native/array.h"
#include "python/native/fields.h"
#include "python/native/target.h"

/* A RowJob of clrsort/_rows.py, with its arrays. */
typedef struct rows {
    clrs_operation operation;
    clrs_job job;
    size_t quantile_count;
    int array_count;
    array arrays[MAX_ARRAYS];
    const view_field *fields[MAX_ARRAYS]; /* of those after the USUAL_ARRAYS; run_rows sets the others */

    /* run_rows sets the rest. */
    ptrdiff_t strides[MAX_ARRAYS]; /* along a row */
    size_t results;                /* in each row of an output */
    axis_list batch, looped;
} rows;

/* `along` and `result_axis` are as in a RowJob. Returns True, False if an array must be copied first, or NULL with an
 * exception. */
PyObject *run_rows(rows *all, target *to, const ptrdiff_t *along, int along_count, int result_axis);

#endif
