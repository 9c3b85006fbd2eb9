/* A job whose buffers are on the host, as they are before and after it runs. */
#pragma once

#include <stdio.h>

#include "clrs.h"
#include "test/support/device.h"
#include "test/support/keys.h"

/* A job's views. The first DATA_ROLES have elements for each array. */
typedef enum role {
    KEYS,
    KEYS_OUT,
    VALUES,
    VALUES_OUT,
    INDICES_OUT,
    MASK,
    COUNTS_OUT,
    WEIGHTS,
    LABELS,
    CENTERS,
    MASK_OUT,
    CLIPPED_OUT,
    LENGTHS,
    OFFSETS,
    ENDS,
    SKIPPED,
    ROLES,
    DATA_ROLES = LENGTHS,
} role;

const char *role_name(role which);
bool role_is_output(role which); /* only written, so not `skipped` */
const char *operation_name(clrs_operation operation);
clrs_view *job_view(clrs_job *job, role which);
const clrs_view *job_const_view(const clrs_job *job, role which);

/* The types of `keys_out`, `clipped_out` and `indices_out`. */
clrs_type job_result_type(const clrs_job *job);
clrs_type job_clipped_type(const clrs_job *job);
clrs_type job_index_type(const clrs_job *job);

/* The bytes in one element of a view. */
size_t job_element_size(const clrs_job *job, role which);

/* Whether the operation has a result for each key, so that offsets cut up its outputs. */
bool has_result_for_each_key(clrs_operation operation);

/* The elements in each array of one of the DATA_ROLES. */
size_t job_slots(clrs_operation operation, const clrs_job *job, role which);

/* Calls the library's function for `operation`. */
clrs_status job_enqueue(clrs_handle *handle, cl_command_queue queue, clrs_operation operation, const clrs_job *job,
                        cl_uint wait_count, const cl_event *wait_list, cl_event *event);

typedef enum placement {
    OWN_BUFFER,
    SUB_BUFFER,   /* with guard bands in its parent */
    HOST_POINTER, /* with guard bands, and no better aligned than the header demands */
} placement;

typedef struct host_buffer {
    size_t bytes;
    unsigned char *before;
    unsigned char *after;
    cl_mem_flags access; /* 0: read and write */
    placement placement;
} host_buffer;

typedef struct host_job {
    clrs_operation operation;
    clrs_job job;                   /* its views' cl_mems mean nothing */
    unsigned buffer_of[ROLES];      /* an index into `buffers`; 0 for a view that is absent */
    host_buffer buffers[1 + ROLES]; /* views may share one */
    double *quantiles;              /* those of the job, if they are its own to free */
    void *nodata;                   /* likewise */
} host_job;

/* Gives a view a buffer of its own, full of noise, and returns its `before`. */
void *host_job_attach(host_job *h, role which, size_t bytes);

/* Lengthens a view's buffer to `bytes`, with more noise. */
void host_job_grow(host_job *h, role which, size_t bytes);

/* Gives the job room for its `k` quantiles, and returns that. */
double *host_job_quantiles(host_job *h);

void host_job_set_nodata(host_job *h, uint64_t key);

void host_job_free(host_job *h);

bool host_job_has(const host_job *h, role which);

/* Whether the job's arrays are sorted, or a copy of them, so that those by offsets must not overlap. */
bool job_sorts(clrs_operation operation, const clrs_job *job);

/* Whether a view's arrays lie where `offsets` says, and not by its layout. */
bool host_job_follows_offsets(const host_job *h, role which);

/* Where an element is in its buffer, in bytes, by the view's layout. */
size_t host_job_locate(const host_job *h, role which, size_t array, size_t element);

/* Every field that is not zero, and every buffer. */
void host_job_print(const host_job *h, FILE *to);
