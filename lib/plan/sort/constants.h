/* The constants of one of the sort family's kernels. */
#pragma once

#include "clsrc/common/choices.h"
#include "clsrc/sort/layout.h"
#include "lib/plan/job.h"

typedef struct clrs_sort_constants {
    clrs_base_constants base;
    clrs_job_constants job;
#define CONSTANT CLRS_CONSTANT_FIELD
#include "clsrc/sort/constants.inc"
} clrs_sort_constants;

extern const clrs_constant clrs_sort_table[];

static inline bool clrs_is_for_gpu(const clrs_sort_constants *constants)
{
    return constants->base.target == TARGET_GPU;
}

/* Whether an array may have fewer keys that count than the network has wires. */
static inline bool clrs_may_lack_numbers(const clrs_sort_constants *constants)
{
    return !constants->job.exact_length || constants->base.skip_nan || constants->job.has_mask ||
           constants->job.has_nodata;
}

/* Whether the task is to run on programs that many lengths share. A named network has one length. */
static inline bool clrs_is_shared(const clrs_task *task, const clrs_profile *profile)
{
    return profile->shares_programs && !task->job.network;
}

/* The ACCESS_ choice for one of the CLRS_SORTED_ROLES. */
static inline unsigned clrs_access_of(const clrs_sort_constants *constants, clrs_role role)
{
    const unsigned accesses[CLRS_SORTED_ROLES] = {constants->keys_access,        constants->keys_out_access,
                                                  constants->values_access,      constants->values_out_access,
                                                  constants->indices_out_access, constants->mask_access};
    return accesses[role];
}

/* How many of a view's items one work-item moves. */
static inline unsigned clrs_columns_of(const clrs_sort_constants *constants, clrs_role role)
{
    return constants->arrays * (clrs_roles[role].is_read ? constants->wires : constants->ranks);
}
