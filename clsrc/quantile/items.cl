/* For kernels whose work-items never cooperate, and which therefore serve both a GPU and a CPU. */
#pragma once

#include "clsrc/common/stop.cl"

/* Deals out the numbers below `total`: in turn on a GPU, so that accesses coalesce, and in runs on a CPU. */
#if TARGET == TARGET_GPU
#define FOR_OWN_ITEMS(item, total)                                                                                     \
    for (index_t item = (index_t)get_group_id(0) * GROUP + ITEM_ID, all_items = (total); item < all_items;             \
         item += (index_t)get_num_groups(0) * GROUP)
#else
#define FOR_OWN_ITEMS(item, total)                                                                                     \
    for (index_t item = share_of(total).from, all_items = share_of(total).to; item < all_items; item++)
#endif

#define IN_LANES(type)                                                                                                 \
    union {                                                                                                            \
        VECTOR(type) all;                                                                                              \
        type lane[LANES];                                                                                              \
    }
#define FOR_LANES(lane) for (uint lane = 0; lane < LANES; lane++)

#if HAS_INT64
typedef ulong any_bits;
#else
typedef uint any_bits;
#endif

/* Item number `at` of a buffer whose items have `size` bytes. */
INLINE any_bits read_bits(global const uchar *data, index_t at, uint size)
{
    return size == 4   ? ((global const uint *)data)[at]
           : size == 8 ? ((global const any_bits *)data)[at]
           : size == 2 ? ((global const ushort *)data)[at]
                       : data[at];
}
