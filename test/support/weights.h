/* Weights of quantiles: drawing them, and the reference, which uses the host's own doubles as NumPy does. */
#pragma once

#include "test/support/host_job.h"

/* Fills the buffer of a job's weights. Only a job that has `skipped` gets bad ones. */
void draw_weights(rng *r, host_job *h);

/* Turns weights into running shares of their sum. False if they are not finite, or all 0. */
bool weights_to_shares(double *weights, size_t count);

/* The first rank whose share is above 0 and reaches `q`. */
size_t weighted_rank(const double *shares, double q);
