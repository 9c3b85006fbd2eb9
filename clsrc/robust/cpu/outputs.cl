/* The outputs of a tile, and the centers that it is given. The includer has defined `sorted_row`. */
#pragma once

#include "clsrc/common/stop.cl"
#include "clsrc/robust/cpu/tile.cl"
#include "clsrc/robust/statistics.cl"

/* As `lengths` for a view that has a few items for each array: all of them, or none. */
typedef EACH_OF(RANK) presence;

INLINE presence presence_in(const tile *of)
{
    presence found = {(ranks)OUTCOME_PLACES};
    ROLLED
    for (uint lane = 0; lane < LANES && !of->is_regular; lane++)
        found.lane[lane] = of->arrays[lane].present ? OUTCOME_PLACES : 0;
    return found;
}

INLINE double_bits centers_of(const robust_job *job, const tile *of)
{
#if HAS_INT64 && !FINDS_MODE
    if (READS_CENTERS(job)) {
        const presence lanes = presence_in(of);
        places at;
        place_arrays(&at, &job->common, &job->centers, of, false);
        return read_longs(&at, 0, of->is_regular, lanes.lane);
    }
#endif
    return 0;
}

#if KEY_SIZE == 2
DEFINE_MOVES(shorts, short)
#endif

INLINE void store_outcomes(const robust_job *job, const tile *of, const outcome *found)
{
    const job_t *const common = &job->common;
    const presence lanes = presence_in(of);
    places at;
    place_arrays(&at, common, &common->keys_out, of, false);
#if FINDS_MODE
    write_keys(&at, 0, of->is_regular, lanes.lane, found->mode);
#else
    ROLLED
    for (uint place = 0, i = 0; STATISTICS_IN(job) >> place; place++) {
        if (!WANTS(job, place))
            continue;
        if (OUT_SIZE_IN(job) == 4)
            write_ints(&at, i, of->is_regular, lanes.lane, float_bits_of(found->results[place]));
#if HAS_INT64
        if (OUT_SIZE_IN(job) == 8)
            write_longs(&at, i, of->is_regular, lanes.lane, double_bits_of(found->results[place]));
#endif
#if KEY_SIZE == 2
        if (OUT_SIZE_IN(job) == 2)
            write_shorts(&at, i, of->is_regular, lanes.lane, short_bits_of(job, found->results[place]));
#endif
        i++;
    }
#endif
    if (!WRITES_COUNTS(common))
        return;
    place_arrays(&at, common, &common->counts_out, of, false);
#if HAS_INT64
    if (OUT_INDEX_SIZE_IN(common) == 8)
        write_longs(&at, 0, of->is_regular, lanes.lane, CONVERT(long, found->count));
    else
#endif
        write_ints(&at, 0, of->is_regular, lanes.lane, CONVERT(int, found->count));
}

#if !FINDS_MODE
INLINE void store_marks(const robust_job *job, const tile_keys *of, numbers least, numbers greatest)
{
    for (uint i = 0; i < of->longest && ((i + 1) % KEYS_BETWEEN_POLLS || !IS_STOPPING()); i++) {
        keys key;
        const ranks is_missing = read_key(job, of, i, false, &key),
                    is_kept = survives(job, key, least, greatest) & ~is_missing;
        const bool is_whole = i < of->shortest;
        if (WRITES_MASK(job))
            write_bytes(&of->marks, i, is_whole, of->lengths.lane, CONVERT(uchar, is_kept + 1));
        else if (FRACTION_BITS_IN(job))
            write_keys(&of->marks, i, is_whole, of->lengths.lane, key_or_nan(job, key, is_kept));
        else
            write_ints(&of->marks, i, is_whole, of->lengths.lane, float_or_nan(job, key, is_kept));
    }
}

INLINE void add_terms(sums *total, sums term, ranks counts)
{
    total->first += counts ? term.first : (reals)0;
    total->second += counts ? term.second : (reals)0;
}

/* Kahan's sum, whose error does not grow with the number of its terms. */
typedef struct {
    sums total, excess;
} long_sums;

INLINE void add_compensated(reals *total, reals *excess, reals term)
{
    const reals corrected = term - *excess, sum = *total + corrected;
    *excess = (sum - *total) - corrected;
    *total = sum;
}

INLINE void add_to_long_sums(long_sums *to, sums part)
{
    add_compensated(&to->total.first, &to->excess.first, part.first);
    add_compensated(&to->total.second, &to->excess.second, part.second);
}
#endif
