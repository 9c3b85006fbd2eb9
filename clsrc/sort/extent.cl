/* Which of a slice's wires hold keys of its array, and where in a view they come from and go to. */
#pragma once

#include "clsrc/common/rank.cl"
#include "clsrc/sort/layout.h"

/* Whether every array fills the network's wires. */
#define EXACT (EXACT_LENGTH > 0)

/* What the kernel stores of a sorted array. */
#define OUTPUT_ALL 0
#define OUTPUT_RANKS 1
#define OUTPUT_STATISTICS 2
#if OPERATION == OPERATION_SORT || OPERATION == OPERATION_REARRANGE
#define OUTPUT OUTPUT_ALL
#elif OPERATION == OPERATION_SELECT
#define OUTPUT OUTPUT_RANKS
#else
#define OUTPUT OUTPUT_STATISTICS
#endif

/* Whether a sorted word stands for a NaN that the job skips, so that its rank is missing. */
#define IS_SKIPPED(code) (OUTPUT == OUTPUT_RANKS && SKIP_NAN && (code) > LAST_NUMBER)

/* Of some neighbouring columns, those in [from, to) exist, and column i is at first + i * element_stride. */
typedef struct {
    index_t first;
    uint from, to;
} extent;

/* How many of the `columns` from `start` on come before `end`. */
INLINE uint columns_before(uint end, uint start, uint columns)
{
    return min(sub_sat(end, start), columns);
}

/* Where the `columns` keys or values from position `start` on are to be read. */
INLINE extent input_extent(const job_t *job, const view *in, array of, uint start, uint columns)
{
    const uint to = EXACT ? (of.present ? columns : 0) : columns_before(of.length, start, columns);
    const extent result = {input_origin(job, in, of) + start * in->element_stride, 0, to};
    return result;
}

/* Where the `columns` ranks from `start` on are to be written. */
INLINE extent output_extent(const job_t *job, const view *out, array of, uint start, uint columns)
{
    extent result = {output_origin(job, out, of), 0, of.present ? columns : 0};
    if (EXACT || OUTPUT == OUTPUT_STATISTICS)
        return result;
    const uint rank = OUTPUT == OUTPUT_RANKS ? job->rank : 0;
    const uint end = OUTPUT == OUTPUT_RANKS ? min(of.length, rank + job->k) : of.length;
    result.first += ((index_t)start - rank) * out->element_stride;
    result.from = FIRST_RANK > 0 ? 0 : columns_before(rank, start, columns);
    result.to = rank < end ? columns_before(end, start, columns) : 0;
    return result;
}
