/* Arrays of up to TILE keys. The sort's teams put them in order, and leave them in local memory.
 *
 * Most statistics are then one work-item's job, which for sums has a tree that the team has built. Those work-items are
 * the first of the group, so that they fill as few warps as they can. A mode and a biweight must look at every number,
 * so there all members run the statistic, and share that walk. */
#include "clsrc/robust/gpu/batch.cl"

#define STORE STORE_BY_TEAM
#include "clsrc/sort/gpu/long/move.cl"
#include "clsrc/sort/gpu/long/words.cl"

#define MEMBERS_SHARE_WALK (FINDS_MODE || OPERATION == OPERATION_BIWEIGHT)
#define HAS_TREE (OPERATION == OPERATION_SIGMA_CLIP || OPERATION == OPERATION_TRIMMED_MEAN)

typedef struct {
    local const uword *words; /* the bits of the numbers, as they were published */
    local uchar *tree;        /* or where members share the walk, a slot for each work-item of the group */
    team mine;
} sorted_row;

#define LEAF SLICE
#define TREE_SPACE local
#include "clsrc/robust/gpu/finish.cl"
#include "clsrc/robust/gpu/sorted/runs.cl"
#include "clsrc/robust/gpu/sorted/tree.cl"

#if !FINDS_MODE
typedef sums partial;
#define add_partial(to, other) add_sums(to, *(other))
#endif
#include "clsrc/robust/gpu/total.cl"

INLINE numbers number_at(sorted_row *row, ranks rank)
{
    return AS(NUMBER, row->words[published_at(rank)]);
}

INLINE void read_slice(uword *slice, sorted_row *row, uint member)
{
    UNROLLED
    for (uint i = 0; i < SLICE_VECTORS; i++)
        split_vector(slice + i * VECTOR_WORDS, ((local const vector *)row->words)[member * PITCH + i]);
}

#if FINDS_MODE
INLINE equal_run longest_run(sorted_row *row, ranks count)
{
    const team mine = row->mine;
    const int first = mine.member * SLICE;
    equal_run own = {0, 0}, last = {0, 0};
    if (first > 0 && first < count)
        last = run_up_to(row, first - 1, 1);
    uword slice[SLICE];
    read_slice(slice, row, mine.member);
    UNROLLED
    for (int i = 0; i < SLICE; i++)
        extend_runs(&own, &last, AS(NUMBER, slice[i]), first + i < count);
    return total_of_team(own, mine.member, mine.size, (local partial *)row->tree);
}
#else
INLINE span span_within(sorted_row *row, ranks count, numbers low, numbers high)
{
    return search_span(row, count, low, high);
}

/* A leaf is a slice. */
INLINE sums sum_in_leaf(sorted_row *row, uint leaf, span over, const terms *of)
{
    const uint wanted = bits_of_span(over, leaf * SLICE, SLICE);
    uword slice[SLICE];
    read_slice(slice, row, leaf);
    sums halves[2] = {{0, 0}, {0, 0}};
    UNROLLED
    for (uint i = 0; i < SLICE; i++) {
        const sums term = term_of(of, AS(NUMBER, slice[i]));
        if (has_bit(wanted, i))
            add_sums(&halves[i % 2], term);
    }
    add_sums(&halves[0], halves[1]);
    return halves[0];
}

INLINE void build_tree(sorted_row *row, uint largest_team)
{
    const uint member = row->mine.member;
    build_node(row, member, 1);
    ROLLED
    for (uint size = 2; size <= largest_team; size *= 2) {
        SYNC();
        if ((member & (size - 1)) == 0 && member + size <= row->mine.size)
            build_node(row, member, size);
    }
    SYNC();
}

INLINE sums sum_terms(sorted_row *row, span over, const terms *of)
{
#if HAS_TREE
    return sum_by_tree(row, over, of);
#else
    const team mine = row->mine;
    return total_of_team(sum_in_leaf(row, mine.member, over, of), mine.member, mine.size, (local partial *)row->tree);
#endif
}
#endif

/* An unsigned integer in the order of the numbers, and back. */
#define WORD_SIGN ((uword)1 << (WORD_BITS - 1))
INLINE uword word_of(NUMBER number)
{
    const WHOLE bits = AS(WHOLE, number);
    return (uword)bits ^ (NUMBER_IS_REAL ? (uword)(bits >> (WORD_BITS - 1)) | WORD_SIGN : WORD_SIGN);
}

INLINE uword bits_of_word(uword word)
{
    return word ^ (NUMBER_IS_REAL ? (uword)(~(WHOLE)word >> (WORD_BITS - 1)) | WORD_SIGN : WORD_SIGN);
}

/* An array's tally has the number of its team's slots whose keys do not count, and this bit if one spoils it. */
#define SPOILT 0x80000000U

/* The slots past an array's end get a key that sorts last, and so need no test unless keys may be absent. */
#define FILLER (IS_FLOAT && (!FINDS_MODE || SKIP_NAN) ? (KEY)INFINITY_BITS : last_key())
#define TALLIES_FILLERS (MAY_LACK_KEYS || (IS_FLOAT && OPERATION == OPERATION_SIGMA_CLIP))

