/* Keys of any type on the host, each held as its bits in the low end of a uint64_t. Floats are decoded and compared
 * as numbers, so nothing here shares a trick with the kernels. */
#pragma once

#include "clrs.h"
#include "test/support/random.h"

size_t key_size(clrs_type type);
const char *key_name(clrs_type type);
bool key_is_float(clrs_type type);
bool key_has_nans(clrs_type type); /* floats and times */

uint64_t key_load(clrs_type type, const void *from);
void key_store(clrs_type type, void *to, uint64_t key);

/* Exact for floats and for integers of up to 32 bits. */
double key_value(clrs_type type, uint64_t key);
long double key_exact(clrs_type type, uint64_t key); /* for all, where a long double has 64 bits of significand */
bool key_is_nan(clrs_type type, uint64_t key);

/* The key for a number that the type holds exactly. A NaN keeps its sign. */
uint64_t key_from(clrs_type type, double value);

/* The float that is nearest to a number, ties to even. */
uint64_t key_nearest(clrs_type type, long double value);

/* What stands for a missing key or result: the positive quiet NaN, the least time, or 0. */
uint64_t key_none(clrs_type type);

/* The greatest and least keys that are numbers: for floats, the infinities. */
uint64_t key_max(clrs_type type);
uint64_t key_min(clrs_type type);

bool keys_tie(clrs_type type, uint64_t a, uint64_t b);

/* Fills `order` with the positions of the keys, in the order of a stable sort. */
void keys_order(clrs_type type, bool descending, const uint64_t *keys, size_t count, uint32_t *order);

/* Whether `mean` is the mean of `low` and `high`: the nearest float, the integer below, or the time nearer to 0. */
bool key_is_mean(clrs_type type, uint64_t low, uint64_t high, uint64_t mean);

/* Fills `keys` in one of several styles, most of them full of ties and extremes. */
void keys_draw(clrs_type type, rng *r, uint64_t *keys, size_t count);
