/* The constants of every kernel of robust statistics. */
CONSTANT(has_doubles, HAS_DOUBLES, "Whether the kernel may compute in doubles.")
CONSTANT(number_is_real, NUMBER_IS_REAL, "Whether keys are compared as floats, and not as integers: see number.cl.")
CONSTANT(center, CENTER, "A CENTER_ choice: about what keys are clipped.")
CONSTANT(deviation, DEVIATION, "A DEVIATION_ choice: in what unit their distance from it is measured.")
CONSTANT(has_zero_sigma, HAS_ZERO_SIGMA, "Whether one bound is the center itself.")
CONSTANT(statistics, STATISTICS, "The results that are written for each array, a bit for each place in an outcome.")
CONSTANT(out_size, OUT_SIZE, "Bytes in each of those.")
CONSTANT(has_centers, HAS_CENTERS, "Whether the job gives each biweight its center.")
CONSTANT(has_mask_out, HAS_MASK_OUT, "Whether the job writes which keys are clipped.")
CONSTANT(has_clipped_out, HAS_CLIPPED_OUT, "Whether the job writes its keys with NaN for those.")
#undef CONSTANT
