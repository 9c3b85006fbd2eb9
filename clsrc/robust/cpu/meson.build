kernel_files += files(
  'long.cl',
  'long_row.cl',
  'outputs.cl',
  'parameters.h',
  'short.cl',
  'tile.cl',
)
