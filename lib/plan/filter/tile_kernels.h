/* The kernels of clsrc/filter/tile/: their constants, and the graphs that are generated for them. */
#pragma once

#include "lib/plan/filter/grid.h"

enum { X, Y, Z };
enum { CLRS_MAX_TILED_BOX = 512 }; /* pixels in a window's box */

typedef struct clrs_tile_constants {
    clrs_filter_constants filter;
#define CONSTANT CLRS_CONSTANT_FIELD
#include "clsrc/filter/tile/constants.inc"
    /* Only the graphs depend on these. */
    uint32_t rank;
    uint32_t footprint[CLRS_MAX_TILED_BOX / 32];
} clrs_tile_constants;

static inline bool clrs_tiles_have_absent_keys(const clrs_tile_constants *c)
{
    return c->filter.shrinks || c->filter.has_mask || c->filter.has_nodata;
}

/* Where missing keys move the wanted rank, a kernel has a second graph, for one window alone. */
static inline bool clrs_has_window_graph(const clrs_tile_constants *c)
{
    return c->filter.base.skip_nan || clrs_tiles_have_absent_keys(c);
}

/* An axis that the window does not span gets 1. */
void clrs_set_tile(clrs_tile_constants *c, unsigned x, unsigned y, unsigned z);
unsigned clrs_pixels_of_tile(const clrs_tile_constants *c);
bool clrs_is_box(const clrs_tile_constants *c);

/* Chooses the cheapest patch of `tiles` tiles for each channel, a power of two. False if none fits local memory. */
bool clrs_choose_patch(clrs_tile_constants *c, const clrs_filter_axes *axes, unsigned result_size, unsigned tiles,
                       size_t local_bytes);

extern const clrs_kernel clrs_tile_kernels[]; /* for each clrs_target */
