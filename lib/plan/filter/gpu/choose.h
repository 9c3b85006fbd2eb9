/* Chooses among a GPU's filter kernels, in clsrc/filter/gpu, and sizes their work. */
#pragma once

#include "lib/plan/filter/ranked_patch.h"
#include "lib/plan/filter/tile_kernels.h"

/* Sets the tile, the patch and the work-group. False if no graph of the window fits the device. */
bool clrs_choose_gpu_tiles(clrs_tile_constants *c, const clrs_filter_axes *axes, unsigned result_size,
                           const clrs_profile *profile);

/* Whether the job wants the least or the greatest key of a box that suits extreme.cl, with the axes as arranged. */
bool clrs_takes_gpu_extreme(const clrs_ranked *r);

/* Once the axes are arranged, each of these adds its variant. Unless the plan is ahead it also adds the table, and sets
 * the layout and the scratch memory. */
clrs_status clrs_add_gpu_extreme(clrs_ranked *r, clrs_plan *plan, unsigned *variant);
clrs_status clrs_add_gpu_buckets(clrs_ranked *r, clrs_plan *plan, unsigned *variant);
