/* Moves an array between global memory and its team's registers. Items of any `size` up to a word's travel in words,
 * and so do wider indices, on their way out. */
#pragma once

#include "clsrc/sort/gpu/long/row.cl"
#include "clsrc/sort/gpu/long/team.cl"

#define IS_SELECT (OPERATION == OPERATION_SELECT)

/* Work-items read and write this many neighbouring items at a time. */
#define UNIT (IN_VECTORS ? VECTOR_WORDS : 1)

#if CODE_SIZE == 8 || OUT_INDEX_SIZE == 8
#define FOR_ITEM_SIZE(size, DO) (size == 1 ? DO(uchar) : size == 2 ? DO(ushort) : size == 4 ? DO(uint) : DO(ulong))
#else
#define FOR_ITEM_SIZE(size, DO) (size == 1 ? DO(uchar) : size == 2 ? DO(ushort) : DO(uint))
#endif

/* Whether a row's units can move as vectors. Offsets are not known when a kernel is built. */
INLINE bool is_aligned(row of, uint size)
{
    return IN_VECTORS && ((size_t)of.data + (size_t)of.first * size) % (UNIT * size) == 0;
}

INLINE void read_unit(uword *words, row in, uint position, uint size, bool as_vector)
{
#define READ_VECTOR(type)                                                                                              \
    PASTE(convert_, VECTOR_OF(UCODE))(*(global const VECTOR_OF(type) *)ELEMENT(type, in, position))
#define READ_ITEM(type) (uword) ELEMENT(type, in, position)[i]
    if (as_vector) {
        split_vector(words, FOR_ITEM_SIZE(size, READ_VECTOR));
    } else {
        UNROLLED
        for (uint i = 0; i < UNIT; i++)
            words[i] = FOR_ITEM_SIZE(size, READ_ITEM);
    }
}

INLINE void write_unit(row out, uint position, const uword *words, uint size, bool as_vector)
{
#define WRITE_VECTOR(type)                                                                                             \
    (void)(*(global VECTOR_OF(type) *)ELEMENT(type, out, position) =                                                   \
               PASTE(convert_, VECTOR_OF(type))(join_vector(words)))
#define WRITE_ITEM(type) (void)(ELEMENT(type, out, position)[i] = (type)words[i])
    if (as_vector) {
        FOR_ITEM_SIZE(size, WRITE_VECTOR);
    } else {
        UNROLLED
        for (uint i = 0; i < UNIT; i++)
            FOR_ITEM_SIZE(size, WRITE_ITEM);
    }
}

/* An array is dealt out like cards, a unit to each member in turn, so that neighbours touch neighbouring addresses.
 * This is the position in the array of a member's item number `i`. */
INLINE uint dealt_position(team mine, uint i)
{
    return (mine.member + i / UNIT * mine.size) * UNIT + i % UNIT;
}

INLINE bool is_dealt(team mine, uint i)
{
    return (int)(i / UNIT * UNIT * mine.size) < (int)(mine.length - mine.member * UNIT);
}

/* The rest of a row from this member's first item on. CUDA's compiler would add up each item's whole address anew, in
 * 64 bits and long before it is needed, so it is given a start that it cannot see into. */
INLINE row own_part(row of, team mine, uint size)
{
    of = row_from(of, dealt_position(mine, 0));
#if IS_CUDA
    size_t start = __cvta_generic_to_global(of.data) + of.first * size;
    asm("" : "+l"(start));
    of.data = (uchar *)__cvta_global_to_generic(start);
    of.first = 0;
#endif
    return of;
}

INLINE void read_dealt(uword *items, row in, team mine, uint size, bool as_vectors)
{
    in = own_part(in, mine, size);
    UNROLLED
    for (uint i = 0; i < SLICE; i += UNIT)
        if (is_dealt(mine, i))
            read_unit(items + i, in, i * mine.size, size, as_vectors);
}

INLINE void write_dealt(row out, const uword *items, team mine, uint size, bool as_vectors)
{
    out = own_part(out, mine, size);
    UNROLLED
    for (uint i = 0; i < SLICE; i += UNIT)
        if (is_dealt(mine, i))
            write_unit(out, i * mine.size, items + i, size, as_vectors);
}

