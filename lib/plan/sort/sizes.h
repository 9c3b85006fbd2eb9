/* The local memory that the sort family's kernels need, by the layouts of clsrc/sort/layout.h. */
#pragma once

#include "lib/plan/sort/constants.h"

/* How many of a view's items one work-item moves. */
unsigned clrs_columns_of(const clrs_sort_constants *constants, clrs_role role);

/* TILE_BYTES, given all the other constants. */
unsigned clrs_tile_bytes(const clrs_sort_constants *constants);

/* All the local memory that the kernel declares. */
size_t clrs_local_bytes(const clrs_sort_constants *constants);
