/* Absent keys: those that the job's mask or its `nodata` leaves out. A NaN is not absent, though a job may skip it. */
#pragma once

#include "clsrc/common/job.cl"

/* Whether a job of this variant may have absent keys, and whether this job does. */
#define MAY_LACK_KEYS (HAS_MASK || HAS_NODATA)
#define MASKS_KEYS(job) (HAS_MASK && (!IS_GENERAL || (job)->mask.data))
#define USES_NODATA(job) (HAS_NODATA && OPTION_OR(job, has_nodata, true))
#define HAS_ABSENT_KEYS(job) (MASKS_KEYS(job) || USES_NODATA(job))

#define WRITES_COUNTS(job) (HAS_COUNTS && (!IS_GENERAL || (job)->counts_out.data))

/* What comparing keys gives: all ones in the lanes where it holds, or 1 if there is only one lane. */
typedef VECTOR(SIGNED(KEY_SIZE)) key_flags;

/* A key is absent if its `nodata_bits` are `nodata_within_bits`. That needs no branch: in a job without `nodata` they
 * never are. The zeros of floats tie, so there the sign is not among the bits. */
INLINE KEY nodata_bits(const job_t *job)
{
    const KEY magnitude = (KEY)(SIGN_BIT - 1);
    const bool is_zero = OPTION_OR(job, fraction_bits, FRACTION_BITS) > 0 && (job->nodata & magnitude) == 0;
    return !USES_NODATA(job) ? 0 : is_zero ? magnitude : (KEY)-1;
}

INLINE KEY nodata_within_bits(const job_t *job)
{
    return USES_NODATA(job) ? job->nodata & nodata_bits(job) : 1;
}

INLINE bool is_nodata(const job_t *job, KEY key)
{
    return (key & nodata_bits(job)) == nodata_within_bits(job);
}

INLINE bool is_masked(const job_t *job, array of, uint position)
{
    const view *const mask = &job->mask;
    return MASKS_KEYS(job) && mask->data[(index_t)(input_origin(job, mask, of) + position * mask->element_stride)];
}

INLINE bool is_absent(const job_t *job, array of, uint position, KEY key)
{
    return is_masked(job, of, position) || is_nodata(job, key);
}

INLINE key_flags are_nodata(const job_t *job, keys key)
{
    return (key & nodata_bits(job)) == nodata_within_bits(job);
}

/* `mask` holds the keys' bytes of the mask, or zeros if the job has none. */
INLINE key_flags are_absent(const job_t *job, keys key, VECTOR(uchar) mask)
{
    return (key_flags)(CONVERT(KEY, mask) != (KEY)0) | are_nodata(job, key);
}

/* All that tells which keys of one array are absent, for a kernel that passes an array around without its job. */
typedef struct {
    global const uchar *mask; /* NULL if the job has none */
    index_t origin, stride;
    KEY bits, nodata; /* nodata_bits and nodata_within_bits */
} absence;

INLINE absence absence_of(const job_t *job, array of)
{
    const absence found = {MASKS_KEYS(job) ? job->mask.data : 0,
                           MASKS_KEYS(job) ? input_origin(job, &job->mask, of) : 0, job->mask.element_stride,
                           nodata_bits(job), nodata_within_bits(job)};
    return found;
}

INLINE global const uchar *mask_address(const absence *in, uint position)
{
    return in->mask + (index_t)(in->origin + position * in->stride);
}

/* Writes how many of the array's keys counted, if the job asks for that. */
INLINE void store_count(const job_t *job, array of, uint count)
{
    if (!WRITES_COUNTS(job))
        return;
    const view *const out = &job->counts_out;
    const index_t at = origin(job, out, of.number);
    if (OUT_INDEX_SIZE_IN(job) == 1)
        out->data[at] = (uchar)min(count, 255U);
    else if (OUT_INDEX_SIZE_IN(job) == 4)
        ITEMS_OF(uint, out)[at] = count;
    else
        ITEMS_OF(OUT_INDEX, out)[at] = count;
}
