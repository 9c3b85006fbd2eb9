/* Running a job through host memory, between guard pages and with its inputs read-only, on any kind of device. */
#pragma once

#include "test/host/guarded.h"
#include "test/support/host_filter.h"

typedef struct reach {
    size_t first, end; /* in bytes, or in elements from the view's offset */
} reach;

/* A batch or a filter, and what it does with each of its buffers. */
typedef struct subject {
    host_job *memory;
    host_filter *filter; /* NULL for a batch */
    reach reaches[1 + ROLES];
    bool is_written[1 + ROLES];

    /* From subject_run until subject_check. */
    guarded copies[1 + ROLES];
    clrs_status status;
} subject;

/* This changes offsets that lead out of the job's buffers. */
subject subject_of_job(host_job *h);
subject subject_of_filter(host_filter *f);

/* Bit b of `in_host` says that buffer b is host memory. `job` has an OpenCL buffer for each of the others. A guard page
 * touches the end of what the job reaches if `meets_end`, and otherwise its start. */
void subject_run(subject *s, clrs_handle *handle, const clrs_job *job, unsigned in_host, bool meets_end);

/* Fills the `after` of the buffers in host memory, and checks the run against the reference. */
bool subject_check(subject *s, FILE *report);
