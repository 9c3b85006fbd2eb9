/* A driver that answers queries and runs nothing, and in place of lib/program/programs.c programs that are never built.
 */
#pragma once

#include <stdbool.h>

#include "clrs.h"

struct _cl_mem { // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): what cl_mem points to
    size_t size;
    cl_mem parent; /* of a sub-buffer, which begins at its byte `origin` */
    size_t origin;
    cl_mem_flags flags;
    cl_context context;
};

#define MOCK_BUFFER_BYTES ((size_t)1 << 48) /* in the largest buffer */

extern struct _cl_context *const mock_context, *const mock_other_context;

/* Commands enqueued, and buffers and events alive. */
extern long mock_commands, mock_objects;

/* Whether source is generated for every plan, which is slow. */
extern bool mock_generates;

/* Says what is wrong and aborts, unless `truth`. */
void require(bool truth, const char *complaint);
