/* The catalog: the variants that are compiled with the library, for the built-in device, which has no compiler.
 *
 * Its general variants take every job between them, and planners choose no others for a profile with `has_catalog` and
 * `shares_programs`. The rest are exact variants of common jobs, which the same profile without `shares_programs` may
 * or may not hit. */
#pragma once

#include "lib/plan/variant.h"

/* The built-in device's profile. Its variants do not depend on the number of compute units. */
clrs_profile clrs_catalog_profile(unsigned vector_bytes, unsigned compute_units);

/* Sets `*variants` to a list without duplicates, for the caller to free. Returns its length, or 0 if memory ran out. */
size_t clrs_list_catalog(const clrs_profile *profile, clrs_variant **variants);
