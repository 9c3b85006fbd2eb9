/* The medians of a stack of a few frames with absent keys, on the built-in device. Each tile is so little work that a
 * run of tiles, which follow each other in every view, gets loops with no other decisions. */
#pragma once

#include "clsrc/sort/cpu/short/sort.cl"

#define HAS_RUNS (IS_GENERAL && OPERATION == OPERATION_MEDIAN)
#if HAS_RUNS
#define RUN_TILES 32

/* There are two loops, since one would be too long a chain for a CPU to overlap its turns. The caller gives `masks` as
 * a constant. Without a mask, the job has `nodata`. */
INLINE void take_medians_of_run(const job_t *job, index_t first, uint tiles, bool masks)
{
    const index_t key_at = origin(job, &job->keys, first), mask_at = origin(job, &job->mask, first);
    codes lower[RUN_TILES], upper[RUN_TILES], present[RUN_TILES], numbers[RUN_TILES];
    ROLLED
    for (index_t turn = 0; turn < tiles; turn++) {
        word wire[WIRES];
        code_flags lack[WIRES];
        UNROLLED
        for (uint i = 0; i < WIRES; i++) {
            const keys key = column_of_keys(job, key_at + i * job->keys.element_stride + turn * LANES);
            wire[i].code = encode(key);
            lack[i] = in_whole_lanes(masks ? column_of_mask(job, mask_at + i * job->mask.element_stride + turn * LANES)
                                           : are_nodata(job, key));
        }
        fill_wires(wire, lack, (codes)WIRES, &present[turn], &numbers[turn]);
        network(wire);
        lower[turn] = wire[WIRES / 2 - 1].code;
        upper[turn] = wire[WIRES / 2].code;
    }

    const index_t out_at = origin(job, &job->keys_out, first), count_at = origin(job, &job->counts_out, first);
    ROLLED
    for (index_t turn = 0; turn < tiles; turn++) {
        key_counts found;
        count_keys(&found, job, present[turn], numbers[turn]);
        if (WRITES_COUNTS(job))
            store_adjacent_counts(job, count_at + turn * LANES, CONVERT(int, found.counted));
        codes low = lower[turn], high = upper[turn];
        find_middle(&low, &high, numbers[turn], WIRES);
#define ITEM RESULT
        FETCH_AHEAD(&VECTOR_AT(LANES, &job->keys_out, out_at + turn * LANES), RANGE_AHEAD);
        VECTOR_AT(LANES, &job->keys_out, out_at + turn * LANES) =
            if_any_numbers(job, found.numbers, median_between(low, high));
#undef ITEM
    }
}

/* Takes as many of the `tiles` from array `first` on as make a run, and returns how many that is. */
INLINE uint take_run(const job_t *job, index_t first, index_t tiles)
{
    const bool are_adjacent = job->keys.array_stride == 1 && job->keys_out.array_stride == 1 &&
                              (!WRITES_COUNTS(job) || has_adjacent_counts(job));
    if (!are_adjacent || (MASKS_KEYS(job) && (job->mask.array_stride != 1 || USES_NODATA(job))))
        return 0;
    const index_t in_group = (job->group_size - first % job->group_size) / LANES;
    const uint taken = (uint)min(min(tiles, in_group), (index_t)RUN_TILES);
    if (MASKS_KEYS(job))
        take_medians_of_run(job, first, taken, true);
    else
        take_medians_of_run(job, first, taken, false);
    return taken;
}
#endif
