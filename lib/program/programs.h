/* A device's programs, one for each variant: found in memory, else on disk, else generated and built. All of this but
 * clrs_programs_destroy may be called from any number of threads at once. */
#pragma once

#include "lib/device/device.h"

typedef struct clrs_programs clrs_programs;

typedef struct clrs_program {
    clrs_built_kernel kernel;
    const char *source; /* "" for a kernel that was compiled with the library */
    unsigned comparators;
    clrs_origin origin; /* where the call that gave this found it */
} clrs_program;

/* `device` must outlive the result. */
clrs_status clrs_programs_create(clrs_device *device, clrs_programs **programs);

/* Never waits for a queue, and makes no driver compile. */
void clrs_programs_destroy(clrs_programs *programs);

/* As clrs_set_cache_dir. */
clrs_status clrs_programs_set_dir(clrs_programs *programs, const char *path);

/* The program lives as long as `programs`. */
clrs_status clrs_programs_get(clrs_programs *programs, const clrs_variant *variant, clrs_program *program);

/* Whether a job of `keys` keys should use this variant rather than a shared program. It should if the variant is built
 * or on disk, or if the device can compile it and the jobs that have asked for it repay a build. */
bool clrs_programs_would_pay(clrs_programs *programs, const clrs_variant *variant, size_t keys);
