/* The reference's robust statistics, in long doubles, with the tolerances of clrs.h. */
#pragma once

#include <stdio.h>

#include "test/support/keys.h"

static inline bool is_robust(clrs_operation operation)
{
    return operation >= CLRS_SIGMA_CLIP && operation <= CLRS_MODE;
}

/* One array, and what a job wrote for it. A pointer is NULL where the job lacks that view. */
typedef struct robust_case {
    clrs_operation operation;
    const clrs_job *job;
    const uint64_t *sorted; /* the keys that are neither absent nor skipped */
    size_t count;
    const double *center;

    const uint64_t *results;
    const uint64_t *counted;
    const bool *is_kept; /* for each of the sorted keys */
} robust_case;

/* Whether all that was written is right. If not, says to `report` what was expected. */
bool is_robust_right(const robust_case *c, FILE *report);
