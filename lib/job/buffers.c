#include "lib/job/buffers.h"

#include <stdint.h>

#include "lib/base/arithmetic.h"
#include "lib/base/error.h"
#include "lib/job/region.h"

clrs_status clrs_bound_host_operand(clrs_operand *operand)
{
    const size_t size = operand->item_size, skew = (uintptr_t)operand->memory.base % size;
    clrs_operand absolute = *operand;
    clrs_region region;
    if (operand->offset > PTRDIFF_MAX / size ||
        __builtin_add_overflow(operand->offset, (uintptr_t)operand->memory.base / size, &absolute.offset) ||
        absolute.offset >= SIZE_MAX / size || clrs_region_of(&absolute, skew, SIZE_MAX - size, &region) != CLRS_OK ||
        region.end - region.first > PTRDIFF_MAX / 2)
        return clrs_fail(CLRS_OUT_OF_BOUNDS, "%s reaches outside any memory: from offset %zu at %p, %s", operand->name,
                         operand->offset, operand->memory.base, clrs_describe_axes(operand).text);
    operand->buffer_size = region.end - region.first;
    const size_t lowest = operand->buffer_size ? region.first / size : absolute.offset;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): without items, the offset may lead past any object
    operand->memory.base = (void *)(lowest * size + skew);
    operand->offset = absolute.offset - lowest;
    return CLRS_OK;
}

static clrs_status check_use(const clrs_operand *operand, const clrs_buffer_facts *facts)
{
    if (operand->is_written && facts->is_read_only)
        return clrs_fail(CLRS_INVALID_ARGUMENT, "%s is written, but is read-only", operand->name);
    if (operand->is_read && facts->is_write_only)
        return clrs_fail(CLRS_INVALID_ARGUMENT, "%s is read, but is write-only", operand->name);
    if ((uintptr_t)facts->address % operand->alignment)
        return clrs_fail(CLRS_INVALID_ARGUMENT, "%s uses memory at %p, which is not aligned to %zu bytes",
                         operand->name, facts->address, operand->alignment);
    return CLRS_OK;
}

static clrs_status find_region(clrs_operand *operand, const clrs_buffer_facts *facts, clrs_region *region)
{
    operand->buffer_size = facts->size;
    operand->write_only = facts->is_write_only;
    if (operand->at_offsets) {
        const size_t items = facts->size / operand->item_size;
        if (operand->offset > items)
            return clrs_fail(CLRS_OUT_OF_BOUNDS, "%s.offset is %zu, but its buffer holds %zu elements", operand->name,
                             operand->offset, items);
        operand->axes[0].count = items - operand->offset;
    }
    const clrs_status status = clrs_region_of(operand, facts->first_byte, facts->size, region);
    if (status == CLRS_OK && operand->is_written && clrs_region_repeats(region))
        return clrs_fail(CLRS_OVERLAP, "%s is written, but overlaps itself: %s", operand->name,
                         clrs_describe_axes(operand).text);
    return status;
}

/* Whether every element of the output is the same element of the input. */
static bool is_in_place(const clrs_operand *in, const clrs_operand *out, const clrs_region *from, const clrs_region *to)
{
    if (from->first != to->first || in->item_size != out->item_size || in->at_offsets != out->at_offsets)
        return false;
    for (unsigned i = 0; i < in->axis_count && !in->at_offsets; i++) {
        const clrs_axis a = in->axes[i], b = out->axes[i];
        if (a.count != b.count || (a.count > 1 && a.stride != b.stride))
            return false;
    }
    return true;
}

clrs_status clrs_check_buffers(clrs_operand *operands, const clrs_buffer_facts *facts, unsigned count)
{
    clrs_region regions[CLRS_MAX_OPERANDS];
    for (unsigned i = 0; i < count; i++) {
        clrs_operand *const operand = &operands[i];
        if (!clrs_is_present(operand))
            continue;
        regions[i] = (clrs_region){0};
        clrs_status status = check_use(operand, &facts[i]);
        if (status == CLRS_OK)
            status = find_region(operand, &facts[i], &regions[i]);
        if (status != CLRS_OK)
            return status;

        for (unsigned earlier = 0; earlier < i; earlier++) {
            const clrs_operand *const other = &operands[earlier];
            if (!clrs_is_present(other) || !(operand->is_written || other->is_written))
                continue;
            /* Two buffers over the same host memory overlap, but are never in place: a driver may copy each. */
            const bool has_same_root = facts[earlier].root == facts[i].root;
            if (!has_same_root && !(facts[earlier].address && facts[i].address))
                continue;
            const clrs_region *const a = &regions[earlier], *const b = &regions[i];
            const bool is_own_input =
                has_same_root && earlier + operand->back_to_input == i && is_in_place(other, operand, a, b);
            operand->is_in_place = operand->is_in_place || is_own_input;
            const size_t origin = !facts[i].address ? 0 : clrs_smaller(a->first, b->first); /* for small figures */
            if (!is_own_input && clrs_regions_meet(a, b))
                return clrs_fail(CLRS_OVERLAP, "%s (bytes %zu to %zu of its buffer) overlaps %s (bytes %zu to %zu)",
                                 operand->name, b->first - origin, b->end - origin, other->name, a->first - origin,
                                 a->end - origin);
        }
    }
    return CLRS_OK;
}
