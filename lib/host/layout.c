#include "lib/host/layout.h"

#include <string.h>

#include "lib/base/arithmetic.h"

clrs_operand clrs_slice(clrs_operand operand, unsigned axis, size_t first, size_t count)
{
    if (clrs_item_bytes(&operand)) /* Nothing bounds the strides of an empty operand. */
        operand.offset += first * (size_t)operand.axes[axis].stride;
    operand.axes[axis].count = count;
    return operand;
}

size_t clrs_item_bytes(const clrs_operand *operand)
{
    size_t bytes = operand->item_size;
    for (unsigned i = 0; i < operand->axis_count; i++)
        bytes = clrs_saturated_product(bytes, operand->axes[i].count);
    return bytes;
}

clrs_operand clrs_extent(const clrs_operand *operand)
{
    clrs_operand line = *operand;
    line.axis_count = 1;
    line.axes[0] = (clrs_axis){0, 1};
    if (clrs_item_bytes(operand) == 0)
        return line;
    line.axes[0].count = 1;
    for (unsigned i = 0; i < operand->axis_count; i++) {
        const size_t reach = (operand->axes[i].count - 1) * clrs_stride_size(operand->axes[i].stride);
        line.axes[0].count += reach;
        line.offset -= operand->axes[i].stride < 0 ? reach : 0;
    }
    return line;
}

/* Lists the operand's axes from the shortest stride to the longest. */
static void order_axes(const clrs_operand *operand, unsigned order[CLRS_OPERAND_AXES])
{
    for (unsigned axis = 0; axis < operand->axis_count; axis++) {
        const size_t stride = clrs_stride_size(operand->axes[axis].stride);
        unsigned at = axis;
        for (; at > 0 && clrs_stride_size(operand->axes[order[at - 1]].stride) > stride; at--)
            order[at] = order[at - 1];
        order[at] = axis;
    }
}

clrs_operand clrs_compact(const clrs_operand *operand, void *host)
{
    clrs_operand compact = *operand;
    compact.memory = (clrs_memory){host, CLRS_HOST_SPACE, 0};
    compact.offset = 0;
    unsigned order[CLRS_OPERAND_AXES];
    order_axes(operand, order);
    size_t stride = 1;
    for (unsigned i = 0; i < operand->axis_count; i++) {
        const size_t count = operand->axes[order[i]].count;
        compact.axes[order[i]] = (clrs_axis){count, (ptrdiff_t)stride};
        stride *= count;
    }
    return compact;
}

bool clrs_is_compact(const clrs_operand *operand)
{
    const clrs_operand compact = clrs_compact(operand, NULL);
    for (unsigned i = 0; i < operand->axis_count; i++)
        if (operand->axes[i].count > 1 && operand->axes[i].stride != compact.axes[i].stride)
            return false;
    return true;
}

unsigned clrs_slowest_axis(const clrs_operand *operand)
{
    unsigned order[CLRS_OPERAND_AXES] = {0};
    order_axes(operand, order);
    unsigned at = operand->axis_count - 1;
    while (at > 0 && operand->axes[order[at]].count == 1)
        at--;
    return order[at];
}

bool clrs_overwrites_input(const clrs_operand *operands, unsigned i)
{
    if (!operands[i].back_to_input)
        return false;
    /* The checks let two operands begin at one address only if they are in place, or if one has no items. */
    const clrs_operand *const out = &operands[i], *const in = out - out->back_to_input;
    return clrs_is_in_host(in) && clrs_is_in_host(out) && clrs_item_bytes(in) && clrs_item_bytes(out) &&
           clrs_address(in) == clrs_address(out);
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

void clrs_copy_items(const clrs_operand *to, const clrs_operand *from)
{
    if (clrs_item_bytes(to) == 0)
        return;
    unsigned order[CLRS_OPERAND_AXES];
    order_axes(to, order);

    /* The innermost axes along which both operands are contiguous make up one run. The others are loops. */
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
