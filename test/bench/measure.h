/* Running a list of cases. Each function prints its progress and returns how many cases failed. */
#pragma once

#include "test/bench/cases.h"
#include "test/support/trial.h"

typedef struct agenda {
    const bench_case *cases;
    size_t count;
    size_t bytes; /* in each buffer */
    bool with_baselines;
    FILE *tsv;         /* may be NULL */
    const char *photo; /* likewise */
} agenda;

/* Times every case beside a copy and its baselines. A missed target is reported, but is no failure. */
size_t measure_cases(const rig *on, const agenda *todo);

/* Runs every case once, for its output alone. */
size_t verify_cases(const rig *on, const agenda *todo);

/* Builds every case's kernels and runs nothing, to fill the caches. */
size_t build_cases(const rig *on, const agenda *todo);
