/* A question is a small job whose answer the host works out too. clrs_create asks two of a driver that it does not
 * know, and clrs-check asks many. */
#pragma once

#include "lib/run/submit.h"

typedef struct clrs_question {
    const char *name; /* the job in words */
    clrs_operation operation;
    clrs_type type;
    size_t length; /* with `is_ragged`, the longest */
    size_t count;
    size_t k;      /* select: the first k ranks */
    size_t window; /* median: the odd side of a filter's window, over `count` rows of `length`; 0 for no filter */
    bool is_small; /* it runs on the kernels that small jobs share; otherwise on those of a large job of its kind */
    bool descending;
    bool has_values;     /* sort */
    bool is_interleaved; /* sort and argsort */
    bool is_ragged;      /* sort and argsort, by offsets */
} clrs_question;

/* Runs the job and waits for it. A wrong answer gives CLRS_DRIVER_FAULT, with the first wrong element as the message.
 * This changes the device's profile, so the runner must be one that only asks questions. */
clrs_status clrs_ask(const clrs_runner *runner, const clrs_question *question);
