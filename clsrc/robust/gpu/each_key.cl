/* Does something to each key, in an order that suits the keys' layout. With `ranges_data`, it writes which of them
 * survived clipping. Otherwise it packs them into `copy_data` to be sorted, with the greatest key for each that does
 * not count, and adds up the number of those for each array in `state_data`. */
#include "clsrc/robust/gpu/marks.cl"

KERNEL_OF_GROUP clrs_kernel(GPU_ROBUST_PARAMETERS)
{
    const robust_job job = ROBUST_JOB_FROM(given.robust);
    const uint team = (uint)given.size, teams = GROUP / team, parts = (uint)given.parts;
    const index_t blocks = divide_up(job.common.count, teams), group = get_group_id(0);
    const uint my_team = TEAMS_ALTERNATE ? ITEM_ID % teams : ITEM_ID / team;
    const uint member = TEAMS_ALTERNATE ? ITEM_ID / teams : ITEM_ID % team;
    const array of = find_array(&job.common, (TEAMS_ALTERNATE ? group % blocks : group / parts) * teams + my_team);
    const uint first = (uint)(TEAMS_ALTERNATE ? group / blocks : group % parts) * team + member, step = parts * team;
    if (!of.present)
        return;

#if !FINDS_MODE
    if (WRITES_MARKS(&job) && ranges_data) {
        global const NUMBER *const range = (global const NUMBER *)ranges_data + 2 * of.number;
        mark_keys(&job, of, first, step, range[0], range[1]);
        return;
    }
#endif
    global KEY *const copy = (global KEY *)copy_data + of.number * of.length;
    uint lacking = 0;
    for (uint position = first; position < of.length; position += step) {
        const KEY key = key_at(&job.common, of, position);
        const bool counts = is_counted(&job, of, position, key);
        copy[position] = counts ? key : HIDDEN_IF_BYTE(last_key());
        lacking += !counts;
    }
    if (lacking > 0)
        atomic_add((global uint *)state_data + of.number, lacking);
}
