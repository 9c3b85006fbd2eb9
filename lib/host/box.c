#include "lib/host/box.h"

#include <string.h>

#include "lib/base/arithmetic.h"

clrs_box clrs_line_of(void *host, size_t item_size, size_t count)
{
    return (clrs_box){.host = host, .item_size = item_size, .axis_count = 1, .axes = {{count, 1}}};
}

clrs_box clrs_slice(clrs_box box, unsigned axis, size_t first, size_t count)
{
    if (clrs_item_bytes(&box)) /* Nothing bounds the strides of an empty box. */
        box.offset += (ptrdiff_t)first * box.axes[axis].stride;
    box.axes[axis].count = count;
    return box;
}

size_t clrs_item_bytes(const clrs_box *box)
{
    size_t bytes = box->item_size;
    for (unsigned i = 0; i < box->axis_count; i++)
        bytes = clrs_saturated_product(bytes, box->axes[i].count);
    return bytes;
}

clrs_box clrs_extent(const clrs_box *box)
{
    clrs_box line = clrs_line_of(box->host, box->item_size, 0);
    if (clrs_item_bytes(box) == 0)
        return line;
    line.offset = box->offset;
    line.axes[0].count = 1;
    for (unsigned i = 0; i < box->axis_count; i++) {
        const size_t reach = (box->axes[i].count - 1) * clrs_stride_size(box->axes[i].stride);
        line.axes[0].count += reach;
        line.offset -= box->axes[i].stride < 0 ? (ptrdiff_t)reach : 0;
    }
    return line;
}

/* Lists the box's axes from the shortest stride to the longest. */
static void order_axes(const clrs_box *box, unsigned order[CLRS_OPERAND_AXES])
{
    for (unsigned axis = 0; axis < box->axis_count; axis++) {
        const size_t stride = clrs_stride_size(box->axes[axis].stride);
        unsigned at = axis;
        for (; at > 0 && clrs_stride_size(box->axes[order[at - 1]].stride) > stride; at--)
            order[at] = order[at - 1];
        order[at] = axis;
    }
}

clrs_box clrs_compact(const clrs_box *box)
{
    clrs_box compact = {.item_size = box->item_size, .axis_count = box->axis_count};
    unsigned order[CLRS_OPERAND_AXES];
    order_axes(box, order);
    size_t stride = 1;
    for (unsigned i = 0; i < box->axis_count; i++) {
        const size_t count = box->axes[order[i]].count;
        compact.axes[order[i]] = (clrs_axis){count, (ptrdiff_t)stride};
        stride *= count;
    }
    return compact;
}

bool clrs_is_compact(const clrs_box *box)
{
    const clrs_box compact = clrs_compact(box);
    for (unsigned i = 0; i < box->axis_count; i++)
        if (box->axes[i].count > 1 && box->axes[i].stride != compact.axes[i].stride)
            return false;
    return true;
}

unsigned clrs_slowest_axis(const clrs_box *box)
{
    unsigned order[CLRS_OPERAND_AXES] = {0};
    order_axes(box, order);
    unsigned at = box->axis_count - 1;
    while (at > 0 && box->axes[order[at]].count == 1)
        at--;
    return order[at];
}

/* ---- Copying ---- */

/* One of a copy's nested loops. Its steps are in bytes. */
typedef struct loop {
    size_t count;
    ptrdiff_t to_step, from_step;
} loop;

static inline void copy_runs(unsigned char *to, const unsigned char *from, loop along, size_t run_bytes)
{
    for (ptrdiff_t i = 0; i < (ptrdiff_t)along.count; i++)
        memcpy(to + i * along.to_step, from + i * along.from_step, run_bytes);
}

/* With a constant size, each memcpy is one load and one store. */
static void copy_along(unsigned char *to, const unsigned char *from, loop along, size_t run_bytes)
{
    if (run_bytes == 1)
        copy_runs(to, from, along, 1);
    else if (run_bytes == 2)
        copy_runs(to, from, along, 2);
    else if (run_bytes == 4)
        copy_runs(to, from, along, 4);
    else if (run_bytes == 8)
        copy_runs(to, from, along, 8);
    else
        copy_runs(to, from, along, run_bytes);
}

void clrs_copy_box(const clrs_box *to, const clrs_box *from)
{
    if (clrs_item_bytes(to) == 0)
        return;
    unsigned order[CLRS_OPERAND_AXES];
    order_axes(to, order);

    /* The innermost axes along which both boxes are contiguous make up one run. The others are loops. */
    loop loops[CLRS_OPERAND_AXES] = {{.count = 1}};
    unsigned depth = 0;
    size_t run_bytes = to->item_size;
    for (unsigned i = 0; i < to->axis_count; i++) {
        const clrs_axis axis = to->axes[order[i]];
        if (axis.count == 1)
            continue;
        const ptrdiff_t size = (ptrdiff_t)to->item_size;
        const loop next = {axis.count, axis.stride * size, from->axes[order[i]].stride * size};
        if (depth == 0 && next.to_step == (ptrdiff_t)run_bytes && next.from_step == next.to_step)
            run_bytes *= next.count;
        else
            loops[depth++] = next;
    }

    size_t indices[CLRS_OPERAND_AXES] = {0};
    for (unsigned level = 0; level < depth || level == 0;) {
        ptrdiff_t to_at = 0, from_at = 0;
        for (unsigned i = 1; i < depth; i++) {
            to_at += (ptrdiff_t)indices[i] * loops[i].to_step;
            from_at += (ptrdiff_t)indices[i] * loops[i].from_step;
        }
        copy_along(clrs_address(to) + to_at, clrs_address(from) + from_at, loops[0], run_bytes);
        for (level = 1; level < depth && ++indices[level] == loops[level].count; level++)
            indices[level] = 0;
    }
}
