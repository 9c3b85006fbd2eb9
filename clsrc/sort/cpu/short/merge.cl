/* Sorts a tile of arrays of up to CAPACITY keys: slices of WIRES keys in registers, then bitonic merges of the slices
 * in local memory. */
#pragma once

#include "clsrc/sort/cpu/short/sort.cl"

typedef struct {
    local word_row *rows;
    local spare_item *spare;
} local_memory;

#define DECLARE_LOCAL_MEMORY(name)                                                                                     \
    LOCAL_ARRAY(word_row, row_memory, CAPACITY);                                                                       \
    LOCAL_ARRAY(spare_item, spare_memory, CAPACITY);                                                                   \
    STATIC_ASSERT(as_planned, (sizeof(word_row) + sizeof(spare_item)) * CAPACITY <=                                    \
                                  CPU_LOCAL_BYTES(CAPACITY, sizeof(word), PART_SIZE));                                 \
    const local_memory name = {row_memory, spare_memory}

INLINE void read_slice(word *wire, local const word_row *rows)
{
    UNROLLED
    for (uint i = 0; i < WIRES; i++)
        COPY_WORD(wire[i], rows[i].all);
}

INLINE void write_slice(local word_row *rows, const word *wire)
{
    UNROLLED
    for (uint i = 0; i < WIRES; i++)
        COPY_WORD(rows[i].all, wire[i]);
}

/* One layer of comparators between each slice and number `slice ^ mask`, wire to wire or `mirrored`. A slice past
 * the end would be all padding, so its comparators would change nothing. */
INLINE void compare_slices(local word_row *rows, uint slices, uint mask, bool mirrored)
{
    for (uint slice = 0; slice < slices; slice++) {
        const uint partner = slice ^ mask;
        if (partner < slice || partner >= slices)
            continue;
        local word_row *const lower = rows + slice * WIRES, *const upper = rows + partner * WIRES;
        UNROLLED
        for (uint i = 0; i < WIRES; i++) {
            const uint j = mirrored ? WIRES - 1 - i : i;
            word low, high;
            COPY_WORD(low, lower[i].all);
            COPY_WORD(high, upper[j].all);
            order(&low, &high);
            COPY_WORD(lower[i].all, low);
            COPY_WORD(upper[j].all, high);
        }
    }
}

INLINE void sort_tile(const job_t *job, const tile *of, local_memory memory)
{
    uint longest = 0;
    for (uint lane = 0; lane < LANES; lane++)
        longest = max(longest, array_in(job, of, lane).length);
    const uint slices = (longest + WIRES - 1) / WIRES;

    word wire[WIRES];
    for (uint start = 0; start < longest; start += WIRES) {
        load_words(job, of, start, wire);
        network(wire);
        write_slice(memory.rows + start, wire);
    }

    for (uint run = 1; run < slices; run *= 2) {
        compare_slices(memory.rows, slices, 2 * run - 1, true);
        for (uint distance = run / 2; distance > 0; distance /= 2)
            compare_slices(memory.rows, slices, distance, false);
        for (uint start = 0; start < longest; start += WIRES) {
            read_slice(wire, memory.rows + start);
            bitonic_network(wire);
            write_slice(memory.rows + start, wire);
        }
    }

#if OUTPUT == OUTPUT_STATISTICS
#define LANE_CODE(rank) memory.rows[rank].lane.code[lane]
    ROLLED
    for (uint lane = 0; lane < LANES; lane++) {
        const array one = array_in(job, of, lane);
        if (one.present)
            STORE_STATISTICS(job, one, LANE_CODE);
    }
#else
    const uint end = OUTPUT == OUTPUT_RANKS ? min(longest, job->rank + job->k) : longest;
    for (uint start = OUTPUT == OUTPUT_RANKS ? job->rank / WIRES * WIRES : 0; start < end; start += WIRES) {
        read_slice(wire, memory.rows + start);
        store_words(job, of, start, wire);
    }
    store_gathered(job, of, 0, longest, memory.rows, memory.spare);
#endif
}
