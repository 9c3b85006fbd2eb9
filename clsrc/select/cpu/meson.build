kernel_files += files(
  'partition.cl',
  'outputs.cl',
  'parameters.h',
  'present.cl',
  'radix.cl',
  'search.cl',
  'select.cl',
  'shared_partition.cl',
)
