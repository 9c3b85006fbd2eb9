/* Where the operands of a job lie, when some are in host memory: their bounds, alignment and overlap are checked by the
 * rules for buffers, with the address space as one more buffer. */
#ifndef CLRS_LIB_HOST_PLACES_H
#define CLRS_LIB_HOST_PLACES_H

#include "lib/host/box.h"
#include "lib/job/buffers.h"

typedef struct clrs_places {
    unsigned count;
    clrs_operand *operands;
    unsigned char
        *host[CLRS_MAX_OPERANDS]; /* the caller's pointer; NULL for a buffer, or where the operand is absent */
    clrs_buffer_facts facts[CLRS_MAX_OPERANDS];
    clrs_box boxes[CLRS_MAX_OPERANDS];
} clrs_places;

/* Takes the place of a host view's buffer while the job's fields are checked. No driver is ever given it. */
cl_mem clrs_stand_in(void);

/* Fills in the facts of the operands that are buffers. */
clrs_status clrs_query_places(cl_context context, clrs_places *places);

/* Fills in one box, or refuses an operand whose host memory is misaligned or cannot exist. A host operand that is
 * `at_offsets` must have been given its count. */
clrs_status clrs_find_box(clrs_places *places, unsigned operand);

/* Fills in all the boxes, and refuses whatever a job on buffers would be refused for. */
clrs_status clrs_check_places(clrs_places *places);

bool clrs_uses_host(const clrs_places *places);
bool clrs_uses_buffers(const clrs_places *places);

/* Whether the operand is an output in host memory that is its own input, the operand before it. */
bool clrs_overwrites_input(const clrs_places *places, unsigned operand);

#endif
