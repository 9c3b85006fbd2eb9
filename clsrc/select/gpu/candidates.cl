/* A candidate list: up to CAPACITY keys of an array that are still in the running, kept in local memory and there
 * sorted.
 *
 * A key is listed by its position. Its code is fetched afterwards, from the cache, since taking it from a register
 * that is chosen at run time would cost every item of the tile some instructions. */
#pragma once

#include "clsrc/select/gpu/tile.cl"

typedef struct {
    ucode codes[CAPACITY] IN_FOURS;
    uint positions[CAPACITY] IN_FOURS;
    uchar entries[COUNTED_RANKS(CAPACITY)]; /* once sorted, the entry of each of the first ranks */
    uint count;                             /* of the keys that were offered, which may be more than fit */
} candidate_list;

/* Lists the marked items. If the count then exceeds CAPACITY, only the entries from before are whole. */
INLINE void list_marked(local candidate_list *list, const tile *from, marks marked)
{
    const uint count = count_marks(marked);
    if (count == 0)
        return;
    uint entry = atomic_add(&list->count, count);
    if (entry + count > CAPACITY)
        return;
    UNROLLED
    for (uint i = 0; i < LOOSE; i++)
        if (marked.loose >> i & 1)
            list->positions[entry++] = loose_position(from, i);
    const uint first = first_vector_position(from);
    UNROLLED
    for (uint i = 0; i < MARK_WORDS; i++)
        for (uint bits = marked.in_vectors[i]; bits != 0;)
            list->positions[entry++] = first + distance_in_vectors(32 * i + take_bit(&bits));
}

/* A kernel whose tile holds other codes than its keys' own has defined how to fetch those. */
#ifndef FETCH_UCODE
#define FETCH_UCODE ucode_at
#endif

/* Gives the entries [first, end) their codes. */
INLINE void fetch_codes(local candidate_list *list, const source *from, uint first, uint end)
{
    FOR_OWN(entry, first, end)
        list->codes[entry] = FETCH_UCODE(from, list->positions[entry]);
}

/* The stable order. */
INLINE bool comes_before(ucode a, uint position_of_a, ucode b, uint position_of_b)
{
#if CODE_SIZE == 4 && HAS_INT64
    return upsample(a, position_of_a) < upsample(b, position_of_b);
#else
    return (a < b) | ((a == b) & (position_of_a < position_of_b));
#endif
}

INLINE void read_four_codes(local const ucode *from, ucode *four)
{
#if CODE_SIZE == 4
    const uint4 whole = *(local const uint4 *)from;
#else
    const ulong4 whole = MAKE(ulong4)(((local const ulong2 *)from)[0], ((local const ulong2 *)from)[1]);
#endif
    four[0] = whole.s0, four[1] = whole.s1, four[2] = whole.s2, four[3] = whole.s3;
}

/* Compares each entry with all the others, which for a few is quicker than moving them about. */
INLINE void rank_by_counting(local candidate_list *list, uint count)
{
    /* Entries are compared four at a time, so the last four are filled up with some that come before nothing. A code
     * that FETCH_UCODE gives may have more bits than a key. */
    FOR_OWN(entry, count, (count + 3) / 4 * 4) {
        list->codes[entry] = ~(ucode)0;
        list->positions[entry] = UINT_MAX;
    }
    SYNC();
    FOR_OWN(entry, 0, count) {
        const ucode own = list->codes[entry];
        const uint position = list->positions[entry];
        uint rank = 0;
        ROLLED
        for (uint first = 0; first < count; first += 4) {
            ucode others[4];
            read_four_codes(list->codes + first, others);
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

INLINE void order_entries(local candidate_list *list, uint low, uint high)
{
    const ucode a = list->codes[low], b = list->codes[high];
    const uint position_of_a = list->positions[low], position_of_b = list->positions[high];
    if (comes_before(b, position_of_b, a, position_of_a)) {
        list->codes[low] = b;
        list->codes[high] = a;
        list->positions[low] = position_of_b;
        list->positions[high] = position_of_a;
    }
}

/* A bitonic network. Every comparator puts the lesser key first, so those that reach past `count` can be left out. */
INLINE void sort_by_network(local candidate_list *list, uint count)
{
    for (uint run = 1; run < count; run *= 2)
        for (uint distance = run; distance > 0; distance /= 2) {
            SYNC();
            const uint partner = distance == run ? 2 * run - 1 : distance;
            FOR_OWN(comparator, 0, (count + distance) / 2) {
                const uint low = 2 * comparator - (comparator & (distance - 1));
                if ((low ^ partner) < count)
                    order_entries(list, low, low ^ partner);
            }
        }
}

STATIC_ASSERT(a_network_has_the_group_to_itself, CAPACITY == COUNTED_RANKS(CAPACITY) || TEAMS == 1);

/* Sorts the first `count` entries, whose codes have just been fetched. */
INLINE void sort_candidates(local candidate_list *list, uint count)
{
    const bool is_long = CAPACITY > COUNTED_RANKS(CAPACITY) && count > COUNTED_RANKS(CAPACITY);
    sort_by_network(list, is_long ? count : 0);
    FOR_OWN(rank, 0, is_long ? COUNTED_RANKS(CAPACITY) : 0)
        list->entries[rank] = (uchar)rank;
    rank_by_counting(list, is_long ? 0 : count);
}

INLINE uint entry_of_rank(local const candidate_list *list, uint rank)
{
    return CAPACITY == COUNTED_RANKS(CAPACITY) || rank < COUNTED_RANKS(CAPACITY) ? list->entries[rank] : rank;
}

INLINE uint position_of_rank(local const candidate_list *list, uint rank)
{
    return list->positions[entry_of_rank(list, rank)];
}
