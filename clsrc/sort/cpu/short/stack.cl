/* The medium kernel's load for the statistics of a stack, where a tile's arrays lie side by side and so each column is
 * one vector. It reads just the columns that there are, in a small loop that also leaves keys out. */
#pragma once

#include "clsrc/sort/cpu/short/sort.cl"

#if OUTPUT == OUTPUT_STATISTICS
INLINE bool is_stack(const job_t *job, const tile *of)
{
    return job->keys.array_stride == 1 && (!MASKS_KEYS(job) || job->mask.array_stride == 1) &&
           is_regular(job, of, ACCESS_DIRECT);
}

/* Whether the job's stacks get fillers: see statistic.cl. */
INLINE bool fills_stacks(const job_t *job)
{
    return HAS_ABSENT_KEYS(job) || (HAS_NANS && SKIPS_NANS(job));
}

/* A tile that is being read: where its next column is, and what each lane has lost so far. */
typedef struct {
    index_t key_at, mask_at;
    codes filler;
    VECTOR(int) absent, left_out; /* the latter counts NaNs too */
} stack;

INLINE stack open_stack(const job_t *job, const tile *of)
{
    const index_t first = array_in(job, of, 0).number;
    const stack opened = {origin(job, &job->keys, first), MASKS_KEYS(job) ? origin(job, &job->mask, first) : 0,
                          (codes)PADDING, (VECTOR(int))0, (VECTOR(int))0};
    return opened;
}

/* The callers give the two conditions as constants, so that each gets a loop without what it has no need of. */
INLINE void read_columns(const job_t *job, stack *from, local word_row *rows, uint count, bool fills, bool masks)
{
    codes absent = 0, left_out = 0;
    ROLLED
    for (local word_row *row = rows; row < rows + count; row++) {
        const keys key = column_of_keys(job, from->key_at);
        from->key_at += job->keys.element_stride;
        code_flags lacks = fills ? are_nodata(job, key) : (code_flags)0;
        if (masks) {
            lacks |= column_of_mask(job, from->mask_at);
            from->mask_at += job->mask.element_stride;
        }
        const codes code = encode(key);
        const code_flags is_left_out = lacks | are_nans(code);
        absent -= AS(CODE, lacks);
        left_out -= AS(CODE, is_left_out);
        row->all.code = fills ? fill_if(is_left_out, code, &from->filler) : code;
    }
    from->absent += CONVERT(int, absent);
    from->left_out += CONVERT(int, left_out);
}

/* Puts the codes of the next `count` columns in a slice, and pads the rest of it. */
INLINE void read_stack(const job_t *job, stack *from, local word_row *slice, uint count)
{
    if (count < WIRES) {
        UNROLLED
        for (uint i = 0; i < WIRES; i++)
            slice[i].all.code = PADDING;
    }
    if (MASKS_KEYS(job))
        read_columns(job, from, slice, count, true, true);
    else if (fills_stacks(job))
        read_columns(job, from, slice, count, true, false);
    else
        read_columns(job, from, slice, count, false, false);
}
#endif
