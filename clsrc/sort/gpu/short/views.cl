/* The functions that load and store each of the job's views.
 *
 * OpenCL C has no templates, so load.cl and store.cl are included once for each view, with these macros:
 *   ITEM, ITEM_SIZE  the type of its elements, and their bytes
 *   COPY             assigns an ITEM
 *   ACCESS           its ACCESS_ choice
 *   COLUMNS          the items that one work-item moves
 * They undefine the last two, and the names of the functions. */
#pragma once

#include "clsrc/common/result.cl"

#define IN_ITEMS (ARRAYS * WIRES)
#define OUT_ITEMS (ARRAYS * RANKS)

/* ---- Keys ---- */

#define ITEM KEY
#define ITEM_SIZE KEY_SIZE
#define COPY COPY_SCALAR

#define ACCESS KEYS_ACCESS
#define COLUMNS IN_ITEMS
#define LOAD keys_load
#define FETCH keys_fetch
#include "clsrc/sort/gpu/short/load.cl"

#if OUTPUT == OUTPUT_STATISTICS
#undef ITEM
#undef ITEM_SIZE
#define ITEM RESULT
#define ITEM_SIZE RESULT_SIZE
#endif

#define ACCESS KEYS_OUT_ACCESS
#define COLUMNS OUT_ITEMS
#define STORE keys_out_store
#include "clsrc/sort/gpu/short/store.cl"

#undef ITEM
#undef ITEM_SIZE
#undef COPY

/* ---- The mask ---- */

#define ITEM uchar
#define ITEM_SIZE 1
#define COPY COPY_SCALAR

#define ACCESS MASK_ACCESS
#define COLUMNS IN_ITEMS
#define LOAD mask_load
#define FETCH mask_fetch
#include "clsrc/sort/gpu/short/load.cl"

#undef ITEM
#undef ITEM_SIZE
#undef COPY

/* ---- Values, a part of each ---- */

#define ITEM value_part
#define ITEM_SIZE PART_SIZE
#define COPY COPY_PART

#define ACCESS VALUES_ACCESS
#define COLUMNS IN_ITEMS
#define LOAD values_load
#define FETCH values_fetch
#include "clsrc/sort/gpu/short/load.cl"

#define ACCESS VALUES_OUT_ACCESS
#define COLUMNS OUT_ITEMS
#define STORE values_out_store
#include "clsrc/sort/gpu/short/store.cl"

#undef ITEM
#undef ITEM_SIZE
#undef COPY

/* ---- Indices ---- */

#define ITEM OUT_INDEX
#define ITEM_SIZE OUT_INDEX_SIZE
#define COPY COPY_SCALAR

#define ACCESS INDICES_OUT_ACCESS
#define COLUMNS OUT_ITEMS
#define STORE indices_out_store
#include "clsrc/sort/gpu/short/store.cl"

#undef ITEM
#undef ITEM_SIZE
#undef COPY
