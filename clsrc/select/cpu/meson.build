kernel_files += files(
  'partition.cl',
  'outputs.cl',
  'parameters.h',
  'radix.cl',
  'search.cl',
  'select.cl',
  'shared_partition.cl',
)
