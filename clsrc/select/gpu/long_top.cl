/* The kernel for the first ranks of long arrays.
 *
 * The parts of a split array each leave their own first ranks in scratch memory, in order. Together those make a
 * shorter array, in which keys that tie still have the order of their positions, and the join selects from that. */
#include "clsrc/select/gpu/parts.cl"
#include "clsrc/select/gpu/top.cl"

/* The first ranks of every part: `wanted` keys for each, and their positions. */
typedef struct {
    global KEY *keys;
    global uint *positions;
    uint wanted;
} best_of_parts;

/* A part lacks ranks if it ends early, which the join knows, or if it skips NaNs, as the join then does. */
INLINE void store_best(const best_of_parts *best, uint part, const source *from, local const candidate_list *list,
                       uint listed)
{
    FOR_OWN(rank, 0, best->wanted) {
        const uint position = rank < listed ? position_of_rank(list, rank) : 0;
        best->keys[part * best->wanted + rank] = rank < listed ? *address_of(from, position) : HIDDEN_IF_BYTE(NO_KEY);
        best->positions[part * best->wanted + rank] = position;
    }
}

KERNEL_OF_GROUP clrs_kernel(JOB_BUFFERS LONG_SELECT_BUFFERS long_select_numbers given)
{
    LOCAL_VARIABLE team_memory memory;
    LOCAL_VARIABLE vote_memory votes;
    LOCAL_VARIABLE uint shared;
    const job_t job = JOB_FROM(given.job);
    const schedule plan = make_schedule(&job, state_data, &given);
    const best_of_parts best = {(global KEY *)chosen_keys_data, (global uint *)chosen_positions_data, job.rank + job.k};
    const bool joins = plan.phase == PHASE_JOIN;

    clear_bins(&memory);
    for (index_t next = get_group_id(0); next < amount_of_work(&plan); next += get_num_groups(0)) {
        work now = find_work(&job, &plan, next);
        if (take_work(&plan, &now, &shared)) {
            source from = source_of(&job, now.of);
            if (joins) {
                from.data = best.keys, from.origin = now.first_part * best.wanted, from.stride = 1;
                now.end =
                    (now.parts - 1) * best.wanted + min(best.wanted, now.of.length - (now.parts - 1) * plan.part_keys);
            }
            const uint listed = find_top(&from, now.start, now.end, best.wanted, &memory, &votes);

            /* Looking it up again is cheaper than holding it in registers meanwhile. */
            now = find_work(&job, &plan, next + opaque(0));
            if (plan.phase == PHASE_PARTS)
                store_best(&best, now.part, &from, &memory.list, listed);
            else
                store_top(&job, now.of, &memory.list, listed,
                          joins ? best.positions + now.first_part * best.wanted : 0);
            END_SYNCED_BRANCH();
        }
        /* With one fixed length, the host launches a work-group for each array or part. */
        if (!RAGGED)
            break;
    }
}
