/* The constants of the kernels that rank a patch's pixels. A window's size and footprint are not among them. */
CONSTANT(window_axes, WINDOW_AXES, "The first axes, which are those that the window spans. It slides along the last.")
CONSTANT(local_pixels, LOCAL_PIXELS, "On a GPU: the most pixels of a patch that is kept in local memory; 0 for scratch memory.")
CONSTANT(local_region, LOCAL_REGION, "On a GPU: with LOCAL_PIXELS, the words that hold the patch's codes.")
CONSTANT(local_buckets, LOCAL_BUCKETS, "On a GPU: buckets that are counted in local memory though the patch is not; or 0.")
CONSTANT(item_pixels, ITEM_PIXELS, "On a GPU: pixels that a work-item sorts or merges at a time; odd, against bank conflicts.")
CONSTANT(summaries, SUMMARIES, "On a CPU: the most levels of counts above the bits, each 32 times as coarse as the one below.")
#undef CONSTANT
