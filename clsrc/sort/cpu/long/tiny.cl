/* A ragged batch's tiniest arrays wait until there are LANES of them, and are then sorted together, one in each lane.
 * Alone, each would be a long chain of shuffles in which every step waits for the one before. Pairs do not wait, since
 * sort_words.cl sorts so few by insertion. */
#pragma once

#include "clsrc/sort/cpu/long/store.cl"
#include "clsrc/sort/cpu/long/tile.cl"

#define TINY_LENGTH TILE_VECTORS
STATIC_ASSERT(waiting_arrays_fit, TINY_LENGTH *LANES <= WAITING_WORDS);

/* Array i of those that wait has TINY_LENGTH words from words[i * TINY_LENGTH] on, padding included. */
typedef struct {
    WORKSPACE row_word *words;
    uint count;
    index_t numbers[LANES];
    uint lengths[LANES], nans[LANES], absent[LANES];
    offset_t begins[LANES];
} tiny_arrays;

INLINE void start_waiting(tiny_arrays *waiting, workspace work, uint capacity)
{
    waiting->words = work.words + capacity + WORKSPACE_MARGIN - WAITING_WORDS;
    waiting->count = 0;
}

INLINE bool is_tiny(array of)
{
    return RAGGED && !IS_PAIR && of.length > 0 && of.length <= TINY_LENGTH;
}

INLINE array waiting_array(const tiny_arrays *waiting, uint i)
{
    /* The minimum changes nothing, but lets the compiler drop the loops that longer arrays need. */
    const array found = {waiting->numbers[i], waiting->begins[i], min(waiting->lengths[i], (uint)TINY_LENGTH), true};
    return found;
}

/* Transposes each LANES of so many vectors. */
INLINE void transpose(limbs *wire, const uint vectors)
{
    FOR_BUTTERFLIES(i, distance, vectors)
        if (distance < LANES)
            zip(&wire[i], &wire[i + distance]);
}

INLINE void sort_first_words(const tiny_arrays *waiting, const uint length)
{
#define VECTOR_FOR_WIRE(i) ((WORKSPACE LIMB *)waiting->words + i % LANES * TINY_LENGTH + i / LANES * LANES)
    limbs wire[TILE_VECTORS];
    FOR_VECTORS(i, length)
        wire[i] = load_limbs(VECTOR_FOR_WIRE(i));
    transpose(wire, length);
    sort_columns(wire, length);
    transpose(wire, length);
    FOR_VECTORS(i, length)
        store_limbs(VECTOR_FOR_WIRE(i), wire[i]);
#undef VECTOR_FOR_WIRE
}

/* Sorts the arrays that wait. The lanes of any that are missing hold anything. */
INLINE void sort_tiny_arrays(const tiny_arrays *waiting)
{
    uint longest = 0;
    KEPT_SMALL
    for (uint i = 0; i < waiting->count; i++)
        longest = max(longest, waiting->lengths[i]);
    if (TINY_LENGTH > LANES && longest <= TINY_LENGTH / 2)
        sort_first_words(waiting, TINY_LENGTH / 2);
    else
        sort_first_words(waiting, TINY_LENGTH);
}

/* Returns the array's place among those that wait, of which there must be fewer than LANES. */
INLINE uint add_waiting_array(tiny_arrays *waiting, array of)
{
    const uint i = waiting->count++;
    waiting->numbers[i] = of.number;
    waiting->begins[i] = of.begin;
    waiting->lengths[i] = of.length;
    waiting->nans[i] = waiting->absent[i] = 0;
    return i;
}

INLINE void add_tiny_array(tiny_arrays *waiting, const job_t *job, array of)
{
    const uint i = add_waiting_array(waiting, of);
    const row keys_in = keys_row(job, of);
    UNROLLED
    for (uint start = 0; start < TINY_LENGTH; start += LANES) {
        const keys next = start < of.length ? read_keys(&keys_in, start, of.length) : (keys)0;
        if (OPERATION != OPERATION_SORT)
            waiting->nans[i] += count_lanes(nan_lanes(&keys_in, next));
        store_words(waiting->words + i * TINY_LENGTH + start,
                    pad_after(make_words(&keys_in, next, LANE_NUMBERS(uint) + start), (int)(of.length - start)));
    }
}
