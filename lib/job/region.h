/* The bytes that a view covers: bounds and overlap, as plain geometry. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "lib/job/operand.h"

/* Items of `item_size` bytes at first + the sum of i * step over the axes. Only axes with several items count, in
 * ascending order of step. */
typedef struct clrs_region {
    size_t first;
    size_t end; /* past the last byte; `first` if there are no items */
    size_t item_size;
    unsigned axes;
    struct clrs_step {
        size_t count;
        size_t bytes;
    } steps[CLRS_OPERAND_AXES];
} clrs_region;

/* An operand's counts and strides in words, for a message. */
typedef struct clrs_axes_text {
    char text[64 * CLRS_OPERAND_AXES];
} clrs_axes_text;

clrs_axes_text clrs_describe_axes(const clrs_operand *operand);

/* The operand's region in a buffer of `buffer_size` bytes that begins at byte `base` of its parent, or
 * CLRS_OUT_OF_BOUNDS. */
clrs_status clrs_region_of(const clrs_operand *operand, size_t base, size_t buffer_size, clrs_region *region);

/* Whether two items of one region, or one item of each of two regions, share a byte. Both answer true where they cannot
 * tell. */
bool clrs_region_repeats(const clrs_region *region);
bool clrs_regions_meet(const clrs_region *a, const clrs_region *b);
