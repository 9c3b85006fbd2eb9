/* Chooses among a CPU's kernels for windows that have no graph, in clsrc/filter/cpu, and sizes their work. */
#pragma once

#include "clsrc/filter/cpu/parameters.h"
#include "lib/plan/filter/ranked_patch.h"

/* Arranges the axes, and adds the variant. Unless the plan is ahead it also adds the table, and sets the layout and the
 * scratch memory. */
clrs_status clrs_add_cpu_filter(clrs_ranked *r, const clrs_filter_axes *axes, clrs_plan *plan, unsigned *variant);

/* ---- For the planners of this folder ---- */

/* Whether axis 0 is a few channels, which the kernels that take rows join with axis 1. */
bool clrs_has_channels(const clrs_ranked *r);

/* Sets the patch to about so many outputs along each axis that the window spans: evenly over the grid, and fewer if
 * that keeps more cores busy. */
void clrs_set_cpu_patch(clrs_ranked *r, const size_t wanted[GRID_AXES]);

/* The same for a patch of at most so many pixels. */
void clrs_fit_cpu_patch(clrs_ranked *r, size_t capacity);

/* How far a pixel of the window's box is from its first, in the patch. */
unsigned clrs_distance_of(const clrs_ranked *r, size_t pixel);

/* Adds a table that has the layout, and room for so many numbers after it. NULL if memory ran out. */
cpu_layout *clrs_add_cpu_table(const clrs_ranked *r, size_t listed, clrs_plan *plan);

/* Whether the job wants the least or the greatest key, in a way that extreme.cl takes. */
bool clrs_wants_cpu_extreme(const clrs_ranked *r);

/* Sets the patch and the scratch memory, and adds the table. */
clrs_status clrs_lay_out_extreme(clrs_ranked *r, clrs_plan *plan);
clrs_status clrs_lay_out_ranked(clrs_ranked *r, clrs_plan *plan);

/* The levels of counts above a bitset that are enough for the largest window. */
enum { CLRS_MOST_SUMMARIES = 2 };
