/* variant -> source */
#ifndef CLRS_LIB_PROGRAM_SOURCE_H
#define CLRS_LIB_PROGRAM_SOURCE_H

#include "lib/plan/variant.h"

/* The prelude with which a GPU's kernel is CUDA C++. */
#define CLRS_CUDA_PRELUDE "clsrc/common/cuda.cuh"

/* The whole program, for the caller to free: the variant's constants, the `prelude` unless that is NULL, and then the
 * kernel file with every #include expanded. NULL if memory ran out. `comparators` is as in clrs_info. */
char *clrs_source(const clrs_variant *variant, const char *prelude, unsigned *comparators);

#endif
