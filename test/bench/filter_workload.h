/* The part of a workload that differs for a filter. Its `job` then names only the buffers, and counts the elements. */
#pragma once

#include "test/bench/workload.h"

/* The filter that a case runs, without its buffers. Its grids have about `elements` elements. */
clrs_filter_job filter_of_case(const bench_case *c, size_t elements);

/* The elements in a grid: those of 4-byte keys that fill a GPU's arena, or half a CPU's. So all types filter the same
 * image, by default of 16,384 or 4,096 pixels a side. */
size_t filter_elements_in(const arena *a, const bench_case *c);

clrs_status filter_prepare(const rig *on, const bench_case *c, cl_mem stand_in, size_t elements, clrs_info *info);
clrs_status filter_enqueue(const rig *on, const workload *w);

/* Checks some slices at the start, in the middle and at the end. */
bool filter_verify(const workload *w);
