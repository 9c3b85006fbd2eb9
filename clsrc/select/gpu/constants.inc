/* The constants of the GPUs' selection kernels, after those of clsrc/common. lib/plan/select/gpu/kernels.c chooses them. */

/* How keys are read: see team.cl and tile.cl. */
CONSTANT(team, TEAM, "Work-items that share an array; a power of two that divides GROUP.")
CONSTANT(teams_alternate, TEAMS_ALTERNATE, "Whether neighbouring work-items have neighbouring arrays, not one array.")
CONSTANT(adjacent, ADJACENT, "Whether an array's keys are known to be next to each other.")
CONSTANT(vector_keys, VECTOR_KEYS, "Keys in one vector. load_tile takes more than 1 only if they are adjacent.")
CONSTANT(vectors, VECTORS, "Vectors that a work-item holds in its registers.")

/* Which arrays the kernel takes. */
CONSTANT(is_long, IS_LONG, "Whether an array may be longer than a tile.")
CONSTANT(listed, LISTED, "Whether the kernel takes only the arrays that the one before it has listed.")
CONSTANT(defers, DEFERS, "Whether it lists the arrays that are longer than a tile for the next kernel.")

/* How it finds their ranks. */
CONSTANT(is_top, IS_TOP, "Whether it finds all ranks from 0 to the last that is wanted: see top.cl.")
CONSTANT(member_bins, MEMBER_BINS, "The histogram's bins for each member of a team; a power of two from 4 on.")
CONSTANT(capacity, CAPACITY, "Keys that a team's candidate list holds; a power of two from 8 on.")
CONSTANT(ranks, RANKS, "Single ranks that are found together: a power of two from 2 on, or 0 if the kernel has no need.")
CONSTANT(in_batches, IN_BATCHES, "Whether there are more quantiles than RANKS / 2, which then take turns.")

/* For digits.cl. */
CONSTANT(first_digit_bits, FIRST_DIGIT_BITS, "Bits in the digit that the first step counts.")
CONSTANT(digit_bits, DIGIT_BITS, "Bits in each later digit, of which the last may be shorter.")
CONSTANT(steps, STEPS, "Digits in a key.")
#undef CONSTANT
