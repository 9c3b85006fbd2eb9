/* clrs-bench's command line. */
#pragma once

#include "test/bench/cases.h"
#include "test/support/sweep.h"

typedef enum mode { MEASURE, CHECK, BUILD, LIST_CASES, LIST_DEVICES } mode;

typedef struct options {
    mode mode;
    sweep sweep;
    size_t shard; /* from 0 */
    size_t shards;
    size_t mebibytes; /* 0: the device's usual size */
    const char *tsv;
    const char *photo;
    bool cuda;
    unsigned capability; /* the major one to plan for; 0: the GPU's own */
    bool huge;
    bool with_baselines;
    bench_case *cases; /* this shard's, for the caller to free */
    size_t case_count;
} options;

/* Ends the program after --help or a mistake. */
options options_parse(int argc, char **argv);
