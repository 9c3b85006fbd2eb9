/* Robust statistics of long arrays on a CPU. The codes of an array's keys are sorted, with the greatest code in place
 * of those that do not count. parameters.h describes the steps. */

#include "clsrc/robust/cpu/long_row.cl"
#include "clsrc/sort/cpu/long/sort_words.cl"

#define KEYS_AT(pointer) UNALIGNED(global, keys, pointer)

/* The work-groups take a shared array in parts of so many keys. */
#define PART_LENGTH KEYS_BETWEEN_POLLS

/* Writes a vector of codes for each key of the tile's lanes, as words or else as narrow as keys. */
OUTLINE void read_codes(const robust_job *of_job, const tile_keys *of_tile, global uchar *to, bool as_words,
                        census *counted)
{
    const robust_job job = *of_job;
    const tile_keys from = *of_tile;
    census found = {0, 0};
    for (uint i = 0; i < from.longest && ((i + 1) % KEYS_BETWEEN_POLLS || !IS_STOPPING()); i++) {
        keys key;
        const ranks is_out = count_key(&job, &from, i, false, &key, &found);
        const wholes code = is_out ? (wholes)KEY_MAGNITUDE : signed_code_of(&job, key);
        if (KEY_SIZE >= 4 || as_words)
            store_words((global row_word *)to + (size_t)i * LANES, code);
        else
            KEYS_AT((global KEY *)to + (size_t)i * LANES) = CONVERT(KEY, code);
    }
    *counted = found;
}

OUTLINE void mark_keys(const robust_job *of_job, const tile_keys *of_tile, const numbers *least,
                       const numbers *greatest)
{
#if !FINDS_MODE
    const robust_job job = *of_job;
    const tile_keys own = *of_tile;
    store_marks(&job, &own, *least, *greatest);
#endif
}

INLINE void mark_part(const robust_job *job, array of, uint begin, uint end, const NUMBER range[2])
{
    const numbers least = range[0], greatest = range[1];
    tile_keys part;
    deal_array(&part, job, of, begin, end);
    mark_keys(job, &part, &least, &greatest);
}

/* Sorts the codes in a workspace, and describes their array. */
OUTLINE void describe_words(const robust_job *job, array of, global row_word *words, global row_word *spare, uint count,
                            bool spoilt, NUMBER range[2])
{
    const workspace unsorted = {words, spare}, sorted = sort_workspace(unsorted, spoilt ? 0 : of.length, true);
    for (uint i = 0; KEY_SIZE < 4 && i < of.length; i += LANES)
        KEYS_AT((global KEY *)sorted.spare + i) = CONVERT(KEY, load_words(sorted.words + i));
    if (of.length < KEYS_BETWEEN_POLLS || !IS_STOPPING())
        describe_array(job, of, (global const KEY *)(KEY_SIZE < 4 ? sorted.spare : sorted.words), count, spoilt, range);
}

INLINE void take_own_arrays(const robust_job *job, const cpu_robust_numbers *given, workspace work)
{
    uint unpolled = 0;
    FOR_OWN_TASKS(number, job->common.count, 1) {
        const array of = find_array(&job->common, number);
        if (given->least == 0)
            count_if_skipped(&job->common, of);
        if (!of.present || of.length < given->least || of.length > given->most)
            continue;
        if (stops_before(&unpolled, of.length + 1))
            return;
        tile_keys all;
        census counted;
        NUMBER range[2] = {0, 0};
        deal_array(&all, job, of, 0, of.length);
        read_codes(job, &all, (global uchar *)work.words, true, &counted);
        describe_words(job, of, work.words, work.spare, sum_of_lanes(count_of(job, counted)),
                       any(spoilt_in(job, counted)), range);
        if (WRITES_MARKS(job))
            mark_part(job, of, 0, of.length, range);
    }
}

/* Such an array has a single key in each cache line, and its neighbours have the rest. `columns` holds a vector for
 * each of their positions. */
