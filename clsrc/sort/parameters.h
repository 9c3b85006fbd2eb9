/* For both C and OpenCL C: the parameters of a GPU's short kernel. */
#pragma once

#include "clsrc/common/job_parameters.h"

/* `lists_data` is where a GPU's short kernel leaves the arrays that are too long for it, or NULL if there can be none.
 * It begins with the counters. */
#define SORT_BUFFERS BUFFER(lists_data)

typedef struct sort_counters {
    unsigned listed_arrays; /* it starts as 0 */
} sort_counters;

typedef struct sort_numbers {
    job_numbers job;
    number_t list_at; /* the byte of `lists_data` at which the listed arrays' numbers start */
    number_t tile;    /* where not 0, arrays that are longer than this go to the table of gpu/long/owners.cl instead */
} sort_numbers;
