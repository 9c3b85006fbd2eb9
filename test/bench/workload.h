/* A case's job and its data on the device. Keys are made there, and only samples of an output come back. */
#pragma once

#include "test/bench/cases.h"
#include "test/support/trial.h"

/* Buffers that one case after another uses. */
typedef struct arena {
    const test_device *device;
    size_t bytes; /* in each buffer */
    cl_mem buffers[MASK + 1];
    cl_kernel fill;
    cl_kernel arrange; /* built when a case first has a pattern */
    const char *photo; /* the file for PATTERN_PHOTO, or NULL */
} arena;

arena arena_open(const test_device *device, size_t bytes, const char *photo);
void arena_close(arena *a);
cl_mem arena_buffer(arena *a, role which);

typedef struct workload {
    arena *arena;
    const bench_case *c;
    clrs_job job;
    size_t keys;     /* in all arrays */
    size_t moved;    /* bytes of keys, values and indices, read and written */
    size_t *offsets; /* NULL for one fixed length */
} workload;

/* As many arrays as fit the arena, with random inputs. False if the case does not fit. */
bool workload_open(arena *a, const bench_case *c, workload *w);
void workload_close(workload *w);

/* Builds a case's kernels, with `stand_in` for every buffer. */
clrs_status workload_prepare(const rig *on, const bench_case *c, cl_mem stand_in, clrs_info *info);

clrs_status workload_enqueue(const rig *on, const workload *w);

/* Overwrites the outputs, so that one run's result cannot pass for the next's. */
void workload_poison(const workload *w);

/* Checks the first, middle, last and some random arrays against the reference. Faults go to standard output. */
bool workload_verify(const workload *w);
