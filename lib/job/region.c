#include "lib/job/region.h"

#include <stdio.h>

#include "lib/base/error.h"

static size_t gcd(size_t a, size_t b)
{
    while (b) {
        const size_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

static void insert_step(clrs_region *region, struct clrs_step step)
{
    unsigned at = region->axes++;
    for (; at > 0 && region->steps[at - 1].bytes > step.bytes; at--)
        region->steps[at] = region->steps[at - 1];
    region->steps[at] = step;
}

clrs_axes_text clrs_describe_axes(const clrs_operand *operand)
{
    clrs_axes_text result = {""};
    for (size_t i = 0, used = 0; i < operand->axis_count; i++)
        used += (size_t)snprintf(result.text + used, sizeof result.text - used, "%s%zu at stride %td",
                                 i ? ", times " : "", operand->axes[i].count, operand->axes[i].stride);
    return result;
}

clrs_status clrs_region_of(const clrs_operand *operand, size_t base, size_t buffer_size, clrs_region *region)
{
    const size_t size = operand->item_size, items = buffer_size / size;
    *region = (clrs_region){.item_size = size};
    for (unsigned i = 0; i < operand->axis_count; i++)
        if (operand->axes[i].count == 0)
            return CLRS_OK;

    size_t before = 0, last = operand->offset;
    bool wraps = false;
    for (unsigned i = 0; i < operand->axis_count; i++) {
        const clrs_axis axis = operand->axes[i];
        const size_t stride = clrs_stride_size(axis.stride);
        size_t *const side = axis.stride < 0 ? &before : &last;
        size_t reach = 0;
        wraps = wraps || __builtin_mul_overflow(axis.count - 1, stride, &reach) ||
                __builtin_add_overflow(*side, reach, side);
        if (axis.count > 1)
            insert_step(region, (struct clrs_step){axis.count, stride * size});
    }
    if (wraps)
        return clrs_fail(CLRS_OUT_OF_BOUNDS, "%s reaches past any buffer: from offset %zu, %s", operand->name,
                         operand->offset, clrs_describe_axes(operand).text);
    if (before > operand->offset)
        return clrs_fail(CLRS_OUT_OF_BOUNDS, "%s reaches %zu elements back from offset %zu, to before its buffer",
                         operand->name, before, operand->offset);
    if (last >= items)
        return clrs_fail(CLRS_OUT_OF_BOUNDS,
                         "%s reaches element %zu, but its buffer of %zu bytes holds %zu elements of %zu bytes",
                         operand->name, last, buffer_size, items, size);
    region->first = base + (operand->offset - before) * size;
    region->end = base + (last + 1) * size;
    return CLRS_OK;
}

bool clrs_region_repeats(const clrs_region *region)
{
    const struct clrs_step *const steps = region->steps;
    size_t covered = region->item_size;
    for (unsigned i = 0; i < region->axes; i++) {
        if (steps[i].bytes < covered) {
            if (i != 1)
                return true;
            /* Two axes that interlace first meet at the least common multiple of their steps. */
            const size_t unit = gcd(steps[0].bytes, steps[1].bytes);
            if (steps[1].bytes / unit < steps[0].count && steps[0].bytes / unit < steps[1].count)
                return true;
        }
        covered += (steps[i].count - 1) * steps[i].bytes;
    }
    return false;
}

/* How far the region reaches from its first byte, leaving out steps of whole periods. */
static size_t width_within(const clrs_region *region, size_t period)
{
    size_t width = region->item_size;
    for (unsigned i = 0; i < region->axes; i++)
        if (region->steps[i].bytes % period)
            width += (region->steps[i].count - 1) * region->steps[i].bytes;
    return width;
}

/* Whether the two keep to different parts of every `period` bytes, as fields of records and blocks of columns do. */
static bool take_turns(const clrs_region *a, const clrs_region *b, size_t period)
{
    if (period == 0)
        return false;
    const size_t gap = (b->first % period + period - a->first % period) % period;
    return width_within(a, period) <= gap && width_within(b, period) <= period - gap;
}

bool clrs_regions_meet(const clrs_region *a, const clrs_region *b)
{
    if (a->first == a->end || b->first == b->end || a->end <= b->first || b->end <= a->first)
        return false;
    size_t common = 0;
    for (unsigned i = 0; i < a->axes + b->axes; i++) {
        const size_t step = i < a->axes ? a->steps[i].bytes : b->steps[i - a->axes].bytes;
        if (take_turns(a, b, step))
            return false;
        common = gcd(common, step);
    }
    return !take_turns(a, b, common);
}
