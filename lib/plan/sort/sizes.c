#include "lib/plan/sort/sizes.h"

#include "lib/base/arithmetic.h"

unsigned clrs_columns_of(const clrs_sort_constants *constants, clrs_role role)
{
    return constants->arrays * (clrs_roles[role].is_read ? constants->wires : constants->ranks);
}

/* The bytes that the kernel moves of each of the view's elements at a time. */
static size_t moved_size(const clrs_sort_constants *constants, clrs_role role)
{
    switch (clrs_roles[role].item) {
    case CLRS_ITEM_VALUE:
        return constants->job.part_size;
    case CLRS_ITEM_INDEX:
        return constants->job.out_index_size;
    case CLRS_ITEM_RESULT:
        return constants->base.converted_size ? constants->base.converted_size : constants->base.key_size;
    default:
        return constants->base.key_size;
    }
}

/* Direct access needs no local memory, except for items that are picked from it by their positions. */
static bool uses_tile(const clrs_sort_constants *constants, clrs_role role)
{
    const unsigned access = clrs_access_of(constants, role);
    const bool is_picked = role == CLRS_VALUES || (role == CLRS_KEYS && constants->base.stable);
    return access != ACCESS_NONE && (access != ACCESS_DIRECT || is_picked);
}

unsigned clrs_tile_bytes(const clrs_sort_constants *constants)
{
    enum { VECTOR_BYTES = 16 };
    if (!clrs_is_for_gpu(constants))
        return 0;
    size_t pitch = 0;
    for (clrs_role role = 0; role < CLRS_DATA_ROLES; role++) {
        const unsigned access = clrs_access_of(constants, role);
        const size_t columns = clrs_columns_of(constants, role), size = moved_size(constants, role);
        if (uses_tile(constants, role))
            pitch = clrs_larger(pitch, ROW_PITCH(access, columns, size));
    }
    /* A ragged range may start part of a vector in. */
    return (unsigned)clrs_round_up(pitch * constants->base.group + VECTOR_BYTES, VECTOR_BYTES);
}

size_t clrs_local_bytes(const clrs_sort_constants *constants)
{
    const clrs_base_constants *const base = &constants->base;
    if (clrs_is_for_gpu(constants))
        return GPU_LOCAL_BYTES(clrs_tile_bytes(constants), base->group) + LOOSE_LOCAL_BYTES;
    if (!constants->is_medium)
        return 0;
    return CPU_LOCAL_BYTES(constants->capacity, base->lanes * clrs_word_size(base), constants->job.part_size) +
           LOOSE_LOCAL_BYTES;
}
