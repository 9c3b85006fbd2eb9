/* The MAD of arrays of one length that fit the registers of a team. It takes two of the selection's searches, which
 * cost less than a sort: one among the keys, and one among their gaps from the median. */
#include "clsrc/robust/gpu/lacking.cl"

/* All that the statistic asks has been found before it runs. */
typedef struct {
    int count;
    NUMBER middle[2], nearest[2];
} sorted_row;

#define FINDS_NEAREST
#include "clsrc/robust/gpu/finish.cl"
#include "clsrc/robust/gpu/gaps.cl"

INLINE numbers number_at(sorted_row *row, ranks rank)
{
    return rank == row->count / 2 ? row->middle[1] : row->middle[0];
}

INLINE number_pair nearest_keys(sorted_row *row, span of, number_pair middle)
{
    const number_pair found = {row->nearest[0], row->nearest[1]};
    return found;
}

/* The MAD calls neither of these, but the other statistics are compiled with it. */
INLINE sums sum_terms(sorted_row *row, span over, const terms *of)
{
    const sums none = {REAL_NAN, REAL_NAN};
    return none;
}

INLINE span span_within(sorted_row *row, ranks count, numbers low, numbers high)
{
    return span_of(0, 0);
}

typedef struct {
    source keys;
    const robust_job *job;
    bool is_folded; /* whether its codes are those of gaps */
    number_pair middle;
} folding_source;

INLINE ucode folded(const folding_source *from, ucode code)
{
    return code_of_gap(from->middle, number_of(from->job, decode(code_of(code))));
}

INLINE ucode folded_at(const folding_source *from, uint position)
{
    const ucode code = ucode_at(&from->keys, position);
    return from->is_folded ? folded(from, code) : code;
}

#define FETCH_UCODE(from, position) folded_at((const folding_source *)(from), position)
#include "clsrc/select/gpu/ranks.cl"

/* A key that does not count gets the greatest code, which is then left out of the search. So any other that has it is
 * known by its rank. */
#define MAY_LEAVE_OUT (MAY_LACK_KEYS || SKIP_NAN)
#define LEFT_OUT (~(ucode)0)

/* Returns the code of each middle rank of `count` keys in `found`, and whether one of them is beyond `last`. */
INLINE bool find_middle(ucode *found, const tile *keys, const source *from, uint count, ucode last,
                        local team_memory *memory, local vote_memory *votes)
{
    interval all = {0, MAY_LEAVE_OUT ? last : LEFT_OUT, 0, keys->length - 1, 0, count};
    if (MAY_LEAVE_OUT)
        sum_before(count_marks(mark_between(keys, 0, last)), &memory->sums, &all.count);
    FOR_OWN(i, 0, RANKS) {
        memory->wanted_ranks[i] = sub_sat(count + i, 1U) / 2;
        memory->found_codes[i] = LEFT_OUT;
    }
    fit_interval(&all, keys, 0, memory);
    find_statistics(all, keys, from, memory, votes);
    found[0] = memory->found_codes[0], found[1] = memory->found_codes[1];
    SYNC();
    return all.count < count || all.high > last;
}

/* A team is quickest if its members are neighbours, and hold whole vectors. But interleaved arrays are read in whole
 * sectors only if neighbours take different arrays, so then the work-items load each other's vectors a key at a time,
 * and pass them on through local memory. */
#define LOADS_FOR_OTHERS (!ADJACENT && TEAMS > 1)
#define PASSED_VECTORS (PASSED_KEYS / VECTOR_KEYS)
#define PASSED_PITCH (TEAM + (TEAMS < 8 ? 8 / TEAMS : 1))

#if LOADS_FOR_OTHERS
INLINE local ucode *passed_key(local ucode *passed, uint i, uint team, uint member)
{
    return passed + ((i / VECTOR_KEYS * TEAMS + team) * PASSED_PITCH + member) * VECTOR_KEYS + i % VECTOR_KEYS;
}

