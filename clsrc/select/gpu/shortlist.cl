/* A shortlist: up to ROOM keys of an array that are still in the running, kept in local memory and there sorted.
 *
 * A key is listed by its position. Its ordinal is fetched afterwards, from the cache, since taking it from a register
 * that is chosen at run time would cost every item of the tile some instructions. */
#pragma once

#include "clsrc/select/gpu/tile.cl"

typedef struct {
    ordinal ordinals[ROOM] IN_FOURS;
    uint positions[ROOM] IN_FOURS;
    uchar entries[COUNTED_RANKS(ROOM)]; /* once sorted, the entry of each of the first ranks */
    uint count;                         /* of the keys that were offered, which may be more than found room */
} shortlist;

/* Lists the marked items. If the count then exceeds ROOM, only the entries from before are whole. */
INLINE void list_marked(local shortlist *list, const tile *from, marks marked)
{
    const uint count = count_marks(marked);
    if (count == 0)
        return;
    uint entry = atomic_add(&list->count, count);
    if (entry + count > ROOM)
        return;
    UNROLLED
    for (uint i = 0; i < LOOSE; i++)
        if (marked.loose >> i & 1)
            list->positions[entry++] = loose_position(from, i);
    const uint first = first_chunked_position(from);
    UNROLLED
    for (uint i = 0; i < MARK_WORDS; i++)
        for (uint bits = marked.chunked[i]; bits != 0;) {
            const uint bit = 31 - clz(bits);
            bits ^= 1U << bit;
            list->positions[entry++] = first + distance_in_chunks(32 * i + bit);
        }
}

/* Gives the entries [first, end) their ordinals. */
INLINE void fetch_ordinals(local shortlist *list, const source *from, uint first, uint end)
{
    FOR_OWN(entry, first, end)
        list->ordinals[entry] = ordinal_at(from, list->positions[entry]);
}

/* The stable order. */
INLINE bool comes_before(ordinal a, uint position_of_a, ordinal b, uint position_of_b)
{
#if CODE_SIZE == 4 && HAS_INT64
    return upsample(a, position_of_a) < upsample(b, position_of_b);
#else
    return (a < b) | ((a == b) & (position_of_a < position_of_b));
#endif
}

INLINE void read_four_ordinals(local const ordinal *from, ordinal *four)
{
#if CODE_SIZE == 4
    const uint4 whole = *(local const uint4 *)from;
#else
    const ulong4 whole = MAKE(ulong4)(((local const ulong2 *)from)[0], ((local const ulong2 *)from)[1]);
#endif
    four[0] = whole.s0, four[1] = whole.s1, four[2] = whole.s2, four[3] = whole.s3;
}

/* Compares each entry with all the others, which for a few is quicker than moving them about. */
INLINE void rank_by_counting(local shortlist *list, uint count)
{
    /* Entries are compared four at a time, so the last four are filled up with some that come before nothing. */
    FOR_OWN(entry, count, (count + 3) / 4 * 4) {
        list->ordinals[entry] = GREATEST_ORDINAL;
        list->positions[entry] = UINT_MAX;
    }
    SYNC();
    FOR_OWN(entry, 0, count) {
        const ordinal own = list->ordinals[entry];
        const uint position = list->positions[entry];
        uint rank = 0;
        ROLLED
        for (uint first = 0; first < count; first += 4) {
            ordinal others[4];
            read_four_ordinals(list->ordinals + first, others);
            const uint4 positions = *fours_of(list->positions + first);
            rank += comes_before(others[0], positions.s0, own, position);
            rank += comes_before(others[1], positions.s1, own, position);
            rank += comes_before(others[2], positions.s2, own, position);
            rank += comes_before(others[3], positions.s3, own, position);
        }
        list->entries[rank] = (uchar)entry;
    }
    SYNC();
}

INLINE void order_entries(local shortlist *list, uint low, uint high)
{
    const ordinal a = list->ordinals[low], b = list->ordinals[high];
    const uint position_of_a = list->positions[low], position_of_b = list->positions[high];
    if (comes_before(b, position_of_b, a, position_of_a)) {
        list->ordinals[low] = b;
        list->ordinals[high] = a;
        list->positions[low] = position_of_b;
        list->positions[high] = position_of_a;
    }
}

/* A bitonic network. Every comparator puts the lesser key first, so those that reach past `count` can be left out. */
INLINE void sort_by_network(local shortlist *list, uint count)
{
    for (uint run = 1; run < count; run *= 2)
        for (uint gap = run; gap > 0; gap /= 2) {
            SYNC();
            const uint partner = gap == run ? 2 * run - 1 : gap;
            FOR_OWN(comparator, 0, (count + gap) / 2) {
                const uint low = 2 * comparator - (comparator & (gap - 1));
                if ((low ^ partner) < count)
                    order_entries(list, low, low ^ partner);
            }
        }
}

STATIC_ASSERT(a_network_has_the_group_to_itself, ROOM == COUNTED_RANKS(ROOM) || TEAMS == 1);

/* Sorts the first `count` entries, whose ordinals have just been fetched. */
INLINE void sort_shortlist(local shortlist *list, uint count)
{
    const bool is_long = ROOM > COUNTED_RANKS(ROOM) && count > COUNTED_RANKS(ROOM);
    sort_by_network(list, is_long ? count : 0);
    FOR_OWN(rank, 0, is_long ? COUNTED_RANKS(ROOM) : 0)
        list->entries[rank] = (uchar)rank;
    rank_by_counting(list, is_long ? 0 : count);
}

INLINE uint entry_of_rank(local const shortlist *list, uint rank)
{
    return ROOM == COUNTED_RANKS(ROOM) || rank < COUNTED_RANKS(ROOM) ? list->entries[rank] : rank;
}

INLINE uint position_of_rank(local const shortlist *list, uint rank)
{
    return list->positions[entry_of_rank(list, rank)];
}
