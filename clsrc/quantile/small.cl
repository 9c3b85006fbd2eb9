/* For a general variant: the medians or quantiles of a batch's smallest groups, one in each lane. A selection would
 * spend far longer on each than its few keys need. Those that are done here get bad offsets, so that it skips them. */
#pragma once

#include "clsrc/common/statistic.cl"
#include "clsrc/quantile/pieces.cl"

#if IS_GENERAL
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

typedef IN_LANES(CODE) lane_codes;

/* Sorts the first `present` keys of each lane, which is at most `longest`, and returns how many are not NaN. */
INLINE codes sort_lanes(lane_codes *wire, uint longest, codes present)
{
    codes numbers = 0;
    ROLLED
    for (uint i = 0; i < longest; i++) {
        codes next = present > (CODE)i ? encode(AS(KEY, wire[i].all)) : (codes)PADDING;
        numbers += next <= LAST_NUMBER ? (codes)1 : (codes)0;
        ROLLED
        for (uint j = i; j > 0; j--) {
            wire[j].all = max(wire[j - 1].all, next);
            next = min(wire[j - 1].all, next);
        }
        wire[0].all = next;
    }
    return HAS_NANS ? numbers : present;
}

INLINE results statistics_of_lanes(const job_t *job, uint j, const lane_codes *wire, const lane_codes *numbers)
{
    lane_codes lower, upper;
    IN_LANES(uint) parts[4] = {0};
    FOR_LANES(lane) {
        const uint among = max((uint)numbers->lane[lane], 1U);
        const quantile_point at = GIVES_MEDIAN(job) ? point_of_statistic(job, j, among) : *tabled_point(job, j, among);
        lower.lane[lane] = wire[at.lower].lane[lane];
        upper.lane[lane] = wire[at.upper].lane[lane];
        UNROLLED
        for (uint i = 0; i < 4; i++)
            parts[i].lane[lane] = at.weight[i];
    }
#if !IS_FLOAT && CONVERTED_SIZE == 8
    typedef double doubles __attribute__((ext_vector_type(LANES)));
    if (GIVES_MEDIAN(job))
        return AS(long,
                  (__builtin_convertvector(lower.all, doubles) + __builtin_convertvector(upper.all, doubles)) * 0.5);
#endif
    const weights weight = {{parts[0].all, parts[1].all, parts[2].all, parts[3].all}};
    return statistic_between(job, lower.all, upper.all, &weight);
}

INLINE void finish_small_groups(const job_t *job)
{
    lane_codes wire[SMALL_GROUP] = {0};
    uint unpolled = 0;
    FOR_OWN_ITEMS(tile, divide_up(job->count, LANES)) {
        if (stops_before(&unpolled, LANES * SMALL_GROUP))
            return;
        array of[LANES];
        lane_codes present, numbers;
        uint longest = 0;
        ROLLED
        FOR_LANES(lane) {
            const array found = find_array(job, tile * LANES + lane);
            of[lane] = found.length <= SMALL_GROUP ? found : without_keys(found);
            global const KEY *const first = ITEMS_OF(KEY, &job->keys) + of[lane].begin;
            uint count = 0;
            ROLLED
            for (uint i = 0; i < of[lane].length; i++) {
                wire[count].lane[lane] = first[i];
                count += !is_absent(job, of[lane], i, first[i]);
            }
            present.lane[lane] = (CODE)count;
            longest = max(longest, count);
        }
        numbers.all = sort_lanes(wire, longest, present.all);
        const codes has_any = SKIPS_NANS(job) ? numbers.all : numbers.all == present.all ? numbers.all : (codes)0;

        ROLLED
        for (uint j = 0; j < max(job->k, 1U); j++) {
            IN_LANES(RESULT) found = {if_any_numbers(job, has_any, statistics_of_lanes(job, j, wire, &numbers))};
            ROLLED
            FOR_LANES(lane) {
                if (!of[lane].present)
                    continue;
                store_result(job, of[lane], j, found.lane[lane]);
                if (j == 0) {
                    store_count(job, of[lane], (uint)(SKIPS_NANS(job) ? numbers.lane[lane] : present.lane[lane]));
                    ((global offset_t *)job->begins)[of[lane].number] = (offset_t)-1;
                }
            }
        }
    }
}
#endif
