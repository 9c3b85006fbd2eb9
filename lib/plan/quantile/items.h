/* The host's side of clsrc/quantile/items.cl. */
#pragma once

#include "lib/base/arithmetic.h"
#include "lib/plan/job.h"

/* The constants of such a kernel. */
typedef struct clrs_item_constants {
    clrs_base_constants base;
    clrs_job_constants job;
} clrs_item_constants;

static inline unsigned clrs_item_group(const clrs_profile *profile)
{
    return profile->target == CLRS_GPU ? (unsigned)clrs_smaller(profile->max_group, 256) : 1;
}

/* The work-groups of a launch on so many items, which together cost about as much as so many keys do in a sort. */
static inline size_t clrs_item_groups(const clrs_profile *profile, size_t items, size_t keys)
{
    enum { GROUPS_A_CORE = 8, GROUPS_A_UNIT = 256 };
    if (profile->target == CLRS_CPU)
        return clrs_cpu_groups(profile, keys, GROUPS_A_CORE);
    return clrs_smaller(clrs_divide_up(clrs_larger(items, 1), clrs_item_group(profile)),
                        (size_t)profile->compute_units * GROUPS_A_UNIT);
}
