/* The kernel for arrays that fit one tile, and so are read once and stay in the registers of a team. */
#include "clsrc/select/gpu/batch.cl"
#include "clsrc/select/gpu/ranks.cl"
#include "clsrc/select/gpu/top.cl"

INLINE void select_from(const job_t *job, array of, local team_memory *memory, local vote_memory *votes)
{
    const source from = source_of(job, of);
#if IS_TOP
    const uint listed = find_top(&from, 0, of.length, job->rank + job->k, memory, votes);
    store_top(job, looked_up_again(of), &memory->list, listed, 0);
#else
    tile keys;
    load_tile(&keys, &from, 0, of.length);
    store_ranks(job, of, &keys, &from, memory, votes);
#endif
}

KERNEL_OF_GROUP clrs_kernel(JOB_BUFFERS RESIDENT_BUFFERS resident_numbers given)
{
    LOCAL_VARIABLE padded_team_memory memories[TEAMS];
    LOCAL_VARIABLE vote_memory votes;
    local team_memory *const memory = &memories[TEAM_ID].memory;
    const job_t job = JOB_FROM(given.job);
    const batch arrays = open_batch(&job, list_data, given.list_at);
    global state_header *const state = (global state_header *)state_data;

    clear_bins(memory);
    for (index_t first = (index_t)get_group_id(0) * TEAMS; first < arrays.count; first += get_num_groups(0) * TEAMS) {
        array of = array_of_batch(&job, &arrays, first + TEAM_ID);
        if (!LISTED && MEMBER == 0)
            count_if_skipped(&job, of);
        if (DEFERS && of.length > TILE_KEYS) {
            if (MEMBER == 0) {
                ((global uint *)state)[given.left_at + atomic_inc(&state->left_arrays)] = (uint)of.number;
                atomic_add(&state->left_units, (of.length + KEYS_IN_UNIT - 1) / KEYS_IN_UNIT);
            }
            of = without_keys(of);
        }
        select_from(&job, of, memory, &votes);
        END_SYNCED_BRANCH();
        /* Without a list, the host knows how many arrays there are, and launches a team for each. */
        if (!LISTED)
            break;
        SYNC();
    }
}
