/* What all the kernels for ranks use. An average rank may end in a half, so they hold every rank doubled. */
#pragma once

#include "clsrc/common/absent.cl"
#include "clsrc/common/stop.cl"
#include "clsrc/ranking/parameters.h"

/* The doubled rank of a run of ties, or for TIES_ORDINAL of its first key. `below` counts the keys that are less,
 * `through` those and the run's own, and `runs_below` the lesser values. */
INLINE uint twice_the_run(uint ties, uint below, uint through, uint runs_below)
{
    if (ties == TIES_AVERAGE)
        return below + 1 + through;
    return 2 * (ties == TIES_MAX ? through : 1 + (ties == TIES_DENSE ? runs_below : below));
}

#if HAS_INT64
#define DOUBLE_NAN ((ulong)0x7FF8 << 48)

/* The bits of the double that is half of a positive integer. Not every device has doubles. */
INLINE ulong half_as_double(uint twice)
{
    const uint power = 31 - clz(twice);
    return ((ulong)twice << (52 - power)) + ((ulong)(1021 + power) << 52);
}
#endif

/* `twice` is 0 for a key that has no rank. */
INLINE void store_rank(global uchar *ranks, index_t at, uint ranks_as, uint twice)
{
    if (ranks_as == RANKS_AS_U32)
        ((global uint *)ranks)[at] = twice / 2;
    else if (ranks_as == RANKS_AS_F32)
        ((global uint *)ranks)[at] = twice ? as_uint(0.5f * (float)twice) : 0x7FC00000u;
#if HAS_INT64
    else if (ranks_as == RANKS_AS_I64)
        ((global ulong *)ranks)[at] = twice / 2;
    else
        ((global ulong *)ranks)[at] = twice ? half_as_double(twice) : DOUBLE_NAN;
#endif
}

/* Runs a statement in which `known_as` is this RANKS_AS_ choice. On a CPU, where a choice for each key would show,
 * NumPy's two types get code of their own. */
#define WITH_RANKS_AS(choice, statement)                                                                               \
    do {                                                                                                               \
        if (TARGET == TARGET_CPU && HAS_INT64 && (choice) == RANKS_AS_F64) {                                           \
            const uint known_as = RANKS_AS_F64;                                                                        \
            statement;                                                                                                 \
        } else if (TARGET == TARGET_CPU && HAS_INT64 && (choice) == RANKS_AS_I64) {                                    \
            const uint known_as = RANKS_AS_I64;                                                                        \
            statement;                                                                                                 \
        } else {                                                                                                       \
            const uint known_as = (uint)(choice);                                                                      \
            statement;                                                                                                 \
        }                                                                                                              \
    } while (0)
