/* The kernels that were compiled with the library. compile_kernels.py writes their tables. */
#pragma once

#include "lib/device/host/instruction_set.h"
#include "lib/device/host/work_group.h"
#include "lib/plan/variant.h"

typedef struct clrs_compiled_kernel {
    uint64_t hash; /* clrs_hash_constants */
    clrs_entry *entry;
    const char *file;
    uint32_t constants[CLRS_MAX_CONSTANTS];
} clrs_compiled_kernel;

typedef struct clrs_compiled_set {
    const clrs_compiled_kernel *kernels; /* by rising hash */
    size_t count;                        /* 0 if the set was left out */
} clrs_compiled_set;

extern const clrs_compiled_set clrs_compiled_sets[CLRS_INSTRUCTION_SETS];

/* The same on every machine, since a cross build hashes on another. */
uint64_t clrs_hash_constants(const clrs_variant *variant);

/* NULL if the variant was not compiled. */
const clrs_compiled_kernel *clrs_find_compiled(const clrs_compiled_set *set, const clrs_variant *variant);
