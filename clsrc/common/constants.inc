/* The constants that every kernel has. A planner sets the field, and the program begins with `#define NAME value`. */

/* Keys, and the words that stand for them: see key.cl and word.cl. */
CONSTANT(key_size, KEY_SIZE, "Bytes in a key.")
CONSTANT(is_unsigned, IS_UNSIGNED, "Whether keys are unsigned integers.")
CONSTANT(fraction_bits, FRACTION_BITS, "The stored bits of a float's significand; 0 for integers.")
CONSTANT(is_time, IS_TIME, "Whether keys are signed integers of which the least is NaN.")
CONSTANT(descending, DESCENDING, "Whether the greatest key comes first.")
CONSTANT(stable, STABLE, "Whether a word holds its key's position, which breaks ties.")
CONSTANT(code_size, CODE_SIZE, "Bytes in a key's code.")
CONSTANT(position_size, POSITION_SIZE, "Bytes in a position that is held beside the code; else 0.")

/* Medians, quantiles and selections. */
CONSTANT(median, MEDIAN, "A MEDIAN_ choice: what the median of an even number of keys is.")
CONSTANT(converted_size, CONVERTED_SIZE, "Bytes in the floats that results are converted to; 0 if they are keys.")
CONSTANT(skip_nan, SKIP_NAN, "Whether NaNs count as absent.")

/* The device, and how the kernel uses it. */
CONSTANT(target, TARGET, "A TARGET_ choice: many scalar work-items in a group, or one that uses vectors.")
CONSTANT(is_general, IS_GENERAL, "On a CPU: whether options that come with the job stand in for some constants.")
CONSTANT(lanes, LANES, "Keys in a vector; 1 for scalars.")
CONSTANT(group, GROUP, "Work-items in a work-group.")
CONSTANT(index_size, INDEX_SIZE, "Bytes in an index into a buffer, and in each number of the arguments.")
CONSTANT(has_int64, HAS_INT64, "Whether the device has 64-bit integers.")
CONSTANT(ptx_capability, PTX_CAPABILITY, "The major compute capability that inline PTX may assume, from 7 on; 0 for no PTX.")
#undef CONSTANT
