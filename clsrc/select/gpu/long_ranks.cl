/* The kernel for medians, quantiles and any ranks of long arrays.
 *
 * A work-group that has a whole array runs all the steps of its search. For a split array each step is two launches:
 * the parts add their counts to a search in scratch memory, and the join chooses the digits. A select then copies the
 * keys that it wants, which the sort family sorts, and a last launch writes them out. */
#include "clsrc/common/rank.cl"
#include "clsrc/select/gpu/choose.cl"
#include "clsrc/select/gpu/parts.cl"

/* The scratch memory of a select: for each array, `capacity` codes and positions, and how many of them are in use. */
typedef struct {
    global KEY *codes;
    global uint *positions, *counts;
    uint capacity;
} chosen_rows;

/* Starts from what the launches before have found, if the array is split. The join takes the parts' counts. */
INLINE void load_search(local search *it, global search *saved, uint phase)
{
    for (uint i = 0; i < MEMBER_BINS; i++)
        it->bins[i * TEAM + MEMBER] = phase == PHASE_JOIN ? saved->bins[i * TEAM + MEMBER] : 0;
    for (uint i = 0; i < MEMBER_BINS && phase == PHASE_JOIN; i++)
        saved->bins[i * TEAM + MEMBER] = 0;
    for (uint i = MEMBER; i < RANKS && phase != PHASE_WHOLE; i += TEAM) {
        it->prefixes[i] = saved->prefixes[i];
        it->rests[i] = saved->rests[i];
        it->slots[i] = saved->slots[i];
    }
    if (MEMBER == 0) {
        it->nans = phase == PHASE_JOIN ? saved->nans : 0;
        it->absent = PADS_ABSENT_KEYS && phase == PHASE_JOIN ? saved->absent : 0;
        it->numbers = phase == PHASE_WHOLE ? 0 : saved->numbers;
        if (OPERATION == OPERATION_SELECT && phase == PHASE_PARTS)
            it->in_range = saved->in_range;
    }
}

INLINE void add_counts(global search *saved, local const search *it)
{
    FOR_OWN(i, 0, BINS)
        if (it->bins[i] > 0)
            atomic_add(&saved->bins[i], it->bins[i]);
    if (MEMBER == 0 && it->nans > 0)
        atomic_add(&saved->nans, it->nans);
    if (PADS_ABSENT_KEYS && MEMBER == 0 && it->absent > 0)
        atomic_add(&saved->absent, it->absent);
}

INLINE void save_digits(global search *saved, local const search *it)
{
    FOR_OWN(i, 0, RANKS) {
        saved->prefixes[i] = it->prefixes[i];
        saved->rests[i] = it->rests[i];
        saved->slots[i] = it->slots[i];
    }
    if (MEMBER == 0)
        saved->numbers = it->numbers;
    if (OPERATION == OPERATION_SELECT && MEMBER == 0)
        saved->in_range = it->in_range;
}

/* Runs the steps [step, end_step) of a search, or the half of each that belongs to the phase. */
INLINE void run_steps(const job_t *job, const work *now, uint phase, uint step, uint end_step, uint first_statistic,
                      survivors *kept, local digits_memory *memory)
{
    const source from = source_of(job, now->of);
    for (; step < end_step; step++) {
        if (phase != PHASE_JOIN)
            count_step(memory, &from, now->start, now->end, phase == PHASE_WHOLE ? 1 : now->parts, step, kept);
        SYNC();
        if (phase != PHASE_PARTS && step == 0)
            choose_ranks(job, memory, now->of, first_statistic);
        SYNC();
        if (phase != PHASE_PARTS)
            choose_digits(memory, step, job->k);
        SYNC();
    }
}

#if OPERATION == OPERATION_SELECT
/* A split array takes two more steps after its search. In the first, each part only counts its kinds of keys. In the
 * second, the counts of the parts before it tell it where to write. */
INLINE void choose_keys(const job_t *job, const schedule *plan, const work *now, bool only_counts,
                        const survivors *kept, const chosen_rows *rows, local digits_memory *memory)
{
    const source from = source_of(job, now->of);
    const choice wanted = choice_of(job, &memory->it);
    uint4 kinds = only_counts ? count_kinds(&from, now->start, now->end, kept, &wanted) : MAKE(uint4)(0);
    if (!only_counts && plan->phase == PHASE_PARTS)
        FOR_OWN(part, now->first_part, now->part)
            kinds += vload4(0, plan->records[part].kinds);
    if (plan->phase == PHASE_PARTS)
        kinds = sum_of_kinds(kinds, &memory->sums);
    END_SYNCED_BRANCH();

    if (MEMBER == 0 && only_counts)
        vstore4(kinds, 0, plan->records[now->part].kinds);
    if (MEMBER == 0 && now->start == 0)
        rows->counts[now->entry] = wanted.count;
    const index_t row = now->entry * rows->capacity;
    const uint last = only_counts ? 0
                      : plan->phase == PHASE_WHOLE
                          ? wanted.count
                          : wanted_among(kinds + vload4(0, plan->records[now->part].kinds), &wanted);
    copy_wanted(&from, now->start, now->end, kept, &wanted, kinds, last, rows->codes + row,
                rows->positions + (STABLE ? row : 0), &memory->sums);
}

