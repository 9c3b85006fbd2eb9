/* variant -> source */
#pragma once

#include "lib/plan/variant.h"

/* The whole program, for the caller to free: the variant's constants, the `prelude` unless that is NULL, and then the
 * kernel file with every #include expanded. NULL if memory ran out. `comparators` is as in clrs_info. */
char *clrs_source(const clrs_variant *variant, const char *prelude, unsigned *comparators);
