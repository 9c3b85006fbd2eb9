/* Checks the MAD or the clipping of one array of millions of keys by selection, where the reference would take minutes
 * to sort it, and to follow each way that a key near a bound may fall. Among so many keys, that moves no result by its
 * tolerance. The keys must be finite. */
#pragma once

#include "test/support/host_job.h"

bool selecting_can_check(const host_job *h);

/* Faults go to `report`. */
bool selecting_check(const host_job *h, FILE *report);
