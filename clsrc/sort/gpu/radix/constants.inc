/* The radix kernels' constants, after those of clsrc/common. lib/plan/sort/gpu/radix.c chooses them. */
CONSTANT(tile, TILE, "Keys that a work-group moves at once; a multiple of GROUP.")
CONSTANT(adjacent, ADJACENT, "Whether an array's elements are known to be next to each other in every view.")
CONSTANT(looks_back, LOOKS_BACK, "Whether each tile learns its places from the work-groups before it, by waiting for them.")
CONSTANT(bins, BINS, "In a counting sort: the values of a key that one work-group counts.")
#undef CONSTANT
