/* Writes one element of a selection's outputs. Slot i of them is for rank `job->rank + i`. */
#pragma once

#include "clsrc/common/job.cl"

#define OUTPUT_AT(type, job, out, of, slot)                                                                            \
    ITEMS_OF(type, out)[output_origin(job, out, of) + (slot) * (out)->element_stride]

/* A median with indices is a selection in which NaNs keep their ranks, the last ones. It wants the middle of the
 * `numbers` that are not NaN, or else the first NaN. Its `rank` is 0, and its `k` is 1. */
#define WANTS_MIDDLE(job)                                                                                              \
    (OPERATION == OPERATION_SELECT && STABLE && OPTION_OR(job, is_median, FINDS_MIDDLE != MIDDLE_NOT))

INLINE uint first_wanted_rank(const job_t *job, uint length, uint numbers)
{
    if (!WANTS_MIDDLE(job))
        return job->rank;
    if (numbers == 0 || (numbers < length && !OPTION_OR(job, skip_nan, FINDS_MIDDLE == MIDDLE_OF_NUMBERS)))
        return numbers;
    return (numbers - (OPTION_OR(job, median, MEDIAN) == MEDIAN_LOWER)) / 2;
}

/* Writes the key, the value and the index of the array's element at `position`, as far as the job has those outputs. */
INLINE void store_rank(const job_t *job, array of, uint slot, uint position)
{
    const view *const in = &job->keys, *const values = &job->values;
    if (HAS_KEYS_OUT)
        OUTPUT_AT(KEY, job, &job->keys_out, of, slot) =
            ITEMS_OF(KEY, in)[input_origin(job, in, of) + position * in->element_stride];
    if (HAS_INDICES)
        OUTPUT_AT(OUT_INDEX, job, &job->indices_out, of, slot) = position;
    for (uint n = 0; n < VALUE_PARTS; n++)
        COPY_PART((&OUTPUT_AT(value_part, job, &job->values_out, of, slot))[n],
                  ITEMS_OF(value_part, values)[input_origin(job, values, of) + position * values->element_stride + n]);
}

#if IS_GENERAL
/* `view` counts in items of `item_size` bytes, of which an element has `items`. */
INLINE void fill_output(const job_t *job, const view *out, array of, uint slot, uint item_size, uint items, uchar byte)
{
    global uchar *const first = out->data + (output_origin(job, out, of) + slot * out->element_stride) * item_size;
    ROLLED
    for (uint i = 0; i < items * item_size; i++)
        first[i] = byte;
}

INLINE void store_missing_rank(const job_t *job, array of, uint slot)
{
    const uint fraction_bits = job->options.fraction_bits;
    if (WRITES_KEYS(job))
        OUTPUT_AT(KEY, job, &job->keys_out, of, slot) =
            (KEY)(fraction_bits          ? SIGN_BIT - ((UCODE)1 << (fraction_bits - 1))
                  : job->options.is_time ? SIGN_BIT
                                         : 0);
    if (WRITES_INDICES(job))
        fill_output(job, &job->indices_out, of, slot, OUT_INDEX_SIZE_IN(job), 1, 0xFF);
    fill_output(job, &job->values_out, of, slot, PART_SIZE_IN(job), VALUE_PARTS_IN(job), 0);
}
#else
/* The same for a rank that the array lacks. */
INLINE void store_missing_rank(const job_t *job, array of, uint slot)
{
    const value_part zeros = {0};
    if (HAS_KEYS_OUT)
        OUTPUT_AT(KEY, job, &job->keys_out, of, slot) = NO_KEY;
    if (HAS_INDICES)
        OUTPUT_AT(OUT_INDEX, job, &job->indices_out, of, slot) = NO_INDEX;
    for (uint n = 0; n < VALUE_PARTS; n++)
        COPY_PART((&OUTPUT_AT(value_part, job, &job->values_out, of, slot))[n], zeros);
}
#endif

/* In a selection, writes all the ranks past the array's length. Under SKIP_NAN, give that length without the NaNs.
 * `team` work-items share the work, and this one is number `member` of them. */
INLINE void fill_missing_ranks(const job_t *job, array of, uint member, uint team)
{
    if (OPERATION == OPERATION_SELECT && (RAGGED || SKIP_NAN) && of.present)
        for (uint slot = sub_sat(of.length, job->rank) + member; slot < job->k; slot += team)
            store_missing_rank(job, of, slot);
}
