/* The constants of a CPU's short kernel for robust statistics. */
CONSTANT(capacity, CAPACITY, "The most keys of each array that local memory holds.")
#undef CONSTANT
