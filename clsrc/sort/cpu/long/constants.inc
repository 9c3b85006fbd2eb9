/* The constants of the rowwise kernels, for sorts and for selections. */
CONSTANT(limb_size, LIMB_SIZE, "Bytes in a word, or in each half of a word that is a pair.")
CONSTANT(local_words, LOCAL_WORDS, "The capacity of a room in local memory; 0 if rooms are in scratch.")
CONSTANT(packs, PACKS, "Whether arrays lie side by side, so that they may be packed first: see pack.cl.")
