/* For both C and OpenCL C: the sort family's choices, and how its kernels lay out local memory. The planner sizes that
 * memory with the same macros that the kernels index it by. */
#pragma once

/* How a view is best reached. */
#define ACCESS_NONE 0    /* the job lacks it */
#define ACCESS_PACKED 1  /* full rows, back to back */
#define ACCESS_RAGGED 2  /* rows of any length, probably back to back */
#define ACCESS_ROWS 3    /* rows anywhere: neighbouring elements are closer than neighbouring arrays */
#define ACCESS_DIRECT 4  /* each work-item reaches its own elements, which suits arrays that are interleaved */
#define ACCESS_COLUMNS 5 /* an interleaved output whose arrays are all adjacent and full */
#define ACCESS_EITHER 6  /* in a general variant: as rows or direct, whichever the strides allow */

/* Space for a kernel's few local variables that have no macro here, and for padding between them all. */
#define LOOSE_LOCAL_BYTES 192

/* ---- On a GPU. The local tile has a row for each work-item, which holds `columns` items of `size` bytes. ---- */

#define HAS_DENSE_ROWS(access) ((access) == ACCESS_PACKED || (access) == ACCESS_ROWS)

/* The bytes that a work-item moves to or from its row at once; 0 for an item at a time. */
#define ROW_WIDTH(access, bytes)                                                                                       \
    (!HAS_DENSE_ROWS(access) ? 0 : (bytes) % 16 == 0 ? 16 : (bytes) % 8 == 0 ? 8 : (bytes) % 4 == 0 ? 4 : 0)

/* The bytes from one row to the next. Neighbouring work-items use different banks of local memory if their rows are an
 * odd number of accesses apart. Dense rows are padded only by whole vectors of 16 bytes, so that those stay whole.
 * Under ACCESS_COLUMNS the tile holds 16 columns at a time. */
#define ROW_PITCH(access, columns, size)                                                                               \
    (HAS_DENSE_ROWS(access)       ? (columns) * (size) + ((columns) * (size) % 32 == 0 ? 16 : 0)                       \
     : (access) == ACCESS_COLUMNS ? ((columns) < 16 ? (columns) : 16) * (size)                                         \
     : (size) < 4                 ? (((columns) * (size) + 3) / 4 | 1) * 4                                             \
                                  : ((columns) | 1) * (size))

/* The tile, and 8 bytes for each row that say where it lies in global memory. */
#define GPU_LOCAL_BYTES(tile_bytes, group) ((tile_bytes) + 8 * (group))

/* ---- A CPU's medium kernel: a vector of words for each rank, and a spare key or part. ---- */

#define CPU_LOCAL_BYTES(capacity, row_bytes, part_size)                                                                \
    ((capacity) * ((row_bytes) + ((part_size) > 4 ? (part_size) + 4 : 8)))
