/* Checks operands against the buffers that they name: access flags, alignment, bounds and overlap. */
#pragma once

#include "lib/job/operand.h"

enum { CLRS_MAX_OPERANDS = 16 }; /* in one job of any kind */

typedef struct clrs_buffer_facts {
    size_t size;
    const void *root;  /* a sub-buffer's parent, else the buffer itself; NULL where memory is plain addresses */
    void *address;     /* of the buffer's memory, if that is known */
    size_t first_byte; /* of the buffer: that address, or else the byte of the root at which it begins */
    bool is_read_only, is_write_only;
    bool may_be_unmapped; /* a graph maps the memory that it allocates only when it runs */
} clrs_buffer_facts;

/* Host memory has no known end, so this makes the operand's buffer just what lies from its lowest item to its highest.
 * Refuses an operand that leaves the address space. */
clrs_status clrs_bound_host_operand(clrs_operand *operand);

/* `facts[i]` describes the buffer of `operands[i]`, if that is present. Completes the operands with what only the
 * buffers can tell. */
clrs_status clrs_check_buffers(clrs_operand *operands, const clrs_buffer_facts *facts, unsigned count);