/* Loads a member's share of an array as words. */
INLINE void load_slice(uword *slice, const robust_job *job, array of, team mine, local uint *tally)
{
    load_row(slice, input_rows(&job->common, of).keys, mine, KEY_SIZE, (uword)FILLER);
    uint lacking = 0, spoilt = 0;
    UNROLLED
    for (uint i = 0; i < SLICE; i++) {
        const KEY key = (KEY)slice[i];
        const bool counts = (!MAY_LACK_KEYS || is_dealt(mine, i)) && is_counted(job, of, dealt_position(mine, i), key);
        slice[i] = counts ? word_of(number_of(job, key)) : word_of(LAST_PLACE);
        lacking += !counts;
        spoilt |= counts & spoils(job, key);
    }
    if (lacking && mine.length > 0)
        atomic_add(tally, lacking);
    if (spoilt)
        atomic_or(tally, SPOILT);
}

/* Each work-item has loaded the slice of work-item `owner`, and gets its own. */
INLINE void hand_over(uword *slice, uint owner, local_tile on)
{
    UNROLLED
    for (uint i = 0; i < SLICE_VECTORS; i++)
        on.slices[owner * PITCH + i] = join_vector(slice + i * VECTOR_WORDS);
    SYNC();
    UNROLLED
    for (uint i = 0; i < SLICE_VECTORS; i++)
        split_vector(slice + i * VECTOR_WORDS, on.slices[ITEM_ID * PITCH + i]);
}

KERNEL_WITHIN(REGISTERS) clrs_kernel(GPU_ROBUST_PARAMETERS)
{
    DECLARE_LOCAL_TILE(on);
    LOCAL_VARIABLE uint4 tree_memory[OPERATION == OPERATION_MAD ? 1 : GROUP * 2 * NODE_BYTES(WHOLE_SIZE) / 16];
    LOCAL_VARIABLE uint tallies[GROUP];
    const robust_job job = ROBUST_JOB_FROM(given.robust);
    const job_t *const common = &job.common;
    const teams all = {.largest_team = (uint)given.size};
    const uint size = all.largest_team, arrays = GROUP / size, most_keys = size * SLICE;
    const index_t taken = count_taken(common, taken_data);

    for (index_t first = (index_t)get_group_id(0) * arrays; first < taken; first += get_num_groups(0) * arrays) {
#define ARRAY_OF(my_team, is_leader)                                                                                   \
    take_or_leave(common, array_taken(common, taken_data, (my_team) < arrays ? first + (my_team) : taken), most_keys,  \
                  is_leader, taken_data, state_data)
        tallies[ITEM_ID] = 0;
        SYNC();

        /* Interleaved arrays are loaded by work-items that take turns, so that neighbours read neighbouring keys. */
        const bool takes_turns = TEAMS_ALTERNATE && ITEM_ID < arrays * size;
        const uint loading_team = takes_turns ? ITEM_ID % arrays : ITEM_ID / size;
        const uint loading_member = takes_turns ? ITEM_ID / arrays : ITEM_ID % size;
        const array loaded = ARRAY_OF(loading_team, loading_member == 0);
        uword slice[SLICE];
        load_slice(slice, &job, loaded, team_for(loaded.length, loading_member), &tallies[loading_team]);
        if (TEAMS_ALTERNATE)
            hand_over(slice, loading_team * size + loading_member, on);

        const team mine = team_for(ARRAY_OF(ITEM_ID / size, false).length, ITEM_ID % size);
        sort_words(slice, mine, all, on);
        UNROLLED
        for (uint i = 0; i < SLICE; i++)
            slice[i] = bits_of_word(slice[i]);
        publish(slice, on, true);

        const uint leader = ITEM_ID - mine.member;
        sorted_row row = {words_of_team(on, leader), (local uchar *)tree_memory, mine};
#if HAS_TREE
        row.tree += leader * 2 * sizeof(node);
        build_tree(&row, size);
#endif
        const uint described = MEMBERS_SHARE_WALK ? ITEM_ID / size : ITEM_ID;
        const array of = ARRAY_OF(described, false);
        if (MEMBERS_SHARE_WALK || of.present) {
            if (!MEMBERS_SHARE_WALK) {
                row.words = words_of_team(on, described * size);
                row.tree = (local uchar *)tree_memory + (HAS_TREE ? described * size * 2 * NODE_BYTES(WHOLE_SIZE) : 0);
            }
            const bool is_member = !MEMBERS_SHARE_WALK || mine.length > 0;
            const uint tally = tallies[described],
                       slots = TALLIES_FILLERS ? team_size_for(of.length) * SLICE : of.length;
            const uint count = is_member ? slots - tally % SPOILT : 0;
            const outcome found = describe_row(&job, &row, count, tally >= SPOILT, center_of(&job, of));
            if (!MEMBERS_SHARE_WALK || ITEM_ID % size == 0)
                finish_array(&job, of, &found, ranges_data);
        }
        /* Without a list, the host knows how many arrays there are, and launches a team for each. */
        if (!RAGGED)
            break;
        SYNC();
    }
}
