/* Drawing valid jobs at random. A recipe holds what costs a kernel build; each job made from it has counts, offsets,
 * strides, buffers and data of its own. */
#pragma once

#include "test/support/trial.h"

typedef enum arrangement {
    ABSENT,
    PACKED,
    INTERLEAVED,
    PITCHED,   /* rows with gaps between them */
    COLUMNS,   /* interleaved, with gaps */
    SCATTERED, /* strides of any sign, in any order */
    WINDOWS,   /* arrays that overlap, zero strides included: inputs only */
    FIELD,     /* keys and values together, in one array of records */
    AS_INPUT,  /* an output that is its input exactly */
} arrangement;

enum { MOST_DRAWN_QUANTILES = 2 * CLRS_MAX_QUANTILES };

typedef enum raggedness { FIXED, BY_LENGTHS, BY_OFFSETS, BY_ENDS } raggedness;

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): tests list the fields in this order. */
typedef struct recipe {
    clrs_operation operation;
    clrs_job job; /* without count, group_size and views */
    arrangement views[DATA_ROLES];
    raggedness ragged;
    bool grouped;
    bool counts_skipped;
    bool for_simulator; /* few keys, and no arrays that overlap where they are written, which is a data race */
    bool has_nodata;
    bool has_denormals; /* also where arithmetic meets them, which some devices flush */
} recipe;

recipe draw_recipe(rng *r, bool for_simulator);
recipe draw_recipe_of(rng *r, clrs_operation operation, bool for_simulator);

/* A device that can run the recipe, and that the rig's real one can pretend to be. */
clrs_profile draw_device(rng *r, const rig *on, shape kind, const recipe *what);

/* Lets a statistic have a mask, `nodata` and counts, all packed so far. */
void draw_absence(rng *r, recipe *what);

/* Free the result with host_job_free. */
host_job draw_job(rng *r, const recipe *what);

/* A length just at or just past one where kernels change shape, up to about `limit`. */
size_t draw_long_length(rng *r, size_t limit);
