/* Arrays of different lengths, up to TILE keys. A work-group goes through its share of them in rounds, and each round
 * takes as many of the next arrays as the group has work-items for.
 *
 * With offsets, further rounds each sort one tile of a longer array. That saves a launch, and a program to build. */
#include "clsrc/sort/gpu/long/array.cl"
#include "clsrc/sort/gpu/long/owners.cl"
#include "clsrc/sort/gpu/long/steps.cl"
#include "clsrc/sort/gpu/running_total.cl"

/* How many of the GROUP ascending `totals` are at most `bound`. */
INLINE uint totals_up_to(local const uint *totals, uint bound)
{
    uint count = 0;
    UNROLLED
    for (uint step = GROUP / 2; step > 0; step /= 2)
        count += totals[count + step - 1] <= bound ? step : 0;
    return count + (totals[count] <= bound);
}

/* Array `i` of the batch, or of a `list` if there is one. It is none unless `i` is before `end`. */
INLINE array array_to_take(const job_t *job, global const uint *list, index_t i, index_t end)
{
    return find_array(job, i >= end ? job->count : list ? list[i] : i);
}

/* Starts a round: deals out the work-items among the first of the arrays that are `left`, and moves past those. Returns
 * this work-item's array, which may be none, and which `member` of its team it is. */
INLINE array join_team(const job_t *job, global const uint *list, share *left, tile_owners owners, local_tile on,
                       uint *member)
{
    local uint *const totals = (local uint *)on.slices;
    const array found = array_to_take(job, list, left->from + ITEM_ID, left->to);
    const uint size = found.length <= TILE ? team_size_for(found.length) : 0, total = running_total(size, totals);
    totals[ITEM_ID] = total;
    if (ITEM_ID == 0)
        on.agreed->largest_team = 1;
    SYNC();
    if (total <= GROUP) {
        count_if_skipped(job, found);
        atomic_max(&on.agreed->largest_team, size);
        if (SORTS_TILES && found.length > TILE)
            own_tiles(owners, found);
    }

    const uint taken = totals_up_to(totals, GROUP), owner = totals_up_to(totals, ITEM_ID);
    const array owned = array_to_take(job, list, left->from + owner, left->from + taken);
    *member = ITEM_ID - (owner > 0 ? totals[owner - 1] : 0);
    left->from = min(left->from + taken, left->to);
    SYNC();
    return owned;
}

/* The first used slot among this work-group's, from `slot` on, or else a number past them all. */
INLINE uint next_slot(tile_owners all, uint slot)
{
    while (slot < 2 * all.intervals && !all.slots[slot])
        slot += (uint)get_num_groups(0);
    return slot;
}

KERNEL_OF_GROUP clrs_kernel(JOB_BUFFERS TEAM_BUFFERS ragged_numbers given)
{
    DECLARE_LOCAL_TILE(on);
    const job_t job = JOB_FROM(given.job);
    const ping_pong scratch = PING_PONG_FROM(0);
    const tile_owners owners = open_owners(lists_data, &job, TILE);

    const bool is_listed = given.takes & TAKES_LISTED_ARRAYS;
    global const uint *const list = is_listed ? (global const uint *)(lists_data + given.list_at) : 0;
    share left = share_of(is_listed                        ? ((global const sort_counters *)lists_data)->listed_arrays
                          : given.takes & TAKES_ALL_ARRAYS ? job.count
                                                           : 0);
    const bool has_tiles = SORTS_TILES && given.takes & TAKES_TILES && owners.counters->longest > 0;
    uint slot = has_tiles ? next_slot(owners, (uint)get_group_id(0)) : UINT_MAX;

    while (left.from < left.to || (has_tiles && slot < 2 * owners.intervals)) {
        const bool is_tile = SORTS_TILES && left.from == left.to;
        uint member, start = 0;
        array of = join_team(&job, list, &left, owners, on, &member);
        if (is_tile) {
            if (ITEM_ID == 0)
                owners.used[atomic_inc(&owners.counters->tiles)] = slot;
            of = owner_of(&job, owners, slot, &start);
            slot = next_slot(owners, slot + (uint)get_num_groups(0));
        }
        const uint length = min(of.length - start, (uint)TILE);
        const teams all = {.largest_team = is_tile ? team_size_for(length) : on.agreed->largest_team};
        const rows out = SORTS_TILES ? rows_after(0, &job, &scratch, of) : output_rows(&job, of);
        sort_array(rows_from(out, start), rows_from(input_rows(&job, of), start), start,
                   team_for(length, is_tile ? ITEM_ID : member), all, on);
        END_SYNCED_BRANCH();
    }
}