INLINE void load_interleaved(tile *into, const job_t *job, const source *own, uint length, local ucode *passed)
{
    const uint other_team = ITEM_ID % TEAMS, other_member = ITEM_ID / TEAMS;
    const array other = find_array(job, (index_t)get_group_id(0) * TEAMS + other_team);
    const source from = source_of(job, other);
    const uint count = (other.length / VECTOR_KEYS + (TEAM - 1 - other_member)) / TEAM;
    global const KEY *next = address_of(&from, other_member * VECTOR_KEYS);
    KEY loaded[VECTORS * VECTOR_KEYS];
    UNROLLED
    for (uint i = 0; i < VECTORS * VECTOR_KEYS; i++) {
        loaded[i] = i / VECTOR_KEYS < count ? *next : HIDDEN_IF_BYTE((KEY)0);
        next += (distance_t)((distance_in_vectors(i + 1) - distance_in_vectors(i)) * from.stride);
    }

    into->start = into->head = 0;
    into->length = length;
    into->in_vectors = length / VECTOR_KEYS * VECTOR_KEYS;
    into->vectors = my_share_of(length / VECTOR_KEYS);
    into->loose_items = my_share_of(length % VECTOR_KEYS);
    UNROLLED
    for (uint i = 0; i < LOOSE; i++)
        into->items[i] = opaque_ucode(i < into->loose_items ? ucode_at(own, loose_position(into, i)) : 0);
    UNROLLED
    for (uint first = 0; first < VECTORS * VECTOR_KEYS; first += PASSED_KEYS) {
        SYNC();
        UNROLLED
        for (uint i = 0; i < PASSED_KEYS; i++)
            *passed_key(passed, i, other_team, other_member) = ucode_of(loaded[first + i]);
        SYNC();
        UNROLLED
        for (uint i = 0; i < PASSED_KEYS; i++)
            into->items[LOOSE + first + i] = *passed_key(passed, i, TEAM_ID, ITEM_ID % TEAM);
    }
}
#endif

/* A few registers more would leave room for only one of the largest work-groups. */
#define REGISTERS (GROUP == 512 && VECTORS * VECTOR_KEYS * CODE_SIZE <= 192 ? 64 : 0)

KERNEL_WITHIN(REGISTERS) clrs_kernel(GPU_ROBUST_PARAMETERS)
{
    LOCAL_VARIABLE padded_team_memory memories[TEAMS];
    LOCAL_VARIABLE vote_memory votes;
    local team_memory *const memory = &memories[TEAM_ID].memory;
    const robust_job job = ROBUST_JOB_FROM(given.robust);
    const array of = find_array(&job.common, (index_t)get_group_id(0) * TEAMS + TEAM_ID);
    folding_source from = {source_of(&job.common, of), &job};
    clear_bins(memory);

    tile keys;
#if LOADS_FOR_OTHERS
    STATIC_ASSERT(keys_are_passed_in_whole_batches, VECTORS % PASSED_VECTORS == 0);
    LOCAL_VARIABLE ucode passed[PASSED_KEYS * TEAMS * PASSED_PITCH] IN_FOURS;
    load_interleaved(&keys, &job.common, &from.keys, of.length, passed);
#else
    load_tile(&keys, &from.keys, 0, of.length);
#endif
    marks lacking = {0};
    uint left_out = 0;
    if (MAY_LEAVE_OUT) {
        lacking = mark_masked(&job, of, &keys);
        FOR_EACH_ITEM(&keys, i)
            mark_if(!counts_in_tile(&job, lacking, i, decode(code_of(keys.items[i]))), &lacking, i);
        sum_before(count_marks(lacking), &memory->sums, &left_out);
        SYNC();
    }

    sorted_row row = {(int)(of.length - left_out)};
    bool is_spoilt = false;
    ROLLED
    for (uint search = 0; search < 2; search++) {
        from.is_folded = search == 1;
        if (from.is_folded) {
            FOR_EACH_ITEM(&keys, i)
                keys.items[i] = opaque_ucode(folded(&from, keys.items[i]));
        }
        if (MAY_LEAVE_OUT) {
            FOR_EACH_ITEM(&keys, i)
                keys.items[i] = is_marked(lacking, i) ? LEFT_OUT : keys.items[i];
        }
        ucode found[2];
        const ucode last = IS_FLOAT && !from.is_folded ? LAST_NUMBER_UCODE : LEFT_OUT - 1;
        const bool has_more = find_middle(found, &keys, &from.keys, row.count, last, memory, &votes);
        UNROLLED
        for (uint i = 0; i < 2; i++) {
            row.middle[i] = from.is_folded ? row.middle[i] : number_of(&job, decode(code_of(found[i])));
            row.nearest[i] = number_with_gap(from.middle, found[i]);
        }
        is_spoilt |= IS_FLOAT && !from.is_folded && has_more;
        from.middle.lower = row.middle[0], from.middle.upper = row.middle[1];
    }

    if (MEMBER == 0) {
        const outcome found = describe_row(&job, &row, row.count, is_spoilt, 0);
        finish_array(&job, looked_up_again(of), &found, 0);
    }
}
