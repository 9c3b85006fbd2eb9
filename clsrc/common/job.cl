/* A clrs_job as a kernel sees it: its views, and where each array lies in them. */
#pragma once

#include "clsrc/common/job_parameters.h"
#include "clsrc/common/key.cl"

/* A value has VALUE_PARTS equal parts. Kernels move one part of every value at a time, so that wide values fit the
 * registers. */
#if PART_SIZE == 1
typedef uchar value_part;
#elif PART_SIZE == 2
typedef ushort value_part;
#elif PART_SIZE <= 4
typedef uint value_part;
#else
typedef struct {
    uint part[PART_SIZE / 4];
} value_part;
#endif

/* Assigning a struct is a memcpy, which can keep an array of them out of registers. */
#define COPY_SCALAR(to, from) (to) = (from)
#if PART_SIZE <= 4
#define COPY_PART COPY_SCALAR
#else
#define COPY_PART(to, from)                                                                                            \
    UNROLLED                                                                                                           \
    for (uint part = 0; part < PART_SIZE / 4; part++)                                                                  \
    (to).part[part] = (from).part[part]
#endif

/* An element of `indices_out`. */
#if OUT_INDEX_SIZE == 8
#define OUT_INDEX long
#else
#define OUT_INDEX uint
#endif
#define NO_INDEX ((OUT_INDEX)-1)

typedef struct {
    global uchar *data;
    index_t offset, element_stride, array_stride, group_stride; /* values count in parts */
} view;

#define ITEMS_OF(type, of) ((global type *)(of)->data)

/* An entry of `offsets`, `ends` or `lengths`. Being unsigned, a negative one is above the limit. */
typedef UNSIGNED(OFFSET_SIZE) offset_t;

/* job_parameters.h describes the fields. */
typedef struct {
    view keys, keys_out, values, values_out, indices_out, mask, counts_out, weights;
    KEY nodata;
    index_t count, group_size;
    uint length, rank, k;
    global const offset_t *begins, *ends;
    offset_t limit;
    global uint *skipped;
    global const uchar *table;
#if IS_GENERAL
    job_options options;
#endif
} job_t;

/* A constant, or the option that stands for it in a general variant. There RAGGED, VALUE_PARTS and the HAS_ constants
 * say only what a job may have. */
#if IS_GENERAL
#define OPTION_OR(job, name, constant) ((job)->options.name)
#else
#define OPTION_OR(job, name, constant) (constant)
#endif
#define RAGGED_BY(job) (RAGGED ? OPTION_OR(job, ragged, RAGGED) : RAGGED_NOT)
#define SKIPS_NANS(job) OPTION_OR(job, skip_nan, SKIP_NAN)
#define WRITES_KEYS(job) (HAS_KEYS_OUT && (!IS_GENERAL || (job)->keys_out.data))
#define WRITES_INDICES(job) (HAS_INDICES && (!IS_GENERAL || (job)->indices_out.data))
#define OUT_INDEX_SIZE_IN(job) OPTION_OR(job, out_index_size, OUT_INDEX_SIZE)
#define PART_SIZE_IN(job) OPTION_OR(job, part_size, PART_SIZE)
#define VALUE_PARTS_IN(job) (VALUE_PARTS ? OPTION_OR(job, value_parts, VALUE_PARTS) : 0)

INLINE view make_view(global uchar *data, view_numbers given)
{
    const view made = {data, given.offset, given.element_stride, given.array_stride, given.group_stride};
    return made;
}

/* Initialises a job_t in a kernel that has the parameters JOB_BUFFERS, from its job_numbers. */
// clang-format off
#define JOB_FROM(given) {                                                                                              \
    .keys = make_view(keys_data, (given).keys),                                                                        \
    .keys_out = make_view(keys_out_data, (given).keys_out),                                                            \
    .values = make_view(values_data, (given).values),                                                                  \
    .values_out = make_view(values_out_data, (given).values_out),                                                      \
    .indices_out = make_view(indices_out_data, (given).indices_out),                                                   \
    .mask = make_view(values_data, (given).values),                                                                    \
    .counts_out = make_view(values_out_data, (given).values_out),                                                      \
    .weights = make_view(indices_out_data, (given).indices_out),                                                       \
    .nodata = (KEY)((UCODE)NODATA_HIGH(given) << 16 << 16 | (UCODE)NODATA_LOW(given)),                                     \
    .count = (given).count,                                                                                            \
    .group_size = (given).group_size,                                                                                  \
    .length = (uint)(given).length,                                                                                    \
    .rank = (uint)(given).rank,                                                                                        \
    .k = (uint)(given).k,                                                                                              \
    .begins = (global const offset_t *)begins_data + (given).first_begin,                                              \
    .ends = (global const offset_t *)ends_data + (given).first_end,                                                    \
    .limit = (offset_t)(given).limit,                                                                                  \
    .skipped = (global uint *)skipped_data + (given).skipped_at,                                                       \
    .table = table_data,                                                                                               \
}
// clang-format on