INLINE void take_side_by_side(const robust_job *job, const cpu_robust_numbers *given, workspace work,
                              global KEY *columns)
{
    const share tiles = share_of(divide_up(job->common.count, LANES));
    for (index_t first = tiles.from * LANES; first < tiles.to * LANES && !IS_STOPPING(); first += LANES) {
        tile next;
        tile_keys its_keys;
        census counted;
        take_tile(&job->common, given, first, &next);
        place_tile(&its_keys, job, &next);
        read_codes(job, &its_keys, (global uchar *)columns, false, &counted);

        const EACH_OF(RANK) counts = {count_of(job, counted)}, spoilt = {spoilt_in(job, counted)};
        EACH_OF(NUMBER) least = {(numbers)0}, greatest = {(numbers)0};
        NUMBER range[2] = {0, 0};
        ROLLED
        for (uint lane = 0; lane < LANES; lane++) {
            const array of = find_array(&job->common, first + lane);
            KEPT_SMALL
            for (uint i = 0; i < of.length; i++)
                work.words[i] = columns[(size_t)i * LANES + lane];
            if (of.present)
                describe_words(job, of, work.words, work.spare, (uint)counts.lane[lane], spoilt.lane[lane], range);
            least.lane[lane] = range[0];
            greatest.lane[lane] = range[1];
        }
        if (WRITES_MARKS(job))
            mark_keys(job, &its_keys, &least.all, &greatest.all);
    }
}

typedef struct {
    uint count, spoilt;
    NUMBER range[2];
} tally;
STATIC_ASSERT(as_planned, sizeof(tally) <= TALLY_BYTES);

/* In `sorted`, arrays lie `given->most` codes apart. */
INLINE void take_shared_arrays(const robust_job *job, const cpu_robust_numbers *given, global KEY *sorted,
                               global tally *tallies)
{
    const index_t parts = given->step == STEP_DESCRIBE ? 1 : divide_up(job->common.length, PART_LENGTH);
    const share own = share_of(job->common.count * parts);
    for (index_t task = own.from; task < own.to && !IS_STOPPING(); task++) {
        const array of = find_array(&job->common, task / parts);
        const uint begin = (uint)(task % parts) * PART_LENGTH, end = min(begin + PART_LENGTH, of.length);
        global KEY *const codes = sorted + of.number * given->most;
        global tally *const shared = tallies + of.number;
        NUMBER range[2] = {shared->range[0], shared->range[1]};
        if (given->step == STEP_GATHER) {
            tile_keys part;
            census counted;
            deal_array(&part, job, of, begin, end);
            read_codes(job, &part, (global uchar *)(codes + begin), false, &counted);
            atomic_add(&shared->count, sum_of_lanes(count_of(job, counted)));
            atomic_add(&shared->spoilt, (uint)any(spoilt_in(job, counted)));
        } else if (given->step == STEP_DESCRIBE) {
            describe_array(job, of, codes, shared->count, shared->spoilt, range);
            shared->range[0] = range[0];
            shared->range[1] = range[1];
        } else {
            mark_part(job, of, begin, end, range);
        }
    }
}

KERNEL_OF_GROUP clrs_kernel(JOB_BUFFERS CPU_ROBUST_BUFFERS cpu_robust_numbers given)
{
    robust_job job = ROBUST_JOB_FROM(given.robust);
    take_robust_options(&job, &given);
    const workspace work = workspace_at((global row_word *)workspaces, get_group_id(0), (uint)given.most);
    if (given.step == STEP_OWN_ARRAYS)
        take_own_arrays(&job, &given, work);
    else if (given.step == STEP_SIDE_BY_SIDE)
        take_side_by_side(&job, &given, work, (global KEY *)sorted + get_group_id(0) * LANES * job.common.length);
    else
        take_shared_arrays(&job, &given, (global KEY *)sorted, (global tally *)tallies);
}
