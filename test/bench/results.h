/* The rows of the benchmark's TSV, which the peers write too. */
#pragma once

#include <stdio.h>

#include "test/bench/cases.h"

typedef struct result {
    bench_case c;
    const char *implementation;
    size_t count;
    double ms;
    double copy_ms;
    double target; /* in copies; 0: none */
    double build_ms;
    cl_ulong private_bytes;
    char device[1100];
} result;

void results_write_header(FILE *tsv);
void results_write(FILE *tsv, const result *r);

/* Reads on to the next row of clrs's own, and keeps its case, count, copy time and device. False at the end. */
bool results_read(FILE *tsv, result *r);
