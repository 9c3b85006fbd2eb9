#include "lib/host/segments.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/arithmetic.h"
#include "lib/base/bytes.h"
#include "lib/base/error.h"

typedef struct segment {
    bool is_bad;
    size_t begin, length; /* 0 if it is bad */
} segment;

static inline segment segment_at(const clrs_segments *segments, size_t index)
{
    const uint64_t begin = segments->begins ? clrs_read_number(segments->begins, segments->entry_size, index) : 0;
    const uint64_t end = clrs_read_number(segments->ends, segments->entry_size, index);
    if (end < begin || end > segments->limit || end - begin > segments->max_length)
        return (segment){.is_bad = true};
    return (segment){false, (size_t)begin, (size_t)(end - begin)};
}

/* Where `size` is a constant, each entry costs a load, a subtraction and a maximum. A step back wraps round. */
static inline uint64_t longest_step(const unsigned char *entries, size_t size, size_t count)
{
    uint64_t longest = 0, begin = clrs_read_number(entries, size, 0);
    for (size_t i = 1; i <= count; i++) {
        const uint64_t end = clrs_read_number(entries, size, i);
        longest = end - begin > longest ? end - begin : longest;
        begin = end;
    }
    return longest;
}

/* The usual batch, which is surveyed sooner. False for any other. */
static bool survey_back_to_back(clrs_segments *segments)
{
    const size_t size = segments->entry_size, count = segments->count;
    if (!segments->begins || segments->ends != segments->begins + size)
        return false;
    const uint64_t first = clrs_read_number(segments->begins, size, 0),
                   last = clrs_read_number(segments->begins, size, count);
    const uint64_t longest = size == sizeof(uint32_t) ? longest_step(segments->begins, sizeof(uint32_t), count)
                                                      : longest_step(segments->begins, sizeof(uint64_t), count);
    if (first > last || last > segments->limit || longest > segments->max_length)
        return false;
    segments->least_begin = (size_t)first;
    segments->greatest_end = (size_t)last;
    segments->longest = (size_t)longest;
    return true;
}

void clrs_survey_segments(clrs_segments *segments)
{
    segments->bad_count = 0;
    segments->is_in_order = segments->is_back_to_back = survey_back_to_back(segments);
    if (segments->is_back_to_back)
        return;
    size_t least = SIZE_MAX, greatest = 0, longest = 0, bad_count = 0, taken = 0;
    bool is_in_order = true;
    for (size_t i = 0; i < segments->count; i++) {
        const segment array = segment_at(segments, i);
        bad_count += array.is_bad;
        if (array.is_bad)
            continue;
        least = clrs_smaller(least, array.begin);
        greatest = clrs_larger(greatest, array.begin + array.length);
        longest = clrs_larger(longest, array.length);
        is_in_order &= array.length == 0 || array.begin >= taken;
        taken = array.length ? array.begin + array.length : taken;
    }
    segments->least_begin = clrs_smaller(least, greatest);
    segments->greatest_end = greatest;
    segments->longest = longest;
    segments->bad_count = bad_count;
    segments->is_in_order = is_in_order;
}

clrs_status clrs_refuse_bad_array(const clrs_segments *segments)
{
    size_t i = 0;
    while (!segment_at(segments, i).is_bad)
        i++;
    const uint64_t begin = segments->begins ? clrs_read_number(segments->begins, segments->entry_size, i) : 0;
    const uint64_t end = clrs_read_number(segments->ends, segments->entry_size, i);
    if (segments->is_signed && (begin | end) >> (8 * segments->entry_size - 1))
        return clrs_fail(CLRS_INVALID_ARGUMENT, "array %zu has a negative %s", i,
                         segments->begins ? "offset" : "length");
    if (end < begin)
        return clrs_fail(CLRS_INVALID_ARGUMENT, "array %zu ends at offset %" PRIu64 ", before it begins at %" PRIu64, i,
                         end, begin);
    if (segments->begins && end > segments->limit)
        return clrs_fail(CLRS_OUT_OF_BOUNDS, "array %zu ends at offset %" PRIu64 ", but the job's memory ends at %zu",
                         i, end, segments->limit);
    return clrs_fail(CLRS_INVALID_ARGUMENT,
                     "array %zu has %" PRIu64 " keys, but the job's length or longest allows %zu", i, end - begin,
                     segments->max_length);
}

typedef struct numbered_array {
    size_t begin;
    uint32_t length, number;
} numbered_array;

static int by_begin(const void *left, const void *right)
{
    const numbered_array *const a = left, *const b = right;
    return a->begin != b->begin ? (a->begin > b->begin) - (a->begin < b->begin)
                                : (a->number > b->number) - (a->number < b->number);
}

