/* Load, sort, store: what a work-group does with its teams' arrays. */
#pragma once

#include "clsrc/sort/gpu/long/stable.cl"

/* For KERNEL_WITHIN. A stable sort of large slices just fits, and a few registers more cost a quarter of its warps. */
#define STABLE_REGISTERS (STABLE && KEY_SIZE >= 4 && SLICE * KEY_SIZE > 96 ? 128 : 0)

/* Leaves the lengths as they are, but the compiler cannot tell. It would otherwise keep all the tests and addresses of
 * one load or store in registers, to use them again for the next. */
INLINE void forget_lengths(team *mine, teams *all)
{
    mine->length *= OPAQUE_ONE;
    mine->size *= OPAQUE_ONE;
    all->keys *= OPAQUE_ONE;
}

#if STABLE
/* Moves the items of one view into the order that `positions` gives. */
INLINE void permute(row out, row in, const uint *positions, team *mine, teams *all, local_tile on, uint size)
{
    uword items[SLICE];
    forget_lengths(mine, all);
    load_row(items, in, *mine, size, 0);
    pick_dealt(items, positions, *mine, on);
    forget_lengths(mine, all);
    store_row(out, items, *mine, *all, on, size);
}

/* `first_index` is what to add to a position to get an index. */
INLINE void sort_array(rows out, rows in, uint first_index, team mine, teams all, local_tile on)
{
    const uword first_key = mine.length > 0 ? (uword)*ELEMENT(KEY, in.keys, 0) : HIDDEN_IF_BYTE((KEY)0);
    uword slice[SLICE];
    load_row(slice, in.keys, mine, KEY_SIZE, first_key);
    UNROLLED
    for (uint i = 0; i < SLICE; i++)
        slice[i] = (uword)encode((KEY)slice[i]);
    uint positions[SLICE];
    forget_lengths(&mine, &all);
    find_stable_order(positions, slice, encode((KEY)first_key), mine, all, on);

    if (HAS_KEYS_OUT || (SORTS_TILES && out.keys.data))
        permute(out.keys, in.keys, positions, &mine, &all, on, KEY_SIZE);
    ROLLED
    for (uint n = 0; n < VALUE_PARTS; n++) {
        permute(out.values, in.values, positions, &mine, &all, on, PART_SIZE);
        in.values.first++;
        out.values.first++;
    }
    if (HAS_INDICES) {
        UNROLLED
        for (uint i = 0; i < SLICE; i++)
            slice[i] = first_index + positions[i];
        forget_lengths(&mine, &all);
        store_row(out.indices, slice, mine, all, on, OUT_INDEX_SIZE);
    }
}
#else
INLINE void sort_array(rows out, rows in, uint first_index, team mine, teams all, local_tile on)
{
    uword slice[SLICE];
    load_row(slice, in.keys, mine, KEY_SIZE, (uword)decode(PADDING));
    UNROLLED
    for (uint i = 0; i < SLICE; i++)
        slice[i] = (uword)encode((KEY)slice[i]) ^ CODE_SIGN;
    sort_words(slice, mine, all, on);
    UNROLLED
    for (uint i = 0; i < SLICE; i++)
        slice[i] = (uword)decode((CODE)(slice[i] ^ CODE_SIGN));
    forget_lengths(&mine, &all);
    store_row(out.keys, slice, mine, all, on, KEY_SIZE);
}
#endif
