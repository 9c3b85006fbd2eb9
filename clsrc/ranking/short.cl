/* Ranks of short arrays, which need no sort: a key's rank follows from how many of its array's keys are less. Each lane
 * of a CPU's vectors, or each work-item of a GPU, takes one array. */

#include "clsrc/ranking/common.cl"
#include "clsrc/sort/cpu/order.cl"

#define ONE_IF(condition) ((condition) ? (codes)1 : (codes)0)

/* All NaNs have one code, which is that of the key with every bit set. */
INLINE codes are_nans(const key_order *order, codes code)
{
    return are_floats(order) ? ONE_IF(code == code_of(order, (keys)(KEY)-1)) : (codes)0;
}

typedef union {
    keys all;
    KEY lane[LANES];
} key_lanes;

typedef union {
    codes all;
    CODE lane[LANES];
} code_lanes;

/* The arrays of the lanes, and where their elements are. */
typedef struct {
    array of[LANES];
    index_t keys[LANES], ranks[LANES];
    uint shortest, longest;
} neighbours;

INLINE void find_neighbours(neighbours *found, const job_t *job, index_t first)
{
    found->shortest = MOST_COMPARED;
    found->longest = 0;
    ROLLED
    for (uint lane = 0; lane < LANES; lane++) {
        const array of = find_array(job, first + lane);
        count_if_skipped(job, of);
        found->of[lane] = of;
        found->keys[lane] = input_origin(job, &job->keys, of);
        found->ranks[lane] = output_origin(job, &job->keys_out, of);
        found->shortest = min(found->shortest, of.length);
        found->longest = max(found->longest, of.length);
    }
}

/* The codes at one position. `is_missing` is not 0 in the lanes whose key is absent, or that have none. */
INLINE codes load_codes(const job_t *job, const key_order *order, const neighbours *arrays, uint position,
                        codes *is_missing)
{
    global const KEY *const data = ITEMS_OF(KEY, &job->keys);
    const index_t shift = position * job->keys.element_stride;
    key_lanes key;
    code_lanes missing = {(codes)0};
    if (position < arrays->shortest && !HAS_ABSENT_KEYS(job)) {
        UNROLLED
        for (uint lane = 0; lane < LANES; lane++)
            key.lane[lane] = data[(index_t)(arrays->keys[lane] + shift)];
        *is_missing = (codes)0;
        return code_of(order, key.all);
    }
    ROLLED
    for (uint lane = 0; lane < LANES; lane++) {
        const bool is_inside = position < arrays->of[lane].length;
        key.lane[lane] = is_inside ? data[(index_t)(arrays->keys[lane] + shift)] : (KEY)0;
        missing.lane[lane] = !is_inside || is_absent(job, arrays->of[lane], position, key.lane[lane]);
    }
    *is_missing = missing.all;
    return code_of(order, key.all);
}

/* The codes that each key is compared with. Where a key has no rank, its rival is PADDING, which is less than none. */
#define RIVAL(position) rivals[(position)*GROUP]

INLINE codes count_less(local const codes *rivals, uint from, uint to, codes code)
{
    codes count = 0;
    for (uint i = from; i < to; i++)
        count += ONE_IF(RIVAL(i) < code);
    return count;
}

INLINE codes count_greater(local const codes *rivals, uint to, codes code)
{
    codes count = 0;
    for (uint i = 0; i < to; i++)
        count += ONE_IF(RIVAL(i) > code);
    return count;
}

/* For dense ranks, only the first of the keys that tie stays a rival. */
INLINE void drop_repeats(local codes *rivals, uint length)
{
    ROLLED
    for (uint position = length; position-- > 1;) {
        const codes code = RIVAL(position);
        codes repeats = 0;
        for (uint i = 0; i < position; i++)
            repeats += ONE_IF(RIVAL(i) == code);
        RIVAL(position) = repeats > (CODE)0 ? (codes)PADDING : code;
    }
}

/* `counted` is how many keys of the array have ranks, and `earlier` how many of those stand before this one. Both bound
 * a count that takes in the rivals of the other keys, as it does if this key's code is PADDING too. */
INLINE codes twice_the_rank(local const codes *rivals, uint length, uint ties, uint position, codes code, codes counted,
                            codes earlier)
{
    if (ties == TIES_ORDINAL) {
        const codes no_greater = min((CODE)position - count_greater(rivals, position, code), earlier);
        return (CODE)2 * (no_greater + count_less(rivals, position + 1, length, code) + (CODE)1);
    }
    const codes least = ties == TIES_MAX ? (codes)0 : count_less(rivals, 0, length, code) + (CODE)1;
    if (ties == TIES_MIN || ties == TIES_DENSE)
        return (CODE)2 * least;
    const codes greatest = min((CODE)length - count_greater(rivals, length, code), counted);
    return greatest + (ties == TIES_MAX ? greatest : least);
}