/* Deals out a row. Items past its end are `filler`. */
INLINE void load_row(uword *items, row in, team mine, uint size, uword filler)
{
    UNROLLED
    for (uint i = 0; i < SLICE; i++)
        items[i] = size == 1 ? HIDDEN_IF_BYTE((uchar)filler) : filler;
    if (is_aligned(in, size))
        read_dealt(items, in, mine, size, true);
    else
        read_dealt(items, in, mine, size, false);
}

/* Gives each member the items at its `positions`, out of the `items` that were dealt to the whole team. */
INLINE void pick_dealt(uword *items, const uint *positions, team mine, local_tile on)
{
    local uword *const by_position = words_of_team(on, ITEM_ID - mine.member);
    SYNC();
    UNROLLED
    for (uint i = 0; i < SLICE; i += UNIT)
#if IN_VECTORS
        *(local vector *)(by_position + dealt_position(mine, i)) = join_vector(items + i);
#else
        by_position[dealt_position(mine, i)] = items[i];
#endif
    SYNC();
    UNROLLED
    for (uint i = 0; i < SLICE; i++)
        items[i] = by_position[positions[i]];
}

#if STORE == STORE_BY_SLICE
/* Writes the members' slices one after another, as far as the array's length. It overwrites `slice`. */
INLINE void store_row(row out, uword *slice, team mine, teams all, local_tile on, uint size)
{
    SYNC();
    on.slice_firsts[ITEM_ID] = row_from(out, mine.member * SLICE).first;
    on.slice_lengths[ITEM_ID] = (uchar)min(mine.length - mine.member * SLICE, (uint)SLICE);
    publish(slice, on, true);

    const uint column = ITEM_ID % SLICE, first_owner = ITEM_ID - column;
    UNROLLED
    for (uint i = 0; i < SLICE; i++)
        slice[i] = (words_of_team(on, first_owner) + column)[i * PITCH * VECTOR_WORDS];
    UNROLLED
    for (uint i = 0; i < SLICE; i++) {
        out.first = (on.slice_firsts + first_owner)[i];
        if (column < (on.slice_lengths + first_owner)[i])
            write_unit(out, column, slice + i, size, false);
    }
}
#else
#if STORE == STORE_BY_GROUP
/* The group's arrays are dealt out for the store as if they were one array of one team. */
INLINE team storing_team(team mine, teams all)
{
    const team whole_group = {all.keys, GROUP, ITEM_ID};
    return whole_group;
}

/* The published word that this work-item stores as its item number `i`. It is in the local tile even if there is none.
 */
INLINE local const uword *word_to_store(uint i, team storing, teams all, local_tile on)
{
    const uint position = min(dealt_position(storing, i), all.keys - UNIT);
    /* This divides by the length. It is exact, since a group's keys times a length is far below 2^31. */
    const uint arrays_before = mul_hi(2 * position, 0x80000000U / all.ranks + 1);
    const uint unstored = all.first_rank + arrays_before * (all.largest_team * SLICE - all.ranks);
    return words_of_team(on, 0) + published_at(position + unstored);
}
#else
INLINE team storing_team(team mine, teams all)
{
    if (IS_SELECT)
        mine.length = min(mine.length, all.ranks);
    return mine;
}

INLINE local const uword *word_to_store(uint i, team mine, teams all, local_tile on)
{
    const uint position = dealt_position(mine, i);
    const uint rank = IS_SELECT ? min(all.first_rank + position, mine.size * SLICE - 1) : position;
    return words_of_team(on, ITEM_ID - mine.member) + published_at(rank);
}
#endif

/* As above. Under STORE_BY_GROUP, `out` is the row of the group's first array. */
INLINE void store_row(row out, uword *slice, team mine, teams all, local_tile on, uint size)
{
    const team storing = storing_team(mine, all);
    publish(slice, on, true);
    UNROLLED
    for (uint i = 0; i < SLICE; i += UNIT)
#if IN_VECTORS
        split_vector(slice + i, *(local const vector *)word_to_store(i, storing, all, on));
#else
        slice[i] = *word_to_store(i, storing, all, on);
#endif
    if (is_aligned(out, size))
        write_dealt(out, slice, storing, size, true);
    else
        write_dealt(out, slice, storing, size, false);
}
#endif