/* Whether a code stands for several keys: the zeros or the NaNs of a stable job. */
INLINE bool has_lost_bits(CODE code)
{
    const CODE number = COMPLEMENTS ? code ^ KEY_MASK : code;
    return GATHERS_KEYS && (number == 0 || number > AT_TOP(INFINITY_BITS));
}

/* The key of any other code. That of a stable job's float is its magnitude, with its sign. */
INLINE KEY key_of_code(CODE code)
{
    const UCODE number = (UCODE)(COMPLEMENTS ? code ^ KEY_MASK : code), sign = (UCODE)AT_TOP(SIGN_BIT);
    const UCODE negative = sign - number - (TIES_BY_ADDING ? AT_TOP(1) : 0);
    const UCODE bits = (number < sign ? number : negative) ^ (NEGATES ? sign : 0);
    return GATHERS_KEYS ? (KEY)(bits >> SHIFT) : decode(code);
}

/* As store_rank does, but without a scattered read of the key. */
INLINE void store_chosen_rank(const job_t *job, array of, uint slot, const chosen_rows *rows, index_t at)
{
    const CODE code = HAS_KEYS_OUT ? code_of((ucode)rows->codes[at]) : 0;
    const uint position = STABLE ? rows->positions[at] : 0;
    if (VALUE_PARTS || (HAS_KEYS_OUT && has_lost_bits(code))) {
        store_rank(job, of, slot, position);
        return;
    }
    if (HAS_KEYS_OUT)
        OUTPUT_AT(KEY, job, &job->keys_out, of, slot) = key_of_code(code);
    if (HAS_INDICES)
        OUTPUT_AT(OUT_INDEX, job, &job->indices_out, of, slot) = position;
}

INLINE void store_chosen(const job_t *job, const batch *arrays, const chosen_rows *rows)
{
    const uint ranges = (job->k + GROUP - 1) / GROUP;
    for (index_t next = get_group_id(0); next < arrays->count * ranges; next += get_num_groups(0)) {
        const index_t entry = next / ranges;
        const uint i = (uint)(next % ranges) * GROUP + ITEM_ID;
        const array of = array_of_batch(job, arrays, entry);
        if (i < rows->counts[entry]) {
            store_chosen_rank(job, of, i, rows, entry * rows->capacity + i);
        } else if (i < job->k) {
            store_missing_rank(job, of, i);
        }
    }
}
#else
INLINE void store_statistics(const job_t *job, array of, uint first_statistic, local const search *it)
{
    FOR_OWN(j, first_statistic, min(first_statistic + RANKS / 2, count_statistics(job))) {
        local const uint *const slots = it->slots + 2 * (j - first_statistic);
        store_found(job, of, j, it->numbers, &it->prefixes[slots[0]], &it->prefixes[slots[1]]);
    }
}
#endif

KERNEL_OF_GROUP clrs_kernel(JOB_BUFFERS LONG_SELECT_BUFFERS long_select_numbers given)
{
    LOCAL_VARIABLE digits_memory memory;
    LOCAL_VARIABLE uint shared;
    const job_t job = JOB_FROM(given.job);
    const schedule plan = make_schedule(&job, state_data, &given);
    global search *const searches = (global search *)(plan.records + plan.most_parts);
    const chosen_rows rows = {(global KEY *)chosen_keys_data, (global uint *)chosen_positions_data,
                              (global uint *)state_data + given.counts_at, (uint)given.chosen_capacity};
    const uint phase = plan.phase, step = (uint)given.step,
               end_step = phase == PHASE_WHOLE ? STEPS : min(step + 1, (uint)STEPS);

#if OPERATION == OPERATION_SELECT
    if (phase == PHASE_WRITE)
        store_chosen(&job, &plan.arrays, &rows);
#endif
    const index_t all = phase == PHASE_WRITE ? 0 : amount_of_work(&plan);
    for (index_t next = get_group_id(0); next < all; next += get_num_groups(0)) {
        const work now = find_work(&job, &plan, next);
        /* A search serves RANKS / 2 statistics. If there are more, the host splits no array. */
        const uint statistics = !take_work(&plan, &now, &shared) ? 0 : IN_BATCHES ? job.k : 1;
        for (uint first_statistic = 0; first_statistic < statistics; first_statistic += RANKS / 2) {
            const index_t region = phase == PHASE_WHOLE ? get_group_id(0) : now.part;
            survivors kept = open_survivors(survivors_data, region, (uint)given.survivors_capacity,
                                            phase == PHASE_PARTS ? plan.records[now.part].survivors_plus_1 : 0);
            load_search(&memory.it, searches + now.split, phase);
            SYNC();
            run_steps(&job, &now, phase, step, end_step, first_statistic, &kept, &memory);
            if (phase == PHASE_PARTS && step < STEPS) {
                add_counts(searches + now.split, &memory.it);
                if (MEMBER == 0)
                    plan.records[now.part].survivors_plus_1 = kept.count_plus_1;
            }
            if (phase == PHASE_JOIN)
                save_digits(searches + now.split, &memory.it);
#if OPERATION == OPERATION_SELECT
            SYNC();
            if (phase == PHASE_WHOLE || step >= STEPS)
                choose_keys(&job, &plan, &now, phase == PHASE_PARTS && step == STEPS, &kept, &rows, &memory);
#else
            if (phase != PHASE_PARTS && end_step == STEPS)
                store_statistics(&job, now.of, first_statistic, &memory.it);
#endif
            SYNC();
        }
    }
}
