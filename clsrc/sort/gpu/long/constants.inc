/* The team kernels' constants, after those of clsrc/common. lib/plan/sort/gpu/kernels.c chooses them. */
CONSTANT(slice, SLICE, "Keys that each work-item holds. Their words fill whole vectors of 16 bytes.")
CONSTANT(network, NETWORK, "The clrs_network that sorts a slice.")
CONSTANT(tile, TILE, "The longest array that one work-group sorts. Longer ones are divided into tiles of this length.")
CONSTANT(adjacent, ADJACENT, "Whether an array's elements are known to be next to each other in every view.")
CONSTANT(in_vectors, IN_VECTORS, "Whether they are, and every array also holds a whole number of vectors.")
CONSTANT(store, STORE, "A STORE_ choice: how the work-items share the writing of their arrays.")
CONSTANT(sorts_tiles, SORTS_TILES, "Whether the kernel may sort tiles, whose keys it writes even if the job does not.")
#undef CONSTANT
