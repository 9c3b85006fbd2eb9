/* A tile is what the lanes of a vector read and write: LANES arrays, or one array dealt out among the lanes. */
#pragma once

#include "clsrc/common/fetch.cl"
#include "clsrc/robust/cpu/parameters.h"
#include "clsrc/robust/number.cl"
#include "clsrc/sort/shuffle.cl"

#define TAKE_ROBUST_OPTION(name, first, bits)                                                                          \
    job->options.name = (uint)given->robust_options >> first & ((1u << bits) - 1);

INLINE void take_robust_options(robust_job *job, const cpu_robust_numbers *given)
{
    take_options(&job->common, &given->robust.job, (uint)given->job_options);
    EACH_ROBUST_OPTION(TAKE_ROBUST_OPTION)
}

#define EACH_OF(scalar)                                                                                                \
    union {                                                                                                            \
        VECTOR(scalar) all;                                                                                            \
        scalar lane[LANES];                                                                                            \
    }
#define ITSELF(lane, unused) (lane)
#define LANE_RANKS ((ranks)(EACH_LANE(ITSELF, 0)))

typedef struct {
    index_t first;   /* the number of its first array */
    bool is_regular; /* every lane has an array, and they are evenly spaced in each view */
    uint shortest, longest;
    EACH_OF(RANK) lengths;
    array arrays[LANES]; /* unless it is regular */
} tile;

/* The arrays from number `first` on, but for those whose lengths this launch does not take. Where all have one
 * length, lanes past the batch repeat the last array's keys and marks, which is quicker than testing for them. */
INLINE void take_tile(const job_t *job, const cpu_robust_numbers *given, index_t first, tile *taken)
{
    const index_t in_group = first < job->group_size ? first : first % job->group_size;
    taken->first = first;
    taken->is_regular = !RAGGED_BY(job) && in_group + LANES <= job->group_size;
    taken->shortest = taken->longest = job->length;
    taken->lengths.all = (RANK)job->length;
    if (taken->is_regular)
        return;
    taken->longest = 0;
    ROLLED
    for (uint lane = 0; lane < LANES; lane++) {
        array found = find_array(job, RAGGED_BY(job) ? first + lane : min(first + lane, job->count - 1));
        found.present &= first + lane < job->count;
        if (given->least == 0)
            count_if_skipped(job, found);
        if (found.length < given->least || found.length > given->most)
            found = without_keys(found);
        taken->arrays[lane] = found;
        taken->lengths.lane[lane] = (RANK)found.length;
        taken->shortest = min(taken->shortest, found.length);
        taken->longest = max(taken->longest, found.length);
    }
}

/* Where a tile lies in one view: item i of a lane is at first[lane] + i * step. */
typedef struct {
    global uchar *data;
    index_t first[LANES];
    index_t step;
    bool are_adjacent;
} places;

INLINE void place_evenly(places *found, const view *in, index_t first, index_t distance, index_t step)
{
    found->data = in->data;
    found->step = step;
    found->are_adjacent = distance == 1;
    UNROLLED
    for (uint lane = 0; lane < LANES; lane++, first += distance)
        found->first[lane] = first;
}

/* A view that `follows_keys` has an item for each of them. */
INLINE void place_arrays(places *found, const job_t *job, const view *in, const tile *of, bool follows_keys)
{
    place_evenly(found, in, origin(job, in, of->first), in->array_stride, in->element_stride);
    if (of->is_regular)
        return;
    found->are_adjacent = false;
    ROLLED
    for (uint lane = 0; lane < LANES; lane++)
        found->first[lane] = follows_keys ? input_origin(job, in, of->arrays[lane]) : origin(job, in, of->first + lane);
}

#define ITEM_AT(type, at, number, i) (((global type *)(at)->data)[(index_t)((at)->first[number] + (i) * (at)->step)])
#define VECTOR_AT(type, at, i)                                                                                         \
    (((global struct __attribute__((packed, may_alias)) { VECTOR(type) items; } *)&ITEM_AT(type, at, 0, i))->items)

/* A stack has a stream of keys for each frame, which is more than a CPU follows by itself. */
#define BYTES_AHEAD 256

/* Defines read_NAME and write_NAME for item `i` of every lane. Unless `is_whole`, they touch only the lanes whose
 * `lengths` are above `i`, and the others read as 0. */
