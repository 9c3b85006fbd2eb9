/* The constants of every filter's kernel. */
CONSTANT(is_median, IS_MEDIAN, "Whether missing keys move the wanted ranks, as for a median or a quantile; else one rank is fixed.")
CONSTANT(is_quantile, IS_QUANTILE, "With IS_MEDIAN: whether the job's quantile stands in the median's place.")
CONSTANT(shrinks, SHRINKS, "Whether keys beyond the border are absent.")
CONSTANT(has_mask, HAS_MASK, "Whether a mask says which keys are absent.")
CONSTANT(has_nodata, HAS_NODATA, "Whether the keys of one value are absent.")
CONSTANT(has_mask_out, HAS_MASK_OUT, "Whether a byte is written for each window, which says whether it has no result.")
CONSTANT(vector_bytes, VECTOR_BYTES, "On a CPU: bytes in a SIMD register.")
#undef CONSTANT
