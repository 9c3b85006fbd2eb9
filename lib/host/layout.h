/* Slicing, measuring and copying operands. */
#pragma once

#include "lib/job/operand.h"

static inline bool clrs_is_in_host(const clrs_operand *operand)
{
    return operand->memory.space == CLRS_HOST_SPACE;
}

/* Of the item whose indices are all 0, in host memory. */
static inline unsigned char *clrs_address(const clrs_operand *operand)
{
    return (unsigned char *)operand->memory.base + operand->offset * operand->item_size;
}

/* The items whose index on `axis` is one of the `count` from `first` on. */
clrs_operand clrs_slice(clrs_operand operand, unsigned axis, size_t first, size_t count);

/* The bytes of all its items, counting one that it holds twice as two. SIZE_MAX where that does not fit. */
size_t clrs_item_bytes(const clrs_operand *operand);

/* The line from its lowest item to its highest, with the gaps between them. */
clrs_operand clrs_extent(const clrs_operand *operand);

/* An operand of the same counts that has no gaps, and lies at `host`. Its axes lie in memory in the same order, so that
 * a copy between the two walks through both from end to end. */
clrs_operand clrs_compact(const clrs_operand *operand, void *host);

/* Whether it lies in memory just as its compact form would. */
bool clrs_is_compact(const clrs_operand *operand);

/* The axis with the longest stride, among those with several items if there is one. */
unsigned clrs_slowest_axis(const clrs_operand *operand);

/* Both are in host memory, have the same counts, and do not overlap. It touches nothing but their items. */
void clrs_copy_items(const clrs_operand *to, const clrs_operand *from);

/* Whether `operands[i]` is an output in host memory that is its own input, the operand before it. */
bool clrs_overwrites_input(const clrs_operand *operands, unsigned i);
