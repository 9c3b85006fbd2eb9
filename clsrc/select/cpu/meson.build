kernel_files += files(
  'partition.cl',
  'outputs.cl',
  'parameters.h',
  'search.cl',
  'select.cl',
  'shared_partition.cl',
)
