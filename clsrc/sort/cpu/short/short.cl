/* The short kernel on a CPU: arrays of up to WIRES keys. */

#include "clsrc/sort/cpu/short/few_frames.cl"
#include "clsrc/sort/cpu/short/sort.cl"

#if ALL_PACKED && OUTPUT != OUTPUT_STATISTICS
/* As GATHER, for a tile that is one range in every view. */
#define GATHER_RANGE(type, in, out)                                                                                    \
    do {                                                                                                               \
        typedef struct {                                                                                               \
            type at[LANES][WIRES];                                                                                     \
        } inputs;                                                                                                      \
        global const inputs *const source = (global const inputs *)(ITEMS_OF(type, in) + origin(job, in, of->first));  \
        global type *const target = ITEMS_OF(type, out) + origin(job, out, of->first);                                 \
        const inputs copy = *source;                                                                                   \
        for (size_t lane = 0; lane < LANES; lane++) {                                                                  \
            FETCH_AHEAD(source->at[lane], RANGE_AHEAD);                                                                \
            FETCH_AHEAD(target + lane * RANKS, RANGE_AHEAD);                                                           \
            UNROLLED                                                                                                   \
            for (size_t i = 0; i < RANKS; i++)                                                                         \
                target[lane * RANKS + i] = copy.at[lane][WIRES == 1 ? 0 : POSITION_AT(rows[i], lane)];                 \
        }                                                                                                              \
    } while (0)
#endif

#if OPERATION == OPERATION_QUANTILE
/* Runs the network, and stores each quantile of all the tile's arrays in turn. */
INLINE void store_quantiles(const job_t *job, const tile *of, word *wire, codes counted)
{
    const LANES_OF(CODE) numbers = {counted};
    network(wire);
    view column = job->keys_out;
    ROLLED
    for (uint j = 0; j < job->k; j++, column.offset += column.element_stride) {
        LANES_OF(uint) lower, upper, parts[4];
        UNROLLED
        for (uint lane = 0; lane < LANES; lane++) {
            global const quantile_point *const at = point_for(job, j, numbers.lane[lane]);
            lower.lane[lane] = at->lower;
            upper.lane[lane] = at->upper;
            UNROLLED
            for (uint i = 0; i < 4; i++)
                parts[i].lane[lane] = at->weight[i];
        }
        const weights weight = {{parts[0].all, parts[1].all, parts[2].all, parts[3].all}};
        results quantiles = quantile_of_wires(job, wire, numbers.all, CONVERT(CODE, lower.all),
                                              CONVERT(CODE, upper.all - lower.all), &weight);
        keys_out_store(job, &column, of, 0, &quantiles);
    }
}
#endif

INLINE void sort_tile(const job_t *job, const tile *of, uint start)
{
    word wire[WIRES];
    keys loaded[WIRES];
    const codes lengths = load_words(job, of, start, 0, loaded, wire);
#if GIVES_STATISTICS
    code_flags lack[WIRES];
    find_absent_keys(lack, job, of, start, loaded);
    key_counts found;
    leave_out_keys(&found, job, wire, lack, lengths);
    store_counts(job, of, CONVERT(int, found.counted));
#endif
#if OPERATION == OPERATION_QUANTILE
    store_quantiles(job, of, wire, found.numbers);
#elif OPERATION == OPERATION_MEDIAN
    results median = median_of_wires(job, wire, found.numbers);
    keys_out_store(job, &job->keys_out, of, 0, &median);
#else
    network(wire);
    store_words(job, of, start + FIRST_RANK, wire + FIRST_RANK);
#if VALUE_PARTS || (HAS_KEYS_OUT && GATHERS_KEYS) || ((RAGGED || SKIP_NAN) && OUTPUT == OUTPUT_RANKS)
    word_row rows[RANKS];
    spare_item spare[RANKS];
    UNROLLED
    for (uint i = 0; i < RANKS; i++)
        COPY_WORD(rows[i].all, wire[FIRST_RANK + i]);
#if ALL_PACKED && !SKIP_NAN
    if (is_regular(job, of, ACCESS_PACKED)) {
        if (HAS_KEYS_OUT && GATHERS_KEYS)
            GATHER_RANGE(KEY, &job->keys, &job->keys_out);
        if (VALUE_PARTS)
            GATHER_RANGE(value_part, &job->values, &job->values_out);
        return;
    }
#endif
    store_gathered(job, of, FIRST_RANK, RANKS, rows, spare);
#endif
#endif
}

KERNEL_OF_GROUP clrs_kernel(JOB_BUFFERS cpu_short_numbers given)
{
    job_t job = JOB_FROM(given.job);
    take_options(&job, &given.job, (uint)given.options);
    const index_t tiles = divide_up(job.count, LANES);
    const uint slices = IN_SLICES ? max((uint)divide_up(job.length, WIRES), 1u) : 1;

    const share ours = share_of(tiles * slices);
    uint unpolled = 0;
    for (index_t turn = ours.from; turn < ours.to && !stops_before(&unpolled, LANES * (WIRES + job.k)); turn++) {
        const index_t first = turn / slices * LANES;
        const uint start = (uint)(turn % slices) * WIRES;
#if HAS_RUNS
        const uint taken = take_run(&job, first, ours.to - turn);
        if (taken > 0) {
            turn += taken - 1;
            unpolled += taken * LANES * WIRES;
            continue;
        }
#endif
        tile next;
        take_tile(&job, first, start == 0, &next);
        sort_tile(&job, &next, start);
    }
}