#define GATHERED(lane, type) ITEM_AT(type, at, lane, i)
#define DEFINE_MOVES(name, type)                                                                                       \
    INLINE VECTOR(type) read_##name(const places *at, uint i, bool is_whole, const RANK *lengths)                      \
    {                                                                                                                  \
        if (is_whole && at->are_adjacent) {                                                                            \
            FETCH_AHEAD(&ITEM_AT(type, at, 0, i), BYTES_AHEAD);                                                        \
            return VECTOR_AT(type, at, i);                                                                             \
        }                                                                                                              \
        if (is_whole)                                                                                                  \
            return (VECTOR(type))(EACH_LANE(GATHERED, type));                                                          \
        EACH_OF(type) items = {(VECTOR(type))0};                                                                       \
        ROLLED                                                                                                         \
        for (uint lane = 0; lane < LANES; lane++)                                                                      \
            if (i < lengths[lane])                                                                                     \
                items.lane[lane] = ITEM_AT(type, at, lane, i);                                                         \
        return items.all;                                                                                              \
    }                                                                                                                  \
    INLINE void write_##name(const places *at, uint i, bool is_whole, const RANK *lengths, VECTOR(type) all)           \
    {                                                                                                                  \
        if (is_whole && at->are_adjacent) {                                                                            \
            FETCH_AHEAD(&ITEM_AT(type, at, 0, i), BYTES_AHEAD);                                                        \
            VECTOR_AT(type, at, i) = all;                                                                              \
            return;                                                                                                    \
        }                                                                                                              \
        const EACH_OF(type) items = {all};                                                                             \
        ROLLED                                                                                                         \
        for (uint lane = 0; lane < LANES; lane++)                                                                      \
            if (is_whole || i < lengths[lane])                                                                         \
                ITEM_AT(type, at, lane, i) = items.lane[lane];                                                         \
    }
DEFINE_MOVES(keys, KEY)
DEFINE_MOVES(bytes, uchar)
DEFINE_MOVES(ints, int)
#if HAS_INT64
DEFINE_MOVES(longs, long)
#endif

/* A tile in the views that have an item for each key. */
typedef struct {
    uint shortest, longest;
    EACH_OF(RANK) lengths;
    places keys, mask, marks;
} tile_keys;

INLINE void place_tile(tile_keys *found, const robust_job *job, const tile *of)
{
    const job_t *const common = &job->common;
    found->shortest = of->shortest;
    found->longest = of->longest;
    found->lengths.all = of->lengths.all;
    place_arrays(&found->keys, common, &common->keys, of, true);
    if (MASKS_KEYS(common))
        place_arrays(&found->mask, common, &common->mask, of, true);
    if (WRITES_MARKS(job))
        place_arrays(&found->marks, common, &job->marks, of, true);
}

INLINE void deal_view(places *found, const job_t *job, const view *in, array of, uint begin)
{
    const index_t stride = in->element_stride;
    place_evenly(found, in, input_origin(job, in, of) + begin * stride, stride, LANES * stride);
}

/* Deals the keys [begin, end) of one array out among the lanes, so that vectors hold them in their order. */
INLINE void deal_array(tile_keys *found, const robust_job *job, array of, uint begin, uint end)
{
    const job_t *const common = &job->common;
    found->shortest = (end - begin) / LANES;
    found->longest = (end - begin + LANES - 1) / LANES;
    found->lengths.all = (RANK)found->shortest - (LANE_RANKS < (RANK)((end - begin) % LANES));
    deal_view(&found->keys, common, &common->keys, of, begin);
    deal_view(&found->mask, common, &common->mask, of, begin);
    deal_view(&found->marks, common, &job->marks, of, begin);
}

/* Whether every lane has all its keys, so that a loop can do without the tests for those that are missing. */
INLINE bool is_complete(const robust_job *job, const tile_keys *of)
{
    return of->shortest == of->longest && !HAS_ABSENT_KEYS(&job->common);
}

/* Reads key `i` of each lane, and returns where it is absent or past the end. No comparison is made in a branch, since
 * clang would then pack and unpack its result. */
INLINE ranks read_key(const robust_job *job, const tile_keys *from, uint i, const bool complete, keys *key)
{
    const job_t *const common = &job->common;
    const bool is_whole = complete || i < from->shortest;
    *key = read_keys(&from->keys, i, is_whole, from->lengths.lane);
    if (complete)
        return 0;
    const wholes mask =
        MASKS_KEYS(common) ? CONVERT(WHOLE, read_bytes(&from->mask, i, is_whole, from->lengths.lane)) : 0;
    const wholes from_nodata =
        CONVERT(WHOLE, (*key ^ common->nodata) & nodata_bits(common)) | (WHOLE)!USES_NODATA(common);
    return (from->lengths.all <= (RANK)i) | (mask != 0) | (from_nodata == 0);
}

/* For each lane, how many keys are not missing, and how many of those are left out or spoil their array. */
typedef struct {
    ranks present, unsorted;
} census;

/* Reads key `i` of each lane, counts it, and returns where it is not to be sorted. */
INLINE ranks count_key(const robust_job *job, const tile_keys *from, uint i, const bool complete, keys *key,
                       census *so_far)
{
    const ranks is_missing = read_key(job, from, i, complete, key);
    const WHOLE greatest = PROPAGATES_NANS(job) ? KEY_INFINITY(job) : greatest_kept(job);
    const ranks is_unsorted = (CONVERT(WHOLE, *key) & KEY_MAGNITUDE) > greatest;
    so_far->present += 1 + is_missing;
    so_far->unsorted -= is_unsorted & ~is_missing;
    return is_missing | is_unsorted;
}

INLINE ranks count_of(const robust_job *job, census keys_read)
{
    return keys_read.present - (PROPAGATES_NANS(job) ? (ranks)0 : keys_read.unsorted);
}

INLINE ranks spoilt_in(const robust_job *job, census keys_read)
{
    return (PROPAGATES_NANS(job) ? keys_read.unsorted : (ranks)0) > 0;
}
