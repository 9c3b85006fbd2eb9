/* What clrs.h promises of every operation, as plain host code. */
#pragma once

#include "test/support/host_job.h"

/* Whether every buffer's `after` follows from the `before`s: each output is right, and no other byte has changed.
 * If not, describes the first fault to `report`. */
bool reference_check(const host_job *h, FILE *report);
