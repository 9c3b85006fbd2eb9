/* The functions that load and store the job's keys, mask and indices, on a CPU. Values never enter a vector:
 * sort.cl gathers them one by one.
 *
 * OpenCL C has no templates, so load.cl and store.cl are included once for each view, with these macros:
 *   ITEM, ITEM_SIZE  the type of its elements, and their bytes
 *   ACCESS           its ACCESS_ choice
 *   COLUMNS          the vectors that are moved
 * They undefine the last two, and the name of the function. */
#pragma once

#include "clsrc/common/result.cl"

#define ITEM KEY
#define ITEM_SIZE KEY_SIZE

#define ACCESS KEYS_ACCESS
#define COLUMNS WIRES
#define LOAD keys_load
#include "clsrc/sort/cpu/short/load.cl"

#if OUTPUT == OUTPUT_STATISTICS
#undef ITEM
#undef ITEM_SIZE
#define ITEM RESULT
#define ITEM_SIZE RESULT_SIZE
#endif

#define ACCESS KEYS_OUT_ACCESS
#if OUTPUT == OUTPUT_STATISTICS
#define COLUMNS 1
#else
#define COLUMNS RANKS
#endif
#define STORE keys_out_store
#include "clsrc/sort/cpu/short/store.cl"

#undef ITEM
#undef ITEM_SIZE

#define ITEM uchar
#define ITEM_SIZE 1

#define ACCESS MASK_ACCESS
#define COLUMNS WIRES
#define LOAD mask_load
#include "clsrc/sort/cpu/short/load.cl"

#undef ITEM
#undef ITEM_SIZE

#define ITEM OUT_INDEX
#define ITEM_SIZE OUT_INDEX_SIZE

#define ACCESS INDICES_OUT_ACCESS
#define COLUMNS RANKS
#define STORE indices_out_store
#include "clsrc/sort/cpu/short/store.cl"

#undef ITEM
#undef ITEM_SIZE
