/* Drawing valid filters at random. As in draw.h, a recipe holds what costs a kernel build, and each filter made from it
 * has a border, offsets, gaps between rows, buffers and data of its own. */
#pragma once

#include "test/support/host_filter.h"

enum { MAX_DRAWN_FOOTPRINT = 4096 };

typedef struct filter_recipe {
    clrs_filter_job job;            /* with the greatest shape. Its pointers only tell what it has. */
    size_t order[2][CLRS_MAX_AXES]; /* of the axes in the input and in the output, fastest first */
    bool is_dense[2];               /* the grid's first two axes have no gaps and run forwards */
    bool has_footprint;
    unsigned char footprint[MAX_DRAWN_FOOTPRINT];
    uint64_t fill, nodata; /* of the latest filter */
} filter_recipe;

void draw_filter_recipe(rng *r, bool for_simulator, filter_recipe *what);

clrs_profile draw_filter_device(rng *r, const rig *on, shape kind, const filter_recipe *what, bool for_simulator);

/* The result borrows from the recipe. Free it with host_job_free(&f.memory). */
host_filter draw_filter(rng *r, filter_recipe *what);
