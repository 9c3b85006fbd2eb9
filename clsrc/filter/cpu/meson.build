kernel_files += files(
  'bitset.cl',
  'histogram.cl',
  'tile.cl',
)
