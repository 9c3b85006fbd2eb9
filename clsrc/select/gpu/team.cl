/* Teams: the TEAM work-items that share an array, and what they work out together.
 *
 * Barriers span the work-group, so all of its teams call each function here at the same time, also those that have
 * nothing to do. Each function ends by reading local memory, so a barrier must come between two calls of it. */
#pragma once

#include "clsrc/select/gpu/ucode.cl"

#define TEAMS (GROUP / TEAM)
#define MEMBER (TEAMS == 1 ? opaque(ITEM_ID) : TEAMS_ALTERNATE ? opaque(ITEM_ID) / TEAMS : opaque(ITEM_ID) % TEAM)
#define TEAM_ID (TEAMS == 1 ? 0 : TEAMS_ALTERNATE ? ITEM_ID % TEAMS : ITEM_ID / TEAM)

/* An array in local memory that may also be reached four entries at a time, with a barrier between the two ways.
 * Members that each read several neighbouring entries one at a time would queue for the same banks. */
#define IN_FOURS __attribute__((aligned(16)))

INLINE local uint4 *fours_of(local uint *entries)
{
    return (local uint4 *)entries;
}

INLINE uint sum_of_four(uint4 terms)
{
    return terms.s0 + terms.s1 + terms.s2 + terms.s3;
}

/* The sum of the terms before each. */
INLINE uint4 sums_before_four(uint4 terms)
{
    return MAKE(uint4)(0, terms.s0, terms.s0 + terms.s1, terms.s0 + terms.s1 + terms.s2);
}

/* Runs the next statement for this member's share of the numbers [first, end), which is seldom more than one. */
#define FOR_OWN(i, first, end)                                                                                         \
    ROLLED                                                                                                             \
    for (uint i = (first) + MEMBER; i < (end); i += TEAM)

/* A team works in subgroups, whose results all of its members then read. In NVIDIA's warps, a subgroup needs no memory.
 */
#define USES_WARPS (PTX_CAPABILITY && !TEAMS_ALTERNATE && GROUP >= 32)
#if USES_WARPS
#define SUBGROUPS (TEAM <= 32 ? 1 : TEAM / 32)
#else
#define SUBGROUPS (TEAM <= 16 ? TEAM : TEAM <= 64 ? 8 : 16)
#endif
#define SUBGROUP (TEAM / SUBGROUPS)

typedef struct {
    uint terms[TEAM] IN_FOURS;
    uint subgroups[SUBGROUPS] IN_FOURS;
} sum_memory;

/* The sum of the terms before this member's in its subgroup. It leaves each subgroup's sum in `subgroups`. */
INLINE uint sum_before_in_subgroup(uint term, local sum_memory *memory)
{
#if USES_WARPS || SUBGROUP == 1
    uint sum = term;
#if USES_WARPS
    UNROLLED
    for (uint distance = 1; distance < SUBGROUP; distance *= 2)
        asm volatile("{.reg .pred p; .reg .u32 t; shfl.sync.up.b32 t|p, %0, %1, %2, -1; @p add.u32 %0, %0, t;}"
                     : "+r"(sum)
                     : "r"(distance), "n"((32 - SUBGROUP) << 8));
#endif
    if (MEMBER % SUBGROUP == SUBGROUP - 1)
        memory->subgroups[MEMBER / SUBGROUP] = sum;
    SYNC();
    return sum - term;
#else
    memory->terms[MEMBER] = term;
    SYNC();
    if (MEMBER < SUBGROUPS) {
        local uint4 *const subgroup = fours_of(memory->terms) + MEMBER * (SUBGROUP / 4);
        uint sum = 0;
        UNROLLED
        for (uint i = 0; i < SUBGROUP / 4; i++) {
            const uint4 terms = subgroup[i];
            subgroup[i] = MAKE(uint4)(sum) + sums_before_four(terms);
            sum += sum_of_four(terms);
        }
        memory->subgroups[MEMBER] = sum;
    }
    SYNC();
    return memory->terms[MEMBER];
#endif
}

