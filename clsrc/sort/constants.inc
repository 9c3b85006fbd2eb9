/* The sort family's constants, after those of clsrc/common. lib/plan/sort/short.c chooses them. */
CONSTANT(is_medium, IS_MEDIUM, "Whether arrays are sorted in local memory, not in registers. Only for interleaved ones on a CPU.")
CONSTANT(network, NETWORK, "The clrs_network that generated/networks.cl is made from.")
CONSTANT(wires, WIRES, "Keys that the network takes: the slice of an array that a work-item holds.")
CONSTANT(arrays, ARRAYS, "Tiny arrays that a GPU's work-item sorts, one after another.")
CONSTANT(first_rank, FIRST_RANK, "The first wire that is stored after the network.")
CONSTANT(ranks, RANKS, "How many wires are stored, from that one on.")
CONSTANT(capacity, CAPACITY, "The longest array that the kernel takes.")

CONSTANT(keys_access, KEYS_ACCESS, "An ACCESS_ choice: how the keys are loaded.")
CONSTANT(keys_out_access, KEYS_OUT_ACCESS, "How keys are stored.")
CONSTANT(values_access, VALUES_ACCESS, "How the values are loaded.")
CONSTANT(values_out_access, VALUES_OUT_ACCESS, "How the values are stored.")
CONSTANT(indices_out_access, INDICES_OUT_ACCESS, "How the indices are stored.")
CONSTANT(mask_access, MASK_ACCESS, "How the mask is loaded.")
CONSTANT(has_ends, HAS_ENDS, "Whether the job has ends, and so may have gaps. Only set under ACCESS_RAGGED.")

CONSTANT(in_slices, IN_SLICES, "Whether this rearranges arrays that are longer than WIRES, a slice at a time.")
CONSTANT(defers, DEFERS, "Whether it lists the arrays beyond its CAPACITY for later kernels.")
CONSTANT(tile_bytes, TILE_BYTES, "The size of a GPU work-group's tile in local memory; a multiple of 16.")
#undef CONSTANT
