/* Copies the keys that a select wants of a long array to scratch memory, given those at its first and last rank.
 * They keep their input order, so that a stable sort of the copy finishes the job. */
#pragma once

#include "clsrc/select/gpu/digits.cl"

/* The neighbouring keys that a member reads at a time. A team's are fewer than 2^16, so two counts share a sum. */
#define CHOOSING_KEYS 8

/* The wanted keys are those between `low` and `high`, and some that tie with either. */
typedef struct {
    ucode low, high;
    uint skipped_low_ties, taken_high_ties;
    uint count;
} choice;

INLINE choice choice_of(const job_t *job, local const search *it)
{
    const choice made = {it->prefixes[0], it->prefixes[1], it->rests[0], it->rests[1] + 1,
                         min(sub_sat(it->numbers, job->rank), job->k)};
    return made;
}

/* Keys are counted in three kinds: those that tie with `low`, those between, and those that tie only with `high`. */
INLINE uint4 kind_of(ucode key, const choice *wanted)
{
    const uint is_low = key == wanted->low, is_high = key == wanted->high && !is_low;
    return MAKE(uint4)(is_low, (uint)(key > wanted->low && key < wanted->high), is_high, 0);
}

/* How many are wanted of the array's first keys, given how many of each kind they include. */
INLINE uint wanted_among(uint4 kinds, const choice *wanted)
{
    return min(sub_sat(kinds.s0, wanted->skipped_low_ties) + kinds.s1 + min(kinds.s2, wanted->taken_high_ties),
               wanted->count);
}

INLINE uint4 sum_of_kinds(uint4 own, local sum_memory *sums)
{
    uint4 totals = MAKE(uint4)(0);
    ROLLED
    for (uint kind = 0; kind < 3; kind++) {
        uint total;
        sum_before(own.s0, sums, &total);
        SYNC();
        own = MAKE(uint4)(own.s1, own.s2, own.s3, own.s0);
        totals = MAKE(uint4)(totals.s1, totals.s2, total, 0);
    }
    return totals;
}

INLINE uint4 count_kinds(const source *from, uint start, uint end, const survivors *kept, const choice *wanted)
{
    uint4 own = MAKE(uint4)(0);
    for (uint i = MEMBER; i + 1 < kept->count_plus_1; i += TEAM)
        own += kind_of(kept->codes[i], wanted);
    for (uint next = start; next < end && kept->count_plus_1 == 0; next += TILE_KEYS) {
        tile keys;
        load_tile(&keys, from, next, end);
        FOR_EACH_ITEM(&keys, i)
            own += kind_of(keys.items[i], wanted);
    }
    return own;
}

/* Copies the wanted keys at the positions [start, end), from their survivors if there are any. `kinds` are those of all
 * keys before, and the copies end at the entry `last`. */
INLINE void copy_wanted(const source *from, uint start, uint end, const survivors *kept, const choice *wanted,
                        uint4 kinds, uint last, global KEY *codes, global uint *positions, local sum_memory *sums)
{
    const bool has_survivors = kept->count_plus_1 > 0;
    end = has_survivors ? kept->count_plus_1 - 1 : end;
    for (uint next = has_survivors ? 0 : start; next < end && wanted_among(kinds, wanted) < last;
         next += TEAM * CHOOSING_KEYS) {
        const uint first = next + MEMBER * CHOOSING_KEYS;
        ucode keys[CHOOSING_KEYS];
        uint places[CHOOSING_KEYS];
        uint4 own = MAKE(uint4)(0);
        if (has_survivors) {
            UNROLLED
            for (uint i = 0; i < CHOOSING_KEYS; i++) {
                keys[i] = kept->codes[min(first + i, end - 1)];
                places[i] = kept->positions[min(first + i, end - 1)];
            }
        } else {
            UNROLLED
            for (uint i = 0; i < CHOOSING_KEYS; i++) {
                keys[i] = ucode_at(from, min(first + i, end - 1));
                places[i] = first + i;
            }
        }
        UNROLLED
        for (uint i = 0; i < CHOOSING_KEYS; i++)
            own += first + i < end ? kind_of(keys[i], wanted) : MAKE(uint4)(0);

        uint all_ties, all_between;
        const uint ties = sum_before(own.s0 | own.s2 << 16, sums, &all_ties);
        SYNC();
        const uint between = sum_before(own.s1, sums, &all_between);
        SYNC();
        uint4 before = kinds + MAKE(uint4)(ties & 0xFFFF, between, ties >> 16, 0);
        kinds += MAKE(uint4)(all_ties & 0xFFFF, all_between, all_ties >> 16, 0);

        uint entry = wanted_among(before, wanted);
        const uint end_entry = wanted_among(before + own, wanted);
        UNROLLED
        for (uint i = 0; i < CHOOSING_KEYS; i++) {
            if (entry == end_entry)
                break;
            before += kind_of(keys[i], wanted);
            if (wanted_among(before, wanted) > entry) {
                codes[entry] = (KEY)keys[i];
                if (STABLE)
                    positions[entry] = places[i];
                entry++;
            }
        }
    }
}
