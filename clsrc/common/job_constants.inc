/* The constants of every kernel that runs a clrs_job, for job.cl. */
CONSTANT(operation, OPERATION, "An OPERATION_ choice. An argsort is a sort that has indices.")
CONSTANT(ragged, RAGGED, "A RAGGED_ choice: what gives each array its length.")
CONSTANT(offset_size, OFFSET_SIZE, "Bytes in an entry of the job's offsets, ends or lengths.")
CONSTANT(exact_length, EXACT_LENGTH, "The length of every array, where the kernel is built for one; else 0.")
CONSTANT(all_packed, ALL_PACKED, "Whether the arrays are known to lie back to back in every view.")
CONSTANT(has_keys_out, HAS_KEYS_OUT, "Whether the job writes keys.")
CONSTANT(has_indices, HAS_INDICES, "Whether the job writes indices.")
CONSTANT(out_index_size, OUT_INDEX_SIZE, "Bytes in each of those.")
CONSTANT(value_parts, VALUE_PARTS, "The parts that a value is moved in, one at a time; 0 if the job has no values.")
CONSTANT(part_size, PART_SIZE, "Bytes in a part.")
#undef CONSTANT
