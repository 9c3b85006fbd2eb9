/* What the host passes to the filters' kernels. Both C and OpenCL C include this. */
#pragma once
#include "clsrc/common/parameters.h"
#include "clsrc/common/quantile.h"

#define GRID_AXES 5

/* As clrs_border numbers them. */
#define BORDER_REFLECT 0
#define BORDER_NEAREST 1
#define BORDER_MIRROR 2
#define BORDER_WRAP 3
#define BORDER_CONSTANT 4
#define BORDER_SHRINK 5

/* A work-group takes one patch at a time: a box of outputs, and the pixels of the input that their windows cover. */
typedef struct {
    number_t inputs, outputs; /* elements along this axis */
    number_t first;           /* the window of output i begins at input i + first, which wraps round if negative */
    number_t in_stride, out_stride;
    number_t patches; /* along this axis */
} axis_numbers;

/* Each method has its own order of the axes. Those that a job lacks have one element. */
typedef struct {
    axis_numbers axes[GRID_AXES];
    number_t in_offset, out_offset;
    number_t border;
    number_t fill_low, fill_high; /* the two 32-bit halves of the key beyond a constant border; 0 for other borders */
    number_t min_count;           /* at least 1 */
    number_t rank;                /* that is wanted of a window with all its keys; the lower of two */
} grid_numbers;

typedef struct {
    unsigned low, high;
} tabled_number;

/* Where a mask lies, along the same axes. */
typedef struct {
    tabled_number offset, strides[GRID_AXES];
} mask_layout;

/* The start of a filter's table: what few jobs need, and the arguments of some devices have no room for. */
typedef struct {
    /* What a general variant is told when it runs. Each stands for the constant of its name. */
    unsigned is_median, is_quantile, median, skip_nan, has_mask, has_nodata, has_mask_out;

    tabled_number nodata;
    mask_layout mask, mask_out;
    quantile quantile;
    quantile_point whole; /* of the quantile, in a window with all its keys */
} filter_details;

/* For the kernels in tile/. A GPU has a work-group for each patch, and a CPU deals the patches among a few. */
typedef struct {
    grid_numbers grid;
    number_t patches;
    number_t reciprocals[GRID_AXES - 1]; /* (2^32 - 1) / patches, since dividing would cost as much as a small window */
} tile_numbers;

/* For the kernels in ranked/, whose workers take turns at the patches [first_patch, end_patch). */
typedef struct {
    grid_numbers grid;
    number_t first_patch, end_patch;
    number_t workers;       /* work-groups that have work; a CPU may launch more */
    number_t scratch_words; /* that each worker has to itself */
} ranked_numbers;

/* The start of the table of the kernels in ranked/. Pixels are numbered through the patch with axis 0 fastest, and a
 * window's keys are given by how far their pixels are from the first pixel of its box. */
typedef struct {
    filter_details details;
    unsigned pixels[GRID_AXES];  /* of a patch, along each axis */
    unsigned outputs[GRID_AXES]; /* likewise */
    unsigned pixel_count;
    unsigned reach;      /* from a window's first pixel to past its last */
    unsigned key_count;  /* in a window */
    unsigned edge_count; /* keys that leave a window at each step along the sliding axis, as many as enter */
    unsigned step;       /* in pixels, along the sliding axis */
    unsigned lines;      /* of outputs along the sliding axis, in a patch */
    unsigned window_axes, summaries; /* for a general variant, in place of the constants */
} patch_layout;
