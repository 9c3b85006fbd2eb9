#include "lib/host/places.h"

#include <stdint.h>
#include <string.h>

#include "lib/api/query.h"
#include "lib/base/arithmetic.h"
#include "lib/base/error.h"
#include "lib/job/region.h"

cl_mem clrs_stand_in(void)
{
    static max_align_t nothing;
    return (cl_mem)&nothing;
}

clrs_status clrs_query_places(cl_context context, clrs_places *places)
{
    clrs_status status = CLRS_OK;
    for (unsigned i = 0; i < places->count && status == CLRS_OK; i++)
        if (clrs_is_present(&places->operands[i]) && !places->host[i])
            status = clrs_query_buffer(context, &places->operands[i], &places->facts[i]);
    return status;
}

/* Whether the operand, counted from `host`, keeps within the address space. */
static bool can_exist(const clrs_operand *operand, const unsigned char *host)
{
    clrs_operand absolute = *operand;
    clrs_region region;
    return operand->offset <= PTRDIFF_MAX / operand->item_size &&
           !__builtin_add_overflow(operand->offset, (uintptr_t)host / operand->item_size, &absolute.offset) &&
           clrs_region_of(&absolute, 0, SIZE_MAX - operand->item_size, &region) == CLRS_OK &&
           region.end - region.first <= PTRDIFF_MAX / 2;
}

clrs_status clrs_find_box(clrs_places *places, unsigned operand)
{
    const clrs_operand *const given = &places->operands[operand];
    unsigned char *const host = places->host[operand];
    if (host && (uintptr_t)host % given->alignment)
        return clrs_fail(CLRS_INVALID_ARGUMENT, "%s is host memory at %p, which is not aligned to %zu bytes",
                         given->name, (void *)host, given->alignment);
    if (host && !can_exist(given, host))
        return clrs_fail(CLRS_OUT_OF_BOUNDS, "%s reaches outside any memory: from offset %zu at %p, %s", given->name,
                         given->offset, (void *)host, clrs_describe_axes(given).text);
    clrs_box *const box = &places->boxes[operand];
    *box = (clrs_box){.host = host,
                      .buffer = host ? NULL : given->memory.buffer,
                      .offset = (ptrdiff_t)given->offset,
                      .item_size = given->item_size,
                      .axis_count = given->axis_count};
    memcpy(box->axes, given->axes, sizeof box->axes);
    return CLRS_OK;
}

clrs_status clrs_check_places(clrs_places *places)
{
    /* Each host operand poses as a sub-buffer that just holds it. Their common root is NULL, and begins with the lowest
     * of them, which keeps the figures of a message small. */
    clrs_operand posed[CLRS_MAX_OPERANDS];
    size_t lowest = SIZE_MAX;
    for (unsigned i = 0; i < places->count; i++) {
        const clrs_status status = clrs_find_box(places, i);
        if (status != CLRS_OK)
            return status;
        posed[i] = places->operands[i];
        if (!places->host[i])
            continue;
        const clrs_box extent = clrs_extent(&places->boxes[i]);
        places->facts[i] =
            (clrs_buffer_facts){.size = clrs_item_bytes(&extent), .base = (uintptr_t)clrs_address(&extent)};
        posed[i].offset = places->facts[i].size ? (size_t)(places->boxes[i].offset - extent.offset) : 0;
        lowest = clrs_smaller(lowest, places->facts[i].base);
    }
    for (unsigned i = 0; i < places->count; i++)
        places->facts[i].base -= places->host[i] ? lowest : 0;
    return clrs_check_operands(posed, places->facts, places->count);
}

bool clrs_uses_host(const clrs_places *places)
{
    for (unsigned i = 0; i < places->count; i++)
        if (places->host[i])
            return true;
    return false;
}

bool clrs_uses_buffers(const clrs_places *places)
{
    for (unsigned i = 0; i < places->count; i++)
        if (places->boxes[i].buffer)
            return true;
    return false;
}

bool clrs_overwrites_input(const clrs_places *places, unsigned operand)
{
    if (!places->operands[operand].may_be_in_place)
        return false;
    /* The check lets two operands begin at one address only if they are in place, or if one has no items. */
    const clrs_box *const out = &places->boxes[operand], *const in = out - 1;
    return in->host && out->host && clrs_item_bytes(in) && clrs_item_bytes(out) &&
           clrs_address(in) == clrs_address(out);
}