#if IS_GENERAL
#define TAKE_OPTION(name, first, bits) job->options.name = options >> first & ((1u << bits) - 1);

/* Completes a CPU's job_t. A general variant's offset_t has 8 bytes, whatever the job's entries have. */
INLINE void take_options(job_t *job, const job_numbers *given, uint options)
{
    EACH_JOB_OPTION(TAKE_OPTION)
    if (job->options.offset_size == 4) {
        job->begins = (global const offset_t *)((global const uint *)job->begins - given->first_begin);
        job->ends = (global const offset_t *)((global const uint *)job->ends - given->first_end);
    }
}

#define ENTRY_OF(job, entries, number)                                                                                 \
    ((job)->options.offset_size == 4 ? ((global const uint *)(job)->entries)[number] : (job)->entries[number])
#else
#define take_options(job, given, options) (void)0
#define ENTRY_OF(job, entries, number) (job)->entries[number]
#endif

typedef struct {
    index_t number; /* in the batch */
    offset_t begin; /* under RAGGED_OFFSETS, else 0 */
    uint length;
    bool present; /* otherwise the length is 0, and nothing is written for it */
} array;

/* Any number may be asked for, and no offset is trusted: an array that is past the batch or is bad is not present. */
INLINE array find_array(const job_t *job, index_t number)
{
    array found = {number, 0, 0, number < job->count};
#if RAGGED
    if (!RAGGED_BY(job)) {
        found.length = found.present ? job->length : 0;
    } else if (found.present) {
        const offset_t begin = RAGGED_BY(job) == RAGGED_OFFSETS ? ENTRY_OF(job, begins, number) : 0;
        const offset_t end = ENTRY_OF(job, ends, number);
        found.present = begin <= end && end <= job->limit && end - begin <= job->length;
        found.begin = found.present ? begin : 0;
        found.length = found.present ? (uint)(end - begin) : 0;
    }
#else
    found.length = !found.present ? 0 : EXACT_LENGTH ? EXACT_LENGTH : job->length;
#endif
    return found;
}

/* The array as one that this kernel leaves alone. */
INLINE array without_keys(array found)
{
    const array none = {found.number, 0, 0, false};
    return none;
}

/* To be called once for each array of the batch, in all of a job's passes together. */
INLINE void count_if_skipped(const job_t *job, array found)
{
    if (RAGGED && !found.present && found.number < job->count && job->skipped)
        atomic_inc(job->skipped);
}

/* The index at which array `number` starts in a view that offsets do not divide. */
INLINE index_t origin(const job_t *job, const view *in, index_t number)
{
    if (ALL_PACKED || number < job->group_size)
        return in->offset + number * in->array_stride;
    const index_t group = number / job->group_size;
    return in->offset + group * in->group_stride + (number - group * job->group_size) * in->array_stride;
}

/* The index of the array's first element in the job's keys or values. */
INLINE index_t input_origin(const job_t *job, const view *in, array of)
{
    return RAGGED_BY(job) == RAGGED_OFFSETS ? in->offset + (index_t)of.begin * in->element_stride
                                            : origin(job, in, of.number);
}

/* The same in an output. A sort's outputs are divided by the offsets, like its inputs. */
INLINE index_t output_origin(const job_t *job, const view *out, array of)
{
    return OPERATION == OPERATION_SORT ? input_origin(job, out, of) : origin(job, out, of.number);
}

/* A view of values as the view of one part of each. */
INLINE view part_view(view values, uint part_number)
{
    values.offset += part_number;
    return values;
}
