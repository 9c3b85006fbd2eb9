/* The constants of a CPU's long kernels, for sorts and for selections. */
CONSTANT(limb_size, LIMB_SIZE, "Bytes in a word, or in each half of a word that is a pair.")
CONSTANT(local_words, LOCAL_WORDS, "The capacity of a workspace in local memory; 0 if workspaces are in scratch.")
CONSTANT(transposes, TRANSPOSES, "Whether arrays lie side by side, so that they may be transposed first: see transpose.cl.")
#undef CONSTANT
