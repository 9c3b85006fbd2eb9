/* A filter whose grids are on the host: its reference, and running it on a device. */
#pragma once

#include "test/support/trial.h"

typedef struct host_filter {
    clrs_filter_job job; /* its grids' cl_mems mean nothing, and it borrows `footprint` and `fill` */
    host_job memory;     /* only its buffers count: those of KEYS and KEYS_OUT */
} host_filter;

clrs_type filter_result_type(const clrs_filter_job *job);

/* The elements of a grid, and the cells of a window's box. */
size_t filter_elements(const clrs_filter_job *job);
size_t filter_box(const clrs_filter_job *job);

/* Where an element of KEYS or KEYS_OUT is in its buffer, in bytes. Elements are numbered with the last axis fastest. */
size_t filter_locate(const clrs_filter_job *job, role which, size_t element);

/* Gives each grid a buffer of noise that ends with the grid. Free them with host_job_free(&f.memory). */
host_filter host_filter_of(const clrs_filter_job *job);

host_buffer *host_filter_buffer(host_filter *f, role which);

/* Compares the outputs at coordinates [from, to) of axis 0 with a plain reference: all of them, or a spread sample
 * where that would take long. Nothing outside the output grid may have changed. A fault is described to `report`. */
bool host_filter_check(const host_filter *f, size_t from, size_t to, FILE *report);

/* Uploads, runs, downloads and checks. A failure is described to `report`, with the job. */
bool host_filter_run(const rig *on, host_filter *f, FILE *report);

void host_filter_print(const host_filter *f, FILE *to);
