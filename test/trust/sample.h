/* Ready-made jobs, with their right answers. Nothing here asserts, so any thread may use it. */
#pragma once

#include <stdint.h>

#include "clrs.h"
#include "test/support/device.h"

/* All but the last two are sorts in place. Those write to the second half of their keys' buffer. */
typedef enum sample_kind {
    SAMPLE_PLAIN,    /* one kernel and no scratch */
    SAMPLE_OTHER,    /* the same, but another kernel */
    SAMPLE_RAGGED,   /* offsets, with arrays of every class of length: scratch and several kernels */
    SAMPLE_LONG,     /* a fixed length beyond any local memory that is planned for: scratch */
    SAMPLE_EMPTY,    /* no arrays */
    SAMPLE_QUANTILE, /* its plan has a table */
    SAMPLE_FILTER,
    SAMPLE_KINDS,
} sample_kind;

typedef struct sample {
    test_device device; /* not owned */
    sample_kind kind;
    clrs_job job; /* of a filter, the same keys as arrays */
    size_t bytes;
    cl_uint *input, *sorted, *actual;
} sample;

/* A greater `scale`, from 1, has more arrays. */
sample sample_make(const test_device *device, sample_kind kind, size_t scale, uint64_t seed);
void sample_free(sample *s);

/* These wait for the queue. */
void sample_reset(const sample *s);
bool sample_is_sorted(const sample *s);
bool sample_is_untouched(const sample *s);

clrs_status sample_enqueue(const sample *s, clrs_handle *handle, cl_event *event);

/* The same, with a wait list of `earlier` unless that is NULL. */
clrs_status sample_enqueue_after(const sample *s, clrs_handle *handle, cl_event earlier, cl_event *event);

/* Resets, sorts, waits for the job's event and compares. Says on standard error why it gives false. */
bool sample_sorts(const sample *s, clrs_handle *handle);

/* A handle whose disk cache is `folder`, or none for NULL. */
clrs_handle *handle_for(const test_device *device, const char *folder);

/* `device` with a new queue in place of its own, for the caller to release. */
test_device with_new_queue(const test_device *device, bool out_of_order);

/* An event that holds back what waits for it, until gate_open completes and releases it. */
cl_event gate_make(const test_device *device);
void gate_open(cl_event gate);
