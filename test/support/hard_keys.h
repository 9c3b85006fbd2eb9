/* Arrays whose keys are chosen to defeat the ways in which selection saves work: bounds guessed from a few keys, and
 * histograms that expect keys to spread over their bins. */
#pragma once

#include "test/support/keys.h"

typedef enum hardship {
    HARD_NOISE,     /* any bits at all */
    HARD_ASCENDING, /* each tile holds better keys than all before, in one direction or the other */
    HARD_DESCENDING,
    HARD_EQUAL,
    HARD_TWO_HALVES,  /* of two values that are far apart, so that the middle two keys differ */
    HARD_ADJACENT,    /* neighbouring values in random order, and a few far away that stretch the range */
    HARD_NESTED,      /* crowds within crowds, so that each histogram sheds only a few keys */
    HARD_EXTREMES,    /* only the least and the greatest value, and zeros of both signs */
    HARD_ONE_MEMBER,  /* the extreme keys are all at positions that one work-item reads */
    HARD_MOSTLY_NANS, /* for integers, mostly the greatest value */
    HARDSHIPS,
} hardship;

/* Writes `count` keys, back to back. */
void hard_keys_fill(clrs_type type, hardship kind, rng *r, unsigned char *keys, size_t count);