INLINE void store_ranks(const job_t *job, const neighbours *arrays, uint position, codes twice, uint ranks_as)
{
    const code_lanes ranks = {twice};
    global uchar *const data = job->keys_out.data;
    const index_t shift = position * job->keys_out.element_stride;
    if (position >= arrays->shortest) {
        ROLLED
        for (uint lane = 0; lane < LANES; lane++)
            if (position < arrays->of[lane].length)
                store_rank(data, arrays->ranks[lane] + shift, ranks_as, (uint)ranks.lane[lane]);
        return;
    }
#if LANES > 1 && HAS_INT64
    /* Ranks this small are exact as floats, so a vector of those need only have its fields moved. */
    if (ranks_as == RANKS_AS_F64) {
        const VECTOR(ulong) floats = CONVERT(ulong, AS(uint, CONVERT(float, CONVERT(int, twice))));
        const union {
            VECTOR(ulong) all;
            ulong lane[LANES];
        } doubles = {floats == (ulong)0 ? (VECTOR(ulong))DOUBLE_NAN : (floats << 29) + ((ulong)(1023 - 127 - 1) << 52)};
        UNROLLED
        for (uint lane = 0; lane < LANES; lane++)
            ((global ulong *)data)[(index_t)(arrays->ranks[lane] + shift)] = doubles.lane[lane];
        return;
    }
#endif
    UNROLLED
    for (uint lane = 0; lane < LANES; lane++)
        store_rank(data, arrays->ranks[lane] + shift, ranks_as, (uint)ranks.lane[lane]);
}

INLINE void rank_neighbours(const job_t *job, index_t first, local codes *rivals, uint ties, uint ranks_as)
{
    const key_order order = order_of(job);
    neighbours arrays;
    find_neighbours(&arrays, job, first);
    const uint length = arrays.longest;
    codes counted = 0, nans = 0, is_missing;
    ROLLED
    for (uint position = 0; position < length; position++) {
        const codes code = load_codes(job, &order, &arrays, position, &is_missing);
        const codes is_unranked = is_missing | are_nans(&order, code);
        RIVAL(position) = is_unranked != (CODE)0 ? (codes)PADDING : code;
        counted += ONE_IF(is_unranked == (CODE)0);
        nans += ONE_IF((is_unranked != (CODE)0) & (is_missing == (CODE)0));
    }
    nans = SKIPS_NANS(job) ? (codes)0 : nans;
    if (ties == TIES_DENSE)
        drop_repeats(rivals, length);

    codes earlier = 0;
    ROLLED
    for (uint position = 0; position < length; position++) {
        const codes code = load_codes(job, &order, &arrays, position, &is_missing);
        const codes is_unranked = is_missing | are_nans(&order, code) | nans;
        const codes twice = twice_the_rank(rivals, length, ties, position, code, counted, earlier);
        WITH_RANKS_AS(ranks_as,
                      store_ranks(job, &arrays, position, is_unranked != (CODE)0 ? (codes)0 : twice, known_as));
        earlier += ONE_IF(is_unranked == (CODE)0);
    }

    const code_lanes counts = {counted + nans};
    ROLLED
    for (uint lane = 0; lane < LANES && WRITES_COUNTS(job); lane++)
        if (arrays.of[lane].present)
            store_count(job, arrays.of[lane], (uint)counts.lane[lane]);
}

KERNEL_OF_GROUP clrs_kernel(JOB_BUFFERS ranking_numbers given)
{
#if TARGET == TARGET_CPU
    LOCAL_ARRAY(codes, rivals, MOST_COMPARED);
#else
    LOCAL_VARIABLE codes rivals[MOST_COMPARED * GROUP];
#endif
    job_t job = JOB_FROM(given.job);
    take_options(&job, &given.job, (uint)given.options);
    const share own = share_of(divide_up(job.count, LANES * GROUP));
    uint unpolled = 0;
    for (index_t i = own.from; i < own.to && !stops_before(&unpolled, LANES * MOST_COMPARED); i++)
        rank_neighbours(&job, (i * GROUP + ITEM_ID) * LANES, rivals + ITEM_ID, (uint)given.ties, (uint)given.ranks_as);
}
