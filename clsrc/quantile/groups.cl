/* Gathers each array's keys by their labels, so that every group is an array of a ragged batch. All arrays have the
 * same labels, which are put in order once: on a GPU by a sort, and on a CPU by counting them here. */
#include "clsrc/common/absent.cl"
#include "clsrc/common/fetch.cl"
#include "clsrc/quantile/items.cl"
#include "clsrc/quantile/parameters.h"

typedef struct {
    global const uchar *data;
    index_t first, stride;
    uint size;
    index_t bound;
    uint groups;
} labels;

/* The group at a position, or `groups` for none. */
INLINE uint group_at(const labels *of, uint position)
{
    const any_bits label = read_bits(of->data, of->first + position * of->stride, of->size);
    return label < of->bound ? (uint)label : of->groups;
}

/* Writes where a group begins and ends in one array of the gathered keys. */
INLINE void store_bounds(const job_t *job, const labels *of, global offset_t *bounds, index_t array_number, uint group,
                         uint begin, uint end)
{
    bounds[array_number * of->groups + group] = (offset_t)(array_number * job->length + begin);
    bounds[(job->count + array_number) * of->groups + group] = (offset_t)(array_number * job->length + end);
}

INLINE void gather_key(const job_t *job, index_t array_number, index_t from, index_t mask_from, uint position,
                       uint place)
{
    const index_t to = array_number * job->length + place;
    ITEMS_OF(KEY, &job->keys_out)
    [to] = ITEMS_OF(KEY, &job->keys)[(index_t)(from + position * job->keys.element_stride)];
    if (HAS_MASK && job->mask.data)
        job->values_out.data[to] = job->mask.data[(index_t)(mask_from + position * job->mask.element_stride)];
}

#define POSITIONS(job) ITEMS_OF(uint, &(job)->indices_out)

#if TARGET == TARGET_GPU
/* Labels often have 64 bits, and a sort takes longer for each byte. */
INLINE void narrow_labels(const job_t *job, const labels *of, global uchar *narrow)
{
    FOR_OWN_ITEMS(i, job->length) {
        const uint group = group_at(of, (uint)i);
        if (NARROW_LABEL_SIZE(of->groups) == 1)
            narrow[i] = (uchar)group;
        else if (NARROW_LABEL_SIZE(of->groups) == 2)
            ((global ushort *)narrow)[i] = (ushort)group;
        else
            ((global uint *)narrow)[i] = group;
    }
}

/* How many of the sorted labels come before a group's. */
INLINE uint count_before(const labels *sorted, uint length, uint group)
{
    uint low = 0;
    while (low < length) {
        const uint middle = (low + length) / 2;
        const bool is_before = group_at(sorted, middle) < group;
        low = is_before ? middle + 1 : low;
        length = is_before ? length : middle;
    }
    return low;
}

/* Each search serves so many arrays. */
#define ARRAYS_A_SEARCH 32

INLINE void find_bounds(const job_t *job, const labels *sorted, global offset_t *bounds)
{
    FOR_OWN_ITEMS(item, divide_up(job->count, ARRAYS_A_SEARCH) * sorted->groups) {
        const uint group = (uint)(item % sorted->groups);
        const uint begin = count_before(sorted, job->length, group), end = count_before(sorted, job->length, group + 1);
        const index_t first = item / sorted->groups * ARRAYS_A_SEARCH;
        for (index_t number = first; number < min(first + ARRAYS_A_SEARCH, job->count); number++)
            store_bounds(job, sorted, bounds, number, group, begin, end);
    }
}

/* A work-item takes RUN places of one array. Where arrays lie side by side, its neighbours take the next few, so that
 * both the reads and the writes of a warp fill their sectors. */
#define RUN 4

INLINE void gather_keys(const job_t *job, uint abreast)
{
    const uint along = 32 / abreast, spans = (job->length + RUN * along - 1) / (RUN * along);
    FOR_OWN_ITEMS(item, divide_up(job->count, abreast) * spans * 32) {
        const index_t block = item / 32 / spans, number = block * abreast + (uint)item % 32 / along;
        const uint first = (uint)(item / 32 - block * spans) * RUN * along + (uint)item % along;
        const index_t from = origin(job, &job->keys, number), mask_from = origin(job, &job->mask, number);
        UNROLLED
        for (uint i = 0; i < RUN; i++) {
            const uint place = first + i * along;
            if (number < job->count && place < job->length)
                gather_key(job, number, from, mask_from, POSITIONS(job)[place], place);
        }
    }
}
#else
/* Each part of the labels has a count for every group, and one for the keys in none. */
INLINE global uint *counts_of(global uint *counts, const labels *of, index_t part)
{
    return counts + part * COUNTS_PITCH((index_t)of->groups);
}

/* The positions of a part, which are taken between polls a stretch at a time. */
typedef struct {
    uint start, end, end_of_part;
} stretch;

INLINE stretch before_part(const job_t *job, index_t part, index_t parts)
{
    const index_t each = divide_up(job->length, parts);
    const uint start = (uint)min(each * part, (index_t)job->length);
    const stretch empty = {start, start, (uint)min(each * (part + 1), (index_t)job->length)};
    return empty;
}

