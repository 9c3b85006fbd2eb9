/* The host's side of clsrc/filter/grid.cl and filter.cl: a filter's axes, constants and arguments, as every method
 * needs them. */
#pragma once

#include "clsrc/filter/parameters.h"
#include "lib/job/filter.h"
#include "lib/plan/plan.h"

typedef struct clrs_filter_axis {
    size_t inputs, outputs;
    size_t nominal; /* the outputs to choose a kernel for: many, on the first axis of an open-ended task */
    size_t window;
    size_t footprint_stride;
    ptrdiff_t first; /* as in the task */
    ptrdiff_t in_stride, out_stride, mask_stride, mask_out_stride;
} clrs_filter_axis;

/* The axes from `count` on have one element. */
typedef struct clrs_filter_axes {
    unsigned count;
    clrs_filter_axis at[GRID_AXES];
} clrs_filter_axes;

clrs_filter_axes clrs_no_axes(void);

/* The task's axes, fastest first by the output's strides. Those that make no difference are left out, and batches that
 * continue one another become one. */
clrs_filter_axes clrs_simplify_axes(const clrs_filter_task *task);

/* Appends those axes of `from` that the window spans, or else the others. */
void clrs_append_axes(clrs_filter_axes *to, const clrs_filter_axes *from, bool spanned);

/* Whether `outer` steps from the end of `inner` to its next start, in all the grids. */
bool clrs_continues(const clrs_filter_axis *inner, const clrs_filter_axis *outer);

/* Whether the footprint keeps a pixel of the window's box, numbered with the first of these axes fastest. */
bool clrs_is_key(const clrs_filter_task *task, const clrs_filter_axes *axes, size_t pixel);

/* Each method's constants begin with these. */
typedef struct clrs_filter_constants {
    clrs_base_constants base;
#define CONSTANT CLRS_CONSTANT_FIELD
#include "clsrc/filter/constants.inc"
} clrs_filter_constants;

extern const clrs_constant clrs_filter_table[];

clrs_filter_constants clrs_filter_constants_for(const clrs_filter_task *task, const clrs_profile *profile);

/* The rank that is wanted of a window with all its keys, or the lower of two. */
size_t clrs_wanted_rank(const clrs_filter_task *task);

/* How many work-groups to launch where `wanted` have work, which is about that of sorting so many `keys`. */
size_t clrs_filter_groups(const clrs_profile *profile, size_t wanted, size_t keys);

/* The start of the table. `constants` are those of clrs_filter_constants_for. */
filter_details clrs_filter_details(const clrs_filter_task *task, const clrs_filter_axes *axes,
                                   const clrs_filter_constants *constants);

/* The memory of a kernel's FILTER_BUFFERS, for the start of an array. */
#define CLRS_FILTER_BUFFERS(task)                                                                                      \
    (task)->operands[CLRS_FILTER_IN].memory, (task)->operands[CLRS_FILTER_OUT].memory,                                 \
        (task)->operands[CLRS_FILTER_MASK].memory, (task)->operands[CLRS_FILTER_MASK_OUT].memory, CLRS_TABLE_MEMORY

/* For patches of `patch[i]` outputs along each axis. Sets `*patches` to how many there are. */
grid_numbers clrs_grid_numbers(const clrs_filter_task *task, const clrs_filter_axes *axes,
                               const unsigned patch[GRID_AXES], size_t *patches);
