/* A filter whose grids are on the host: its reference, and running it on a device. */
#pragma once

#include "test/support/trial.h"

/* A filter's grids are the roles from KEYS to MASK_OUT_GRID. Its masks take the buffers of a batch's values. */
#define MASK_GRID VALUES
#define MASK_OUT_GRID VALUES_OUT

/* The `buffer` of a mask that a host filter is to have. */
#define SOME_BUFFER ((cl_mem)&some_buffer)
extern max_align_t some_buffer;

typedef struct host_filter {
    clrs_filter_job job; /* its cl_mems only tell which masks it has, and it borrows `footprint`, `fill` and `nodata` */
    host_job memory;     /* only its buffers count: those of the grids */
} host_filter;

clrs_type filter_result_type(const clrs_filter_job *job);

clrs_grid *filter_grid(clrs_filter_job *job, role which);
bool filter_has(const clrs_filter_job *job, role which);
size_t filter_element_size(const clrs_filter_job *job, role which);

/* The elements of a grid, and the cells of a window's box. */
size_t filter_elements(const clrs_filter_job *job);
size_t filter_box(const clrs_filter_job *job);

/* Fills the window's box with the largest ball that fits along its longest side, and returns the keys in that. */
size_t filter_make_ball(const clrs_filter_job *job, unsigned char *footprint);

/* Where an element of a grid is in its buffer, in bytes. Elements are numbered with the last axis fastest. */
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