INLINE bool take_stretch(stretch *now)
{
    now->start = now->end;
    now->end = min(now->start + KEYS_BETWEEN_POLLS, now->end_of_part);
    return now->start < now->end && !IS_STOPPING();
}

INLINE void count_labels(const job_t *job, const labels *of, index_t parts, global uint *all_counts)
{
    FOR_OWN_ITEMS(part, parts) {
        global uint *const counts = counts_of(all_counts, of, part);
        for (stretch now = before_part(job, part, parts); take_stretch(&now);) {
            SCALAR_LOOP
            for (uint i = now.start; i < now.end; i++)
                counts[group_at(of, i)]++;
        }
    }
}

/* Turns each count into the place of the first of those keys. */
INLINE void sum_counts(const labels *of, index_t parts, global uint *all_counts)
{
    uint before = 0;
    for (uint group = 0; group <= of->groups && get_group_id(0) == 0; group++)
        for (index_t part = 0; part < parts; part++) {
            global uint *const count = counts_of(all_counts, of, part) + group;
            before += *count;
            *count = before - *count;
        }
}

/* So many keys ahead, the line that one will be written to is fetched. */
#define PLACED_AHEAD 24

/* Lists the positions in order. Without such a list there is one array, whose keys go to their places at once. */
INLINE void place_keys(const job_t *job, const labels *of, index_t parts, global uint *all_counts)
{
    FOR_OWN_ITEMS(part, parts) {
        global uint *const places = counts_of(all_counts, of, part);
        for (stretch now = before_part(job, part, parts); take_stretch(&now);) {
            SCALAR_LOOP
            for (uint i = now.start; i < now.end; i++) {
                const uint later = places[group_at(of, min(i + PLACED_AHEAD, now.end - 1))];
                const uint place = places[group_at(of, i)]++;
                if (POSITIONS(job)) {
                    FETCH_AHEAD(POSITIONS(job) + later, 0);
                    POSITIONS(job)[place] = i;
                } else {
                    FETCH_AHEAD(ITEMS_OF(KEY, &job->keys_out) + later, 0);
                    gather_key(job, 0, job->keys.offset, job->mask.offset, i, place);
                }
            }
        }
    }
}

/* Once the keys are placed, the last part's counts are the groups' ends. */
INLINE void find_bounds(const job_t *job, const labels *of, global const uint *ends, global offset_t *bounds)
{
    const share mine = share_of(job->count * of->groups);
    index_t number = mine.from / of->groups;
    uint group = (uint)(mine.from % of->groups);
    for (index_t i = mine.from; i < mine.to; i++) {
        store_bounds(job, of, bounds, number, group, group > 0 ? ends[group - 1] : 0, ends[group]);
        group = group + 1 < of->groups ? group + 1 : 0;
        number += group == 0;
    }
}

/* The lines that hold so many keys of an array stay in the cache for the arrays that lie beside it. */
#define RUN 128

INLINE void gather_keys(const job_t *job, uint abreast, uint labelled)
{
    const uint runs = (labelled + RUN - 1) / RUN;
    uint unpolled = 0;
    FOR_OWN_ITEMS(item, divide_up(job->count, abreast) * runs) {
        if (stops_before(&unpolled, RUN * abreast))
            return;
        const index_t first = item / runs * abreast;
        const uint start = (uint)(item % runs) * RUN;
        for (index_t number = first; number < min(first + abreast, job->count); number++) {
            const index_t from = origin(job, &job->keys, number);
            const index_t mask_from = job->mask.data ? origin(job, &job->mask, number) : 0;
            SCALAR_LOOP
            for (uint place = start; place < min(start + RUN, labelled); place++)
                gather_key(job, number, from, mask_from, POSITIONS(job)[place], place);
        }
    }
}
#endif

KERNEL_OF_GROUP clrs_kernel(JOB_BUFFERS GROUP_BUFFERS group_numbers given)
{
    const job_t job = JOB_FROM(given.job);
    const labels all = {labels_data,       given.first_label, given.label_stride, (uint)given.label_size,
                        given.label_bound, (uint)given.groups};
#if TARGET == TARGET_GPU
    if (given.step == STEP_NARROW_LABELS) {
        narrow_labels(&job, &all, work_data);
    } else {
        find_bounds(&job, &all, (global offset_t *)bounds_data);
        gather_keys(&job, (uint)given.abreast);
    }
#else
    global uint *const counts = (global uint *)work_data, *const ends = counts_of(counts, &all, given.parts - 1);
    if (given.step == STEP_COUNT_LABELS) {
        count_labels(&job, &all, given.parts, counts);
    } else if (given.step == STEP_SUM_COUNTS) {
        sum_counts(&all, given.parts, counts);
    } else if (given.step == STEP_PLACE_KEYS) {
        place_keys(&job, &all, given.parts, counts);
    } else {
        find_bounds(&job, &all, ends, (global offset_t *)bounds_data);
        if (POSITIONS(&job))
            gather_keys(&job, (uint)given.abreast, ends[all.groups - 1]);
    }
#endif
}
