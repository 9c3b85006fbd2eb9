/* What the drawn jobs of robust statistics have that others do not. */
#pragma once

#include "test/support/draw.h"

/* The recipe's fields and views, which are all packed so far. */
void draw_robust_fields(rng *r, recipe *what);

/* The numbers that cost no build. */
void draw_robust_numbers(rng *r, host_job *h);

/* Changes drawn keys, often to a crowd with a few outliers. */
void draw_robust_keys(rng *r, const recipe *what, uint64_t *keys, size_t count);

/* Fills the job's centers with numbers near some of its keys. */
void draw_centers(rng *r, host_job *h, const uint64_t *keys, size_t count);
