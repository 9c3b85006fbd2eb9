/* The property test: a seed's endless series of drawn jobs, each checked against the reference. */
#pragma once

#include "test/support/host_filter.h"

/* Jobs 0 to 15 of a series share a recipe and a device, and so their kernels; as do 16 to 31, and so on. */
enum { JOBS_PER_RECIPE = 16 };

typedef struct sweep {
    uint64_t seed;
    size_t first;
    size_t jobs;
    shape shape;
    bool for_simulator;
    bool only_long;    /* arrays beyond a network, with each operation equally likely, and no filters */
    bool only_filters; /* otherwise one recipe in a few is a filter's */
    bool (*trial)(const rig *on, host_job *h, FILE *report);           /* NULL: trial_run */
    bool (*filter_trial)(const rig *on, host_filter *f, FILE *report); /* NULL: host_filter_run */
    bool verbose; /* print every job before it runs, so that a crash can be traced */
} sweep;

/* Returns how many jobs failed. Each is described to `report`, and ends its recipe's turn. */
size_t sweep_run(const rig *on, const sweep *s, FILE *report);

/* "native", "gpu", "cpu" or "any". Dies on another name. */
shape shape_named(const char *name);
