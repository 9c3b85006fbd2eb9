/* The constants of a GPU's kernels of robust statistics. The short one has the sort's instead. */
CONSTANT(teams_alternate, TEAMS_ALTERNATE, "Whether neighbouring work-items read neighbouring arrays, not one array.")
CONSTANT(adjacent, ADJACENT, "Whether an array's keys are known to be next to each other.")

/* The team kernel's, as in clsrc/sort/gpu/long/constants.inc. */
CONSTANT(slice, SLICE, "Keys that each work-item holds.")
CONSTANT(in_vectors, IN_VECTORS, "Whether keys are adjacent, and every array also holds a whole number of vectors.")

/* A search's, as in clsrc/select/gpu/constants.inc. */
CONSTANT(vector_keys, VECTOR_KEYS, "Keys in one load.")
CONSTANT(vectors, VECTORS, "Vectors that a work-item loads at a time.")
CONSTANT(samples, SAMPLES, "Keys from which the search guesses where a rank lies.")
CONSTANT(registers, REGISTERS, "For KERNEL_WITHIN.")
#undef CONSTANT
