/* A box is the items of an operand, or of a slice of one, with the place where they lie: host memory or a buffer. */
#ifndef CLRS_LIB_HOST_BOX_H
#define CLRS_LIB_HOST_BOX_H

#include "lib/job/operand.h"

/* A box with neither `host` nor `buffer` is absent. */
typedef struct clrs_box {
    unsigned char *host;
    cl_mem buffer;
    ptrdiff_t offset; /* in items, of the one whose indices are all 0 */
    size_t item_size;
    unsigned axis_count;
    clrs_axis axes[CLRS_OPERAND_AXES];
} clrs_box;

/* `count` items in a row. */
clrs_box clrs_line_of(void *host, size_t item_size, size_t count);

/* The items whose index on `axis` is one of the `count` from `first` on. */
clrs_box clrs_slice(clrs_box box, unsigned axis, size_t first, size_t count);

/* The bytes of all its items, counting one that it holds twice as two. SIZE_MAX where that does not fit. */
size_t clrs_item_bytes(const clrs_box *box);

/* The line from the box's lowest item to its highest, with the gaps between them. */
clrs_box clrs_extent(const clrs_box *box);

static inline unsigned char *clrs_address(const clrs_box *box)
{
    return box->host + box->offset * (ptrdiff_t)box->item_size;
}

/* A box of the same counts that has no gaps, begins at offset 0 and has no place yet. Its axes lie in memory in the
 * same order, so that a copy between the two walks through both from end to end. */
clrs_box clrs_compact(const clrs_box *box);

/* Whether the box lies in memory just as its compact form would. */
bool clrs_is_compact(const clrs_box *box);

/* The axis with the longest stride, among those with several items if there is one. */
unsigned clrs_slowest_axis(const clrs_box *box);

/* Both are in host memory, have the same counts, and do not overlap. It touches nothing but their items. */
void clrs_copy_box(const clrs_box *to, const clrs_box *from);

#endif
