/* A median or quantiles, as RANKS ranks that are wanted together: the lower and the upper one of each in turn. */
#pragma once

#include "clsrc/common/statistic.cl"
#include "clsrc/select/gpu/ucode.cl"

#if GIVES_STATISTICS
/* Rank `i` of those for the statistics from `first` on, given how many keys count. Spare ones repeat the last. */
INLINE uint rank_for_statistics(const job_t *job, uint first, uint i, uint numbers)
{
    const quantile_point at = point_of_statistic(job, min(first + i / 2, count_statistics(job) - 1), max(numbers, 1U));
    return i % 2 ? at.upper : at.lower;
}

/* Stores statistic `j`, given where the codes of its ranks are. With no `numbers`, those are not read. */
INLINE void store_found(const job_t *job, array of, uint j, uint numbers, local const ucode *lower,
                        local const ucode *upper)
{
    if (numbers > 0) {
        const quantile_point at = point_of_statistic(job, j, numbers);
        store_statistic(job, of, j, &at, code_of(*lower), code_of(*upper));
    } else if (of.present) {
        store_no_statistic(job, of, j);
    }
}
#endif
