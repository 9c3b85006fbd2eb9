/* What the fuzzers of jobs and of filters share: turning bytes into numbers, buffers and a device, and what they
 * require of every call. */
#pragma once

#include <stdint.h>

#include "test/fuzz/mock.h"

enum { BUFFERS = 8 };

/* The input's bytes, and then zeros for ever. Zeros make a good job. */
typedef struct reader {
    const uint8_t *data;
    size_t left;
} reader;

unsigned byte(reader *in);

/* Mostly below `usual`, else near a power of two, 2^64 included. */
size_t number(reader *in, unsigned usual);
ptrdiff_t stride(reader *in);

/* The last few are sub-buffers of the first. */
void read_buffers(reader *in, struct _cl_mem buffers[BUFFERS]);

/* A handle on the mock driver, with a profile from the input. */
clrs_handle *read_handle(reader *in);

/* The bytes in the largest buffer that the handle's kernels can index. */
size_t reach_of(const clrs_handle *handle);

/* An accepted job has enqueued something and has an event, which this releases. A refused one has only a message. */
void require_verdict_matches(clrs_status status, cl_event event);

/* Destroys the handle, after which nothing may be left. */
void require_clean_end(clrs_handle *handle);
