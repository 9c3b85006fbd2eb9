/* For both C and OpenCL C: the parameters that describe a clrs_job. lib/plan/job.c fills them, and job.cl reads them.
 */
#pragma once

#include "clsrc/common/options.h"
#include "clsrc/common/parameters.h"

/* A view that the job lacks is NULL. `ends_data` holds the job's ends, or else its offsets or its lengths. Only
 * quantiles have a table: see quantile.h.
 *
 * An embedded device takes only 256 bytes of arguments, so what no job has together shares them: a mask travels as
 * `values`, counts as `values_out`, and weights as `indices_out`. */
#define JOB_BUFFERS                                                                                                    \
    BUFFER(keys_data)                                                                                                  \
    BUFFER(keys_out_data)                                                                                              \
    BUFFER(values_data)                                                                                                \
    BUFFER(values_out_data)                                                                                            \
    BUFFER(indices_out_data)                                                                                           \
    BUFFER(begins_data)                                                                                                \
    BUFFER(ends_data)                                                                                                  \
    BUFFER(skipped_data)                                                                                               \
    BUFFER(table_data)

#ifndef __OPENCL_C_VERSION__
typedef struct job_buffers {
    JOB_BUFFERS
} job_buffers;
#endif

/* As in a strided clrs_view, but values count in parts. Negative strides work by wrapping round. */
typedef struct view_numbers {
    number_t offset, element_stride, array_stride, group_stride;
} view_numbers;

typedef struct job_numbers {
    view_numbers keys, keys_out, values, values_out, indices_out;
    number_t count;
    number_t group_size; /* never 0 */
    number_t length;     /* of every array. In a ragged batch, the length beyond which an array is skipped. */
    number_t rank, k;
    number_t first_begin, first_end; /* the entries of begins_data and ends_data that belong to array 0 */
    number_t skipped_at;             /* the counter's entry in skipped_data */
    number_t limit;                  /* the greatest end that stays inside every buffer */
} job_numbers;

/* The halves of `nodata` travel in two numbers that a statistic has no other use for. */
#define NODATA_LOW(numbers) (numbers).rank
#define NODATA_HIGH(numbers) (numbers).values_out.element_stride
