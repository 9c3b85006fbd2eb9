/* Planning jobs with no device. */
#pragma once

#include "lib/plan/plan.h"
#include "test/support/draw.h"

/* A packed view. Planners never look into a buffer, so any pointer stands in for one. */
extern char any_buffer;
#define ANY clrs_packed((cl_mem)&any_buffer)

/* Fails the test if the job is refused. The caller releases the plan. */
void plan_job(clrs_operation operation, const clrs_job *job, const clrs_profile *profile, bool is_ahead,
              clrs_plan *plan);

/* A drawn recipe as a job with packed or interleaved views. */
clrs_job job_of(const recipe *what);

bool has_variant(const clrs_plan *plan, const clrs_variant *variant);

typedef struct variant_set {
    size_t count;
    clrs_variant variants[400];
} variant_set;

/* Returns whether it is new. */
bool add_variant(variant_set *set, const clrs_variant *variant);
