/* Load, network, store: what a work-group does with its slices. */
#pragma once

#include "clsrc/sort/gpu/short/views.cl"
#include "clsrc/sort/statistic.cl"

/* The wire that holds output item i. */
#define OUT_WORD(i) wire[(i) / RANKS * WIRES + FIRST_RANK + (i) % RANKS]

#if OPERATION == OPERATION_QUANTILE
/* Runs the network, and stores the array's quantiles straight from the registers. */
INLINE void store_quantiles(const job_t *job, array of, word *wire, CODE numbers)
{
    network(wire);
    ROLLED
    for (uint j = 0; j < job->k && of.present; j++) {
        global const quantile_point *const at = point_for(job, j, numbers);
        const weights weight = {{at->weight[0], at->weight[1], at->weight[2], at->weight[3]}};
        store_result(job, of, j, quantile_of_wires(job, wire, numbers, at->lower, at->upper - at->lower, &weight));
    }
}
#elif FINDS_MIDDLE
/* Runs the network, and stores the array's middle key with its index. Its positions count from `first`. */
INLINE void store_middle(const job_t *job, array of, word *wire, uint first)
{
    uint numbers = HAS_NANS ? 0 : of.length, position = 0;
    UNROLLED
    for (uint i = WIRES; i-- > 0 && HAS_NANS;) {
        numbers += wire[i].code <= LAST_NUMBER;
        position = wire[i].code <= LAST_NUMBER ? position : i;
    }
    const uint rank = first_wanted_rank(job, of.length, numbers), among_numbers = rank < numbers ? rank : WIRES;
    network(wire);
    UNROLLED
    for (uint i = 0; i <= WIRES / 2; i++) {
        const uint own = (uint)position_of(&wire[i]) - first;
        position = i == among_numbers ? own : position;
    }
    if (of.length > 0)
        store_rank(job, of, 0, position);
    fill_missing_ranks(job, of, 0, 1);
}
#elif OUTPUT != OUTPUT_STATISTICS
/* Stores the keys, indices and values of the wanted ranks. `row` is what keys_load returned. */
INLINE void store_ranks(const job_t *job, const slice *mine, local_memory memory, const word *wire,
                        local const uchar *row)
{
#if HAS_KEYS_OUT
    KEY sorted[OUT_ITEMS];
#if GATHERS_KEYS
    if (KEYS_ACCESS == ACCESS_DIRECT)
        row = keys_fetch(job, &job->keys, mine, memory);
#endif
    UNROLLED
    for (uint i = 0; i < OUT_ITEMS; i++)
#if GATHERS_KEYS
        sorted[i] = IS_SKIPPED(OUT_WORD(i).code) ? NO_KEY : ((local const KEY *)row)[position_of(&OUT_WORD(i))];
#else
        sorted[i] = IS_SKIPPED(OUT_WORD(i).code) ? NO_KEY : decode(OUT_WORD(i).code);
#endif
    keys_out_store(job, &job->keys_out, mine, memory, sorted);
#endif

#if HAS_INDICES
    OUT_INDEX indices[OUT_ITEMS];
    UNROLLED
    for (uint i = 0; i < OUT_ITEMS; i++)
        indices[i] = IS_SKIPPED(OUT_WORD(i).code) ? NO_INDEX : position_of(&OUT_WORD(i)) - i / RANKS * WIRES;
    indices_out_store(job, &job->indices_out, mine, memory, indices);
#endif

#if VALUE_PARTS
    const value_part zeros = {0};
    for (uint part_number = 0; part_number < VALUE_PARTS; part_number++) {
        const view in = part_view(job->values, part_number), out = part_view(job->values_out, part_number);
        row = values_fetch(job, &in, mine, memory);
        value_part parts[OUT_ITEMS];
        UNROLLED
        for (uint i = 0; i < OUT_ITEMS; i++) {
            COPY_PART(parts[i], ((local const value_part *)row)[position_of(&OUT_WORD(i))]);
            if (IS_SKIPPED(OUT_WORD(i).code))
                COPY_PART(parts[i], zeros);
        }
        values_out_store(job, &out, mine, memory, parts);
    }
#endif

    if (OUTPUT == OUTPUT_RANKS)
        fill_missing_ranks(job, mine->of, 0, 1);
}
#endif

