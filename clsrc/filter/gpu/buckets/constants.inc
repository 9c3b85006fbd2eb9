/* The constants of a GPU's kernel for large windows. A window's size and footprint are not among them. */
CONSTANT(buckets, BUCKETS, "Ranges of keys into which a patch's pixels are divided; a power of two.")
CONSTANT(lines, LINES, "Windows that slide side by side, each with a histogram; a power of two, and at most GROUP.")
CONSTANT(is_interval, IS_INTERVAL, "Whether a window is one whole range of pixels, so that no table describes it.")
CONSTANT(pixel_number_size, PIXEL_NUMBER_SIZE, "Bytes that hold the number of a pixel in its patch.")
CONSTANT(local_batch, LOCAL_BATCH, "Pixels that are sorted at a time in local memory; 0 to sort in scratch memory.")
#undef CONSTANT