/* The sum of the terms of the members before this one. `total` gets that of all. */
INLINE uint sum_before(uint term, local sum_memory *memory, uint *total)
{
    uint before = sum_before_in_subgroup(term, memory);
    const uint own_subgroup = MEMBER / SUBGROUP;
#if PTX_CAPABILITY >= 8 && USES_WARPS && SUBGROUPS == 32
    uint all = memory->subgroups[MEMBER % 32], earlier = MEMBER % 32 < own_subgroup ? all : 0;
    asm volatile("redux.sync.add.u32 %0, %0, -1; redux.sync.add.u32 %1, %1, -1;" : "+r"(all), "+r"(earlier));
    *total = all;
    return before + earlier;
#else
    *total = 0;
    UNROLLED
    for (uint i = 0; i < SUBGROUPS; i++) {
        const uint subgroup = memory->subgroups[i];
        before += i < own_subgroup ? subgroup : 0;
        *total += subgroup;
    }
    return before;
#endif
}

typedef struct {
    ucode first[TEAM] IN_FOURS;
    ucode second[TEAM] IN_FOURS;
} least_memory;

#if USES_WARPS
/* The number of the member whose own differs from this one's by the bit `distance`. */
INLINE uint exchange(uint number, uint distance)
{
    asm volatile("shfl.sync.bfly.b32 %0, %0, %1, 31, -1;" : "+r"(number) : "r"(distance));
    return number;
}

INLINE ucode least_in_subgroup(ucode of)
{
#if PTX_CAPABILITY >= 8 && SUBGROUP == 32 && CODE_SIZE == 4
    asm volatile("redux.sync.min.u32 %0, %0, -1;" : "+r"(of));
#else
    UNROLLED
    for (uint distance = 1; distance < SUBGROUP; distance *= 2) {
        const uint high = CODE_SIZE == 8 ? exchange((uint)((ulong)of >> 32), distance) : 0;
        of = min(of, (ucode)upsample(high, exchange((uint)of, distance)));
    }
#endif
    return of;
}
#endif

/* Replaces each of the two with the least that any member has. */
INLINE void take_least(ucode *first, ucode *second, local least_memory *memory)
{
#if USES_WARPS
    *first = least_in_subgroup(*first);
    *second = least_in_subgroup(*second);
    if (SUBGROUPS > 1 && MEMBER % SUBGROUP == 0) {
        memory->first[MEMBER / SUBGROUP] = *first;
        memory->second[MEMBER / SUBGROUP] = *second;
    }
#else
    local ucode *const own_first = memory->first + MEMBER, *const own_second = memory->second + MEMBER;
    *own_first = *first;
    *own_second = *second;
#if SUBGROUP > 1
    SYNC();
    if (MEMBER < SUBGROUPS) {
        UNROLLED
        for (uint i = 1; i < SUBGROUP; i++) {
            *first = min(*first, own_first[i * SUBGROUPS]);
            *second = min(*second, own_second[i * SUBGROUPS]);
        }
        *own_first = *first;
        *own_second = *second;
    }
#endif
#endif
    SYNC();
    UNROLLED
    for (uint i = 0; i < SUBGROUPS && SUBGROUPS > 1; i++) {
        *first = min(*first, memory->first[i]);
        *second = min(*second, memory->second[i]);
    }
}

typedef struct {
    uint of_team[TEAMS] IN_FOURS;
} vote_memory;

/* The bits that any team of the work-group has set. All members of a team give the same. This one ends with a barrier.
 */
INLINE uint vote(uint bits, local vote_memory *memory)
{
#if TEAMS > 1
    if (MEMBER == 0)
        memory->of_team[TEAM_ID] = bits;
    SYNC();
    UNROLLED
    for (uint team = 0; team < TEAMS; team++)
        bits |= memory->of_team[team];
#endif
    SYNC();
    return bits;
}
