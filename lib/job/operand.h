/* An operand is a view with everything spelled out: its memory, the size of its items, and a count and a stride for
 * each axis. Bounds checks and planning see only operands, whatever the layout or the kind of job. */
#pragma once

#include <stdbool.h>

#include "clrs_core.h"

enum { CLRS_OPERAND_AXES = 5 };

/* Where memory can be. */
typedef enum clrs_space { CLRS_HOST_SPACE = 1, CLRS_OPENCL_SPACE, CLRS_CUDA_SPACE } clrs_space;

/* A buffer that a kernel is given: the user's, or one that exists only while the job runs. All zeros is none. */
typedef struct clrs_memory {
    void *base; /* the cl_mem in OpenCL's space, and in the others the address from which offsets count */
    clrs_space space;
    unsigned temporary; /* from clrs_add_scratch or clrs_add_table */
} clrs_memory;

typedef struct clrs_axis {
    size_t count;
    ptrdiff_t stride; /* in items */
} clrs_axis;

/* An operand that is all zeros is absent. */
typedef struct clrs_operand {
    const char *name; /* of the job's field that it came from, for messages */
    clrs_memory memory;
    size_t offset;    /* in items */
    size_t item_size; /* in bytes */
    size_t alignment; /* that kernels need of the buffer, in bytes */
    clrs_layout layout;
    unsigned axis_count;
    clrs_axis axes[CLRS_OPERAND_AXES];
    bool is_read;
    bool is_written;
    unsigned back_to_input; /* if not 0, it may be exactly the operand so many before it, which is its input */
    bool at_offsets; /* it is one long axis, from `offset` to the buffer's end, which `offsets` cut into arrays */

    /* clrs_check_buffers learns these from the buffer, and with them the count of an operand that is `at_offsets`. */
    bool write_only;
    bool is_in_place; /* it is exactly its input */
    size_t buffer_size;
} clrs_operand;

static inline bool clrs_is_present(const clrs_operand *operand)
{
    return operand->memory.base || operand->memory.temporary;
}

static inline size_t clrs_stride_size(ptrdiff_t stride)
{
    return stride < 0 ? -(size_t)stride : (size_t)stride;
}