/* NVIDIA's compilers save registers by loading a long mask a few bytes at a time, and wait for each few. Loaded before
 * the keys, it comes all at once, and then takes only a bit for each key. */
#define LOADS_MASK_FIRST (PTX_CAPABILITY && HAS_MASK && MASK_ACCESS == ACCESS_DIRECT && WIRES > 16)

#if LOADS_MASK_FIRST
INLINE void load_mask_as_bits(const job_t *job, const slice *mine, local_memory memory, uchar *mask)
{
    mask_load(job, &job->mask, mine, memory, mask);
    uint bits[(IN_ITEMS + 31) / 32] = {0};
    UNROLLED
    for (uint i = 0; i < IN_ITEMS; i++)
        if (mask[i])
            bits[i / 32] |= 1U << i % 32;
    UNROLLED
    for (uint i = 0; i < IN_ITEMS; i++) {
        if (i % 32 == 0)
            asm volatile("" : "+r"(bits[i / 32]));
        mask[i] = (bits[i / 32] & 1U << i % 32) != 0;
    }
}
#endif

#if GIVES_STATISTICS
INLINE void store_statistics(const job_t *job, const slice *mine, local_memory memory, word *wire, const KEY *loaded,
                             uchar *mask, uint length)
{
#if HAS_MASK && !LOADS_MASK_FIRST
    mask_load(job, &job->mask, mine, memory, mask);
#endif
    code_flags lack[IN_ITEMS];
    UNROLLED
    for (uint i = 0; i < IN_ITEMS && MAY_LACK_KEYS; i++)
        lack[i] = (HAS_MASK && mask[i] != 0) | is_nodata(job, loaded[i]);
#if OPERATION == OPERATION_MEDIAN
    RESULT medians[ARRAYS];
#endif
    UNROLLED
    for (uint i = 0; i < ARRAYS; i++) {
        const array of = i == 0 ? mine->of : find_array(job, mine->of.number + i);
        key_counts found;
        leave_out_keys(&found, job, wire + i * WIRES, lack + i * WIRES, length);
        if (of.present)
            store_count(job, of, (uint)found.counted);
#if OPERATION == OPERATION_MEDIAN
        medians[i] = median_of_wires(job, wire + i * WIRES, found.numbers);
#else
        store_quantiles(job, of, wire + i * WIRES, found.numbers);
#endif
    }
#if OPERATION == OPERATION_MEDIAN
    keys_out_store(job, &job->keys_out, mine, memory, medians);
#endif
}
#endif

INLINE void sort_slices(const job_t *job, const slice *mine, local_memory memory)
{
#if GIVES_STATISTICS
    uchar mask[IN_ITEMS];
#endif
#if LOADS_MASK_FIRST
    load_mask_as_bits(job, mine, memory, mask);
#endif
    KEY loaded[IN_ITEMS];
    local const uchar *const row = keys_load(job, &job->keys, mine, memory, loaded);

    const bool padded = !EXACT && KEYS_ACCESS != ACCESS_PACKED;
    const uint held = columns_before(mine->of.length, mine->start, WIRES);
    word wire[IN_ITEMS];
    UNROLLED
    for (uint i = 0; i < IN_ITEMS; i++)
        make_word(&wire[i], padded && i >= held ? PADDING : encode(loaded[i]), mine->start + i);

#if GIVES_STATISTICS
    store_statistics(job, mine, memory, wire, loaded, mask, EXACT ? WIRES : held);
#elif FINDS_MIDDLE
    UNROLLED
    for (uint i = 0; i < ARRAYS; i++)
        store_middle(job, i == 0 ? mine->of : find_array(job, mine->of.number + i), wire + i * WIRES, i * WIRES);
#else
    UNROLLED
    for (uint i = 0; i < ARRAYS; i++)
        network(wire + i * WIRES);
    store_ranks(job, mine, memory, wire, row);
#endif
}
