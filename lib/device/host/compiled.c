#include "lib/device/host/compiled.h"

#include <string.h>

/* The products do not wait for each other, which matters in a call of one microsecond. */
uint64_t clrs_hash_constants(const clrs_variant *variant)
{
    uint64_t hash = 0;
    _Static_assert(CLRS_MAX_CONSTANTS % 2 == 0, "the constants are taken in pairs");
    for (const uint32_t *pair = variant->constants; pair < variant->constants + CLRS_MAX_CONSTANTS; pair += 2)
        hash = (hash << 7 | hash >> 57) + (pair[0] | (uint64_t)pair[1] << 32) * UINT64_C(0x9E3779B97F4A7C15);
    return hash;
}

const clrs_compiled_kernel *clrs_find_compiled(const clrs_compiled_set *set, const clrs_variant *variant)
{
    const uint64_t hash = clrs_hash_constants(variant);
    size_t first = 0;
    for (size_t end = set->count; first < end;) {
        const size_t middle = first + (end - first) / 2;
        if (set->kernels[middle].hash < hash)
            first = middle + 1;
        else
            end = middle;
    }
    for (size_t i = first; i < set->count && set->kernels[i].hash == hash; i++) {
        const clrs_compiled_kernel *const kernel = &set->kernels[i];
        if (memcmp(kernel->constants, variant->constants, sizeof kernel->constants) == 0 &&
            strcmp(kernel->file, variant->kernel->file) == 0)
            return kernel;
    }
    return NULL;
}
