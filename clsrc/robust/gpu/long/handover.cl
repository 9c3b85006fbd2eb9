/* How the parts of a split array tell each other what they have found, from one launch to the next.
 *
 * `state_data` has a count of listed codes for each array, and then each of the HISTOGRAMS for all arrays. It starts as
 * zeros, up to the end of the first of those. Two handovers for each array follow, which launches write by turns. */
#pragma once

#include "clsrc/robust/gpu/long/state.cl"

typedef struct {
    global uint *search;
    global ucode *list;
    global tally *tallies;
} handover;

typedef struct {
    handover before, after;
    global uint *listed, *bins;
    index_t histogram_stride;
} exchange_memory;

INLINE handover handover_at(global uchar *state_data, index_t number, uint parts)
{
    global uchar *const first = state_data + number * HANDOVER_BYTES(GROUP, parts, WHOLE_SIZE);
    global ucode *const list = (global ucode *)(first + SEARCH_STATE_BYTES(WHOLE_SIZE));
    const handover found = {(global uint *)first, list, (global tally *)(list + LIST_KEYS)};
    return found;
}

INLINE exchange_memory exchange_of(index_t array, index_t arrays, uint step, uint parts, global uchar *state_data)
{
    global uint *const counts = (global uint *)state_data;
    state_data += COUNTS_BYTES(arrays * (1 + HISTOGRAMS * BINS));
    const exchange_memory found = {handover_at(state_data, 2 * array + step % 2, parts),
                                   handover_at(state_data, 2 * array + (step + 1) % 2, parts), counts + array,
                                   counts + arrays + array * BINS, arrays * BINS};
    return found;
}

INLINE global uint *histogram_of(const exchange_memory *shared, uint number)
{
    return shared->bins + number % HISTOGRAMS * shared->histogram_stride;
}

INLINE bool counts_bins(uint request)
{
    return request == REQUEST_GUESS || request == REQUEST_BINS;
}

/* The part's tally is work-item 0's. */
INLINE void hand_over(const exchange_memory *shared, uint part, const tally *found, local search_memory *memory)
{
    local const search *const it = &memory->it;
    const uint listed = it->request == REQUEST_LIST ? min(memory->list_count, (uint)LIST_KEYS) : 0;
    if (ITEM_ID == 0) {
        shared->after.tallies[part] = *found;
        memory->handed_from = listed > 0 ? atomic_add(shared->listed, listed) - it->handed_codes : 0;
    }
    SYNC();
    FOR_OWN(i, 0, listed)
        shared->after.list[(memory->handed_from + i) % LIST_KEYS] = memory->list[i];
    FOR_OWN(i, 0, counts_bins(it->request) ? BINS : 0) {
        if (memory->bins[i] > 0)
            atomic_add(histogram_of(shared, it->histograms) + i, memory->bins[i]);
        if (part == 0)
            histogram_of(shared, it->histograms + 1)[i] = 0;
    }
}

/* Brings back the latest histogram, and the list if one was just made. Each work-item gets some parts' tallies. */
INLINE void collect(const exchange_memory *shared, uint parts, tally *found, local search_memory *memory)
{
    local const search *const it = &memory->it;
    global const uint *const bins = histogram_of(shared, it->histograms - !counts_bins(it->request));
    UNROLLED
    for (uint i = 0; i < ENTRIES_EACH; i++)
        memory->bins[i * GROUP + ITEM_ID] = bins[i * GROUP + ITEM_ID];
    FOR_OWN(i, 0, it->request == REQUEST_LIST ? it->asked.count : 0)
        memory->list[i] = shared->before.list[i];
    FOR_OWN(i, 0, parts) {
        const tally other = shared->before.tallies[i];
        add_partial(found, &other);
    }
}