clrs_status clrs_check_disjoint(const clrs_segments *segments)
{
    if (segments->is_in_order)
        return CLRS_OK;
    numbered_array *const arrays = calloc(segments->count, sizeof *arrays);
    if (!arrays)
        return clrs_out_of_memory();
    size_t count = 0;
    for (size_t i = 0; i < segments->count; i++) {
        const segment array = segment_at(segments, i);
        if (array.length)
            arrays[count++] = (numbered_array){array.begin, (uint32_t)array.length, (uint32_t)i};
    }
    qsort(arrays, count, sizeof *arrays, by_begin);
    clrs_status status = CLRS_OK;
    for (size_t i = 1; i < count && status == CLRS_OK; i++)
        if (arrays[i].begin < arrays[i - 1].begin + arrays[i - 1].length)
            status =
                clrs_fail(CLRS_OVERLAP,
                          "array %" PRIu32 " and array %" PRIu32 " both hold offset %zu, which this job does not allow",
                          arrays[i - 1].number, arrays[i].number, arrays[i].begin);
    free(arrays);
    return status;
}

void clrs_rebase_entries(const clrs_segments *segments, const unsigned char *entries, size_t count, unsigned char *to)
{
    for (size_t i = 0; i < count; i++) {
        const uint64_t entry = clrs_read_number(entries, segments->entry_size, i);
        const bool is_inside = entry >= segments->least_begin && entry <= segments->greatest_end;
        clrs_write_number(to, segments->entry_size, i, is_inside ? entry - segments->least_begin : UINT64_MAX);
    }
}

/* Joins as many arrays from `*next` on, before `stop`, as lie back to back, and moves `*next` past them. */
static segment take_run(const clrs_segments *segments, size_t *next, size_t stop)
{
    segment run = segment_at(segments, (*next)++);
    if (segments->is_back_to_back) {
        run.length = (size_t)clrs_read_number(segments->ends, segments->entry_size, stop - 1) - run.begin;
        *next = stop;
    }
    for (; *next < stop; ++*next) {
        const segment array = segment_at(segments, *next);
        if (array.length && array.begin != run.begin + run.length)
            break;
        run.length += array.length;
    }
    return run;
}

size_t clrs_count_keys(const clrs_segments *segments, size_t first, size_t count)
{
    size_t keys = 0;
    for (size_t next = first; next < first + count;)
        if (__builtin_add_overflow(keys, take_run(segments, &next, first + count).length, &keys))
            return SIZE_MAX;
    return keys;
}

static inline void count_from(size_t origin, const unsigned char *entries, size_t size, size_t count, unsigned char *to)
{
    for (size_t i = 0; i < count; i++)
        clrs_write_number(to, size, i, clrs_read_number(entries, size, i) - origin);
}

void clrs_write_entries(const clrs_segments *segments, size_t first, size_t count, unsigned char *offsets,
                        unsigned char *ends)
{
    const clrs_segments local = *segments; /* which no store below can change, so it stays in registers */
    if (local.is_back_to_back) {
        const size_t origin = segment_at(&local, first).begin;
        const unsigned char *const own_ends = local.ends + first * local.entry_size;
        clrs_write_number(offsets, local.entry_size, 0, 0);
        if (local.entry_size == sizeof(uint32_t))
            count_from(origin, own_ends, sizeof(uint32_t), count, offsets + sizeof(uint32_t));
        else
            count_from(origin, own_ends, sizeof(uint64_t), count, offsets + sizeof(uint64_t));
        return;
    }
    size_t keys = 0;
    for (size_t i = 0; i < count; i++) {
        const segment array = segment_at(&local, first + i);
        clrs_write_number(offsets, local.entry_size, i, keys);
        keys += array.length;
        if (local.bad_count)
            clrs_write_number(ends, local.entry_size, i, array.is_bad ? UINT64_MAX : keys);
    }
    clrs_write_number(offsets, local.entry_size, count, keys);
}

void clrs_copy_arrays(const clrs_segments *segments, size_t first, size_t count, const clrs_operand *line,
                      unsigned char *packed, bool gathers)
{
    for (size_t next = first; next < first + count;) {
        const segment run = take_run(segments, &next, first + count);
        if (run.length == 0)
            continue;
        unsigned char *const spread = clrs_address(line) + run.begin * line->item_size;
        memcpy(gathers ? packed : spread, gathers ? spread : packed, run.length * line->item_size);
        packed += run.length * line->item_size;
    }
}
