/* Chooses among a CPU's kernels for windows that have no graph, in clsrc/filter/cpu, and sizes their work. */
#pragma once

#include "lib/plan/filter/ranked_patch.h"

/* Arranges the axes, and sets the kernel, its constants, the patch and the scratch memory. */
void clrs_choose_cpu_ranked(clrs_ranked *r, const clrs_filter_axes *axes);
