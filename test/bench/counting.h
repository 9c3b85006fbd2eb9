/* Checks a top-k or a lower median of one long array in a single pass over it, where the reference would take minutes
 * to sort it. The keys must be packed, with no NaN and no zeros of both signs. */
#pragma once

#include "test/support/host_job.h"

bool counting_can_check(const host_job *h);

/* Faults go to `report`. */
bool counting_check(const host_job *h, FILE *report);
