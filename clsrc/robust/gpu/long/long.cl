/* Long arrays, which are not sorted but read a few times.
 *
 * To find a rank, a sample suggests a narrow interval. One pass counts the keys before it, counts those in it in a
 * histogram, and copies them aside. Further histograms of the copy narrow it down until its keys can be sorted in local
 * memory. The MAD is the same search among the keys' gaps from the median, and a round of clipping is one pass.
 *
 * Where arrays are many, a work-group takes a whole one. Where they are few, each is split into parts, and every pass
 * takes a launch. All of an array's work-groups then collect the same findings and come to the same next request, so
 * none waits for another. If a request is still open in the last launch, one work-group goes on through all the parts.
 *
 * `copy_data` has `size` + 1 codes for each part. */
#include "clsrc/robust/gpu/long/answers.cl"
#include "clsrc/robust/gpu/long/handover.cl"
#include "clsrc/robust/gpu/long/passes.cl"
#include "clsrc/robust/gpu/network.cl"

#define SEARCH_WORDS ((uint)sizeof(search) / 4)

INLINE void order_codes(local ucode *low, local ucode *high)
{
    const ucode a = *low, b = *high;
    *low = min(a, b), *high = max(a, b);
}

INLINE void sort_list(local search_memory *memory, uint count){
#define ORDER_CODES(low, high) order_codes(memory->list + (low), memory->list + (high))
    SORT_IN_MEMORY(count, ORDER_CODES)}

/* If the bins `are_new`, gives each the sum of the counts up to its end. */
INLINE void accumulate_bins(local search_memory *memory, bool are_new)
{
    local uint4 *const own = fours_of(memory->bins) + ITEM_ID * 2;
    const uint4 first = own[0], second = own[1];
    uint total;
    const uint before = sum_before(sum_of_four(first) + sum_of_four(second), &memory->sums, &total);
    if (are_new) {
        own[0] = MAKE(uint4)(before) + sums_before_four(first) + first;
        own[1] = MAKE(uint4)(before + sum_of_four(first)) + sums_before_four(second) + second;
    }
    SYNC();
}

INLINE void serve(part *mine, uint request, uint end_part, tally *found, local search_memory *memory)
{
    if (request == REQUEST_SAMPLE)
        take_sample(mine, memory);
    for (; request > REQUEST_SAMPLE && mine->number < end_part; mine->number++, mine->copy += mine->slots + 1) {
        if (NEEDS_SUMS && (request == REQUEST_SPAN || request == REQUEST_SUMS))
            sum_part(mine, found, &memory->it);
        else
            sift_part(mine, found, memory);
        SYNC();
        if (ITEM_ID == 0 && counts_bins(request) && memory->it.makes_copy)
            mine->copy[mine->slots] = memory->copy_count;
        if (ITEM_ID == 0)
            memory->copy_count = 0;
        SYNC();
    }
}

KERNEL_WITHIN(REGISTERS) clrs_kernel(GPU_ROBUST_PARAMETERS)
{
    LOCAL_VARIABLE search_memory memory;
    local search *const it = &memory.it;
    local uint *const words = (local uint *)it;
    const robust_job job = ROBUST_JOB_FROM(given.robust);
    const uint parts = (uint)given.parts, step = (uint)given.step % LAST_STEP, slots = (uint)given.size;
    const bool is_last = given.step >= LAST_STEP;
    const uint groups_each = is_last ? 1 : parts, own_part = (uint)get_group_id(0) % groups_each;
    const uint own_parts = parts / groups_each, room = parts * (slots - slots / 8);
    const index_t taken = count_taken(&job.common, taken_data);

    for (index_t entry = (uint)get_group_id(0) / groups_each; entry < taken; entry += get_num_groups(0)) {
        const array of = array_taken(&job.common, taken_data, entry);
        const exchange_memory shared = exchange_of(entry, taken, step, parts, state_data);
        if (ITEM_ID == 0 && step == 0 && own_part == 0 && !taken_data)
            count_if_skipped(&job.common, of);
        FOR_OWN(i, 0, SEARCH_WORDS)
            words[i] = step == 0 ? 0 : shared.before.search[i];
        SYNC();

        for (bool is_resuming = step > 0, goes_on = it->request != REQUEST_DONE; goes_on; is_resuming = false) {
            const uint request = it->request;
            tally found = empty_tally();
            part mine = {&job,
                         of,
                         own_part,
                         parts,
                         (global ucode *)copy_data + (index_t)get_group_id(0) * own_parts * (slots + 1),
                         slots};
            if (is_resuming)
                collect(&shared, parts, &found, &memory);
            serve(&mine, is_resuming ? REQUEST_NONE : request, own_part + own_parts, &found, &memory);
            found = total_of_team(found, ITEM_ID, GROUP, memory.tallies);

            const bool hands_over = !is_last && !is_resuming && request > REQUEST_SAMPLE;
            if (hands_over) {
                hand_over(&shared, own_part, &found, &memory);
                break;
            }
            sort_list(&memory, request == REQUEST_SAMPLE ? memory.list_count
                               : request == REQUEST_LIST ? it->asked.count
                                                         : 0);
            accumulate_bins(&memory, is_resuming || counts_bins(request));
            if (ITEM_ID == 0) {
                if (is_resuming)
                    it->listed.count = 0;
                advance(&job, of, &memory, &found, room, own_part == 0, ranges_data);
                memory.list_count = memory.copy_count = 0;
            }
            SYNC();
            goes_on = it->request != REQUEST_DONE;
            if (counts_bins(it->request))
                fours_of(memory.bins)[ITEM_ID] = fours_of(memory.bins)[GROUP + ITEM_ID] = MAKE(uint4)(0);
            SYNC();
        }

        FOR_OWN(i, 0, !is_last && own_part == 0 ? SEARCH_WORDS : 0)
            shared.after.search[i] = words[i];
        SYNC();
    }
}
