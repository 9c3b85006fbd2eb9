kernel_files += files(
  'bitset.cl',
  'histogram.cl',
  'load.cl',
  'network.cl',
  'tile.cl',
)
