/* Checks operands against the buffers that they name: access flags, alignment, bounds and overlap. */
#ifndef CLRS_LIB_JOB_BUFFERS_H
#define CLRS_LIB_JOB_BUFFERS_H

#include "lib/job/operand.h"

enum { CLRS_MAX_OPERANDS = 9 }; /* in one job of any kind */

typedef struct clrs_buffer_facts {
    cl_mem_flags flags;
    size_t size;
    cl_mem root; /* the parent of a sub-buffer, else the buffer itself: only operands with one root can overlap */
    size_t base; /* the byte of the root at which the buffer begins */
    void *host;  /* under CL_MEM_USE_HOST_PTR, else NULL */
} clrs_buffer_facts;

/* `facts[i]` describes the buffer of `operands[i]`, if that is present. Completes the operands with what only the
 * buffers can tell. */
clrs_status clrs_check_operands(clrs_operand *operands, const clrs_buffer_facts *facts, unsigned count);

#endif
