/* A bitonic network for a work-group, over any number of items in memory. Every comparator puts the lesser item first,
 * so those that reach past the end can be left out. */
#pragma once

#include "clsrc/common/base.cl"

/* Runs `ORDER(low, high)`, for the indices of each comparator. It ends with a barrier, but begins with none. */
#define SORT_IN_MEMORY(count, ORDER)                                                                                   \
    for (uint run = 1, distance = 1; run<(count); distance = distance> 1 ? distance / 2 : (run *= 2)) {                \
        const uint partner = distance == run ? 2 * run - 1 : distance;                                                 \
        ROLLED                                                                                                         \
        for (uint comparator = ITEM_ID; comparator < ((count) + distance) / 2; comparator += GROUP) {                  \
            const uint low = 2 * comparator - (comparator & (distance - 1));                                           \
            if ((low ^ partner) < (count))                                                                             \
                ORDER(low, low ^ partner);                                                                             \
        }                                                                                                              \
        SYNC();                                                                                                        \
    }
