kernel_files += files(
  'common.cl',
  'counting.cl',
  'long.cl',
  'parameters.h',
  'short.cl',
  'tally.cl',
)
