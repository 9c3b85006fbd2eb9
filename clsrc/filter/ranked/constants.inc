/* The constants of the kernels that rank a patch's pixels. A window's size and footprint are not among them. */
CONSTANT(window_axes, WINDOW_AXES, "The first axes, which are those that the window spans. It slides along the last.")
CONSTANT(summaries, SUMMARIES, "On a CPU: the most levels of counts above the bits, each 32 times as coarse as the one below.")
#undef CONSTANT
