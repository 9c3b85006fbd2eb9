/* The team kernels' constants, after those of clsrc/common. lib/plan/sort/gpu/kernels.c chooses them. */
CONSTANT(piece, PIECE, "Keys that each work-item holds. Their words fill whole chunks of 16 bytes.")
CONSTANT(network, NETWORK, "The clrs_network that sorts a piece.")
CONSTANT(tile, TILE, "The longest array that one work-group sorts. Longer ones are cut into tiles of this length.")
CONSTANT(adjacent, ADJACENT, "Whether an array's elements are known to be next to each other in every view.")
CONSTANT(in_chunks, IN_CHUNKS, "Whether they are, and every array also holds a whole number of chunks.")
CONSTANT(store, STORE, "A STORE_ choice: how the work-items share the writing of their arrays.")
CONSTANT(sorts_tiles, SORTS_TILES, "Whether the kernel may sort tiles, whose keys it writes even if the job does not.")
