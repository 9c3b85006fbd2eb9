/* Which keys survive clipping, as `mask_out` and `clipped_out` tell it. */
#pragma once

#include "clsrc/robust/number.cl"

#if !FINDS_MODE
/* No NaN or infinity is in the range. */
INLINE ranks survives(const robust_job *job, keys key, numbers least, numbers greatest)
{
    const numbers number = number_of(job, key);
    return (number >= least) & (number <= greatest);
}

/* The elements of `clipped_out`: a float key, or an integer as a float. */
INLINE keys key_or_nan(const robust_job *job, keys key, ranks is_kept)
{
    return CONVERT(KEY, is_kept ? CONVERT(WHOLE, key) : (wholes)KEY_NAN(job));
}

INLINE VECTOR(int) float_or_nan(const robust_job *job, keys key, ranks is_kept)
{
    const VECTOR(float) value =
        KEYS_ARE_UNSIGNED(job) ? CONVERT(float, AS(UNSIGNED(KEY_SIZE), key)) : CONVERT(float, key);
    return CONVERT(int, is_kept) != 0 ? AS(int, value) : (VECTOR(int))0x7FC00000;
}
#endif
