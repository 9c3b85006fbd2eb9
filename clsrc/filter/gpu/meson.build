kernel_files += files(
  'buckets/buckets.cl',
  'buckets/divide.cl',
  'buckets/parameters.h',
  'buckets/search.cl',
  'buckets/slide.cl',
  'buckets/workspace.cl',
  'extreme.cl',
  'tile.cl',
  'tile_load.cl',
  'tile_missing.cl',
  'tile_store.cl',
)
