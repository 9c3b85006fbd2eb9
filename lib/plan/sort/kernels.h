/* The sort family's kernel files, and the parts of them that are generated. */
#pragma once

#include "lib/plan/sort/constants.h"

/* Adds the kernel of the constants' target and length to the plan, and returns its number there. */
unsigned clrs_add_sort_variant(clrs_plan *plan, const clrs_sort_constants *constants);
