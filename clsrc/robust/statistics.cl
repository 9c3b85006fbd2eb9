/* The robust statistics, each written once for any family of kernels that can supply a sorted row: see row.cl. */
#pragma once

#include "clsrc/robust/biweight.cl"
#include "clsrc/robust/clip.cl"
#include "clsrc/robust/trimmed_mean.cl"

/* `count` keys of the row are present, and it is `spoilt` if one of them spoils it. `center` is the row's element of
 * the job's centers, if it has those. */
#if FINDS_MODE
typedef int double_bits;

INLINE outcome describe_row(const robust_job *job, sorted_row *row, ranks count, ranks spoilt, double_bits center)
{
    const equal_run longest = longest_run(row, count);
    const numbers none = number_of(job, (keys)(KEY)(FRACTION_BITS_IN(job)       ? KEY_NAN(job)
                                                    : USES_NODATA(&job->common) ? job->common.nodata
                                                                                : 0));
    const outcome found = {count > 0 ? longest.length : (ranks)0,
                           key_of_signed_code(job, count > 0 ? longest.number : none)};
    return found;
}
#else
INLINE outcome describe_row(const robust_job *job, sorted_row *row, ranks count, ranks spoilt, double_bits center)
{
    outcome found;
    found.count = count;
    if (CLIPS(job)) {
        clip_row(job, row, count, &found);
        return found;
    }
    const scaled result = OPERATION_IN(job) == OPERATION_MAD        ? scaled_mad(job, row, count)
                          : OPERATION_IN(job) == OPERATION_BIWEIGHT ? biweight_location(job, row, count, center)
                                                                    : trimmed_mean(job, row, count);
    found.results[0] = nan_unless((count > 0) & !spoilt, result);
    return found;
}
#endif
