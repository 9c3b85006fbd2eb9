/* The constants of every filter's kernel. */
CONSTANT(is_median, IS_MEDIAN, "Whether NaNs and a shrinking border move the wanted ranks; else one rank is fixed.")
CONSTANT(shrinks, SHRINKS, "Whether keys beyond the border are absent.")
CONSTANT(vector_bytes, VECTOR_BYTES, "On a CPU: bytes in a SIMD register.")
#undef CONSTANT
