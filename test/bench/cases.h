/* The benchmark's cases and targets. A case is named FAMILY-TYPE/N, as in "sort-f32/16". Its keys are random, unless
 * the name begins with a pattern, as in "sorted.top8-f32/1000". */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "clrs.h"
#include "test/bench/patterns.h"

enum { CASE_NAME_SIZE = 48, TINY_LENGTH = 15 };

typedef enum case_layout { LAYOUT_PACKED, LAYOUT_INTERLEAVED, LAYOUT_PITCHED } case_layout;

/* What N means. */
typedef enum case_lengths {
    LENGTHS_FIXED,      /* N keys in each array */
    LENGTHS_UNIFORM,    /* 0 to N */
    LENGTHS_GROUPED,    /* the same, but 64 arrays in a row have one length */
    LENGTHS_HEAVY_TAIL, /* Pareto, of shape 1.2 and scale 4, with a hint of N */
    LENGTHS_TINY,       /* N arrays of 0 to TINY_LENGTH */
    LENGTHS_GIANT,      /* one array of N, by offsets */
    LENGTHS_TINY_GIANT, /* both of those, the giant in the middle */
} case_lengths;

/* A median filter of a square or cubic grid, with the nearest key beyond its borders. N is the side of its window. */
typedef struct case_filter {
    unsigned axes;
    unsigned channels;   /* interleaved; 0 for a grid with no axis of channels */
    bool is_odd;         /* the grid's side, so that its rows are not aligned */
    bool takes_quartile; /* the lower one, in place of the median */
    bool takes_least;    /* likewise */
    bool is_disc;        /* the window has only the keys within N / 2, rounded down, of its middle */
    bool trails;         /* the window ends at its output, with the rules of bottleneck's move_median */
    bool is_view;        /* it runs as clrs_median_small over a sliding view */
} case_filter;

typedef struct case_family {
    const char *name;
    const case_filter *filter; /* NULL but for a filter, which uses only `skip_nan` of the fields below */
    size_t value_size;
    size_t k;      /* the greatest k, with indices */
    size_t arrays; /* of one fixed length; 0: as many as fit */
    clrs_operation operation;
    clrs_median median;
    clrs_deviation deviation;
    case_layout layout;
    case_lengths lengths;
    bool has_mask;          /* of half the keys */
    bool has_nodata;        /* which one integer in 20 is, and no float */
    bool skip_nan;          /* and then one float in 20 is a NaN */
    bool until_settled;     /* clipping has no bound on its rounds */
    bool with_wide_indices; /* a sort writes 64-bit indices beside its keys, as PyTorch's does */
    bool is_steady;         /* keys in a pattern may take only twice as long as random ones */
    bool without_hint;
    bool with_longest; /* the job also gives its hint as a bound */
    bool scales;       /* the case before, with a smaller N, sets the target: no worse than N log^2 N */
} case_family;

typedef struct bench_case {
    char name[CASE_NAME_SIZE];
    const struct case_set *set; /* the file of cases/ that has its family */
    const case_family *family;
    clrs_type type;
    size_t n;
    key_pattern pattern;
} bench_case;

/* False if `name` names no case. Any family goes with any pattern, any type and any N from 1 to 2^30. */
bool case_parse(const char *name, bench_case *c);

/* The usual cases, and with `sweep` the lengths between them. `cases` may be NULL. Returns how many. */
size_t cases_list(bool sweep, bench_case *cases);

/* The most that the case should take, in copies that take `copy_ms` each. 0 if it has no target. */
double case_target(const bench_case *c, bool on_gpu, double copy_ms);

/* The keys in an array, which depend on nothing but these arguments. */
size_t case_length(const bench_case *c, size_t array);
