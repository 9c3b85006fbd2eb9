/* Chooses among a GPU's filter kernels, in clsrc/filter/gpu, and sizes their work. */
#pragma once

#include "lib/plan/filter/ranked_patch.h"
#include "lib/plan/filter/tile_kernels.h"

/* Sets the tile, the patch and the work-group. False if no graph of the window fits the device. */
bool clrs_choose_gpu_tiles(clrs_tile_constants *c, const clrs_filter_axes *axes, unsigned result_size,
                           const clrs_profile *profile);

/* Sets the kernel, its constants, the patch and the scratch memory, once the axes are arranged. */
void clrs_choose_gpu_ranked(clrs_ranked *r);
