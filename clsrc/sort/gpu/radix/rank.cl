/* The order of a tile's keys by one digit.
 *
 * Each warp has a counter for each digit, which holds the slot in the sorted tile for its next key with that digit. Its
 * work-items take slots together, one key each. Peers, whose keys have the same digit, take theirs in the order of
 * their lanes, which makes the sort stable. Without PTX, a warp is just 16 neighbouring work-items. */
#pragma once

#include "clsrc/sort/gpu/radix/parameters.h"
#include "clsrc/sort/gpu/running_total.cl"

#define WARP WARP_FOR(PTX_CAPABILITY)
#define WARPS (GROUP / WARP)
#define LANE (ITEM_ID % WARP)

STATIC_ASSERT(each_work_item_looks_after_one_digit, GROUP == DIGITS);

#if PTX_CAPABILITY
/* The sum of `term` over this work-item's digit and the lesser ones. A barrier must come between two calls. */
INLINE uint total_up_to_digit(uint term, local uint *sums)
{
    UNROLLED
    for (uint distance = 1; distance < WARP; distance *= 2)
        __asm__ volatile("{.reg .pred p; .reg .u32 t; shfl.sync.up.b32 t|p, %0, %1, 0, -1; @p add.u32 %0, %0, t;}"
                         : "+r"(term)
                         : "r"(distance));
    if (LANE == WARP - 1)
        sums[ITEM_ID / WARP] = term;
    SYNC();
    UNROLLED
    for (uint warp = 0; warp < DIGITS / WARP - 1; warp++)
        term += warp < ITEM_ID / WARP ? sums[warp] : 0;
    return term;
}

/* A bit for each lane whose digit agrees with this one in that `bit`. A multiplication complements the votes, because
 * it runs in a unit that is otherwise idle. */
INLINE uint alike_in(uint digit, uint bit)
{
    uint alike;
    __asm__ volatile("{.reg .pred p; .reg .u32 t; and.b32 t, %1, %2; setp.ne.u32 p, t, 0;"
                     "vote.sync.ballot.b32 %0, p, -1; @!p mad.lo.u32 %0, %0, %3, %3;}"
                     : "=&r"(alike)
                     : "r"(digit), "r"(bit), "r"(0 - OPAQUE_ONE));
    return alike;
}

/* A bit for each lane that has this digit. The compiler would not join the votes two at a time by itself. */
INLINE uint peers_of(uint digit)
{
    uint peers = UINT_MAX;
    UNROLLED
    for (uint bit = 1; bit < DIGITS; bit *= 4) {
        const uint low = alike_in(digit, bit), high = alike_in(digit, 2 * bit);
        __asm__("lop3.b32 %0, %0, %1, %2, 0x80;" : "+r"(peers) : "r"(low), "r"(high));
    }
    return peers;
}

#define SYNC_WARP() __asm__ volatile("bar.warp.sync -1;" ::: "memory")

INLINE uint take_slot(uint digit, local uint *counters)
{
    const uint peers = peers_of(digit);
    const uint slot = counters[digit] + popcount(peers & ((1U << LANE) - 1));
    SYNC_WARP();
    if (!(peers & ~1U << LANE))
        counters[digit] = slot + 1;
    SYNC_WARP();
    return slot;
}
#else
#define total_up_to_digit running_total

/* Peers meet in the upper half of their counter, where each adds its lane's bit. The last takes them all out again.
 * Sums commute, so the next keys' bits may arrive meanwhile. */
INLINE uint take_slot(uint digit, local uint *counters)
{
    atomic_add(counters + digit, 0x10000U << LANE);
    SYNC();
    const uint peers = counters[digit] >> 16, first = counters[digit] & 0xFFFF;
    SYNC();
    if (peers >> LANE == 1)
        atomic_add(counters + digit, popcount(peers) - (peers << 16));
    return first + popcount(peers & ((1U << LANE) - 1));
}
#endif
