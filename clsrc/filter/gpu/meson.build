kernel_files += files(
  'buckets.cl',
  'group.cl',
  'tile.cl',
  'tile_load.cl',
  'tile_store.cl',
  'wavelet.cl',
)
