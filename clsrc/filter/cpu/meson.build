kernel_files += files(
  'bitset.cl',
  'extreme.cl',
  'histogram.cl',
  'lane_bits.cl',
  'load.cl',
  'network.cl',
  'parameters.h',
  'pivots.cl',
  'ranked.cl',
  'rows.cl',
  'sort_pixels.cl',
  'tile.cl',
)
