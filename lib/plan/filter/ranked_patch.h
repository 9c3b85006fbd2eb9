/* What the planners of all kernels for large windows share: their constants, and the size of a patch. */
#pragma once

#include "lib/plan/filter/grid.h"

typedef struct clrs_ranked_constants {
    clrs_filter_constants filter;
#define CONSTANT CLRS_CONSTANT_FIELD
#include "clsrc/filter/ranked/constants.inc"
} clrs_ranked_constants;

extern const clrs_constant clrs_ranked_table[];

#define CLRS_RANKED_KERNEL(file)                                                                                       \
    {                                                                                                                  \
        "clsrc/filter/" file, {clrs_base_table, clrs_filter_table, clrs_ranked_table}, NULL                            \
    }

/* A plan in the making. */
typedef struct clrs_ranked {
    const clrs_filter_task *task;
    const clrs_profile *profile;
    const clrs_kernel *kernel;
    clrs_ranked_constants constants;
    clrs_filter_axes axes; /* those that the window spans come first */
    size_t box;            /* pixels in a window's box */
    patch_layout layout;
    size_t scratch_words; /* for each worker */
    size_t pixel_cost;    /* on a CPU: a pixel is about as much work as sorting so many keys */
} clrs_ranked;

/* Sets `axes` and `box`. With `spans_fastest`, the fastest axis comes first even if the window is one key wide there.
 */
void clrs_arrange_axes(clrs_ranked *r, const clrs_filter_axes *given, bool spans_fastest);

/* Makes the window's longest axis its last, since the fewest keys enter at each step along that. */
void clrs_slide_along_longest(clrs_ranked *r);

size_t clrs_volume(const unsigned extents[GRID_AXES]);

/* Grows a patch from one window to at most `capacity` pixels. It always grows where it has the fewest outputs for the
 * window's size, which leaves the most outputs for its pixels. */
void clrs_fit_patch(clrs_ranked *r, size_t capacity);
