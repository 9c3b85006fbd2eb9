/* The rules for a clrs_job's fields. Each check names the field at fault in the last error. */
#pragma once

#include "lib/base/error.h"
#include "lib/job/operand.h"
#include "lib/job/role.h"

#define INVALID(...) clrs_fail(CLRS_INVALID_ARGUMENT, __VA_ARGS__)

/* For messages. */
const char *clrs_operation_name(clrs_operation operation);

/* Refuses a caller's struct that is NULL, or whose first field, `struct_size`, is not `size`. Messages call it
 * `type_name`, and name `makers` as the ways to get a good one. */
clrs_status clrs_check_struct(const void *given, size_t size, const char *type_name, const char *makers);

/* Finds the memory of a view or a grid from its four fields, and refuses one that is in several places. */
#define CLRS_FIND_MEMORY(name, view, memory)                                                                           \
    clrs_find_memory(name, (view)->buffer, (view)->host, (view)->cuda, (view)->cuda_bytes, memory)
clrs_status clrs_find_memory(const char *name, void *buffer, void *host, void *cuda, size_t cuda_bytes,
                             clrs_memory *memory);

/* The types of the keys and of the results, in a clrs_job or a clrs_filter_job. This refuses times. */
clrs_status clrs_check_types(clrs_type type, clrs_type result_type);

/* The bits of one key of the caller's, which need not be aligned, and whether it is a NaN. */
uint64_t clrs_key_bits(clrs_type type, const void *key);
bool clrs_is_nan_key(clrs_type type, const void *key);

/* Each field and view by itself: that it is in range, and that the operation has a use for it. */
clrs_status clrs_check_fields(clrs_operation operation, const clrs_job *job);

/* The fields that give arrays their lengths, against each other. A job with `no_arrays` may leave out any view. */
clrs_status clrs_check_lengths(const clrs_job *job, clrs_ragged ragged, bool no_arrays);

/* That a job which has work to do has the views for it. */
clrs_status clrs_check_presence(clrs_operation operation, const clrs_job *job, clrs_ragged ragged);
