/* The roles that a view can have in a clrs_job, and all that follows from each. */
#pragma once

#include <stdbool.h>

#include "clrs_core.h"

/* Kernels hold lengths, ranks and their sums in 32 bits. */
#define CLRS_MAX_LENGTH ((size_t)0x7FFFFFFF)

/* What gives each array its length. */
typedef enum clrs_ragged { CLRS_FIXED, CLRS_BY_LENGTHS, CLRS_BY_OFFSETS } clrs_ragged;

/* The first CLRS_DATA_ROLES have items for each array, and the first CLRS_SORTED_ROLES are those that the sort family
 * moves in tiles. */
typedef enum clrs_role {
    CLRS_KEYS,
    CLRS_KEYS_OUT,
    CLRS_VALUES,
    CLRS_VALUES_OUT,
    CLRS_INDICES_OUT,
    CLRS_MASK,
    CLRS_COUNTS_OUT,
    CLRS_WEIGHTS,
    CLRS_LABELS,
    CLRS_CENTERS,
    CLRS_MASK_OUT,
    CLRS_CLIPPED_OUT,
    CLRS_LENGTHS,
    CLRS_OFFSETS,
    CLRS_ENDS,
    CLRS_SKIPPED,
    CLRS_ROLES,
    CLRS_SORTED_ROLES = CLRS_COUNTS_OUT,
    CLRS_DATA_ROLES = CLRS_LENGTHS,
} clrs_role;

/* What a view's elements are. */
typedef enum clrs_item {
    CLRS_ITEM_KEY,
    CLRS_ITEM_RESULT, /* a key, unless the job has a result_type */
    CLRS_ITEM_VALUE,
    CLRS_ITEM_INDEX,
    CLRS_ITEM_OFFSET,
    CLRS_ITEM_COUNT,
    CLRS_ITEM_BYTE,
    CLRS_ITEM_WEIGHT,
    CLRS_ITEM_LABEL,
    CLRS_ITEM_DOUBLE,
    CLRS_ITEM_FLOAT_KEY, /* a key, or for an integer a CLRS_F32 */
} clrs_item;

/* How many items a view has for each array. */
typedef enum clrs_shape {
    CLRS_FOR_EACH_KEY,    /* so offsets cut it up */
    CLRS_FOR_EACH_RESULT, /* of the operation: in a sort, that is for each key */
    CLRS_FOR_EACH_ARRAY,
} clrs_shape;

/* Sets of operations. */
enum {
    CLRS_IN_SORT = 1 << CLRS_SORT,
    CLRS_IN_ARGSORT = 1 << CLRS_ARGSORT,
    CLRS_IN_SELECT = 1 << CLRS_SELECT,
    CLRS_IN_MEDIAN = 1 << CLRS_MEDIAN,
    CLRS_IN_REARRANGE = 1 << CLRS_REARRANGE,
    CLRS_IN_QUANTILE = 1 << CLRS_QUANTILE,
    CLRS_IN_SIGMA_CLIP = 1 << CLRS_SIGMA_CLIP,
    CLRS_IN_MAD = 1 << CLRS_MAD,
    CLRS_IN_TRIMMED_MEAN = 1 << CLRS_TRIMMED_MEAN,
    CLRS_IN_BIWEIGHT = 1 << CLRS_BIWEIGHT,
    CLRS_IN_MODE = 1 << CLRS_MODE,
    CLRS_IN_RANK = 1 << CLRS_RANK,
    CLRS_IN_ARITHMETIC = CLRS_IN_SIGMA_CLIP | CLRS_IN_MAD | CLRS_IN_TRIMMED_MEAN | CLRS_IN_BIWEIGHT,
    CLRS_IN_ROBUST = CLRS_IN_ARITHMETIC | CLRS_IN_MODE,
    CLRS_IN_STATISTICS = CLRS_IN_MEDIAN | CLRS_IN_QUANTILE | CLRS_IN_ROBUST,
    CLRS_IN_COUNTING = CLRS_IN_STATISTICS | CLRS_IN_RANK, /* those that leave absent keys out, and count the rest */
    CLRS_IN_ANY = CLRS_IN_SORT | CLRS_IN_ARGSORT | CLRS_IN_SELECT | CLRS_IN_COUNTING | CLRS_IN_REARRANGE,
};

/* Whether the operation gives a few numbers that describe each array, even an empty one, rather than its own keys. */
static inline bool clrs_gives_statistics(clrs_operation operation)
{
    return CLRS_IN_STATISTICS >> operation & 1;
}

/* Whether it gives a result for each key, so that offsets cut up its outputs too. */
static inline bool clrs_keeps_shape(clrs_operation operation)
{
    return (CLRS_IN_SORT | CLRS_IN_ARGSORT | CLRS_IN_RANK) >> operation & 1;
}

typedef struct clrs_role_facts {
    const char *name; /* of the field */
    size_t offset;    /* of the field in a clrs_job */
    clrs_item item;
    clrs_shape shape;
    bool is_read;
    bool is_written;
    unsigned used_by;   /* the operations that accept it */
    unsigned needed_by; /* those that cannot do without it */
} clrs_role_facts;

extern const clrs_role_facts clrs_roles[CLRS_ROLES];

static inline const clrs_view *clrs_view_of(const clrs_job *job, clrs_role role)
{
    return (const clrs_view *)((const char *)job + clrs_roles[role].offset);
}

static inline bool clrs_is_given(const clrs_view *view)
{
    return view->buffer || view->host || view->cuda;
}

/* The bytes in one element of the view. The job's fields must have passed clrs_check_fields. */
size_t clrs_item_size(const clrs_job *job, clrs_role role);
