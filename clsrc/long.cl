/* Arrays of more than CAPACITY keys, in either shape. The host launches this kernel once for each step: step 0 sorts
 * every tile, each later one merges pairs of runs, and STEP_FINISH picks the wanted ranks.
 *
 * The data goes back and forth between two sides, starting on whichever makes it end on side 0. That is the job's
 * own output where it can be, and otherwise scratch memory, like side 1. */

#define STEP_FINISH 32

enum { MOVES_KEYS = 1, MOVES_VALUES = 2, MOVES_INDICES = 4 };

typedef struct {
    global uchar *keys, *values, *indices;
} scratch;

typedef struct {
    scratch sides[2];
    uint in_scratch; /* MOVES_: what side 0 keeps in scratch memory */
    uint finished;   /* MOVES_: what STEP_FINISH copies from there */
} workspace;

typedef struct {
    array of;
    index_t scratch_at;
    uint step, tile;
} task;

INLINE uint tiles_in(uint length)
{
    return (length + CAPACITY - 1) / CAPACITY;
}

INLINE uint merge_passes(uint length)
{
    return 32 - clz(tiles_in(length) - 1);
}

INLINE view moved_to(view of, index_t first)
{
    of.offset = first;
    return of;
}

INLINE side output_side(const job_t *job, array of)
{
    const side result = {moved_to(job->keys_out, output_origin(job, &job->keys_out, of)),
                         moved_to(job->values_out, output_origin(job, &job->values_out, of)),
                         moved_to(job->indices_out, output_origin(job, &job->indices_out, of))};
    return result;
}

INLINE view on_side(uint number, bool in_scratch, view out, global uchar *first, global uchar *second, index_t at,
                    uint stride)
{
    if (number == 1 || in_scratch) {
        out.data = number == 0 ? first : second;
        out.offset = at * stride;
        out.element_stride = stride;
    }
    return out;
}

INLINE side side_of(const job_t *job, const workspace *work, const task *now, uint number)
{
    const side out = output_side(job, now->of);
    const scratch *const first = &work->sides[0], *const second = &work->sides[1];
    const uint kept = work->in_scratch;
    const side result = {
        on_side(number, kept & MOVES_KEYS, out.keys, first->keys, second->keys, now->scratch_at, 1),
        on_side(number, kept & MOVES_VALUES, out.values, first->values, second->values, now->scratch_at, CELLS),
        on_side(number, kept & MOVES_INDICES, out.indices, first->indices, second->indices, now->scratch_at, 1)};
    return result;
}

INLINE view as_tiles(view of)
{
    of.array_stride = of.element_stride * CAPACITY;
    return of;
}

INLINE void start_tile(const job_t *job, const task *now, const side *to, room_t room)
{
    job_t tiles = *job;
    tiles.group_size = (index_t)-1;
    tiles.keys = as_tiles(moved_to(job->keys, input_origin(job, &job->keys, now->of)));
    tiles.values = as_tiles(moved_to(job->values, input_origin(job, &job->values, now->of)));
    tiles.keys_out = as_tiles(to->keys);
    tiles.values_out = as_tiles(to->values);
    tiles.indices_out = as_tiles(to->indices);
    sort_tiles(&tiles, room, now->tile, now->of.length);
}

INLINE void move_element(const side *to, uint at, const side *from, uint i, uint moves)
{
    if (moves & MOVES_KEYS)
        ELEMENT(KEY, &to->keys, at) = ELEMENT(KEY, &from->keys, i);
    if (HAS_INDICES && moves & MOVES_INDICES)
        ELEMENT(uint, &to->indices, at) = ELEMENT(uint, &from->indices, i);
    for (uint pass = 0; moves & MOVES_VALUES && pass < CELLS; pass++)
        (&ELEMENT(cell, &to->values, at))[pass] = (&ELEMENT(cell, &from->values, i))[pass];
}

