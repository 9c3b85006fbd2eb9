/* A seeded generator (SplitMix64) that gives the same numbers everywhere: rng r = {seed}; */
#pragma once

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct rng {
    uint64_t state;
} rng;

static inline uint64_t rng_next(rng *r)
{
    uint64_t z = r->state += 0x9E3779B97F4A7C15U;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9U;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EBU;
    return z ^ (z >> 31);
}

/* In [0, bound); `bound` is not 0. */
static inline size_t rng_below(rng *r, size_t bound)
{
    assert(bound > 0);
    return (size_t)(rng_next(r) % bound);
}

/* In [low, high]. */
static inline size_t rng_between(rng *r, size_t low, size_t high)
{
    return low + rng_below(r, high - low + 1);
}

static inline bool rng_one_in(rng *r, size_t n)
{
    return rng_below(r, n) == 0;
}

/* In [0, 1). */
static inline double rng_unit(rng *r)
{
    return (double)(rng_next(r) >> 11) * 0x1p-53;
}
