/* How the kernels for long arrays share out their work.
 *
 * Where arrays are many, a work-group takes a whole one. Where they are few or very long, each is split into parts of
 * `part_keys`, and launches for the parts take turns with launches that join the parts' findings. The host decides for
 * a fixed length. In a ragged batch, the launch for whole arrays passes over those that are worth splitting, and
 * reserves their parts for the later launches. */
#pragma once

#include "clsrc/select/gpu/batch.cl"
#include "clsrc/select/gpu/tile.cl"

typedef struct {
    array of;
    index_t entry;   /* the array's index in the batch */
    uint start, end; /* the positions of the keys to read: all the array's, except at PHASE_PARTS */
    uint part;       /* its number among the parts of all arrays */
    uint first_part; /* likewise, of the array's first */
    uint parts;      /* that the array has */
    uint split;      /* a number that no other split array has, below the host's count of searches */
    bool is_needed;  /* otherwise there is nothing to do */
} work;

typedef struct {
    batch arrays;
    uint phase, part_keys, most_parts;
    global uint *reserved; /* how many parts */
    global part_record *records;
} schedule;

/* A ragged batch's parts are as short as its records allow. Only the device knows how many keys its long arrays have,
 * and parts that were sized for the whole buffer would leave a long array among short ones to one work-group. */
INLINE uint ragged_part_keys(global const state_header *state, const long_select_numbers *given)
{
    /* Each array's last part may be nearly empty. */
    const uint full_parts = max((uint)given->most_parts * (FEWEST_PARTS - 1) / FEWEST_PARTS, 1U);
    const uint keys = min((state->left_units + full_parts - 1) / full_parts, (1U << 30) / KEYS_IN_UNIT) * KEYS_IN_UNIT;
    return max((keys + TILE_KEYS - 1) / TILE_KEYS * TILE_KEYS, (uint)given->part_keys);
}

INLINE schedule make_schedule(const job_t *job, global uchar *state_data, const long_select_numbers *given)
{
    global state_header *const state = (global state_header *)state_data;
    const schedule made = {
        .arrays = open_batch(job, state_data, given->left_at),
        .phase = (uint)given->phase,
        .part_keys = RAGGED ? ragged_part_keys(state, given) : (uint)given->part_keys,
        .most_parts = (uint)given->most_parts,
        .reserved = &state->reserved_parts,
        .records = (global part_record *)(state + 1),
    };
    return made;
}

INLINE index_t amount_of_work(const schedule *plan)
{
    if (plan->phase == PHASE_WHOLE || (!RAGGED && plan->phase == PHASE_JOIN))
        return plan->arrays.count;
    return RAGGED ? min(*plan->reserved, plan->most_parts) : plan->most_parts;
}

/* Whether the array got its parts. One that wants more than there are stays whole, which takes so many keys that
 * their count wraps round. */
INLINE bool reserve_parts(const schedule *plan, const work *whole, local uint *shared)
{
    const bool is_worth_it =
        plan->phase == PHASE_WHOLE && whole->parts >= FEWEST_PARTS && whole->parts <= plan->most_parts;
    SYNC();
    if (ITEM_ID == 0)
        *shared = is_worth_it && atomic_add(plan->reserved, 0) < plan->most_parts
                      ? atomic_add(plan->reserved, whole->parts)
                      : plan->most_parts;
    SYNC();
    const uint first = *shared;
    const bool fits = is_worth_it && first + whole->parts <= plan->most_parts;
    for (uint i = ITEM_ID; fits && i < whole->parts; i += GROUP) {
        plan->records[first + i].entry_plus_1 = (uint)whole->entry + 1;
        plan->records[first + i].first_part = first;
    }
    return fits;
}

/* Item `number` of the launch's work. */
INLINE work find_work(const job_t *job, const schedule *plan, index_t number)
{
    work found = {.entry = number, .part = (uint)number, .is_needed = true};
    if (plan->phase != PHASE_WHOLE) {
#if RAGGED
        const uint entry_plus_1 = plan->records[number].entry_plus_1;
        found.entry = sub_sat(entry_plus_1, 1U);
        found.first_part = plan->records[number].first_part;
        found.split = found.first_part / FEWEST_PARTS;
        found.is_needed = entry_plus_1 > 0 && (plan->phase == PHASE_PARTS || found.part == found.first_part);
#else
        const uint parts = (job->length + plan->part_keys - 1) / plan->part_keys;
        found.entry = found.split = plan->phase == PHASE_PARTS ? found.part / parts : found.part;
        found.first_part = found.split * parts;
#endif
    }
    found.of = array_of_batch(job, &plan->arrays, found.entry);
    found.parts = (found.of.length + plan->part_keys - 1) / plan->part_keys;
    found.start = plan->phase == PHASE_PARTS ? (found.part - found.first_part) * plan->part_keys : 0;
    found.end = plan->phase == PHASE_PARTS ? min(found.start + plan->part_keys, found.of.length) : found.of.length;
    return found;
}

/* Whether this work-group is to do the work now. All its work-items call this together, and it ends with a barrier. */
INLINE bool take_work(const schedule *plan, const work *found, local uint *shared)
{
    const bool is_split = RAGGED && reserve_parts(plan, found, shared);
    SYNC();
    return found->is_needed && !is_split;
}