INLINE void finish_tile(const job_t *job, const workspace *work, const task *now, const side *sorted)
{
    const uint id = (uint)get_local_id(0);
    const side out = output_side(job, now->of);
#if OPERATION == OPERATION_MEDIAN
#define SORTED_CODE(rank) code_at(sorted, rank)
    if (now->tile == 0 && id == 0)
        FIND_MEDIAN(ELEMENT(KEY, &out.keys, 0), now->of.length, SORTED_CODE);
#else
    const uint start = now->tile * CAPACITY, end = min(min(start + CAPACITY, now->of.length), job->rank + job->k);
    for (uint rank = max(start, job->rank) + id; rank < end; rank += GROUP)
        move_element(&out, rank - job->rank, sorted, rank, work->finished);
    if (now->tile == 0)
        fill_missing_ranks(job, now->of, id, GROUP);
#endif
}

INLINE void run_task(const job_t *job, const workspace *work, const task *now, room_t room, local uint *passed)
{
    const uint passes = merge_passes(now->of.length), number = sub_sat(passes, now->step) % 2;
    const side to = side_of(job, work, now, number), from = side_of(job, work, now, 1 - number);
    /* Not one chain of else-ifs: PoCL 5.0's compiler crashes if branches that hold barriers meet. */
    SYNC();
    if (now->step == 0)
        start_tile(job, now, &to, room);
    SYNC();
    if (now->step > 0 && now->step <= passes)
        merge_tile(&to, &from, now->of.length, CAPACITY << (now->step - 1), now->tile, MERGE_MEMORY(room), passed);
    SYNC();
    if (now->step == STEP_FINISH)
        finish_tile(job, work, now, &to);
    SYNC();
}

/* Arrays that overlap can add up to more than the scratch memory. Then step 0 does everything: as many work-groups
 * as there is room for each take whole arrays, and reuse their own part of it. */
KERNEL_OF_GROUP clrs_kernel(JOB_PARAMETERS, global uchar *keys_0, global uchar *values_0, global uchar *indices_0,
                            global uchar *keys_1, global uchar *values_1, global uchar *indices_1, uint4 steps)
{
    DECLARE_ROOM(room);
    local uint passed[2 * PROBES];
    const job_t job = JOB_FROM_PARAMETERS;
    const workspace work = {{{keys_0, values_0, indices_0}, {keys_1, values_1, indices_1}}, steps.s1, steps.s2};
    const uint step = steps.s0;

    const uint longest = RAGGED ? job.tally->longest : job.length;
    if (longest == 0 || (step != STEP_FINISH && step > merge_passes(longest)))
        return;
    const uint most_tiles = tiles_in(longest), most_units = (longest + SCRATCH_UNIT - 1) / SCRATCH_UNIT;
    const index_t arrays = RAGGED ? job.tally->long_arrays : job.count;
    const bool whole_arrays = RAGGED ? job.tally->overflow : arrays > job.most_units / most_units;
    const uint workers = min((uint)get_num_groups(0), job.most_units / most_units), worker = (uint)get_group_id(0);

    share tasks = share_of(RAGGED ? job.tally->tiles : arrays * most_tiles);
    if (whole_arrays) {
        tasks.from = worker;
        tasks.to = step == 0 && worker < workers ? arrays : 0;
    }

    task now = {.step = step};
    for (index_t next = tasks.from; next < tasks.to;) {
        index_t number = RAGGED && whole_arrays ? job.long_list[next] : next, unit = (index_t)worker * most_units;
        if (!whole_arrays && RAGGED) {
            const uint4 listed = job.tile_list[next];
            number = listed.s0, now.tile = listed.s1, unit = listed.s2;
        } else if (!whole_arrays) {
            number = next / most_tiles, now.tile = (uint)(next % most_tiles), unit = number * most_units;
        }
        now.of = find_array(&job, number);
        now.scratch_at = unit * SCRATCH_UNIT;
        run_task(&job, &work, &now, room, passed);

        if (!whole_arrays) {
            next++;
        } else if (++now.tile == tiles_in(now.of.length)) {
            next += now.step == STEP_FINISH ? workers : 0;
            now.step = now.step == STEP_FINISH                  ? 0
                       : now.step < merge_passes(now.of.length) ? now.step + 1
                                                                : STEP_FINISH;
            now.tile = 0;
        }
    }
}
