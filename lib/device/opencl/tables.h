/* A table is a few bytes that a planner works out for its kernels to read, such as a job's quantiles or a filter's
 * footprint. Programs ask for the same ones again and again, and making a buffer can take longer than the job, so a
 * handle keeps the buffers of recent tables. Any number of threads may borrow and return them at once. */
#pragma once

#include "lib/base/lock.h"
#include "lib/device/opencl/calls.h"

typedef struct clrs_table {
    cl_mem buffer;
    struct clrs_table *next; /* the one that was used before it */
    size_t size;
    unsigned char bytes[];
} clrs_table;

typedef struct clrs_tables {
    clrs_lock lock;
    clrs_table *latest;
} clrs_tables;

void clrs_tables_init(clrs_tables *tables);

/* OpenCL keeps the buffers until the commands that use them have completed. */
void clrs_tables_destroy(clrs_tables *tables);

/* Lends a read-only buffer that holds these bytes. The caller returns it as soon as its commands are enqueued. */
clrs_status clrs_tables_borrow(clrs_tables *tables, cl_context context, const void *bytes, size_t size,
                               clrs_table **table);
void clrs_tables_return(clrs_tables *tables, clrs_table *table);
