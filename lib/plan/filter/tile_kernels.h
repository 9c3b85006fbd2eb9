/* The kernels of clsrc/filter/tile/: their constants, and the graphs that are generated for them. */
#ifndef CLRS_LIB_PLAN_FILTER_TILE_KERNELS_H
#define CLRS_LIB_PLAN_FILTER_TILE_KERNELS_H

#include "lib/plan/filter/grid.h"

enum { CLRS_MAX_TILED_BOX = 512 }; /* pixels in a window's box */

typedef struct clrs_tile_constants {
    clrs_filter_constants filter;
#define CONSTANT CLRS_CONSTANT_FIELD
#include "clsrc/filter/tile/constants.inc"
#undef CONSTANT
    /* Only the graphs depend on these. */
    uint32_t rank;
    uint32_t footprint[CLRS_MAX_TILED_BOX / 32];
} clrs_tile_constants;

/* Where missing keys move the wanted rank, a kernel has a second graph, for one window alone. */
static inline bool clrs_has_window_graph(const clrs_tile_constants *c)
{
    return c->filter.base.skip_nan || c->filter.shrinks;
}

extern const clrs_kernel clrs_tile_kernels[]; /* for each clrs_target */

#endif
